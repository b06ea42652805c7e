"""A proof of "no packing" that a checker can verify without trusting the solver."""

import os
import shutil
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Unpack

from packsat.decoders.records.sat_answers import AnswerDecoder
from packsat.encoders.formulas import export as exports, export as legend
from packsat.encoders.formulas.cnf import Cnf
from packsat.encoders.formulas.encodings import DEFAULTS
from packsat.encoders.formulas.joining import Joined
from packsat.formats.files import replacing, require_writable
from packsat.formats.loading import Source
from packsat.models.errors import InputError, InternalError, TimeLimitError
from packsat.models.puzzle import Puzzle
from packsat.models.verifier import Verifier
from packsat.puzzles import load
from packsat.search.options import Options, OptionValues, encoding_named, sat_solver_for
from packsat.search.results import Result
from packsat.search.running.isolated import Isolated
from packsat.solvers.backend import Settings
from packsat.solvers.pysat.abilities import SAT_SOLVERS


def prove(puzzle: Source, proof: str | os.PathLike[str], **options: Unpack[OptionValues]) -> Result:
    """Like `solve`, but if there is no packing it writes a DRAT proof, and beside it the formula as .cnf.

    The formula is what `encode` gives, with no symmetry breaking. With any other status nothing is written.
    """
    started = time.monotonic()
    chosen, loaded = Options(**options), load(puzzle)
    name, settings = _settings(chosen)
    targets = {"cnf": formula_beside(Path(proof)), "drat": Path(proof)}
    for target in targets.values():
        require_writable(target)
    with TemporaryDirectory() as folder:
        try:
            with Isolated(partial(_attempt, loaded, name, settings, Path(folder))) as process:
                result = process.take(chosen.time_limit)
        except TimeLimitError as error:
            result = Result("unknown", None, "pysat", 0, str(error))
        for draft, target in targets.items() if result.status == "none" else ():
            with (Path(folder) / draft).open("rb") as source, replacing(target) as file:
                shutil.copyfileobj(source, file)
    return replace(result, seconds=time.monotonic() - started)


def formula_beside(proof: Path) -> Path:
    if proof.is_dir():
        raise InputError(f"{proof}: cannot be written: it is a folder")
    if proof.suffix.lower() == ".cnf":
        raise InputError(
            f"{proof}: the formula gets the ending .cnf, so give the proof another, such as .drat"
        )
    return proof.with_suffix(".cnf")


def _settings(options: Options) -> tuple[str, Settings]:
    if options.backend not in ("auto", "pysat") or options.cpsat_params:
        raise InputError("only the pysat back end writes proofs")
    name = options.encoding or DEFAULTS["pysat"]
    encoding = encoding_named(name)
    if "pysat" not in encoding.backends or encoding.at_most_one == "native":
        raise InputError(f"a proof needs clauses, and the encoding {name} has other constraints")
    solver = sat_solver_for(name, options.sat_solver)
    if not SAT_SOLVERS[solver].proofs:
        able = ", ".join(other for other, abilities in SAT_SOLVERS.items() if abilities.proofs)
        raise InputError(f"{solver} writes no proof that checkers accept: choose from {able}")
    return name, Settings(
        seed=options.seed, encoding=encoding, sat_solver=solver, solver_log=options.solver_log
    )


def _attempt(puzzle: Puzzle, name: str, settings: Settings, folder: Path) -> Iterator[Result]:
    from packsat.solvers.pysat.refuting import refute

    joined = Joined.of(puzzle)
    assert settings.encoding is not None
    cnf = Cnf(joined.model, settings.encoding)
    clauses = list(cnf.clauses)
    verdict = refute(clauses, settings)
    stats = {"variables": cnf.variables.count, "clauses": len(clauses), **verdict.effort}
    if verdict.model is not None:
        packing = AnswerDecoder(joined).packing(verdict.model)
        if fault := Verifier(puzzle).first_fault(packing):
            raise InternalError(f"the pysat back end gave a wrong packing: {fault}")
        yield Result("found", packing, "pysat", 0, stats=stats)
        return
    with (folder / "cnf").open("wb") as file:
        header = legend.header(joined, puzzle.title, name, banned=0)
        exports.write_dimacs(file, joined, header, iter(clauses), cnf.variables)
    with (folder / "drat").open("w") as text:
        text.writelines(f"{line}\n" for line in verdict.proof)
    yield Result("none", None, "pysat", 0, "there is no packing: the formula is unsatisfiable", stats)
