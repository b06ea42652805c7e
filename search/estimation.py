"""Estimating a count and its running time, by searching random cubes to the end."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf, sqrt
from random import Random
from statistics import fmean, stdev
from typing import Unpack

from packsat.encoders.cubes.sampling import Sample, descend, thinned
from packsat.formats.loading import Source
from packsat.models.errors import TimeLimitError
from packsat.models.lattice import UpTo
from packsat.models.limits import TooLargeError
from packsat.models.puzzle import Puzzle
from packsat.puzzles import load
from packsat.search.enumeration import Search
from packsat.search.options import Options, OptionValues
from packsat.search.plan import Plan
from packsat.search.running.executor import Execution, LongRun
from packsat.search.running.job import Unit
from packsat.search.running.ledger import Ledger

_SECONDS = 4.0
_POPULATION = 16
_CUBES_PER_ROUND = {"bitset": 12}  # others take one
_FEWEST_ROUNDS = 4
_SHORT_COUNT = 1e9  # nanoseconds


@dataclass(frozen=True)
class Interval:
    """A guess, with a range that holds the true value about 19 times in 20."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Estimate:
    """`seconds` is for enumerating on `threads` cores. `exact` is the count, if it took no longer."""

    count: Interval
    seconds: Interval
    up_to: UpTo
    backend: str
    threads: int
    exact: int | None = None


def estimate(puzzle: Source, **options: Unpack[OptionValues]) -> Estimate:
    """Probes for `time_limit` seconds, by default four. The count's probes always run on `bitset`."""
    loaded, asked = load(puzzle), Options(**options)
    seconds = _SECONDS if asked.time_limit is None else asked.time_limit
    own = Search(loaded, replace(asked, time_limit=None, cubes=True), "count")
    plain = Options("bitset", asked.up_to, seed=asked.seed, symmetry=asked.symmetry, precheck=asked.precheck)
    quick = own if own.backend == "bitset" else Search(loaded, plain, "count")
    plans = quick.plans("count")
    exact, took = _exact_count(loaded, plans, replace(plain, threads=asked.threads, time_limit=seconds))
    if exact is None:
        counts, times = _probe(quick, plans, seconds)
    else:
        counts, times = (
            Interval(*[float(min(exact, 10**308))] * 3),
            Interval(*[took * asked.thread_count] * 3),
        )
    if own is not quick:
        _, times = _probe(own, own.plans("count"), seconds)
    shared = Interval(*(each / asked.thread_count for each in (times.value, times.low, times.high)))
    return Estimate(counts, shared, asked.up_to, own.backend, asked.thread_count, exact)


def _exact_count(puzzle: Puzzle, plans: Sequence[Plan], options: Options) -> tuple[int | None, float]:
    is_short = sum(inf if plan.course is None else plan.course.cost for plan in plans) < _SHORT_COUNT
    if not (is_short or all(plan.frontier_jobs() for plan in plans)):
        return None, 0
    search = Search(puzzle, options, "count")
    try:
        return search.count(), search.seconds
    except TimeLimitError:
        return None, 0


def _probe(search: Search, plans: Sequence[Plan], seconds: float) -> tuple[Interval, Interval]:
    """Each round gives an unbiased guess of the count and of the time."""
    random = Random(search.options.seed)
    for plan in plans[:1]:  # loads the solver, which is not to be timed
        _searched(search, plan, _samples(plan, 1, 1, random)[-1:], None)
    rounds: list[tuple[float, float]] = []
    end = time.monotonic() + seconds
    cut_short = False
    while not cut_short and ((left := end - time.monotonic()) > 0 or len(rounds) < _FEWEST_ROUNDS):
        try:
            parts = [_round(search, plan, random, max(left, 0) + 3 * max(seconds, 1)) for plan in plans]
            rounds.append((sum(count for count, _ in parts), sum(took for _, took in parts)))
        except TimeLimitError:  # a cube far larger than expected: nothing is known above what was seen
            cut_short = True
    counts, times = (_interval([each[part] for each in rounds]) for part in (0, 1))
    return (replace(counts, high=inf), replace(times, high=inf)) if cut_short else (counts, times)


def _round(search: Search, plan: Plan, random: Random, time_limit: float) -> tuple[float, float]:
    cubes = _CUBES_PER_ROUND.get(search.backend, 1)
    return _searched(search, plan, _samples(plan, plan.job.backend.grain / 2, cubes, random), time_limit)


def _samples(plan: Plan, nodes: float, number: int, random: Random) -> list[Sample]:
    """Some cubes of about so many nodes, and the packings that were complete above their level."""
    if plan.course is None:
        raise TooLargeError("this puzzle has too many placements to be probed for an estimate")
    profile = plan.course.profile
    complete: list[Sample] = []
    for depth, level in enumerate(descend(plan.course.tree, plan.roots, _POPULATION, random)):
        if depth + 1 >= len(profile.widths) or profile.nodes_below(depth) <= nodes:
            return complete + thinned(level, number, random)
        complete += [each for each in level if not each.node.open_items]
    return complete


def _searched(
    search: Search, plan: Plan, samples: Sequence[Sample], time_limit: float | None
) -> tuple[float, float]:
    """The weighted sums of the samples' counts and of the seconds that they take."""
    count = seconds = 0.0
    execution = Execution(replace(search.options, threads=1, time_limit=time_limit), LongRun())
    for sample in samples:
        started = execution.seconds
        for _, report in execution.reports([plan.job], Ledger([Unit(0, sample.cube)])):
            count += sample.weight * float(report.share)
        seconds += sample.weight * (execution.seconds - started)
    return count, seconds


def _interval(guesses: Sequence[float]) -> Interval:
    mean = fmean(guesses or [0])
    if len(guesses) < 2 or not mean:
        return Interval(mean, 0, inf)
    # Guesses are skewed, with rare large ones, so the range is a factor rather than a difference.
    spread = stdev(guess / mean for guess in guesses) / sqrt(len(guesses))
    factor = 1 + (2.5 + 6 / len(guesses)) * spread
    return Interval(mean, mean / factor, mean * factor)
