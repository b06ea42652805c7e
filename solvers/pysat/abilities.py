"""PySAT's solvers, and what each can do. Asking one for more may abort the interpreter."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class SatSolver:
    incremental: bool = True  # it takes more clauses after a solve
    budgets: bool = True  # it returns after so many conflicts, and goes on from there
    phases: bool = True  # it can be told to try a variable true first
    counters: bool = True  # it reports its conflicts
    native: bool = False  # it takes "at most k" whole
    proofs: bool = False  # it writes DRAT that checkers accept
    in_order: Mapping[str, int] = field(default_factory=dict)  # options to take the variables as numbered


# Without bumping, restarts and inprocessing, CaDiCaL fills the cells in order, and still learns clauses.
_OFF = ["bump", "chrono", "inprocessing", "lucky", "minimize", "rephase", "restart", "score", "shrink"]
_IN_ORDER = {**dict.fromkeys([*_OFF, "stabilize", "walk"], 0), "forcephase": 1, "reverse": 1}
_KEEPING_THE_TRAIL = {**_IN_ORDER, "ilb": 1, "otfs": 0}

SAT_SOLVERS = {
    "cadical103": SatSolver(phases=False, proofs=True),
    "cadical153": SatSolver(proofs=True, in_order=_IN_ORDER),
    "cadical195": SatSolver(proofs=True, in_order=_KEEPING_THE_TRAIL),
    "cadical300": SatSolver(proofs=True, in_order=_KEEPING_THE_TRAIL),
    "ergo": SatSolver(proofs=True),
    "gluecard3": SatSolver(native=True, proofs=True),
    "gluecard4": SatSolver(native=True, proofs=True),
    "glucose3": SatSolver(proofs=True),
    "glucose4": SatSolver(proofs=True),
    "glucose42": SatSolver(proofs=True),
    "kissat404": SatSolver(incremental=False, budgets=False, phases=False, counters=False),
    "lingeling": SatSolver(budgets=False, proofs=True),
    "maplechrono": SatSolver(proofs=True),
    "maplecm": SatSolver(proofs=True),
    "maplesat": SatSolver(),
    "mergesat3": SatSolver(),
    "minicard": SatSolver(native=True),
    "minisat22": SatSolver(),
    "minisatep": SatSolver(),
    "minisat-gh": SatSolver(),
}
DEFAULT = "cadical195"
DEFAULT_FOR_NATIVE = "gluecard4"
ALIASES = {"cadical": DEFAULT, "kissat": "kissat404", "glucose": "glucose4", "minisat": "minisat22"}
