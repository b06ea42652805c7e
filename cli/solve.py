"""The `solve` command: one packing, a proof that there is none, or a list of all."""

import sys
from collections.abc import Mapping
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import packsat
from packsat.cli.exits import Exit, leave, leave_interrupted, say
from packsat.cli.fit import solve_best
from packsat.cli.options import (
    BuildableOption,
    Loader,
    PuzzleArgument,
    SearchFlags,
    effort,
    packings_text,
    puzzle_options,
    search_options,
    taking,
)
from packsat.cli.output import LimitOption, Output, Writer, output_options
from packsat.cli.positions import FromOption, position_in
from packsat.cli.progress import Display, LongRunFlags, how_to_resume, long_run_options
from packsat.cli.streams import reader_has_left
from packsat.formats.files import require_apart
from packsat.models.budget import Budget
from packsat.models.errors import (
    LOGGER,
    InputError,
    NoAssemblyOrderError,
    TimeLimitError,
    notices_to,
    warn_of_idle,
)
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.words import sentence

if TYPE_CHECKING:
    from packsat.listing import Listing
    from packsat.search.question import Question


@taking(load=puzzle_options, output=output_options, flags=search_options, long_run=long_run_options)
def solve(
    puzzle: PuzzleArgument = None,
    *,
    load: Loader,
    all_: Annotated[bool, typer.Option("--all", help="Every distinct packing, as it is found.")] = False,
    limit: LimitOption = None,
    unique: Annotated[
        bool, typer.Option("--unique", help="Say whether there is exactly one packing.")
    ] = False,
    buildable: BuildableOption = False,
    from_: FromOption = None,
    maximize: Annotated[
        str | None, typer.Option(metavar="cells|pieces", help="The best partial packing.")
    ] = None,
    proof: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="If there is no packing, write a DRAT proof and its CNF."),
    ] = None,
    output: Output,
    flags: SearchFlags,
    long_run: LongRunFlags,
) -> None:
    """Find a packing, or list them.

    Example: packsat solve --pieces pentominoes --box 6x10
    """
    from packsat.questions import question_of

    many = all_ or limit is not None
    _at_most_one(
        {"--all" if all_ else "--limit": many, "--unique": unique, "--maximize": maximize, "--proof": proof}
    )
    _at_most_one({"--from": from_, "--maximize": maximize, "--proof": proof})
    _at_most_one({"--buildable": buildable, "--maximize": maximize, "--proof": proof})
    _at_most_one({"--buildable": buildable, "--open": output.style["open"]})
    if long_run.checkpoint and not (all_ and output.path and limit is None):
        raise InputError("--checkpoint needs --all and --output, and no --limit")
    if long_run.scheduler and not (many or unique):
        raise InputError("--scheduler needs --all, --limit or --unique")
    if maximize is not None and load.changes["gaps"] is not None and load.changes["gaps"] is not True:
        warn_of_idle("--max-gaps", "with --maximize, any cell may stay empty")
    if maximize is not None and load.changes["spare"]:
        warn_of_idle("--spare", "with --maximize, any piece may be left over")
    require_apart([output.path], [from_])
    loaded = load(puzzle, output.path, *_proof_files(proof))
    writer = output.writer(loaded, search_reads_open=maximize is None)
    writer.budget = Budget(flags.options["time_limit"])
    question = question_of(loaded, position_in(from_, loaded), buildable, writer.renderer.style.open)
    if maximize is not None:
        solve_best(loaded, maximize, writer, flags)
    elif proof:
        _solve_with_proof(loaded, proof, writer, flags)
    elif unique:
        _solve_unique(question, writer, flags, long_run)
    elif many:
        _solve_many(question, limit, writer, flags, long_run)
    else:
        _solve_one(question, writer, flags)


def _at_most_one(options: dict[str, object]) -> None:
    given = [name for name, value in options.items() if value]
    if len(given) > 1:
        raise InputError(f"{given[0]} cannot be combined with {given[1]}")


def _proof_files(proof: Path | None) -> list[Path]:
    if proof is None:
        return []
    from packsat.exports import formula_beside

    return [formula_beside(proof), proof]


def _solve_one(question: "Question", writer: Writer, flags: SearchFlags) -> None:
    from packsat.questions import suited_to
    from packsat.searches import answer_to

    with Display(silent=flags.quiet) as display:
        result = answer_to(suited_to(writer.renderer, question), flags.options, display)
    level = _level_text([result.packing]) if question.buildable and result.packing else ""
    _conclude(result, f"Found a packing{level}", sentence(result.reason), writer, flags)


def _level_text(packings: list[Packing]) -> str:
    """Returns ", of level 5", or nothing for packings that have no moves."""
    levels = [".".join(map(str, packing.level)) for packing in packings if packing.level]
    return f", of level {' and '.join(levels)}" if levels else ""


def _solve_with_proof(puzzle: Puzzle, proof_path: Path, writer: Writer, flags: SearchFlags) -> None:
    formula_path, _ = _proof_files(proof_path)
    if writer.renderer.format.needs_order or writer.renderer.style.open:
        raise InputError("a proof knows nothing of assembly: leave out --open, and choose another --format")
    result = packsat.prove(puzzle, proof_path, **flags.options)
    files = f"The formula is in {formula_path}, and its DRAT proof in {proof_path}."
    verdict = sentence(result.reason) if puzzle.rules else "There is no packing."
    _conclude(result, "Found a packing, so no proof was written", f"{verdict} {files}", writer, flags)


