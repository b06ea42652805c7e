"""The options that every search takes."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TypedDict, get_args

from packsat.encoders.formulas.encodings import DEFAULTS, ENCODINGS, Encoding
from packsat.models.errors import InputError, require_choice
from packsat.models.lattice import UpTo
from packsat.search.running.job import Task
from packsat.search.running.process import is_child
from packsat.solvers.backend import BACKENDS, BackendEntry, Settings
from packsat.solvers.pysat import abilities as sat_solvers
from packsat.solvers.pysat.abilities import SAT_SOLVERS

_MOST_THREADS = 1024


class OptionValues(TypedDict, total=False):
    """The keyword arguments that make `Options`."""

    backend: str
    up_to: UpTo
    threads: int | None
    time_limit: float | None
    seed: int
    symmetry: bool
    cubes: bool
    precheck: bool
    encoding: str | None
    sat_solver: str | None
    cpsat_params: Mapping[str, object]
    solver_log: bool


@dataclass(frozen=True)
class Options:
    backend: str = "auto"
    up_to: UpTo = "mirror"
    threads: int | None = None  # None: all cores
    time_limit: float | None = None  # seconds, counted from the call
    seed: int = 0
    symmetry: bool = True  # False: search everything, and settle the convention packing by packing
    cubes: bool = True  # False: one search, in one solver
    precheck: bool = True  # False: leave even an obvious no to the solver
    encoding: str | None = None  # None: the back end's best
    sat_solver: str | None = None  # one of PySAT's; None: the best for the task
    cpsat_params: Mapping[str, object] = field(default_factory=dict)  # fields of CP-SAT's SatParameters
    solver_log: bool = False  # True: the solver writes its own log to standard error

    def __post_init__(self) -> None:
        require_choice("back end", self.backend, ["auto", *BACKENDS])
        require_choice("convention", self.up_to, get_args(UpTo))
        if self.threads is not None and not 1 <= self.threads <= _MOST_THREADS:
            raise InputError(f"threads must be from 1 to {_MOST_THREADS}, not {self.threads}")
        if self.time_limit is not None and not self.time_limit >= 0:
            raise InputError(f"the time limit must be a number of seconds, not {self.time_limit}")
        if self.seed < 0:
            raise InputError(f"the seed must be 0 or more, not {self.seed}")

    @property
    def thread_count(self) -> int:
        if self.threads is not None:
            return self.threads
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def choose_backend(options: Options, task: Task) -> tuple[str, BackendEntry, Settings]:
    """Raises InputError, before any search, for options that the back end cannot honour."""
    name = _backend_name(options, task)
    entry = BACKENDS[name]
    settings = Settings(seed=options.seed, solver_log=options.solver_log)
    if name in DEFAULTS:
        settings = replace(settings, encoding=encoding_named(options.encoding or DEFAULTS[name]))
    if task != "find" and settings.encoding and settings.encoding.only_finds:
        raise InputError(f"the encoding {options.encoding} finds one packing; it cannot count or list")
    if options.cpsat_params:
        from packsat.solvers.cpsat.parameters import require_usable

        require_usable(options.cpsat_params, enumerating=task != "find")
        settings = replace(settings, cpsat_params=dict(options.cpsat_params))
    if name == "pysat":
        solver = sat_solver_for(options.encoding or DEFAULTS[name], options.sat_solver)
        settings = replace(settings, sat_solver=solver)
        entry = replace(entry, cannot_pause=_must_be_killable(solver, options))
    return name, entry, settings


def is_free_to_choose(options: Options) -> bool:
    """What the user names, a back end or one of its options, must do the search itself."""
    return options.backend == "auto" and not _demands(options)


def encoding_named(name: str) -> Encoding:
    require_choice("encoding", name, ENCODINGS)
    return ENCODINGS[name]


def sat_solver_named(name: str) -> str:
    name = sat_solvers.ALIASES.get(name, name)
    require_choice("SAT solver", name, SAT_SOLVERS)
    return name


def sat_solver_for(encoding: str, wanted: str | None) -> str:
    native = encoding_named(encoding).at_most_one == "native"
    if wanted is None:
        return sat_solvers.DEFAULT_FOR_NATIVE if native else sat_solvers.DEFAULT
    name = sat_solver_named(wanted)
    if native and not SAT_SOLVERS[name].native:
        able = ", ".join(other for other, abilities in SAT_SOLVERS.items() if abilities.native)
        raise InputError(f"{name} cannot take the encoding {encoding}: choose from {able}")
    return name


def _backend_name(options: Options, task: Task) -> str:
    """`auto` takes the best for the task among those that can honour every option."""
    best_first = ["cpsat", "pysat", "bitset"] if task == "find" else ["bitset", "cpsat", "pysat"]
    left = best_first if options.backend == "auto" else [options.backend]
    cause = f"the {options.backend} back end"
    for option, backends in _demands(options).items():
        narrower = [name for name in left if name in backends]
        if not narrower:
            raise InputError(f"{option} is for {' or '.join(backends)}, and does not go with {cause}")
        if narrower != left:
            left, cause = narrower, option
    return left[0]


def _demands(options: Options) -> dict[str, tuple[str, ...]]:
    """The options that only some back ends take."""
    demands: dict[str, tuple[str, ...]] = {}
    if options.encoding is not None:
        demands[f"the encoding {options.encoding}"] = encoding_named(options.encoding).backends
    if options.sat_solver is not None:
        demands[f"the SAT solver {sat_solver_named(options.sat_solver)}"] = ("pysat",)
    if options.cpsat_params:
        demands["a CP-SAT parameter"] = ("cpsat",)
    if options.solver_log:
        demands["the solver log"] = ("cpsat", "pysat")
    return demands


def _must_be_killable(solver: str, options: Options) -> bool:
    """A solver holds the interpreter until its budget is spent, which can take seconds on a large model."""
    return (options.time_limit is not None or not SAT_SOLVERS[solver].budgets) and not is_child()
