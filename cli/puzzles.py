"""The commands about puzzle files: `list` and `convert`."""

import json
from dataclasses import asdict
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Annotated

import typer

import packsat
from packsat.cli.options import Loader, puzzle_options, taking
from packsat.cli.output import file_or_none
from packsat.models.errors import InputError
from packsat.models.lattice import CONVENTIONS

if TYPE_CHECKING:
    from packsat.formats.named.puzzles import Entry

_WIDTH, _NAME_WIDTH = 100, 29
_KEY = "Turned and mirrored solutions count as one, except where there is a *. A dash means no known count."


def list_command(
    sources: Annotated[
        bool, typer.Option("--sources", help="Also give sources, all counts and notes.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object for each puzzle.")] = False,
) -> None:
    """List the puzzles and the sets of pieces that come with packsat, with known counts.

    Example: packsat list --sources
    """
    from packsat.puzzles import catalogue, piece_sets

    entries = catalogue()
    if as_json:
        typer.echo("\n".join(json.dumps(asdict(entry)) for entry in entries))
        return
    typer.echo(_row("Puzzle", "What it is", "Solutions "))
    for entry in entries:
        typer.echo(_row(entry.name, entry.description, _solutions(entry)))
        if sources:
            typer.echo(_details(entry))
    sets = ", ".join(f"{name}\N{NO-BREAK SPACE}({size})" for name, size in piece_sets().items())
    typer.echo(f"\n{_KEY}\n\nSets for --pieces, with their numbers of pieces:")
    typer.echo(_indented(sets).replace("\N{NO-BREAK SPACE}", " "))


def _row(name: str, description: str, count: str) -> str:
    """Returns a line of the list. A long count reaches into the room that a short description leaves."""
    return f"{name:<{_NAME_WIDTH}}{description}  ".ljust(_WIDTH - len(count)) + count.rstrip()


def _solutions(entry: "Entry") -> str:
    """Returns the count for the list, with a * or a space after it, so that the digits line up."""
    if "mirror" in entry.counts:
        return f"{entry.counts['mirror']} "
    return f"{entry.counts['none']}*" if entry.counts else "- "


def _details(entry: "Entry") -> str:
    """Returns indented lines with the entry's source, its counts and its notes."""
    counts = ", ".join(f"{count} {CONVENTIONS[up_to]}" for up_to, count in entry.counts.items())
    lines = [f"Source: {entry.source}.", f"Status: {entry.status}{counts and ': '}{counts}.", entry.notes]
    return "".join(f"{_indented(line)}\n" for line in lines if line)


def _indented(text: str) -> str:
    return fill(text, _WIDTH, initial_indent="    ", subsequent_indent="    ", break_on_hyphens=False)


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
    from packsat.puzzles import dumps

    *sources, output = names
    if len(sources) > 1:
        raise InputError(f"convert takes PUZZLE and OUT, but {len(names)} names were given")
    if not sources and context.params["pieces"] is None:
        raise InputError(f"convert needs a file to write, as in: packsat convert {output} mine.toml")
    puzzle = load(sources[0] if sources else None, file_or_none(Path(output)))
    if output == "-":
        typer.echo(dumps(puzzle).encode(), nl=False)
        return
    for loss in packsat.convert(puzzle, Path(output)):
        typer.echo(f"{output} does not keep {loss}.", err=True)
