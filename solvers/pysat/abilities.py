"""What the PySAT back end and each of its solvers can do. Asking one for more may abort the interpreter."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from packsat.encoders.cover.model import CoverModel
from packsat.models.errors import InputError, require_choice
from packsat.solvers.backend import Backend, Settings, Task


@dataclass(frozen=True)
class SatSolver:
    incremental: bool = True  # it takes more clauses after a solve
    pauses: bool = True  # it can return after a given number of conflicts, and go on from there
    phases: bool = True  # it can be told to try a variable true first
    counters: bool = True  # it reports its conflicts
    native: bool = False  # it takes "at most k" whole
    proofs: bool = False  # it writes DRAT that checkers accept
    on_windows: bool = True  # PySAT is built with it there
    in_order: Mapping[str, int] = field(default_factory=dict)  # options to take the variables as numbered


# Without bumping, restarts and inprocessing, CaDiCaL fills the cells in order, and still learns clauses.
_OFF = ["bump", "chrono", "inprocessing", "lucky", "minimize", "rephase", "restart", "score", "shrink"]
_IN_ORDER = {**dict.fromkeys([*_OFF, "stabilize", "walk"], 0), "forcephase": 1, "reverse": 1}
_KEEPING_THE_TRAIL = {**_IN_ORDER, "ilb": 1, "otfs": 0, "eagersubsume": 0}

SAT_SOLVERS = {
    "cadical103": SatSolver(phases=False, proofs=True),
    "cadical153": SatSolver(proofs=True, in_order=_IN_ORDER),
    "cadical195": SatSolver(proofs=True, in_order=_KEEPING_THE_TRAIL),
    "cadical300": SatSolver(proofs=True, in_order=_KEEPING_THE_TRAIL),
    "ergo": SatSolver(proofs=True, on_windows=False),
    "gluecard3": SatSolver(native=True, proofs=True),
    "gluecard4": SatSolver(native=True, proofs=True),
    "glucose3": SatSolver(proofs=True),
    "glucose4": SatSolver(proofs=True),
    "glucose42": SatSolver(proofs=True),
    "kissat404": SatSolver(incremental=False, pauses=False, phases=False, counters=False),
    "lingeling": SatSolver(pauses=False, proofs=True),
    "maplechrono": SatSolver(proofs=True),
    "maplecm": SatSolver(proofs=True),
    "maplesat": SatSolver(),
    "mergesat3": SatSolver(),
    "minicard": SatSolver(native=True),
    "minisat22": SatSolver(),
    "minisatep": SatSolver(),
    "minisat-gh": SatSolver(),
}
DEFAULT_SOLVER = "cadical195"
_DEFAULT_FOR_NATIVE = "gluecard4"
ALIASES = {"cadical": DEFAULT_SOLVER, "kissat": "kissat404", "glucose": "glucose4", "minisat": "minisat22"}


class PySat(Backend):
    def checked(self, settings: Settings, task: Task) -> Settings:
        is_native = settings.encoding.at_most_one == "native"
        if is_native and task == "prove":
            raise InputError("a proof needs clauses, and the encoding native has other constraints")
        name = sat_solver_named(settings.sat_solver or (_DEFAULT_FOR_NATIVE if is_native else DEFAULT_SOLVER))
        if is_native and not SAT_SOLVERS[name].native:
            able = ", ".join(other for other, abilities in available_solvers().items() if abilities.native)
            raise InputError(f"{name} cannot take the encoding native: choose from {able}")
        if task == "prove" and not SAT_SOLVERS[name].proofs:
            able = ", ".join(other for other, abilities in available_solvers().items() if abilities.proofs)
            raise InputError(f"{name} writes no proof that checkers accept: choose from {able}")
        return replace(settings, sat_solver=name)

    def needs_process(self, settings: Settings, model: CoverModel) -> bool:
        """Returns True if the search must be stoppable, as a solver can hold the interpreter for seconds."""
        return settings.is_timed or settings.may_be_cancelled or not abilities_used(settings).pauses


def available_solvers() -> dict[str, SatSolver]:
    return {name: each for name, each in SAT_SOLVERS.items() if each.on_windows or sys.platform != "win32"}


def sat_solver_named(name: str) -> str:
    name = ALIASES.get(name, name)
    if name in SAT_SOLVERS and name not in available_solvers():
        raise InputError(f"PySAT has no {name} on Windows: choose from {', '.join(available_solvers())}")
    require_choice("SAT solver", name, available_solvers())
    return name


def abilities_used(settings: Settings) -> SatSolver:
    """Returns what the solver can do, less whatever would steer a search that is to be untuned."""
    abilities = SAT_SOLVERS[settings.sat_solver or DEFAULT_SOLVER]
    # Pauses steer it too: each is a restart, and may reset the solver's own schedules.
    return replace(abilities, in_order={}, phases=False, pauses=False) if settings.untuned else abilities
