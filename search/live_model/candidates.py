"""A short cut for a puzzle with few packings: list them without the user's constraints, and test each.

That list may use symmetry and cubes, which a search of the formula may not. For Soma it is 48 times shorter.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice, zip_longest

from packsat.encoders.formulas.joining import Images, Joined, Solution
from packsat.search.context import Search
from packsat.search.enumeration import Enumeration
from packsat.search.plan import BoardPlan
from packsat.search.running.job import Send

# Beyond these, the formula itself is searched, in the hope that the user's constraints rule out most of it.
MOST_NODES = 3e6
MOST_CLASSES = 10_000

_TESTED_AT_ONCE = 300


def candidates_for(search: Search, joined: Joined) -> list[Solution] | None:
    """Returns all packings without the user's constraints, one of each class first; None if too many."""
    plain = search.but(replace(search.question, up_to="mirror"), encoding=None)
    forecasts = (BoardPlan(plain, layout, "list").forecast for layout in joined.layouts)
    if any(forecast is None or forecast.profile.nodes > MOST_NODES for forecast in forecasts):
        return None
    images, classes = Images(joined, "mirror", search.budget), []
    with closing(Enumeration(plain).batches()) as batches:
        for plan, rows in batches:
            solutions = (joined.solution(plan.layout.board, row) for row in rows.tolist())
            classes += [sorted(images.of(solution)) for solution in search.budget.each(solutions)]
            if len(classes) > MOST_CLASSES:
                return None
    return [member for members in zip_longest(*sorted(classes)) for member in members if member is not None]


def send_satisfying(
    candidates: Sequence[Solution],
    satisfying: Callable[[list[Solution]], Iterable[Solution]],
    images: Images,
    send: Send,
) -> None:
    """Sends one member of each symmetry class in which `satisfying` accepts some candidate."""
    settled: set[Solution] = set()
    unsettled = (each for each in candidates if each not in settled)
    while batch := list(islice(unsettled, _TESTED_AT_ONCE)):
        for solution in satisfying(batch):
            if solution not in settled:
                settled |= images.of(solution)
                send(solution)
