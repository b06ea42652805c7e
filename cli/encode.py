"""The `encode` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import packsat
from packsat.api.files import require_writable
from packsat.cli.groups import taking
from packsat.cli.searching import EncodingOption
from packsat.cli.source import Loader, PuzzleArgument, puzzle_options

_FORMAT_OF_ENDING = {".dlx": "dlx", ".pbtxt": "cpsat", ".textproto": "cpsat"}


@taking(load=puzzle_options)
def encode(
    puzzle: PuzzleArgument = None,
    *,
    load: Loader,
    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            "-f",
            metavar="dimacs|cpsat|dlx",
            help="Default: by the extension of --output (.dlx, .pbtxt), else dimacs.",
        ),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here.")] = None,
    encoding: EncodingOption = None,
    symmetry: Annotated[
        bool,
        typer.Option(help="Rule out images of placements. The models then no longer count the packings."),
    ] = False,
) -> None:
    """Write the puzzle as a formula for another solver. `draw` and `check` read a SAT solver's answer.

    Example: packsat encode soma --format dimacs --output soma.cnf
    """
    path = None if output is None or str(output) == "-" else output
    if path is not None:
        require_writable(path)
    format = format or _FORMAT_OF_ENDING.get(path.suffix if path else "", "dimacs")
    packsat.encode(load(puzzle), format, encoding=encoding, symmetry=symmetry).write(
        path or sys.stdout.buffer
    )
