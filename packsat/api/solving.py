"""Finding one packing."""

from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import Literal, Unpack

from packsat.api.loading import Source, load
from packsat.api.options import Options, OptionValues
from packsat.api.rendering import blockers_text
from packsat.api.results import Result
from packsat.api.search import Search
from packsat.decoders.assembly import has_order, ways_through
from packsat.models.errors import TimeLimitError
from packsat.models.packing import Packing

FRESH_STARTS = 20
MOST_PACKINGS_TRIED = 20_000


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
    search = Search(load(puzzle), replace(Options(**options), up_to="none"), "find", start)
    try:
        packing = search.first()
        if packing is None:
            return _result(search, "none", reason=_no_packing(search))
        if (buildable or open is not None) and not has_order(packing, open):
            return _search_on(search, packing, open)
        return _result(search, "found", packing)
    except TimeLimitError as error:
        return _result(search, "unknown", reason=str(error))


def _search_on(search: Search, blocked: Packing, open: str | None) -> Result:
    """Neighbours in a list share their knots, so fresh starts come first; only a list can prove a no."""
    seen = {blocked}
    for attempt in range(1, FRESH_STARTS):
        packing = search.first(seed=search.options.seed + attempt * 1_000_003)
        if packing is None or packing in seen:
            break
        if has_order(packing, open):
            return _result(search, "found", packing)
        seen.add(packing)
    example = f"One has {blockers_text(blocked, open)}"
    search.turn_to("list")
    with closing(search.packings()) as packings:
        for packing in islice(packings, MOST_PACKINGS_TRIED):
            if has_order(packing, open):
                return _result(search, "found", packing)
        if next(packings, None) is None:
            return _result(search, "none", reason=f"no packing can be built. {example}")
    reason = f"none of the first {MOST_PACKINGS_TRIED} packings can be built. {example}"
    return _result(search, "unknown", reason=reason)


def _no_packing(search: Search) -> str:
    if search.puzzle.board is None:
        return "these pieces form no rectangle"
    return "there is no packing: the search was exhaustive"


def _result(
    search: Search,
    status: Literal["found", "none", "unknown"],
    packing: Packing | None = None,
    reason: str = "",
) -> Result:
    return Result(status, packing, search.backend, search.seconds, reason, dict(search.stats))
