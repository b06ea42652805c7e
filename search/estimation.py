"""Estimating a count and its running time, by searching random cubes to the end."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf, sqrt
from random import Random
from statistics import fmean, stdev
from threading import Event

from packsat.encoders.tree.sampling import Sample, descend, thinned
from packsat.models.budget import Budget
from packsat.models.errors import TimeLimitError
from packsat.models.limits import TooLargeError
from packsat.search.context import Search
from packsat.search.enumeration import Enumeration
from packsat.search.options import Options, choose_backend
from packsat.search.plan import BoardPlan, Plan, plans_of
from packsat.search.results import Estimate, Interval

_SECONDS = 4.0
_LEAST_PLANNING_SECONDS = 10  # a short limit is meant for the probes, and should still give an estimate
_MOST_LOADING_SECONDS = 30  # enough for a compile
_POPULATION = 16
_FEWEST_ROUNDS = 4
_SHORT_COUNT_SECONDS = 1.0


def estimated(search: Search) -> Estimate:
    """Returns an estimate. The count is probed on the fastest back end, and the time on the chosen one."""
    options, cancel, backend = search.options, search.budget.cancel, search.solver("count").backend
    seconds = _SECONDS if options.time_limit is None else options.time_limit
    plain = Options(seed=options.seed, symmetry=options.symmetry, precheck=options.precheck)
    planning_seconds = None if options.time_limit is None else max(seconds, _LEAST_PLANNING_SECONDS)
    fastest = Search(search.question, plain, Budget(planning_seconds, cancel))
    plans = plans_of(fastest, "count")
    looks_short = sum(plan.seconds for plan in plans) < _SHORT_COUNT_SECONDS or all(
        plan.frontier_jobs() for plan in plans
    )
    fastest.budget.lift_deadline()  # the probes have a limit of their own
    threads, exact = options.thread_count, None
    if looks_short:
        counted = Enumeration(fastest.but(budget=Budget(seconds, cancel), threads=threads)).count()
        exact = counted.count if counted.complete else None
    if exact is None:
        counts, times = _probe(plans, options.seed, seconds, cancel)
    else:
        counts, times = _certain(min(exact, 10**308)), _certain(counted.seconds * threads)
    if plans and options.leaves_the_choice_to_us:
        backend = plans[0].backend
    if plans and backend != plans[0].backend:
        chosen = search.but(budget=Budget(None, cancel), time_limit=None)
        solver = choose_backend(chosen.options, "count")  # not in a process, whose start would be timed too
        own = [BoardPlan(chosen, plan.layout, "count", solver) for plan in plans]
        _, times = _probe(own, options.seed, seconds, cancel)
    shared = Interval(times.value / threads, times.low / threads, times.high / threads)
    return Estimate(counts, shared, search.question.up_to, backend.name, threads, exact)


def _certain(value: float) -> Interval:
    return Interval(float(value), float(value), float(value))


def _probe(
    plans: Sequence[Plan], seed: int, seconds: float, cancel: Event | None
) -> tuple[Interval, Interval]:
    """Returns the count and the time as means over rounds, each of which gives an unbiased guess of both."""
    random = Random(seed)
    if plans:  # one small cube loads the solver, which is not to be timed
        with suppress(TimeLimitError):
            cubes = _samples(plans[0], plans[0].nodes_per_cube / 50, 1, random)[-1:]
            _searched(plans[0], cubes, Budget(_MOST_LOADING_SECONDS, cancel))
    rounds: list[tuple[float, float]] = []
    probing, cut_short = Budget(seconds, cancel), False
    while not cut_short and (not probing.is_spent or len(rounds) < _FEWEST_ROUNDS):
        overtime = Budget(max(probing.seconds_left, 0) + 3 * max(seconds, 1), cancel)
        try:
            parts = [_round(plan, random, overtime) for plan in plans]
            rounds.append((sum(count for count, _ in parts), sum(took for _, took in parts)))
        except TimeLimitError:  # a cube was far larger than expected, or undecided: no upper bound is known
            cut_short = True
    counts, times = _interval([count for count, _ in rounds]), _interval([took for _, took in rounds])
    return (replace(counts, high=inf), replace(times, high=inf)) if cut_short else (counts, times)


def _round(plan: Plan, random: Random, budget: Budget) -> tuple[float, float]:
    """Returns one guess of the count and of its seconds, from a fresh sample of cubes."""
    samples = _samples(plan, plan.nodes_per_cube / 2, plan.backend.cubes_per_probe, random)
    return _searched(plan, samples, budget)


def _samples(plan: Plan, nodes: float, number: int, random: Random) -> list[Sample]:
    """Returns some cubes of about so many nodes, and the packings that were complete above their level."""
    if plan.forecast is None:
        raise TooLargeError("this puzzle has too many placements to be probed for an estimate")
    profile = plan.forecast.profile
    complete: list[Sample] = []
    for depth, level in enumerate(descend(plan.forecast.tree, plan.roots, _POPULATION, random)):
        if depth + 1 >= len(profile.widths) or profile.nodes_below(depth) <= nodes:
            return complete + thinned(level, number, random)
        complete += [each for each in level if not each.node.open_items]
    return complete


def _searched(plan: Plan, samples: Sequence[Sample], budget: Budget) -> tuple[float, float]:
    """Returns the weighted sums of the samples' counts and of the seconds that they take."""
    count = seconds = 0.0
    for sample in samples:
        started = budget.seconds_used
        count += sample.weight * float(plan.total([sample.cube], budget))
        seconds += sample.weight * (budget.seconds_used - started)
    return count, seconds


def _interval(values: Sequence[float]) -> Interval:
    """Returns the mean of the guesses, with a range that holds the truth about 19 times in 20."""
    mean = fmean(values or [0])
    if len(values) < 2 or not mean:
        return Interval(mean, 0, inf)
    # The values are skewed, with rare large ones, so the range is a factor rather than a difference.
    spread = stdev(value / mean for value in values) / sqrt(len(values))
    factor = 1 + (2.5 + 6 / len(values)) * spread
    return Interval(mean, mean / factor, mean * factor)
