"""The commands about puzzle files: `list` and `convert`."""

import json
from dataclasses import asdict
from pathlib import Path
from textwrap import fill
from typing import Annotated, get_args

import typer

import packsat
from packsat.cli.options import Loader, puzzle_options, taking
from packsat.cli.output import file_or_none
from packsat.models.errors import InputError
from packsat.models.lattice import UpTo

_CONVENTIONS: tuple[UpTo, ...] = get_args(UpTo)[::-1]
# A count with more digits sticks out of its column, so that it does not push all other rows apart.
_WIDEST_COUNT = 15
_COLUMNS_KEY = (
    "The numbers are solutions. Under 'mirror', turned and mirrored ones count as one; under 'rotation', "
    "only turned ones do; and under 'none', each counts."
)


def list_command(
    sources: Annotated[bool, typer.Option("--sources", help="Also give titles, sources and notes.")] = False,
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
    rows = [[each.name, *(str(each.counts.get(up_to, "-")) for up_to in _CONVENTIONS)] for each in entries]
    header, *lines = _aligned([["puzzle", *_CONVENTIONS], *rows])
    typer.echo(f"{header}  status")
    for entry, line in zip(entries, lines, strict=True):
        typer.echo(f"{line}  {entry.status}")
        if sources:
            typer.echo(_wrapped(f"{entry.title}. Source: {entry.source}. {entry.notes}", indent="    "))
    sets = ", ".join(f"{name} ({size})" for name, size in piece_sets().items())
    typer.echo("\n" + _wrapped(_COLUMNS_KEY))
    typer.echo("\n" + _wrapped(f"Sets for --pieces: {sets}"))


def _aligned(rows: list[list[str]]) -> list[str]:
    """Each row is a name and counts. A long count may reach into the room that a short name leaves."""
    lines, *columns = map(list, zip(*rows, strict=True))
    for counts in columns:
        pairs = list(zip(lines, counts, strict=True))
        edge = max(len(line) + len(count) for line, count in pairs if len(count) <= _WIDEST_COUNT)
        lines = [f"{line}  {count.rjust(edge - len(line))}" for line, count in pairs]
    return lines


def _wrapped(text: str, indent: str = "") -> str:
    return fill(text, 79, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False)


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
