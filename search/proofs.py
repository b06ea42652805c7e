"""A proof of "no packing" that a checker can verify without trusting the solver."""

import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from packsat.encoders.formulas import export
from packsat.encoders.formulas.cnf import Cnf
from packsat.encoders.formulas.joining import Joined
from packsat.formats.files import compressing_by_name, require_writable
from packsat.formats.packings.sat_answers import AnswerDecoder
from packsat.models.budget import Budget
from packsat.models.errors import TimeLimitError
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.search.buildable.building import with_moves_if_needed
from packsat.search.context import Search
from packsat.search.options import encoding_name
from packsat.search.results import Result
from packsat.search.running.job import Send
from packsat.search.running.process import Child
from packsat.search.verdict import explain
from packsat.solvers.backend import Settings


def proved(search: Search, formula: Path, proof: Path) -> Result:
    """Returns a packing, or writes the formula and its proof. The solver gets a process, to be killable."""
    targets = {"cnf": formula, "drat": proof}
    for target in targets.values():
        require_writable(target)
    backend, settings = search.solver("prove")
    name, by = str(encoding_name(search.options, backend)), backend.name
    with TemporaryDirectory() as folder:
        try:
            with Child(partial(_refute, search.puzzle, name, settings)) as child:
                answers: list[Packing] = list(child.ask(Path(folder), search.budget))
        except TimeLimitError as error:
            return search.result("unknown", by, reason=str(error))
        if answers:
            packing = search.question.verified(answers[0], by)
            return search.result("found", by, with_moves_if_needed(packing, search.budget))
        for draft, target in targets.items():
            with (Path(folder) / draft).open("rb") as source, compressing_by_name(target) as file:
                shutil.copyfileobj(source, file)
    reason = explain(search) if search.puzzle.rules else "there is no packing: the formula is unsatisfiable"
    return search.result("none", by, reason=reason)


def _refute(
    puzzle: Puzzle, encoding: str, settings: Settings, folder: Path, budget: Budget, send: Send
) -> None:
    """Sends a packing, or else writes the formula and its proof into the folder."""
    from packsat.solvers.pysat.session import refute

    joined = Joined.of(puzzle)
    cnf = Cnf(joined.model, settings.encoding)
    clauses = list(cnf.clauses)
    budget.record({"variables": cnf.variables.count, "clauses": len(clauses)})
    answer = refute(clauses, settings)
    budget.record(answer.stats)
    if answer.model is not None:
        send(AnswerDecoder(joined).packing(answer.model))
        return
    with (folder / "cnf").open("wb") as file:
        header = export.header_lines(joined, puzzle, encoding, banned=0)
        export.write_dimacs(file, export.comments_on(joined, header), iter(clauses), cnf.variables)
    with (folder / "drat").open("w", newline="\n") as text:
        text.writelines(f"{line}\n" for line in answer.proof)
