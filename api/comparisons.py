"""Timing back ends, encodings and SAT solvers against each other."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import product
from threading import Event
from typing import Literal

from packsat.arguments import checked, require_suitable
from packsat.formats.loading import Source
from packsat.models.budget import Budget
from packsat.models.errors import InputError, InternalError, require_choice
from packsat.models.lattice import UpTo
from packsat.models.puzzle import Puzzle
from packsat.puzzles import load
from packsat.search.comparison.set_ups import blank_trials, set_ups_of
from packsat.search.comparison.table import Comparison
from packsat.search.comparison.trial import Trial, measured
from packsat.search.context import Search
from packsat.search.options import Options, choose_backend
from packsat.search.question import Question

Names = str | Iterable[str]

TASKS = ("first", "count")


@checked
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
    look_ahead: bool | Literal["both"] = False,
    untuned: bool | Literal["both"] = False,
    cpsat_params: Mapping[str, object] | None = None,
    on_trial: Callable[[Trial], object] | None = None,
    cancel: Event | None = None,
) -> Comparison:
    """Returns the times of each set-up on each puzzle and seed. Each runs alone, on one thread.

    The set-ups are all pairings that work of the back ends, encodings and SAT solvers; "all" names each of
    them. The time limit is for each task. If two answers contradict each other, it raises InternalError.
    A mapping gives the puzzles their names, so a puzzle that is itself a mapping goes in a list.
    The SAT back ends count without looking ahead, unless `look_ahead` is True or "both". With `untuned`
    they keep their solvers' own settings, and get the whole formula. `cpsat_params` go to the runs of cpsat.
    """
    options = Options(time_limit=time_limit, symmetry=symmetry, cubes=cubes, cpsat_params=cpsat_params or {})
    set_ups = set_ups_of(_listed(backends), _listed(encodings), _listed(sat_solvers), options, untuned)
    seeds, tasks = _seeds(seeds, options), _tasks(_listed(tasks))
    choose_backend(options, "count" if "count" in tasks else "find")  # bad parameters are refused at once
    trials, blanks = [], blank_trials(set_ups, options, look_ahead, untuned)
    for (name, puzzle), blank, seed in product(_named(puzzles).items(), blanks, seeds):
        search = Search(Question(puzzle, up_to=up_to), options, Budget(cancel=cancel))
        trials.append(measured(replace(blank, puzzle=name, seed=seed), search, tasks))
        if on_trial is not None:
            on_trial(trials[-1])
    comparison = Comparison(trials)
    if disagreements := comparison.disagreements():
        raise InternalError(f"the answers disagree. {'; '.join(disagreements)}")
    return comparison


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(dict.fromkeys(names))


def _seeds(seeds: int | Iterable[int], options: Options) -> list[int]:
    chosen = dict.fromkeys(seeds) if isinstance(seeds, Iterable) else range(int(seeds))
    if not chosen:
        raise InputError("a comparison needs at least one seed")
    for seed in chosen:  # bad ones are refused before a process starts
        require_suitable("seed", seed)
    return [replace(options, seed=seed).seed for seed in chosen]


def _tasks(tasks: list[str]) -> list[str]:
    for task in tasks:
        require_choice("task", task, TASKS)
    return [task for task in TASKS if task in tasks]


def _named(puzzles: Source | Iterable[Source] | Mapping[str, Source]) -> dict[str, Puzzle]:
    if isinstance(puzzles, Mapping):
        named = _loaded_by_name(puzzles)
    else:
        named = {}
        sources = [puzzles] if isinstance(puzzles, str | os.PathLike | Puzzle) else puzzles
        for number, source in enumerate(sources, 1):
            require_suitable("puzzle", source)
            puzzle = load(source)
            name = os.fspath(source) if isinstance(source, str | os.PathLike) else puzzle.title or "puzzle"
            named[f"{name} ({number})" if name in named else name] = puzzle
    if not named:
        raise InputError("a comparison needs at least one puzzle")
    return named


def _loaded_by_name(puzzles: Mapping[str, Source]) -> dict[str, Puzzle]:
    try:
        return {str(name): load(source) for name, source in puzzles.items()}
    except InputError as error:
        if "pieces" not in puzzles:
            raise
        advice = "compare takes a mapping of names to puzzles, so put a puzzle's own mapping in a list"
        raise InputError(f"{error.cause}; {advice}", *error.place) from None
