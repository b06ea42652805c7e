"""The `fit` command, and `solve --maximize`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from packsat.cli.exits import Exit, leave, leave_interrupted
from packsat.cli.options import (
    PiecesOption,
    PuzzleArgument,
    RefusedRuleOption,
    SearchFlags,
    effort,
    search_options,
    standard_input,
    taking,
)
from packsat.cli.output import Output, Writer, output_options
from packsat.formats.files import require_apart
from packsat.models.budget import Budget
from packsat.models.puzzle import Puzzle
from packsat.models.rules import require_no_rules

if TYPE_CHECKING:
    from packsat import Optimum


@taking(output=output_options, flags=search_options)
def fit(
    puzzle: PuzzleArgument = None,
    *,
    pieces: PiecesOption = None,
    solid: Annotated[
        bool, typer.Option("--solid", help="Let flat pieces be stacked in a solid box.")
    ] = False,
    width: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Find the shortest strip that is N wide.")
    ] = None,
    rule: RefusedRuleOption = None,
    output: Output,
    flags: SearchFlags,
) -> None:
    """Find the smallest box that holds the pieces, with gaps if need be.

    Example: packsat fit --pieces tetrominoes
    """
    from packsat.optima import loose_pieces, tightest_packing

    require_no_rules(rule or (), "fit")
    source = standard_input() if puzzle is None and pieces is None else puzzle
    require_apart([output.path], [source, pieces])
    loose = loose_pieces(source, pieces, solid)
    writer = output.writer(loose)
    writer.budget = Budget(flags.options["time_limit"])
    text = _box_text if width is None else _strip_text
    _show(tightest_packing(loose, width, flags.options), text, writer, flags)


def solve_best(puzzle: Puzzle, objective: str, writer: Writer, flags: SearchFlags) -> None:
    from packsat.optima import fullest_packing

    _show(fullest_packing(puzzle, objective, flags.options), _packing_text, writer, flags)


def _box_text(best: "Optimum") -> str:
    measure = "area" if best.packing.puzzle.flat else "volume"
    empty = best.value - sum(piece.shape.volume for piece in best.packing.pieces)
    box = f"{'x'.join(map(str, best.packing.size))}, {measure} {best.value} with {empty} empty"
    if best.proved:
        return f"The smallest box is {box}"
    return f"The best box so far is {box}; the bound is {best.bound}, as none has less {measure}"


def _strip_text(best: "Optimum") -> str:
    width, length = best.packing.size
    if best.proved:
        return f"The shortest strip is {width}x{length}"
    return (
        f"The best strip so far is {width}x{length}; the bound is {best.bound // width}, as none is shorter"
    )


def _packing_text(best: "Optimum") -> str:
    amount = f"{best.value} {best.objective.removesuffix('s') if best.value == 1 else best.objective}"
    if best.proved:
        return f"The best packing has {amount}"
    return f"The best packing so far has {amount}; the bound is {best.bound}, as none has more"


def _show(best: "Optimum", text: Callable[["Optimum"], str], writer: Writer, flags: SearchFlags) -> None:
    writer.write_found(best.packing)
    if best.was_interrupted:
        leave_interrupted(f"The result is partial. {text(best)}.")
    flags.report(best, f"{text(best)}: proved optimal" if best.proved else None)
    if not best.proved:
        leave(
            Exit.STOPPED_EARLY,
            f"Stopped early, not proved optimal: {best.reason}. {text(best)} {effort(best)}",
        )
