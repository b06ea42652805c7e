"""The options that every search takes, and the back end that they lead to."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from threading import Event
from typing import NamedTuple, TypedDict

from packsat.encoders.formulas.encodings import DEFAULT_ENCODINGS, Encoding, encoding_named
from packsat.models.errors import InputError, require_choice
from packsat.models.lattice import UpTo
from packsat.solvers.backend import Backend, Settings, Task
from packsat.solvers.pysat.abilities import sat_solver_named
from packsat.solvers.registry import BACKENDS

_MOST_THREADS = 1024


class OptionValues(TypedDict, total=False):
    """The keyword arguments of every search. All but `up_to` and `cancel` make its `Options`."""

    backend: str
    up_to: UpTo
    threads: int | None
    time_limit: float | None
    seed: int
    symmetry: bool
    cubes: bool
    look_ahead: bool
    precheck: bool
    encoding: str | None
    sat_solver: str | None
    cpsat_params: Mapping[str, object]
    solver_log: bool
    cancel: Event | None


@dataclass(frozen=True)
class Options:
    """How to search. None of these can change what the right answer is."""

    backend: str = "auto"
    threads: int | None = None  # None: all cores
    time_limit: float | None = None  # seconds, counted from the call
    seed: int = 0
    symmetry: bool = True  # False: search every packing, and drop the symmetric ones afterwards
    cubes: bool = True  # False: one search, in one solver
    look_ahead: bool = True  # False: a SAT solver gets large cubes, and no extra clauses
    precheck: bool = True  # False: leave even an obvious no to the solver
    encoding: str | None = None  # None: the back end's best
    sat_solver: str | None = None  # one of PySAT's; None: the best for the task
    cpsat_params: Mapping[str, object] = field(default_factory=dict)  # fields of CP-SAT's SatParameters
    solver_log: bool = False  # True: the solver writes its own log to standard error
    always_looks_ahead: bool = False  # True: even where that does not pay, so that a comparison can time it
    untuned: bool = False  # True: the solver keeps its own settings, so that a comparison can time those

    def __post_init__(self) -> None:
        # Not every solver takes NumPy's numbers, or 2.0 for 2.
        for name, plain in ("threads", int), ("seed", int), ("time_limit", float):
            if (number := getattr(self, name)) is not None:
                object.__setattr__(self, name, plain(number))
        require_choice("back end", self.backend, ["auto", *BACKENDS])
        if self.threads is not None and not 1 <= self.threads <= _MOST_THREADS:
            raise InputError(f"threads must be from 1 to {_MOST_THREADS}, not {self.threads}")
        if self.time_limit is not None and not self.time_limit >= 0:
            raise InputError(f"the time limit must be a number of seconds, not {self.time_limit}")
        if isinstance(self.look_ahead, str):
            raise InputError("look_ahead must be True or False; only compare takes both")
        if self.seed < 0:
            raise InputError(f"the seed must be 0 or more, not {self.seed}")

    @property
    def thread_count(self) -> int:
        if self.threads is not None:
            return self.threads
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

    @property
    def leaves_the_choice_to_us(self) -> bool:
        """If the user names a back end or one of its options, that back end must do the search itself."""
        return self.backend == "auto" and not _demands(self)


class Solver(NamedTuple):
    """A back end, and what it is told beside the model."""

    backend: Backend
    settings: Settings


def choose_backend(options: Options, task: Task) -> Solver:
    """Returns the named back end, or for `auto` the best for the task among those that take every option."""
    able = [backend for backend in BACKENDS.values() if options.backend in ("auto", backend.name)]
    narrowed_by = f"the {options.backend} back end"
    for option, honouring in _demands(options).items():
        still_able = [backend for backend in able if backend in honouring]
        if not still_able:
            raise InputError(f"{option} is for {_names(honouring)}, and does not go with {narrowed_by}")
        if still_able != able:
            able, narrowed_by = still_able, option
    if task == "prove" and not (able := [backend for backend in able if backend.proves]):
        provers = [backend for backend in BACKENDS.values() if backend.proves]
        raise InputError(f"only the {_names(provers)} back end writes proofs")
    backend = min(able, key=lambda each: each.rank_to_find if task == "find" else each.rank_to_enumerate)
    return Solver(backend, backend.checked(_settings(options, backend, task), task))


def encoding_name(options: Options, backend: Backend) -> str | None:
    """Returns None for a back end that reads the cover model itself."""
    return options.encoding or DEFAULT_ENCODINGS.get(backend.format)


def _settings(options: Options, backend: Backend, task: Task) -> Settings:
    name = encoding_name(options, backend)
    encoding = Encoding() if name is None else encoding_named(name)
    if encoding.only_finds and task != "find":
        raise InputError(f"the encoding {name} finds one packing; it cannot count or list")
    return Settings(
        seed=options.seed,
        threads=options.thread_count if task == "find" else 1,
        is_timed=options.time_limit is not None,
        encoding=encoding,
        sat_solver=options.sat_solver,
        cpsat_params=dict(options.cpsat_params),
        solver_log=options.solver_log,
        untuned=options.untuned,
    )


def _demands(options: Options) -> dict[str, list[Backend]]:
    """Returns the back ends that take each given option, for the options that not all of them take."""

    def taking(option: str) -> list[Backend]:
        return [backend for backend in BACKENDS.values() if option in backend.options]

    demands = {}
    if options.encoding is not None:
        formats = encoding_named(options.encoding).formats
        demands[f"the encoding {options.encoding}"] = [b for b in BACKENDS.values() if b.format in formats]
    if options.sat_solver is not None:
        demands[f"the SAT solver {sat_solver_named(options.sat_solver)}"] = taking("sat_solver")
    if options.cpsat_params:
        demands["a CP-SAT parameter"] = taking("cpsat_params")
    if options.solver_log:
        demands["the solver log"] = taking("solver_log")
    if options.untuned:
        demands["`untuned`"] = taking("untuned")
    return demands


def _names(backends: Iterable[Backend]) -> str:
    return " or ".join(backend.name for backend in backends)
