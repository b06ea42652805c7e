"""`solve --proof`."""

from pathlib import Path

from packsat.cli.exits import Exit, leave
from packsat.cli.output import Writer
from packsat.cli.searching import SearchFlags
from packsat.models.errors import InputError
from packsat.models.puzzle import Puzzle


def solve_with_proof(puzzle: Puzzle, proof_path: Path, writer: Writer, flags: SearchFlags) -> None:
    from packsat.api.proving import formula_beside, prove

    formula_path = formula_beside(proof_path)
    if writer.renderer.format.needs_order or writer.renderer.style.open:
        raise InputError("a proof knows nothing of assembly: leave out --open, and choose another --format")
    result = prove(puzzle, proof_path, **flags.options)
    if result.packing is not None:
        writer.write_found(result.packing)
        flags.report("Found a packing, so no proof was written", result.backend, result.seconds, result.stats)
        return
    flags.report("Nothing found", result.backend, result.seconds, result.stats, only_stats=True)
    if result.status == "none":
        files = f"The formula is in {formula_path}, and its DRAT proof in {proof_path}."
        leave(Exit.PROVED_NO, f"There is no packing. {files} ({result.backend}, {result.seconds:.2f} s)")
    leave(Exit.STOPPED_EARLY, f"Stopped early, so the answer is not known: {result.reason}.")
