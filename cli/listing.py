"""The `list` command."""

import json
from dataclasses import asdict
from textwrap import fill
from typing import Annotated, get_args

import typer

from packsat.models.convention import UpTo

_CONVENTIONS: tuple[UpTo, ...] = get_args(UpTo)[::-1]
# One huge count should not push the other rows apart.
_WIDEST_COUNT = 10


def list_command(
    sources: Annotated[bool, typer.Option("--sources", help="Also give titles, sources and notes.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object for each puzzle.")] = False,
) -> None:
    """List the puzzles and the sets of pieces that come with packsat, with known counts.

    Example: packsat list --sources
    """
    from packsat.api.loading import catalogue, piece_sets

    entries = catalogue()
    if as_json:
        typer.echo("\n".join(json.dumps(asdict(entry)) for entry in entries))
        return
    width = max(len(entry.name) for entry in entries)
    typer.echo(_row("puzzle".ljust(width), list(_CONVENTIONS), "status"))
    for entry in entries:
        counts = [str(entry.counts.get(up_to, "-")) for up_to in _CONVENTIONS]
        typer.echo(_row(entry.name.ljust(width), counts, entry.status))
        if sources:
            typer.echo(_wrapped(f"{entry.title}. Source: {entry.source}. {entry.notes}", indent="    "))
    sets = ", ".join(f"{name} ({size})" for name, size in piece_sets().items())
    typer.echo("\n" + _wrapped(f"Sets for --pieces: {sets}"))


def _row(name: str, counts: list[str], status: str) -> str:
    return " ".join([name, *(count.rjust(_WIDEST_COUNT) for count in counts), "", status])


def _wrapped(text: str, indent: str = "") -> str:
    return fill(text, 79, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False)
