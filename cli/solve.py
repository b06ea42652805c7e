"""The `solve` command."""

from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

import packsat
from packsat.cli.exits import Exit, leave, sentence
from packsat.cli.fit import solve_best
from packsat.cli.options import Loader, PuzzleArgument, SearchFlags, puzzle_options, search_options, taking
from packsat.cli.output import LimitOption, Output, Writer, output_options
from packsat.cli.progress import LongRunFlags, long_run_options
from packsat.cli.solve_many import solve_many, solve_unique
from packsat.models.errors import InputError
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle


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
    long_run: LongRunFlags,
) -> None:
    """Find a packing, or list them.

    Example: packsat solve --pieces pentominoes --box 6x10
    """
    many = all_ or limit is not None
    _at_most_one(
        {"--all" if all_ else "--limit": many, "--unique": unique, "--maximize": maximize, "--proof": proof}
    )
    _at_most_one({"--from": from_, "--maximize": maximize, "--proof": proof})
    if long_run.checkpoint and not (all_ and output.path and limit is None):
        raise InputError("--checkpoint needs --all and --output, and no --limit")
    if long_run.scheduler and not (many or unique):
        raise InputError("--scheduler needs --all, --limit or --unique")
    loaded = load(puzzle)
    writer = output.writer(loaded)
    start = None if from_ is None else _partial_packing(loaded, from_)
    if maximize is not None:
        solve_best(loaded, maximize, writer, flags)
    elif proof:
        _solve_with_proof(loaded, proof, writer, flags)
    elif unique:
        solve_unique(loaded, start, writer, flags, long_run)
    elif many:
        solve_many(loaded, start, limit, writer, flags, long_run)
    else:
        _solve_one(loaded, start, writer, flags)


def _at_most_one(options: dict[str, object]) -> None:
    given = [name for name, value in options.items() if value]
    if len(given) > 1:
        raise InputError(f"{given[0]} cannot be combined with {given[1]}")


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
    if result.packing is not None:
        writer.write_found(result.packing)
    flags.report("Found a packing", result.backend, result.seconds, result.stats, only_stats=not result)
    if result.status == "none":
        leave(Exit.PROVED_NO, f"{sentence(result.reason)} ({result.backend}, {result.seconds:.2f} s)")
    if result.status == "unknown":
        leave(Exit.STOPPED_EARLY, f"Stopped early, so the answer is not known: {result.reason}.")


def _solve_with_proof(puzzle: Puzzle, proof_path: Path, writer: Writer, flags: SearchFlags) -> None:
    from packsat.formulas import formula_beside

    formula_path = formula_beside(proof_path)
    if writer.renderer.format.needs_order or writer.renderer.style.open:
        raise InputError("a proof knows nothing of assembly: leave out --open, and choose another --format")
    result = packsat.prove(puzzle, proof_path, **flags.options)
    if result.packing is not None:
        writer.write_found(result.packing)
        flags.report("Found a packing, so no proof was written", result.backend, result.seconds, result.stats)
        return
    flags.report("Nothing found", result.backend, result.seconds, result.stats, only_stats=True)
    if result.status == "none":
        files = f"The formula is in {formula_path}, and its DRAT proof in {proof_path}."
        leave(Exit.PROVED_NO, f"There is no packing. {files} ({result.backend}, {result.seconds:.2f} s)")
    leave(Exit.STOPPED_EARLY, f"Stopped early, so the answer is not known: {result.reason}.")
