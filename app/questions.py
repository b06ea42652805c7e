"""The searches that the page can ask for, and their answers in words."""

import io
from base64 import b64decode
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from typing import Any, Literal

import packsat
from packsat.app.jobs import Answer, Job, not_known
from packsat.app.words import in_plain_words
from packsat.decoders.drawing.style import Style
from packsat.decoders.play_data import can_be_played, cells_to_block, position_data
from packsat.decoders.rendering import Renderer
from packsat.decoders.solid.web_data import packing_data
from packsat.formats.packings.start import position_of
from packsat.listing import why_none
from packsat.models.budget import Budget
from packsat.models.errors import InputError, warn_of_idle
from packsat.models.lattice import CONVENTIONS, Cell, UpTo
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.words import counted, digits
from packsat.pictures import packings_to_draw, with_building_checked
from packsat.questions import question_of, suited_to
from packsat.searches import answer_to

Data = dict[str, Any]

_PACKINGS_AT_ONCE = 24


@dataclass(frozen=True)
class Asked:
    """The puzzle's file, what lies on its table, and the choices of the Solve screen."""

    text: str
    blocked: tuple[Cell, ...] = ()
    pieces: list[Data] = field(default_factory=list)
    backend: str = "auto"
    up_to: UpTo = "mirror"
    buildable: bool = False
    side: str | None = None

    @property
    def puzzle(self) -> Puzzle:
        """Returns the puzzle to search. A calendar without its date would only get a useless "no"."""
        puzzle = loaded(self.text, self.blocked)
        if missing := cells_to_block(puzzle):
            raise InputError(
                f"the pieces leave {counted(missing, 'more cell')} open, as for a date. "
                "Choose which with “Block cells” under Play, or add a piece if one is missing"
            )
        return puzzle

    @property
    def start(self) -> Data | None:
        return {"pieces": self.pieces} if self.pieces else None

    def keywords(self, job: Job) -> Data:
        """Returns those of a count or a list."""
        if self.side is not None:
            warn_of_idle("`open`", "it is for one solution and its instructions")
        shared = {"backend": self.backend, "progress": job.progress, "cancel": job.cancel}
        return {"start": self.start, "buildable": self.buildable, "up_to": self.up_to, **shared}


@lru_cache(maxsize=16)
def loaded(text: str, blocked: tuple[Cell, ...] = ()) -> Puzzle:
    """A puzzle remembers the orientations of its pieces, so the next question is answered sooner."""
    return packsat.load(packsat.loads(text), block=blocked)


def hint(job: Job, asked: Asked) -> Answer:
    found = packsat.hint(asked.puzzle, start=asked.start, cancel=job.cancel)
    headline, _, detail = in_plain_words(str(found)).partition("\n")
    if found.status != "found":
        return Answer(found.status, "No solution" if found.status == "none" else "Not known", headline)
    if found.completions and not asked.pieces:  # or the number would seem to contradict a count
        detail += "\nTurned and mirrored ways count separately here."
    take_back = [piece.cells for piece in found.take_back]
    place = position_data(found.position)[-1] if found.place and found.position else None
    return Answer("found", headline, detail, {"take_back": take_back, "place": place})


def finish(job: Job, asked: Asked) -> Answer:
    """Tells whether the position can be completed, and nothing of how."""
    result = packsat.solve(asked.puzzle, start=asked.start, progress=job.progress, cancel=job.cancel)
    if result.status == "unknown":
        return not_known(result.reason)
    if result.status == "none":
        return Answer("none", "No, this cannot be finished", in_plain_words(result.reason))
    # A notice tells what there is to mind, such as that the pieces cannot be put together.
    return Answer("found", "The pieces fit, but mind this" if result.reason else "Yes, this can be finished")


def solve(job: Job, asked: Asked) -> Answer:
    result = solved(job, asked)
    if result.packing is None:
        return without_packing(result.status, result.reason, asked)
    job.items.put(_shown(result.packing))
    return Answer("found", "Here is a solution", _effort(result))


