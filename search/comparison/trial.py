"""One row of a comparison: one puzzle, one set-up and one seed, measured in a process of its own."""

import re
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from packsat.encoders.formulas.cnf import Cnf
from packsat.encoders.formulas.cpsat import to_cpsat
from packsat.encoders.formulas.encodings import ENCODINGS, Encoding
from packsat.encoders.formulas.joining import Joined
from packsat.models.errors import InternalError, TimeLimitError
from packsat.models.limits import TooLargeError
from packsat.models.puzzle import Puzzle
from packsat.search.options import OptionValues
from packsat.search.running.isolated import Isolated

_GRACE = 2.0  # seconds past the time limit, after which a solver that has not stopped is killed
_WARM_UP = "[board]\nbox = [3, 2]\n[[pieces]]\npicture = '''\n#.\n##\n'''\ncount = 2"

Fields = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    """Seconds are CPU time, and are None unless their task was finished. A status says why not."""

    puzzle: str
    backend: str
    encoding: str | None
    sat_solver: str | None
    seed: int
    variables: int | None = None  # of the whole formula, with no symmetry broken
    clauses: int | None = None  # for cpsat and bitset: constraints
    build_seconds: float | None = None
    build_status: str = "skipped"  # or "done", "time-out", "too large"
    first_seconds: float | None = None
    first_status: str = "skipped"  # or "found", "none", "time-out", "too large"
    count_seconds: float | None = None
    count_status: str = "skipped"  # or "done", "time-out", "too large"
    count: int | None = None  # only a complete one
    at_least: int | None = None  # what a count had reached at its time-out
    conflicts: int | None = None  # of the count if there was one, else of the first packing
    peak_mb: float | None = None

    @property
    def set_up(self) -> str:
        return " ".join(name for name in (self.backend, self.encoding, self.sat_solver) if name)


def measured(trial: Trial, puzzle: Puzzle, tasks: Sequence[str], options: OptionValues) -> Trial:
    """If a task has to be killed, the rest go on in a new process."""
    encoding = ENCODINGS[trial.encoding] if trial.encoding else None
    left = ["first"] * ("first" in tasks) if encoding and encoding.only_finds else ["build", *tasks]
    options = {
        **options,
        "backend": trial.backend,
        "encoding": trial.encoding,
        "sat_solver": trial.sat_solver,
    }
    options |= {"seed": trial.seed, "threads": 1, "precheck": False}
    limit = options.get("time_limit")
    while left:
        with Isolated(partial(_perform, puzzle, tuple(left), options, encoding)) as process:
            try:
                process.take()
                while left:
                    trial = replace(trial, **process.take(None if limit is None else limit + _GRACE))
                    left.pop(0)
            except TimeLimitError:
                killed: Fields = {f"{left.pop(0)}_status": "time-out"}
                trial = replace(trial, **killed)
            except InternalError as error:
                raise InternalError(f"{trial.puzzle}, {trial.set_up}, seed {trial.seed}: {error}") from None
    return trial


def _perform(
    puzzle: Puzzle, tasks: Sequence[str], options: OptionValues, encoding: Encoding | None
) -> Iterator[Fields]:
    """The first value only says that the clock may start."""
    if encoding is not None:
        ENCODINGS[str(options["encoding"])] = encoding  # this process never saw it registered
    _warm_up(options, encoding)
    yield {}
    for task in tasks:
        started = time.process_time()
        try:
            status, fields = {"build": _build, "first": _first, "count": _count}[task](puzzle, options)
        except TooLargeError:
            status, fields = "too large", {}
        if status not in ("time-out", "too large"):
            fields[f"{task}_seconds"] = time.process_time() - started
        yield {**fields, f"{task}_status": status, "peak_mb": _peak_megabytes()}


def _warm_up(options: OptionValues, encoding: Encoding | None) -> None:
    """Imports, and the compiled search's first load, belong to no puzzle."""
    from packsat.puzzles import loads

    unlimited: OptionValues = {**options, "time_limit": None}
    if encoding and encoding.only_finds:
        _first(loads("1 2  1 2"), unlimited)
        return
    for task in (_build, _first, _count):
        task(loads(_WARM_UP), unlimited)


def _build(puzzle: Puzzle, options: OptionValues) -> tuple[str, Fields]:
    model = Joined.of(puzzle).model
    if options["encoding"] is None:
        return "done", {"variables": model.placement_count, "clauses": sum(1 for _ in model.constraints())}
    encoding = ENCODINGS[options["encoding"]]
    if options["backend"] == "cpsat":
        problem = to_cpsat(model, encoding)
        return "done", {"variables": len(problem.proto.variables), "clauses": len(problem.proto.constraints)}
    cnf = Cnf(model, encoding)
    clauses = len(cnf.native) + sum(1 for _ in cnf.clauses)
    return "done", {"variables": cnf.variables.count, "clauses": clauses}


def _first(puzzle: Puzzle, options: OptionValues) -> tuple[str, Fields]:
    from packsat.search.buildable import solve

    result = solve(puzzle, **options)
    status = "time-out" if result.status == "unknown" else result.status
    return status, {"conflicts": result.stats.get("conflicts")}


def _count(puzzle: Puzzle, options: OptionValues) -> tuple[str, Fields]:
    from packsat.searches import count

    result = count(puzzle, **options)
    fields = {"count" if result.complete else "at_least": result.count}
    return "done" if result.complete else "time-out", {**fields, "conflicts": result.stats.get("conflicts")}


def _peak_megabytes() -> float | None:
    status = Path("/proc/self/status")
    if status.exists() and (peak := re.search(r"VmHWM:\s*(\d+) kB", status.read_text())):
        return int(peak[1]) / 1024  # on Linux, getrusage would include the parent's peak
    if sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return None
