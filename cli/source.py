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


def _option(name: str, metavar: str, text: str) -> object:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel="Puzzle", show_default=False)


def puzzle_options(
    pieces: Annotated[str | None, _option("--pieces", "SET", "A set of pieces, in place of PUZZLE.")] = None,
    box: Annotated[str | None, _option("--box", "WxH", "The board, such as 6x10 or 3x4x5.")] = None,
) -> Loader:
    def load_puzzle(source: str | None) -> Puzzle:
        from packsat.api.loading import load

        if source is None and pieces is None:
            if sys.stdin is None or sys.stdin.isatty():
                raise InputError(
                    "no puzzle given: name a file or a puzzle from 'packsat list', "
                    "use --pieces with --box, or give - to type one"
                )
            source = "-"
        return load(source, pieces=pieces, box=box)

    return load_puzzle
