"""The `count` command."""

import json
from dataclasses import asdict
from math import inf
from typing import Annotated, Any

import typer

import packsat
from packsat.cli.exits import Exit, leave, leave_interrupted
from packsat.cli.options import (
    BuildableOption,
    JsonOption,
    Loader,
    PuzzleArgument,
    SearchFlags,
    packings_text,
    puzzle_options,
    search_options,
    taking,
)
from packsat.cli.positions import FromOption, position_in
from packsat.cli.progress import Display, LongRunFlags, how_to_resume, long_run_options
from packsat.models.errors import InputError, notify, warn_of_idle
from packsat.models.progress import duration_text, rounded
from packsat.models.puzzle import Puzzle


@taking(load=puzzle_options, flags=search_options, long_run=long_run_options)
def count(
    puzzle: PuzzleArgument = None,
    *,
    load: Loader,
    buildable: BuildableOption = False,
    from_: FromOption = None,
    by: Annotated[
        str | None,
        typer.Option(metavar="pieces|gaps|level", help="Split the count into rows, and print CSV."),
    ] = None,
    as_json: JsonOption = False,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Guess the count and its time from a few seconds of probing.")
    ] = False,
    flags: SearchFlags,
    long_run: LongRunFlags,
) -> None:
    """Count the packings, and print the bare number.

    Example: packsat count soma --up-to rotation
    """
    if estimate and (long_run.checkpoint or long_run.scheduler or by):
        raise InputError("--estimate cannot be combined with --checkpoint, --scheduler or --by")
    loaded = load(puzzle)
    asked: dict[str, Any] = {
        "start": position_in(from_, loaded),
        "buildable": buildable or by == "level",
        **flags.options,
    }
    if not estimate:
        _count(loaded, by, asked, as_json, flags, long_run)
        return
    if flags.stats:
        warn_of_idle("--stats", "an estimate has no statistics")
    guess = packsat.estimate(loaded, **asked)
    print(_estimate_json(guess) if as_json else _estimate_text(guess, buildable, flags))


def _count(
    puzzle: Puzzle,
    by: str | None,
    asked: dict[str, Any],
    as_json: bool,
    flags: SearchFlags,
    long_run: LongRunFlags,
) -> None:
    buildable = asked["buildable"]

    def partial(found: int) -> str:
        least = f"{packings_text(found, buildable)} {flags.convention}"
        return f"The count is partial: at least {least}.{how_to_resume(long_run)}"

    display = Display(silent=flags.quiet)
    asked = {**asked, "progress": display, "checkpoint": long_run.checkpoint, "client": long_run.scheduler}
    try:
        with display:
            result = packsat.count(puzzle, **asked) if by is None else packsat.tally(puzzle, by, **asked)
    except KeyboardInterrupt:
        leave_interrupted(partial(display.found))
    if as_json:
        print(_count_json(result), flush=True)
    elif result.complete and isinstance(result, packsat.Tally):
        typer.echo(result.csv().encode(), nl=False)
    elif result.complete:
        print(result.count, flush=True)
    which = "those that come apart by slides, " if buildable else ""
    flags.report(result, f"Counted {which}{flags.convention}" if result.complete else None)
    if buildable and result.complete and not result.count:
        notify("Twists and turns were not tried.")
    if not result.complete:
        leave(Exit.STOPPED_EARLY, f"Stopped early, as {result.reason}. {partial(result.count)}")


def _count_json(result: "packsat.Count") -> str:
    facts = {name: getattr(result, name) for name in ("count", "up_to", "complete", "backend")}
    rows = {"by": result.by, "rows": result.rows} if isinstance(result, packsat.Tally) else {}
    return json.dumps({**facts, "seconds": round(result.seconds, 3), **rows})


def _estimate_text(guess: "packsat.Estimate", buildable: bool, flags: SearchFlags) -> str:
    count, seconds = guess.count, guess.seconds
    noun = "buildable packing" if buildable else "packing"
    if guess.exact is not None:
        number = packings_text(guess.exact, buildable)
        packings = f"there was time to count them all: exactly {number} {flags.convention}"
    elif not count.value:
        packings = (
            f"the probes met no {noun}, so the number is not known; this is no proof that there is none"
        )
    else:
        bounds = f"{rounded(count.low)} {'or more' if count.high == inf else f'to {rounded(count.high)}'}"
        packings = f"about {rounded(count.value)} {noun}s {flags.convention} ({bounds})"
    longest = "or more" if seconds.high == inf else f"to {duration_text(seconds.high)}"
    spread = "" if seconds.low == seconds.high else f" ({duration_text(seconds.low)} {longest})"
    cores = "1 core" if guess.threads == 1 else f"{guess.threads} cores"
    time = f"about {duration_text(seconds.value)} on {guess.backend} with {cores}{spread}"
    return f"Estimate: {packings}\nEstimated time: {time if seconds.value else 'not known'}"


def _estimate_json(guess: "packsat.Estimate") -> str:
    """Returns JSON with no key "count", so that a script cannot take an estimate for a count."""
    count, seconds = (
        {key: None if value == inf else value for key, value in asdict(each).items()}
        for each in (guess.count, guess.seconds)
    )
    facts = {name: getattr(guess, name) for name in ("exact", "up_to", "backend", "threads")}
    return json.dumps({"estimated_count": count, "estimated_seconds": seconds, **facts})
