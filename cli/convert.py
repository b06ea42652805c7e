"""The `convert` command."""

from pathlib import Path
from typing import Annotated

import typer

from packsat.cli.groups import taking
from packsat.cli.source import Loader, puzzle_options
from packsat.models.errors import InputError


@taking(load=puzzle_options)
def convert(
    context: typer.Context,
    load: Loader,
    names: Annotated[
        list[str],
        typer.Argument(
            metavar="PUZZLE OUT",
            help="The puzzle, unless --pieces gives it; then a .toml or .xmpuzzle file, or - to print TOML.",
            show_default=False,
        ),
    ],
) -> None:
    """Write a puzzle as TOML with pictures, or for BurrTools, and report what the file cannot keep.

    Example: packsat convert soma mine.toml
    """
    from packsat.api import converting

    *sources, output = names
    if len(sources) > 1:
        raise InputError(f"convert takes PUZZLE and OUT, but {len(names)} names were given")
    if not sources and context.params["pieces"] is None:
        raise InputError(f"convert needs a file to write, as in: packsat convert {output} mine.toml")
    puzzle = load(sources[0] if sources else None)
    if output == "-":
        typer.echo(converting.dumps(puzzle).encode(), nl=False)
        return
    for loss in converting.convert(puzzle, Path(output)):
        typer.echo(f"{output} does not keep {loss}.", err=True)
