"""The `count` command."""

import json
from typing import Annotated

import typer

import packsat
from packsat.cli.exits import Exit, leave
from packsat.cli.groups import taking
from packsat.cli.searching import SearchFlags, packings_text, search_options
from packsat.cli.source import Loader, PuzzleArgument, puzzle_options


@taking(load=puzzle_options, flags=search_options)
def count(
    puzzle: PuzzleArgument = None,
    *,
    load: Loader,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as a JSON object.")] = False,
    flags: SearchFlags,
) -> None:
    """Count the packings, and print the bare number.

    Example: packsat count soma --up-to rotation
    """
    result = packsat.count(load(puzzle), **flags.options)
    if as_json:
        fields = {name: getattr(result, name) for name in ("count", "up_to", "complete", "backend")}
        print(json.dumps({**fields, "seconds": round(result.seconds, 3)}), flush=True)
    elif result.complete:
        print(result.count, flush=True)
    flags.report(
        f"Counted {flags.convention}", result.backend, result.seconds, result.stats, not result.complete
    )
    if not result.complete:
        found = f"at least {packings_text(result.count)} {flags.convention}"
        leave(Exit.STOPPED_EARLY, f"Stopped early at the time limit. The count is partial: {found}.")
