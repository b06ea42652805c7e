"""The answer of `solve`: a packing, one that can be built if that is asked for, or why there is none."""

from contextlib import closing
from itertools import islice

from packsat.assembly.straight import has_order
from packsat.decoders.rendering import blockers_text
from packsat.models.errors import TimeLimitError
from packsat.models.packing import Packing
from packsat.search.context import Search
from packsat.search.enumeration import Enumeration
from packsat.search.one_packing import find_packing
from packsat.search.reasons.explaining import explain
from packsat.search.results import Result

_FRESH_STARTS = 20
_MOST_PACKINGS_TRIED = 20_000


def verdict(search: Search, buildable: bool = False, open: str | None = None) -> Result:
    try:
        packing = find_packing(search)
        if packing is None:
            return search.result("none", reason=explain(search))
        if (buildable or open is not None) and not has_order(packing, open):
            return _with_an_order(search, packing, open)
        return search.result("found", packing)
    except TimeLimitError as error:
        return search.result("unknown", reason=str(error))


def _with_an_order(search: Search, blocked: Packing, open: str | None) -> Result:
    """Packings that follow each other in a list are mostly blocked alike, so other seeds are tried first."""
    seen = {blocked}
    for attempt in range(1, _FRESH_STARTS):
        fresh = search.with_options("find", seed=search.options.seed + attempt * 1_000_003)
        packing = find_packing(fresh)
        if packing is None or packing in seen:
            break
        if has_order(packing, open):
            return fresh.result("found", packing)
        seen.add(packing)
    # Only a list of all packings proves a no. It includes their turned images, which may suit the open side.
    listing = search.with_options("list", up_to="none")
    example = f"One has {blockers_text(blocked, open)}"
    with closing(Enumeration(listing).packings()) as packings:
        for packing in islice(packings, _MOST_PACKINGS_TRIED):
            if has_order(packing, open):
                return listing.result("found", packing)
        if next(packings, None) is None:
            return listing.result("none", reason=f"no packing can be built. {example}")
    reason = f"none of the first {_MOST_PACKINGS_TRIED} packings can be built. {example}"
    return listing.result("unknown", reason=reason)
