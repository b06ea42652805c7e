"""`solve --all`, `--limit` and `--unique`."""

import sys
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING

import packsat
from packsat.cli.exits import Exit, leave, say, sentence
from packsat.cli.options import SearchFlags, packings_text
from packsat.cli.output import Writer
from packsat.cli.progress import LongRunFlags, how_to_resume, progress_display
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle

if TYPE_CHECKING:
    from packsat.search.listing import Listing


def solve_unique(
    puzzle: Puzzle, start: Packing | None, writer: Writer, flags: SearchFlags, long_run: LongRunFlags
) -> None:
    with (
        progress_display(silent=flags.quiet) as display,
        packsat.packings(
            puzzle, start=start, progress=display, client=long_run.scheduler, **flags.options
        ) as search,
    ):
        found = list(islice(search, 2))
    shown = [packing for packing in found if writer.renderer.can_build(packing)]
    if len(shown) == 2 and writer.renderer.format.separator is not None:
        writer.write_many(shown, limited=True)
    elif shown:
        writer.write_found(shown[0])
    flags.report("", search.backend, search.seconds, search.stats, only_stats=True)
    if not found:
        leave(Exit.PROVED_NO, f"Not unique. {_why_none(puzzle, start, flags)}")
    verdict = (
        "Unique: there is exactly one packing" if len(found) == 1 else "Not unique: there are two or more"
    )
    say(f"{verdict} {flags.convention} ({search.backend}, {search.seconds:.2f} s)")
    if not shown:
        writer.write_one(found[0])  # which says what blocks
    if len(found) > 1:
        raise SystemExit(Exit.PROVED_NO)


def solve_many(
    puzzle: Puzzle,
    start: Packing | None,
    limit: int | None,
    writer: Writer,
    flags: SearchFlags,
    long_run: LongRunFlags,
) -> None:
    from packsat.searches import listing_of

    # A bar would be torn up by packings that go to the same terminal.
    with progress_display(silent=flags.quiet or (writer.path is None and sys.stdout.isatty())) as display:
        listing = listing_of(
            puzzle,
            writer.renderer,
            limit,
            start=start,
            progress=display,
            client=long_run.scheduler,
            **flags.options,
        )
        try:
            _write(listing, limit, writer, long_run)
        except KeyboardInterrupt as interrupt:
            unchanged = writer.path is not None and writer.renderer.format.separator is not None
            fate = f", so {writer.path} is unchanged" if unchanged else ""
            interrupt.add_note(
                f"The list is partial after {packings_text(listing.given)}{fate}.{how_to_resume(long_run)}"
            )
            raise
    _report(listing, flags, long_run)
    if not listing.given:
        reason = (
            "None of them can be built as it lies."
            if listing.enumeration.found_so_far
            else _why_none(puzzle, start, flags)
        )
        leave(Exit.PROVED_NO, reason)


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


def _report(listing: "Listing", flags: SearchFlags, long_run: LongRunFlags) -> None:
    result, listed = listing.result(), f"{packings_text(listing.given)} {flags.convention}"
    if listing.skipped:
        say(f"Left out {packings_text(listing.skipped)} that cannot be built: {listing.first_refusal}.")
    summary = f"Listed {listed}; {'there are no more' if listing.complete else 'stopped at the limit'}"
    only_stats = listing.timed_out or not listing.given
    flags.report(summary, result.backend, result.seconds, result.stats, only_stats)
    if listing.timed_out:
        message = f"Stopped at the time limit: the list of {listed} is partial.{how_to_resume(long_run)}"
        leave(Exit.STOPPED_EARLY, message)


def _why_none(puzzle: Puzzle, start: Packing | None, flags: SearchFlags) -> str:
    from packsat.searches import why_none

    return sentence(why_none(puzzle, start, **flags.options))
