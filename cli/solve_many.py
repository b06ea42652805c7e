"""`solve --all`, `--limit` and `--unique`."""

import sys
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING

from packsat.cli.exits import Exit, leave, say, sentence
from packsat.cli.options import SearchFlags, packings_text
from packsat.cli.output import Writer
from packsat.cli.progress import Display, LongRunFlags, how_to_resume, progress_display
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle

if TYPE_CHECKING:
    from packsat.search.enumeration import Search
    from packsat.search.listing import Listing


def solve_unique(
    puzzle: Puzzle, start: Packing | None, writer: Writer, flags: SearchFlags, long_run: LongRunFlags
) -> None:
    with progress_display(silent=flags.quiet) as display:
        search = _search(puzzle, start, flags, long_run, display)
        with closing(search.packings()) as packings:
            found = list(islice(packings, 2))
    shown = [packing for packing in found if writer.renderer.can_build(packing)]
    if len(shown) == 2 and writer.renderer.format.separator is not None:
        writer.write_many(shown, limited=True)
    elif shown:
        writer.write_found(shown[0])
    flags.report("", search.backend, search.seconds, search.stats, only_stats=True)
    if not found:
        leave(Exit.PROVED_NO, f"Not unique. {_why_none(search)}")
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
    from packsat.search.listing import Listing

    # A bar would be torn up by packings that go to the same terminal.
    with progress_display(silent=flags.quiet or (writer.path is None and sys.stdout.isatty())) as display:
        listing = Listing(_search(puzzle, start, flags, long_run, display), writer.renderer, limit)
        try:
            _write(listing, limit, writer, long_run)
        except KeyboardInterrupt as interrupt:
            unchanged = writer.path is not None and writer.renderer.format.separator is not None
            fate = f", so {writer.path} is unchanged" if unchanged else ""
            interrupt.add_note(
                f"The list is partial after {packings_text(listing.given)}{fate}.{how_to_resume(long_run)}"
            )
            raise
    _conclude(listing, flags, long_run)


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


def _conclude(listing: "Listing", flags: SearchFlags, long_run: LongRunFlags) -> None:
    search, listed = listing.search, f"{packings_text(listing.given)} {flags.convention}"
    if listing.skipped:
        say(f"Left out {packings_text(listing.skipped)} that cannot be built: {listing.first_refusal}.")
    summary = f"Listed {listed}; {'there are no more' if listing.complete else 'stopped at the limit'}"
    flags.report(
        summary, search.backend, search.seconds, search.stats, listing.timed_out or not listing.given
    )
    if listing.timed_out:
        message = f"Stopped at the time limit: the list of {listed} is partial.{how_to_resume(long_run)}"
        leave(Exit.STOPPED_EARLY, message)
    if not listing.given:
        leave(
            Exit.PROVED_NO,
            "None of them can be built as it lies." if search.found_so_far else _why_none(search),
        )


def _search(
    puzzle: Puzzle, start: Packing | None, flags: SearchFlags, long_run: LongRunFlags, display: Display
) -> "Search":
    from packsat.search.enumeration import Search
    from packsat.search.options import Options
    from packsat.search.running.executor import LongRun

    return Search(puzzle, Options(**flags.options), "list", start, LongRun(display, long_run.scheduler))


def _why_none(search: "Search") -> str:
    from packsat.search.reasons.precheck import explain

    return sentence(explain(search.puzzle, search.options))
