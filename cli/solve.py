"""The `solve` command."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import packsat
from packsat.cli.exits import Exit, leave, say, sentence
from packsat.cli.groups import taking
from packsat.cli.output import LimitOption, Output, Writer, output_options
from packsat.cli.searching import SearchFlags, packings_text, search_options
from packsat.cli.source import Loader, PuzzleArgument, puzzle_options
from packsat.models.errors import InputError, TimeLimitError
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle

if TYPE_CHECKING:
    from packsat.api.enumerating import Packings


@taking(load=puzzle_options, output=output_options, flags=search_options)
def solve(
    puzzle: PuzzleArgument = None,
    *,
    load: Loader,
    all_: Annotated[bool, typer.Option("--all", help="Every distinct packing, as it is found.")] = False,
    limit: LimitOption = None,
    unique: Annotated[
        bool, typer.Option("--unique", help="Say whether there is exactly one packing.")
    ] = False,
    from_: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="Complete the partial packing in this file.")
    ] = None,
    maximize: Annotated[
        str | None, typer.Option(metavar="cells|pieces", help="The best partial packing.")
    ] = None,
    proof: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="If there is no packing, write a DRAT proof and its CNF."),
    ] = None,
    output: Output,
    flags: SearchFlags,
) -> None:
    """Find a packing, or list them.

    Example: packsat solve --pieces pentominoes --box 6x10
    """
    modes = {
        "--all" if all_ else "--limit": all_ or limit,
        "--unique": unique,
        "--maximize": maximize,
        "--proof": proof,
    }
    chosen = [name for name, value in modes.items() if value] + ["--from"] * bool(
        from_ and (maximize or proof)
    )
    if len(chosen) > 1:
        raise InputError(f"{chosen[0]} cannot be combined with {chosen[1]}")
    loaded = load(puzzle)
    writer = output.writer(loaded)
    start = None if from_ is None else _partial_packing(loaded, from_)
    if maximize:
        from packsat.cli.optimising import solve_best

        solve_best(loaded, maximize, writer, flags)
    elif proof:
        from packsat.cli.proving import solve_with_proof

        solve_with_proof(loaded, proof, writer, flags)
    elif chosen:
        with packsat.packings(loaded, start=start, **flags.options) as packings:
            if unique:
                _solve_unique(packings, writer, flags)
            else:
                _solve_many(packings, limit, writer, flags)
    else:
        _solve_one(loaded, start, writer, flags)


def _partial_packing(puzzle: Puzzle, file: Path) -> Packing:
    first, *more = islice(packsat.read_packings(puzzle, file, partial=True), 2)
    if more:
        raise InputError(f"{file}: --from takes one partial packing, and this file holds several")
    return first


def _solve_one(puzzle: Puzzle, start: Packing | None, writer: Writer, flags: SearchFlags) -> None:
    renderer = writer.renderer
    result = packsat.solve(
        puzzle, start=start, buildable=renderer.format.needs_order, open=renderer.style.open, **flags.options
    )
    if result.packing is None:
        flags.report("Nothing found", result.backend, result.seconds, result.stats, only_stats=True)
        if result.status == "none":
            leave(Exit.PROVED_NO, f"{sentence(result.reason)} ({result.backend}, {result.seconds:.2f} s)")
        leave(Exit.STOPPED_EARLY, f"Stopped early, so the answer is not known: {result.reason}.")
    writer.write_found(result.packing)
    flags.report("Found a packing", result.backend, result.seconds, result.stats)


def _solve_unique(packings: "Packings", writer: Writer, flags: SearchFlags) -> None:
    found = list(islice(packings, 2))
    packings.close()
    if len(found) == 1 or (found and writer.renderer.format.separator is None):
        writer.write_one(found[0])
    elif found:
        writer.write_many(found, limited=True)
    flags.report("", packings.backend, packings.seconds, packings.stats, only_stats=True)
    verdict = [
        "Not unique: there is no packing",
        "Unique: there is exactly one packing",
        "Not unique: there are at least two packings",
    ]
    code = Exit.DONE if len(found) == 1 else Exit.PROVED_NO
    leave(code, f"{verdict[len(found)]}, {flags.convention} ({packings.backend}, {packings.seconds:.2f} s)")


def _solve_many(packings: "Packings", limit: int | None, writer: Writer, flags: SearchFlags) -> None:
    offer = _Offer(packings, writer)
    try:
        if limit == 1:
            for packing in islice(offer, 1):
                writer.write_one(packing)
        else:
            writer.write_many(islice(offer, limit), limited=limit is not None)
    except KeyboardInterrupt as interrupt:
        kept = (
            ""
            if writer.path is None or writer.renderer.format.separator is None
            else f", so {writer.path} is unchanged"
        )
        interrupt.add_note(f"The list is partial after {packings_text(writer.written)}{kept}.")
        raise
    listed = f"{packings_text(writer.written)} {flags.convention}"
    if offer.skipped:
        say(f"Left out {packings_text(offer.skipped)} that cannot be built. One has {offer.first_refusal}.")
    whole = "All" if packings.complete else "The first"
    only_stats = offer.timed_out or not writer.written
    flags.report(f"{whole} {listed}", packings.backend, packings.seconds, packings.stats, only_stats)
    if offer.timed_out:
        leave(Exit.STOPPED_EARLY, f"Stopped early at the time limit: the list of {listed} is partial.")
    if not writer.written:
        leave(Exit.PROVED_NO, "No packing can be built." if offer.skipped else "There is no packing.")


class _Offer:
    """The packings that can be shown as asked. A time limit ends them quietly, so they are kept."""

    def __init__(self, packings: "Packings", writer: Writer) -> None:
        self._packings = packings
        self._renderer = writer.renderer
        self.skipped = 0
        self.first_refusal = ""
        self.timed_out = False

    def __iter__(self) -> Iterator[Packing]:
        try:
            for packing in self._packings:
                if self._renderer.can_build(packing):
                    yield packing
                else:
                    self.first_refusal = self.first_refusal or self._renderer.blockers(packing)
                    self.skipped += 1
        except TimeLimitError:
            self.timed_out = True
