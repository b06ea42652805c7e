"""The searches that make something: a new puzzle, cards, and files to download."""

import io
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from zipfile import ZIP_DEFLATED, ZipFile

import packsat
from packsat.app.jobs import Answer, Job, not_known
from packsat.app.questions import Asked, loaded, recorded, solved, without_packing
from packsat.app.words import in_plain_words
from packsat.decoders.drawing.style import Style
from packsat.decoders.play_data import position_data
from packsat.designs import brief_of, design_for
from packsat.formats.sketches import Sketch, board_of, read_sketch
from packsat.models.card import NOT_TESTED
from packsat.models.errors import InputError, notify
from packsat.models.words import counted
from packsat.puzzles import writer_for

Content = str | bytes


@dataclass(frozen=True)
class Wishes:
    """What the person wants of a new design."""

    parts: int
    holes: int = 0
    sizes: str | None = None
    level: int | Literal["max"] | None = None
    seed: int = 0
    seconds: float = 60


def design(job: Job, sketch: Sketch, wishes: Wishes) -> Answer:
    """Cuts the sketch's board into pieces. A stop keeps the best design so far."""

    def tell(progress: packsat.DesignProgress) -> None:
        best = progress.best
        job.share = progress.share
        job.words = f"The best so far has level {best.level or 1}." if best else "No design so far."

    if (board := board_of(sketch)) is None:
        raise InputError("there is no board to cut")
    brief = brief_of(board, wishes.parts, wishes.holes, wishes.sizes, wishes.level)
    best = design_for(brief, {"seed": wishes.seed, "time_limit": wishes.seconds, "cancel": job.cancel}, tell)
    if best.puzzle is None:
        why = in_plain_words(f"{best.reason}. A design may still exist; fewer pieces make it easier")
        return Answer("unknown", "No design was found", why)
    level = f" It comes apart at level {best.level}, counting slides only." if best.level else ""
    found = f"It has exactly one solution, up to rotation and reflection.{level}"
    data = {"sketch": read_sketch(packsat.dumps(best.puzzle))}
    if not best.reached:
        missed = "Stopped early" if job.cancel.is_set() else f"Level {wishes.level} was not reached in time"
        return Answer("unknown", f"{missed}. This is the best design so far", found, data)
    return Answer("found", f"A new puzzle of {len(best.puzzle.pieces)} pieces", found, data)


def cards(
    job: Job, asked: Asked, number: int, given: int | Literal["fewest"] | None, seed: int, paper: str
) -> Answer:
    """Returns the cards to play on the table, and their booklet."""
    deck = packsat.cards(
        asked.puzzle, number, given=given, seed=seed, progress=job.progress, cancel=job.cancel
    )
    if not deck:
        return (
            Answer("none", "No cards", in_plain_words(deck.reason))
            if deck.complete
            else not_known(deck.reason)
        )
    job.words = "Drawing the booklet."
    data = {
        "cards": [{"tier": card.tier, "pieces": position_data(card.position)} for card in deck],
        "file": _file(packsat.render(deck, "pdf", paper=paper), "pdf"),
    }
    detail = in_plain_words(f"{deck.tiers_text}. {deck.reason} {NOT_TESTED}")
    if len(deck) < number and not deck.complete:
        return Answer("unknown", f"Stopped early, with {counted(len(deck), 'card')}", detail, data)
    return Answer("found", counted(len(deck), "card"), detail, data)


def instructions(
    job: Job, asked: Asked, format: Literal["pdf", "html", "svg"], record: str | None, paper: str
) -> Answer:
    """Returns the file for the packing that the page was shown, or else for a new one."""
    packing = None if record is None else recorded(asked, record)
    if packing is None and (packing := (result := solved(job, asked)).packing) is None:
        return without_packing(result.status, result.reason, asked)
    options: dict[str, Any] = {"paper": paper} if format == "pdf" else {}
    side = None if format == "svg" else asked.side
    return _ready(_file(packsat.render(packing, format, open=side, cancel=job.cancel, **options), format))


@dataclass(frozen=True)
class Measures:
    """The sizes of a real set in mm. A printer has no kerf, and a cutter's thickness is that of its sheet."""

    unit: float
    clearance: float
    bed: tuple[float, float]
    with_box: bool
    thickness: float = Style.thickness
    kerf: float = Style.kerf


def parts(job: Job, asked: Asked, format: Literal["3mf", "stl", "cut", "dxf"], measures: Measures) -> Answer:
    """Returns the files from which the pieces are printed or cut."""
    content = packsat.render(loaded(asked.text), format, cancel=job.cancel, **vars(measures))
    return _ready(_file(content, "svg" if format == "cut" else format))


def puzzle_file(job: Job, asked: Asked, format: Literal["toml", "xmpuzzle"]) -> Answer:
    """Returns the puzzle as a file. TOML is the very file that the app saves, with its comments."""
    if format == "toml" and not loaded(asked.text).from_burrtools:
        return _ready(_file(asked.text, format))
    content, losses = writer_for(Path(f"puzzle.{format}"))(loaded(asked.text))
    for loss in losses:
        notify(f"The file does not keep {loss}.")
    return _ready(_file(content, format))


def _ready(file: dict[str, str]) -> Answer:
    return Answer("found", "Your file is ready", data={"file": file})


def _file(content: Content | Sequence[Content], ending: str) -> dict[str, str]:
    """Returns a download. Several files, as for several beds, go into one archive."""
    contents = [content] if isinstance(content, Content) else content
    if len(contents) == 1:
        data = contents[0].encode() if isinstance(contents[0], str) else contents[0]
        return {"ending": ending, "content": b64encode(data).decode()}
    with ZipFile(archive := io.BytesIO(), "w", ZIP_DEFLATED) as zipped:
        for number, each in enumerate(contents, 1):
            zipped.writestr(f"bed-{number}.{ending}", each)
    return _file(archive.getvalue(), "zip")
