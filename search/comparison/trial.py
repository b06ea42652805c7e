"""One row of a comparison: one puzzle, one set-up and one seed, measured in a process of its own."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from packsat.encoders.cover.literals import Variables
from packsat.encoders.formulas.cnf import Cnf
from packsat.encoders.formulas.encodings import ENCODINGS, Encoding
from packsat.encoders.formulas.joining import Joined
from packsat.formats.loading import puzzle_in
from packsat.models.budget import Budget
from packsat.models.errors import InternalError, TimeLimitError, notices_to
from packsat.models.limits import TooLargeError
from packsat.models.rules import NamedRule
from packsat.models.tuning import TUNING
from packsat.search.comparison.memory import peak_megabytes
from packsat.search.context import Search
from packsat.search.enumeration import Enumeration
from packsat.search.one_packing import find_packing
from packsat.search.options import Options, choose_backend
from packsat.search.question import Question
from packsat.search.running.job import Send
from packsat.search.running.process import Child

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
    look_ahead: bool = False
    untuned: bool = False  # the solver kept its own settings
    symmetry: bool = True  # it was broken
    cubes: bool = True
    cpsat_params: str | None = None  # the user's, such as "symmetry_level=0 cut_level=0"

    @property
    def tuning(self) -> str:
        """How the solver was run, such as "untuned" or "tuned, no cubes"."""
        switches = {"no symmetry": self.symmetry, "no cubes": self.cubes}
        words = ["untuned"] if self.untuned else ["tuned", *(name for name, on in switches.items() if not on)]
        return ", ".join(filter(None, [*words, self.cpsat_params]))

    @property
    def set_up(self) -> str:
        names = self.backend, self.encoding, self.sat_solver, "look-ahead" if self.look_ahead else None
        return " ".join(filter(None, [*names, None if self.tuning == "tuned" else f"({self.tuning})"]))

    def options(self, common: Options) -> Options:
        """Returns the options of this run. The time limit and CP-SAT's parameters come from `common`."""
        return replace(
            common,
            backend=self.backend,
            encoding=self.encoding,
            sat_solver=self.sat_solver,
            cpsat_params=common.cpsat_params if self.cpsat_params else {},
            seed=self.seed,
            threads=1,
            precheck=False,  # which also leaves the model unsimplified
            symmetry=self.symmetry,
            cubes=self.cubes,
            look_ahead=self.look_ahead,
            always_looks_ahead=self.look_ahead,
            untuned=self.untuned,
        )


def measured(trial: Trial, search: Search, tasks: Sequence[str]) -> Trial:
    """Returns the trial with its figures. If a task has to be killed, the rest run in a new process."""
    options = trial.options(search.options)
    encoding = ENCODINGS[trial.encoding] if trial.encoding else None
    left = ["build", *tasks]
    if encoding and encoding.only_finds:
        left = [task for task in tasks if task == "first"]
    patience = None if options.time_limit is None else options.time_limit + TUNING.seconds_of_grace
    while left:
        with Child(partial(_perform, search.question, options, encoding)) as child:
            try:
                list(child.ask("warm up", search.budget))
                while left:
                    (figures,) = child.ask(left[0], Budget(patience, search.budget.cancel))
                    trial = replace(trial, **figures)
                    left.pop(0)
            except TimeLimitError:
                search.budget.check()  # a cancelled comparison has no result
                killed: Fields = {f"{left.pop(0)}_status": "time-out"}
                trial = replace(trial, **killed)
            except InternalError as error:
                raise InternalError(f"{trial.puzzle}, {trial.set_up}, seed {trial.seed}: {error}") from None
    return trial


def _perform(
    question: Question, options: Options, encoding: Encoding | None, task: str, _: Budget, send: Send
) -> None:
    if task == "warm up":
        _warm_up(options, encoding, has_rules=bool(question.puzzle.rules))
        return
    started = time.process_time()
    try:
        with notices_to(lambda _: None):  # advice to take a faster back end has no place in a comparison
            status, figures = {"build": _build, "first": _first, "count": _count}[task](question, options)
    except TooLargeError:
        status, figures = "too large", {}
    if status not in ("time-out", "too large"):
        figures[f"{task}_seconds"] = time.process_time() - started
    send({**figures, f"{task}_status": status, "peak_mb": peak_megabytes()})


def _warm_up(options: Options, encoding: Encoding | None, has_rules: bool) -> None:
    """Solves a tiny puzzle, so that imports and the loading of compiled code are not timed."""
    if encoding is not None:
        ENCODINGS[str(options.encoding)] = encoding  # the user may have registered it in the parent
    unlimited = replace(options, time_limit=None, cpsat_params={})
    if encoding and encoding.only_finds:
        _first(Question(puzzle_in("1 2  1 2")), unlimited)
        return
    puzzle = puzzle_in(_WARM_UP)
    if has_rules:
        puzzle = replace(puzzle, rules=(NamedRule("colourable", ("4",)),))
    for task in (_build, _first, _count):
        task(Question(puzzle), unlimited)
    choose_backend(options, "find")  # checking CP-SAT's parameters has imports of its own


def _build(question: Question, options: Options) -> tuple[str, Fields]:
    """Returns a status and figures for `Trial`, as do `_first` and `_count`."""
    model = Joined.of(question.puzzle).model
    backend, settings = choose_backend(replace(options, cpsat_params={}), "count")
    if backend.format == "cpsat":
        from packsat.encoders.formulas.cpsat import to_cpsat

        proto = to_cpsat(model, settings.encoding).proto
        variables, clauses = len(proto.variables), len(proto.constraints)
    elif backend.format == "dimacs":
        cnf = Cnf(model, settings.encoding)
        clauses = len(cnf.native) + sum(1 for _ in cnf.clauses)
        variables = cnf.variables.count
    else:
        variables, clauses = (
            model.placement_count,
            sum(1 for _ in settings.encoding.constraints(model, Variables(model.placement_count))),
        )
    return "done", {"variables": variables, "clauses": clauses}


def _first(question: Question, options: Options) -> tuple[str, Fields]:
    search = Search(question, options, Budget(options.time_limit))
    try:
        status: str = find_packing(search).status
    except TimeLimitError:
        status = "time-out"
    return status, {"conflicts": search.budget.stats.get("conflicts")}


def _count(question: Question, options: Options) -> tuple[str, Fields]:
    result = Enumeration(Search(question, options, Budget(options.time_limit))).count()
    conflicts = result.stats.get("conflicts")
    if result.complete:
        return "done", {"count": result.count, "conflicts": conflicts}
    return "time-out", {"at_least": result.count, "conflicts": conflicts}