def _conclude(
    result: "packsat.Result", if_found: str, if_none: str, writer: Writer, flags: SearchFlags
) -> None:
    if result.packing is not None:
        writer.write_found(result.packing)
    if result.was_interrupted:
        leave_interrupted()
    flags.report(result, if_found if result else None)
    if result.status == "none":
        leave(Exit.PROVED_NO, f"{if_none} {effort(result)}")
    if result.status == "unknown":
        leave(Exit.STOPPED_EARLY, f"Stopped early, so the answer is not known: {result.reason}.")


def _solve_unique(question: "Question", writer: Writer, flags: SearchFlags, long_run: LongRunFlags) -> None:
    from packsat.searches import packings_for

    with (
        Display(silent=flags.quiet) as display,
        packings_for(question, flags.options, display, long_run.scheduler) as search,
    ):
        found = list(islice(search, 2))
    shown = _showable(found, writer)
    if len(shown) == 2 and writer.renderer.format.separator is not None:
        writer.write_many(shown, limited=True)
    elif shown:
        writer.write_found(shown[0])
    flags.report(search)
    if not found:
        leave(Exit.PROVED_NO, f"Not unique. {_why_none(question, flags, search.stats)}")
    if len(found) == 1:
        verdict = f"Unique: there is exactly one {'buildable ' if question.buildable else ''}packing"
    else:
        verdict = f"Not unique: there are two or more{' buildable packings' if question.buildable else ''}"
    say(f"{verdict} {flags.convention}{_level_text(found)} {effort(search)}")
    if not shown:
        writer.write_one(found[0])  # which says what blocks
    if len(found) > 1:
        raise SystemExit(Exit.PROVED_NO)


def _showable(packings: list[Packing], writer: Writer) -> list[Packing]:
    """Returns those that have steps, if the format needs them. Else it tells of any that cannot be built."""
    from packsat.pictures import with_building_checked

    if not writer.renderer.wants_order:
        written = packings[: 1 if writer.renderer.format.separator is None else None]
        for number, packing in enumerate(written):
            which = f"Packing {number + 1}: " if len(written) > 1 else ""
            with notices_to(partial(LOGGER.warning, "%s%s", which)):
                written[number] = with_building_checked(packing, writer.budget)
        return written
    shown: list[Packing] = []
    for packing in packings:
        with suppress(NoAssemblyOrderError, TimeLimitError):
            shown += filter(writer.renderer.can_build, [writer.with_steps(packing)])
    return shown


def _solve_many(
    question: "Question",
    limit: int | None,
    writer: Writer,
    flags: SearchFlags,
    long_run: LongRunFlags,
) -> None:
    from packsat.listing import Listing

    # A bar would be torn up by packings that go to the same terminal.
    display = Display(silent=flags.quiet or (writer.path is None and sys.stdout.isatty()))
    listing = Listing(question, flags.options, writer.renderer, limit, display, long_run.scheduler)
    try:
        with display:
            _write(listing, limit, writer, long_run)
    except KeyboardInterrupt:
        unchanged = writer.path is not None and writer.renderer.format.separator is not None
        fate = f", so {writer.path} is unchanged" if unchanged else ""
        leave_interrupted(
            f"The list is partial after {packings_text(listing.given)}{fate}.{how_to_resume(long_run)}"
        )
    if reader_has_left():
        return
    _report(listing, question.buildable, flags, long_run)
    if listing.given:
        return
    if listing.enumeration.found_so_far:
        advice = "Try --buildable instead of --open."
        leave(Exit.PROVED_NO, f"None of them can be built by one straight slide each. {advice}")
    # A checkpoint does not keep how many packings an earlier run left out.
    stats = None if long_run.checkpoint else listing.result().stats
    leave(Exit.PROVED_NO, _why_none(listing.enumeration.search.question, flags, stats))


def _write(listing: "Listing", limit: int | None, writer: Writer, long_run: LongRunFlags) -> None:
    if long_run.checkpoint and writer.path:
        listing.write_resumably(writer.path, long_run.checkpoint)
    elif writer.renderer.format.separator is not None:
        with closing(listing.pictures()) as pictures:
            writer.write_stream(pictures)
    else:
        with closing(listing.packings()) as packings:
            if limit != 1:
                writer.write_many(packings, limited=limit is not None)
            for packing in packings:
                writer.write_one(packing)


def _report(listing: "Listing", buildable: bool, flags: SearchFlags, long_run: LongRunFlags) -> None:
    listed = f"{packings_text(listing.given, buildable)} {flags.convention}"
    if listing.skipped and not buildable:
        say(f"Left out {packings_text(listing.skipped)} that cannot be built: {listing.first_refusal}.")
    summary = f"Listed {listed}; {'there are no more' if listing.complete else 'stopped at the limit'}"
    flags.report(listing.result(), summary if listing.given and not listing.why_partial else None)
    if listing.why_partial:
        partial = f"the list of {listed} is partial.{how_to_resume(long_run)}"
        leave(Exit.STOPPED_EARLY, f"Stopped early, as {listing.why_partial}: {partial}")


def _why_none(question: "Question", flags: SearchFlags, stats: Mapping[str, float] | None) -> str:
    from packsat.listing import why_none

    return sentence(why_none(question, flags.options, stats))
