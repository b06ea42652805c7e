"""Finding one packing."""

from contextlib import closing
from itertools import islice
from typing import Literal, Unpack

from packsat.assembly.straight import has_order, ways_through
from packsat.decoders.rendering import blockers_text
from packsat.formats.loading import Source
from packsat.models.errors import TimeLimitError
from packsat.models.packing import Packing
from packsat.puzzles import load
from packsat.search.completion import Completion
from packsat.search.context import Effort
from packsat.search.enumeration import Search
from packsat.search.finding import first_packing
from packsat.search.options import Options, OptionValues
from packsat.search.reasons.precheck import explain
from packsat.search.results import Result

FRESH_STARTS = 20
MOST_PACKINGS_TRIED = 20_000

Status = Literal["found", "none", "unknown"]


def solve(
    puzzle: Source,
    *,
    start: Packing | None = None,
    buildable: bool = False,
    open: str | None = None,
    **options: Unpack[OptionValues],
) -> Result:
    """Finds one packing, or proves that there is none.

    It completes the partial packing `start`, if given. With `buildable` it takes only a packing that has an
    assembly order, and with `open` only one whose pieces all go in through that side.

    >>> solve("soma", backend="bitset").status
    'found'
    """
    ways_through(open)
    loaded = load(puzzle)
    effort = Effort(Options(**options))
    try:
        packing = first_packing(loaded, effort, start)
        if packing is None:
            rest = loaded if start is None else Completion(loaded, start).rest
            return _result(effort, "none", reason=explain(rest, effort.options_left()))
        if (buildable or open is not None) and not has_order(packing, open):
            return _search_on(Search(loaded, effort.options_left(), "find", start), effort, packing, open)
        return _result(effort, "found", packing)
    except TimeLimitError as error:
        return _result(effort, "unknown", reason=str(error))


def _search_on(search: Search, effort: Effort, blocked: Packing, open: str | None) -> Result:
    try:
        status, packing, reason = _buildable(search, blocked, open)
    finally:
        effort.backend = search.backend
        effort.stats.update(search.stats)
    return _result(effort, status, packing, reason)


def _buildable(search: Search, blocked: Packing, open: str | None) -> tuple[Status, Packing | None, str]:
    """Neighbours in a list share their knots, so fresh starts come first; only a list can prove a no."""
    seen = {blocked}
    for attempt in range(1, FRESH_STARTS):
        packing = search.first(seed=search.options.seed + attempt * 1_000_003)
        if packing is None or packing in seen:
            break
        if has_order(packing, open):
            return "found", packing, ""
        seen.add(packing)
    example = f"One has {blockers_text(blocked, open)}"
    search.turn_to("list")
    with closing(search.packings()) as packings:
        for packing in islice(packings, MOST_PACKINGS_TRIED):
            if has_order(packing, open):
                return "found", packing, ""
        if next(packings, None) is None:
            return "none", None, f"no packing can be built. {example}"
    return "unknown", None, f"none of the first {MOST_PACKINGS_TRIED} packings can be built. {example}"


def _result(effort: Effort, status: Status, packing: Packing | None = None, reason: str = "") -> Result:
    return Result(status, packing, effort.backend, effort.seconds, reason, dict(effort.stats))
