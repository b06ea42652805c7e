"""The options that every search takes."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypedDict, get_args

from packsat.api.choices import require_choice
from packsat.models.convention import UpTo
from packsat.models.errors import InputError
from packsat.solvers.backend import BACKENDS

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
