"""From what a caller passes to a question and its search. Here it is settled what must be buildable."""

from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any, cast, get_args

from packsat.assembly.bodies import always_comes_apart, require_slides
from packsat.assembly.straight import ways_through
from packsat.formats.loading import Source
from packsat.formats.packings.start import Position, position_of
from packsat.models.budget import Budget
from packsat.models.errors import notify, require_choice, warn_of_idle
from packsat.models.lattice import UpTo
from packsat.puzzles import load
from packsat.search.context import Search
from packsat.search.options import Options, OptionValues
from packsat.search.question import Question, Start
from packsat.solvers.backend import Task

if TYPE_CHECKING:
    from packsat.decoders.rendering import Renderer

_DEFAULTS = {each.name: each.default for each in (*fields(Question), *fields(Options))}


def question_of(
    source: Source,
    start: Position | None = None,
    buildable: bool = False,
    side: str | None = None,
    tally_by: str | None = None,
) -> Question:
    """Returns the question, or raises InputError if it cannot be asked of this puzzle."""
    puzzle, buildable = load(source), bool(buildable) or tally_by == "level"
    ways_through(side)  # refuses an unknown side
    if buildable or side is not None:
        require_slides(
            puzzle, "`by=level`" if tally_by == "level" else "`buildable`" if buildable else "`open`"
        )
    position = None if start is None else Start(puzzle, position_of(puzzle, start))
    return Question(
        puzzle, position, buildable=buildable, holds_start=buildable, side=side, tally_by=tally_by
    )


def suited_to(renderer: "Renderer", question: Question) -> Question:
    """Returns the question with what the output needs: a format that is nothing but steps needs moves."""
    needs_moves = (
        renderer.format.needs_order and question.side is None and not always_comes_apart(question.rest)
    )
    # A board without an opening may yet lie in a real box, which leaves only the way from above.
    has_walls = question.puzzle.board is not None and question.puzzle.board.opening is not None
    prefers_above = renderer.shows_steps and not has_walls
    return replace(question, buildable=question.buildable or needs_moves, prefers_above=prefers_above)


def search_for(question: Question, task: Task, keywords: OptionValues, client: object = None) -> Search:
    """Returns the search, and starts its clock. Raises InputError if the keywords cannot work together."""
    if task == "find":
        keywords = without(keywords, "up_to", "only one packing is sought")
    if client is not None:
        keywords = without(keywords, "threads", "the cluster's workers do the search")
    values: dict[str, Any] = dict(keywords)
    question = replace(question, up_to=values.pop("up_to", question.up_to))
    cancel = values.pop("cancel", None)
    options = Options(**values)
    search = Search(question, options, Budget(options.time_limit, cancel))
    search.solver(task)
    is_of_cubes_from_burrtools = question.puzzle.from_burrtools and question.puzzle.lattice.is_cubic
    if task in ("count", "list") and is_of_cubes_from_burrtools and not question.buildable:
        notify("Without `buildable`, whether an assembly comes apart is not tested.")
    return search


def without(keywords: OptionValues, name: str, reason: str) -> OptionValues:
    """Returns the keywords less one that the search has no use for. A notice tells if it was given."""
    others: Any = dict(keywords)
    if (value := others.pop(name, _DEFAULTS[name])) != _DEFAULTS[name]:
        if name == "up_to":  # a mistyped value is refused all the same
            require_choice("up-to convention", value, get_args(UpTo))
        else:
            Options(**{name: value})
        warn_of_idle(f"`{name}={value}`", reason)
    return cast(OptionValues, others)
