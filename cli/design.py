"""The `design` command."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import packsat
from packsat.cli.exits import Exit, leave, leave_interrupted, say
from packsat.cli.options import RefusedRuleOption
from packsat.cli.output import file_or_none
from packsat.cli.progress import Display
from packsat.formats.files import require_apart, require_writable
from packsat.models.board import Board
from packsat.models.errors import LOGGER, InputError, shown
from packsat.models.piece import Piece
from packsat.models.progress import duration_text
from packsat.models.puzzle import Puzzle
from packsat.models.rules import require_no_rules
from packsat.models.words import counted

if TYPE_CHECKING:
    from packsat import Design, DesignProgress


def design(
    *,
    parts: Annotated[int, typer.Option(metavar="N", help="The number of pieces.")],
    holes: Annotated[int, typer.Option(metavar="N", help="So many cells stay empty.")] = 0,
    sizes: Annotated[
        str | None,
        typer.Option(metavar="LEAST-MOST", help="The cells of a piece, like 4-6. Default: near the mean."),
    ] = None,
    level: Annotated[
        str | None,
        typer.Option(metavar="N|max", help="It is to take at least N slides to remove the first piece."),
    ] = None,
    box: Annotated[str | None, typer.Option(metavar="WxH[xD]", help="The board, such as 4x4x4.")] = None,
    board: Annotated[
        str | None,
        typer.Option(metavar="FILE|SHAPE", help="The board: a picture, a puzzle's own, or like 'hexagon 4'."),
    ] = None,
    grid: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The board's grid, if it does not tell: hexagon or triangle."),
    ] = None,
    block: Annotated[
        list[str] | None,
        typer.Option(metavar="CELLS", help="Take out X,Y[,Z], or cells like 'B4 C1'. Repeat it for more."),
    ] = None,
    rule: RefusedRuleOption = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="A .toml or .xmpuzzle file. Default: print TOML."
        ),
    ] = None,
    threads: Annotated[int | None, typer.Option(metavar="N", help="Workers. Default: all cores.")] = None,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Then keep the best so far. Default: 60.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed gives another design.")] = 0,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="No notices or progress.")] = False,
) -> None:
    """Cut a board into pieces that fit it in only one way, and write the new puzzle.

    Example: packsat design --box 4x4x4 --parts 4 --holes 1 --level 8 -o new.toml
    """
    from packsat.designs import brief_of, design_for
    from packsat.formats.loading import board_from

    require_no_rules(rule or (), "design")
    if quiet:
        LOGGER.setLevel(logging.ERROR)
    path = file_or_none(output)
    require_apart([path], [board])
    brief = brief_of(board_from(box, board, block or (), grid), parts, holes, sizes, _level(level))
    _require_writable(brief.board, path)
    with Display(quiet, _progress_text) as display:
        best = design_for(brief, {"threads": threads, "time_limit": time_limit, "seed": seed}, display)
    if best.puzzle is not None:
        _write(best.puzzle, path)
    _report(best, quiet)


def _level(text: str | None) -> int | str | None:
    try:
        return text if text is None or text == "max" else int(text)
    except ValueError:
        raise InputError(f"--level takes a whole number or max, not {shown(text)}") from None


def _require_writable(board: Board, path: Path | None) -> None:
    """Refuses an output that cannot be written or cannot hold the board, before any search."""
    from packsat.puzzles import writer_for

    writer_for(path or Path("printed.toml"))(Puzzle((Piece(board.shape),), board))
    if path is not None:
        require_writable(path)


def _write(puzzle: Puzzle, path: Path | None) -> None:
    if path is None:
        typer.echo(packsat.dumps(puzzle).encode(), nl=False)
        return
    for loss in packsat.convert(puzzle, path):
        say(f"{path} does not keep {loss}.")


def _progress_text(progress: "DesignProgress") -> str:
    best = f"The best so far has level {progress.best.level or 1}" if progress.best else "No design so far"
    left = progress.seconds_left
    return best if left is None else f"{best}, at most {duration_text(left)} left"


def _report(best: "Design", quiet: bool) -> None:
    if best.puzzle is None:
        found = "No design was found, but one may exist. Fewer --parts make it easier."
    else:
        least, *_, most = sorted(piece.shape.volume for piece in best.puzzle.pieces)
        sizes = f"{least} to {most} cells" if least < most else counted(most, "cell")
        level = f". It comes apart at level {best.level}, counting slides only" if best.level else ""
        found = (
            f"The {'design' if best.reached else 'best design so far'} has {len(best.puzzle.pieces)} pieces "
            f"of {sizes}, and exactly one packing up to rotation and reflection{level}."
        )
    if best.was_interrupted:
        leave_interrupted(found)
    if not best.reached:
        leave(Exit.STOPPED_EARLY, f"Stopped early: {best.reason}. {found}")
    if not quiet:
        say(f"{found.removesuffix('.')} (annealing, {best.seconds:.2f} s)")
