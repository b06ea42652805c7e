"""Comparing back ends, encodings and SAT solvers."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product

from packsat.encoders.formulas.encodings import DEFAULTS, ENCODINGS
from packsat.formats.loading import Source
from packsat.models.errors import InputError, InternalError, require_choice
from packsat.models.lattice import UpTo
from packsat.models.puzzle import Puzzle
from packsat.puzzles import load
from packsat.search.comparison.table import Comparison
from packsat.search.comparison.trial import Trial, measured
from packsat.search.options import Options, OptionValues, encoding_named, sat_solver_for, sat_solver_named
from packsat.solvers.backend import BACKENDS
from packsat.solvers.pysat.abilities import SAT_SOLVERS

Names = str | Iterable[str]
SetUp = tuple[str, str | None, str | None]  # a back end, an encoding and a SAT solver

TASKS = ("first", "count")


def compare(
    puzzles: Source | Iterable[Source] | Mapping[str, Source],
    *,
    backends: Names = (),
    encodings: Names = (),
    sat_solvers: Names = (),
    seeds: int | Iterable[int] = 3,
    tasks: Names = TASKS,
    time_limit: float | None = 10,
    up_to: UpTo = "mirror",
    symmetry: bool = True,
    cubes: bool = True,
    on_trial: Callable[[Trial], object] | None = None,
) -> Comparison:
    """Runs each set-up on each puzzle and seed, one after another, each in a process with one thread.

    The set-ups are all pairings that work of the back ends, encodings and SAT solvers; "all" names each of
    them. The time limit is for each task. If two answers contradict each other, it raises InternalError.
    """
    options: OptionValues = {"time_limit": time_limit, "up_to": up_to, "symmetry": symmetry, "cubes": cubes}
    set_ups = _set_ups(_listed(backends), _listed(encodings), _listed(sat_solvers))
    seeds, tasks = _seeds(seeds, options), _tasks(_listed(tasks))
    trials = []
    for (name, puzzle), set_up, seed in product(_named(puzzles).items(), set_ups, seeds):
        trials.append(measured(Trial(name, *set_up, seed), puzzle, tasks, options))
        if on_trial is not None:
            on_trial(trials[-1])
    comparison = Comparison(trials)
    if disagreements := comparison.disagreements():
        raise InternalError(f"the answers disagree. {'; '.join(disagreements)}")
    return comparison


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(dict.fromkeys(names))


def _seeds(seeds: int | Iterable[int], options: OptionValues) -> list[int]:
    chosen = range(seeds) if isinstance(seeds, int) else dict.fromkeys(seeds)
    if not chosen:
        raise InputError("a comparison needs at least one seed")
    replace(Options(**options), seed=min(chosen))  # refuses bad values before any process starts
    return list(chosen)


def _tasks(tasks: list[str]) -> list[str]:
    for task in tasks:
        require_choice("task", task, TASKS)
    return [task for task in TASKS if task in tasks]


def _named(puzzles: Source | Iterable[Source] | Mapping[str, Source]) -> dict[str, Puzzle]:
    if isinstance(puzzles, Mapping):
        named = {str(name): load(source) for name, source in puzzles.items()}
    else:
        named = {}
        sources = [puzzles] if isinstance(puzzles, str | os.PathLike | Puzzle) else puzzles
        for number, source in enumerate(sources, 1):
            name = (source.title or "puzzle") if isinstance(source, Puzzle) else os.fspath(source)
            named[f"{name} ({number})" if name in named else name] = load(source)
    if not named:
        raise InputError("a comparison needs at least one puzzle")
    return named


def _set_ups(backends: list[str], encodings: list[str], solvers: list[str]) -> list[SetUp]:
    """A name that was asked for, and that pairs with nothing, is an error."""
    for backend in backends:
        require_choice("back end", backend, [*BACKENDS, "all"])
    asked = [name for name in encodings if name != "all" and encoding_named(name)]
    asked_solvers = [sat_solver_named(name) for name in solvers if name != "all"]
    if "all" in encodings:
        encodings = [name for name, each in ENCODINGS.items() if not each.only_finds or name in asked]
    solvers = list(SAT_SOLVERS) if "all" in solvers else asked_solvers
    if not backends:
        concerned = {name for each in encodings for name in ENCODINGS[each].backends}
        concerned |= {"pysat"} if solvers else set()
        backends = [name for name in BACKENDS if name in concerned or not concerned]
    backends = list(BACKENDS) if "all" in backends else backends
    set_ups = [set_up for backend in backends for set_up in _pairings(backend, encodings, solvers)]
    for name in [*asked, *asked_solvers]:
        if not any(name in set_up[1:] for set_up in set_ups):
            raise InputError(f"{name} goes with none of the other back ends, encodings and solvers named")
    return list(dict.fromkeys(set_ups))


def _pairings(backend: str, encodings: list[str], solvers: list[str]) -> Iterator[SetUp]:
    own = [name for name in encodings if backend in ENCODINGS[name].backends]
    if backend not in DEFAULTS:
        yield backend, None, None
        return
    for name in own or [DEFAULTS[backend]]:
        if backend != "pysat":
            yield backend, name, None
            continue
        for solver in solvers or [sat_solver_for(name, None)]:
            if ENCODINGS[name].at_most_one != "native" or SAT_SOLVERS[solver].native:
                yield backend, name, solver
