"""Estimating a count and its running time, by searching random cubes to the end."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import inf, sqrt
from random import Random
from statistics import fmean, stdev
from typing import Unpack

from packsat.api.execution import Execution, LongRun
from packsat.api.loading import Source, load
from packsat.api.options import Options, OptionValues
from packsat.api.plan import Plan
from packsat.api.search import Search
from packsat.encoders.cube import Cube
from packsat.encoders.sampling import descend
from packsat.models.convention import UpTo
from packsat.models.errors import TimeLimitError
from packsat.models.limits import TooLargeError
from packsat.models.puzzle import Puzzle
from packsat.solvers.job import Unit
from packsat.solvers.ledger import Ledger

_SECONDS = 4.0
_POPULATION = 16
_CUBES_PER_ROUND = {"bitset": 6}  # others take one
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
    """`seconds` is for enumerating on `threads` cores. `exact` is the count, if there was time to finish it."""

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
    """Each round gives an unbiased guess of both. Its time is ignored in the first, which loads the solver."""
    random = Random(search.options.seed)
    rounds = [_round(search, plans, random, None, warming_up=True)]
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0 or len(rounds) <= _FEWEST_ROUNDS:
        try:
            rounds.append(_round(search, plans, random, max(left, 0) + 3 * max(seconds, 1)))
        except TimeLimitError:  # a cube far larger than expected: nothing is known above what was seen
            counts, times = (replace(_interval(each), high=inf) for each in zip(*rounds, strict=True))
            return counts, times
    counts, times = map(_interval, zip(*rounds[1:], strict=True))
    return counts, times


def _round(
    search: Search, plans: Sequence[Plan], random: Random, time_limit: float | None, warming_up: bool = False
) -> tuple[float, float]:
    count = seconds = 0.0
    for plan in plans:
        if plan.course is None:
            raise TooLargeError("this puzzle has too many placements to be probed for an estimate")
        profile, grain = plan.course.profile, 1 if warming_up else plan.job.backend.grain
        depths = range(len(profile.widths))
        depth = next((depth for depth in depths if profile.nodes_below(depth) <= grain), len(depths))
        levels = list(islice(descend(plan.course.tree, plan.roots, _POPULATION, random), depth + 1))
        # With ranges, a packing may be complete above the sampled level.
        leaves = [
            (each.weight, cube)
            for each in levels[:depth]
            for cube, node in each.sample
            if not node.open_items
        ]
        count += sum(weight * _searched(search, plan, [cube], time_limit)[0] for weight, cube in leaves)
        if not levels or (len(levels) <= depth and not warming_up):
            continue
        level = levels[-1]
        sample = level.sample[: _CUBES_PER_ROUND.get(search.backend, 1)]
        share, took = _searched(search, plan, [cube for cube, _ in sample], time_limit)
        weight = level.weight * len(level.sample) / len(sample)
        count += weight * share
        seconds += weight * took
    return count, seconds


def _searched(
    search: Search, plan: Plan, cubes: Sequence[Cube], time_limit: float | None
) -> tuple[float, float]:
    """The cubes' share of the count, and the seconds that one thread took."""
    execution = Execution(replace(search.options, threads=1, time_limit=time_limit), LongRun())
    for _ in execution.reports([plan.job], Ledger([Unit(0, cube) for cube in cubes])):
        pass
    return float(execution.tracker.share), execution.seconds


def _interval(guesses: Sequence[float]) -> Interval:
    mean = fmean(guesses)
    if len(guesses) < 2 or not mean:
        return Interval(mean, 0, inf)
    # Guesses are skewed, with rare large ones, so the range is a factor rather than a difference.
    spread = stdev(guess / mean for guess in guesses) / sqrt(len(guesses))
    factor = 1 + (2.5 + 6 / len(guesses)) * spread
    return Interval(mean, mean / factor, mean * factor)
