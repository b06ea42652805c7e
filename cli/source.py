"""The argument and the options that say which puzzle is meant."""

import sys
from collections.abc import Callable
from typing import Annotated

import typer

from packsat.models.errors import InputError
from packsat.models.puzzle import Puzzle

Loader = Callable[[str | None], Puzzle]

PuzzleArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="PUZZLE",
        help="A file, a name from 'packsat list', or - for standard input.",
        show_default=False,
    ),
]


def _option(name: str, metavar: str | None, text: str) -> object:
    return typer.Option(name, metavar=metavar, help=text, show_default=False)


def puzzle_options(
    pieces: Annotated[
        str | None,
        _option("--pieces", "SET|FILE", "The pieces: a set, or a file that draws each with a letter."),
    ] = None,
    box: Annotated[str | None, _option("--box", "WxH[xD]", "The board, such as 6x10 or 3x4x5.")] = None,
    board: Annotated[str | None, _option("--board", "FILE", "The board, as a picture of # and dots.")] = None,
    gaps: Annotated[bool, _option("--gaps", None, "Let cells of the board stay empty.")] = False,
    max_gaps: Annotated[int | None, _option("--max-gaps", "N", "Let at most N cells stay empty.")] = None,
    block: Annotated[
        list[str] | None, _option("--block", "X,Y|LABEL", "Take a cell out of the board. Repeat it for more.")
    ] = None,
    problem: Annotated[
        int | None, _option("--problem", "N", "Which problem of a BurrTools file, from 1.")
    ] = None,
) -> Loader:
    def load_puzzle(source: str | None) -> Puzzle:
        from packsat.api.loading import load

        return load(
            _standard_input() if source is None and pieces is None else source,
            pieces=pieces,
            box=box,
            board=board,
            gaps=(gaps or None) if max_gaps is None else max_gaps,
            block=block or (),
            problem=problem,
        )

    return load_puzzle


def _standard_input() -> str:
    """On a terminal, waiting for input would look like a hang."""
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError(
            "no puzzle given: name a file or a puzzle from 'packsat list', "
            "use --pieces with --box, or give - to type one"
        )
    return "-"