def solved(job: Job, asked: Asked) -> packsat.Result:
    """Returns the packing that is easiest to build, since its steps may be asked for next."""
    question = question_of(asked.puzzle, asked.start, asked.buildable, asked.side)
    player = Renderer.choose(asked.puzzle, "html", None, False, Style())
    return answer_to(
        suited_to(player, question), {"backend": asked.backend, "cancel": job.cancel}, job.progress
    )


def without_packing(status: Literal["found", "none", "unknown"], reason: str, asked: Asked) -> Answer:
    """Returns an answer whose headline claims only what was proved."""
    if status == "unknown":
        return not_known(reason)
    which = " that comes apart by slides" if asked.buildable else ""
    which = f" that goes in from the {asked.side} by one straight slide each" if asked.side else which
    return Answer(
        "none", f"No solution{which}{' from this position' * bool(asked.pieces)}", in_plain_words(reason)
    )


def count(job: Job, asked: Asked) -> Answer:
    result = packsat.count(asked.puzzle, **asked.keywords(job))
    if result.complete and not result.count:
        return _empty_list(job, asked, result.stats)
    which = " that come apart by slides" if asked.buildable else ""
    amount = f"{digits(result.count, grouped=True)} solution{'s' * (result.count != 1)}"
    amount += which.replace("come", "comes") if result.count == 1 else which
    amount += " from this position" if asked.pieces else ""
    how = f"Counted {CONVENTIONS[result.up_to]}."
    if not result.complete:
        why = in_plain_words(f"{result.reason}, so the whole number is not known")
        return Answer("unknown", f"Stopped early: at least {amount}", f"{why} {how}")
    return Answer("found", amount, f"{how} {_effort(result)}")


def browse(job: Job, asked: Asked, skip: int) -> Answer:
    """Sends the next packings after so many. Their order is the same in every search."""
    with packsat.packings(asked.puzzle, **asked.keywords(job)) as packings:
        for packing in islice(packings, max(skip, 0), max(skip, 0) + _PACKINGS_AT_ONCE):
            job.items.put(_shown(packing))
    if packings.complete and not packings.found:
        return _empty_list(job, asked, packings.stats)
    found = f"{packings.found:,} solution{'s' * (packings.found != 1)}"
    headline = f"{found}, and there are no more" if packings.complete else f"The first {found}"
    return Answer(
        "found", headline, f"Listed {CONVENTIONS[asked.up_to]}.", {"has_more": not packings.complete}
    )


def _empty_list(job: Job, asked: Asked, stats: Any) -> Answer:
    question = question_of(asked.puzzle, asked.start, asked.buildable)
    reason = why_none(question, {"backend": asked.backend, "cancel": job.cancel}, stats)
    return without_packing("none", reason, replace(asked, side=None))


def _effort(result: packsat.Result | packsat.Count) -> str:
    return f"It took {result.seconds:.2f} s on {result.backend}."


def _shown(packing: Packing) -> Data:
    """Returns the packing for the page to draw, or as a picture, and as a `record` to ask for its steps."""
    level = ".".join(map(str, packing.level or ()))
    facts = {"record": packsat.render(packing, "json"), "level": level}
    if can_be_played(packing.puzzle):
        return {**facts, "pieces": position_data(packing)}
    return {**facts, "picture": packsat.render(packing, "svg")}


def recorded(asked: Asked, record: str) -> Packing:
    """Returns the packing that the page was shown, verified again."""
    return next(packings_to_draw(asked.puzzle, io.StringIO(record)))


def steps(job: Job, asked: Asked, record: str) -> Answer:
    """Returns the data of the player."""
    packing = with_building_checked(recorded(asked, record), Budget(cancel=job.cancel))
    return Answer("found", "", data=packing_data(packing, asked.side))


def read_position(job: Job, asked: Asked, content: str) -> Answer:
    """Returns the pieces in a file that holds a position."""
    position = position_of(loaded(asked.text, asked.blocked), io.BytesIO(b64decode(content + "==")))
    return Answer("found", "", data={"pieces": position_data(position)})
