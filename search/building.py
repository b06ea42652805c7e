"""Looking for one packing that can be built, when the first one that was found has no straight order."""

from collections.abc import Iterator
from contextlib import closing, suppress
from functools import cache
from itertools import islice

from packsat.assembly.disassembler import NOT_TRIED
from packsat.assembly.straight import has_order
from packsat.decoders.rendering import blockers_text
from packsat.models.errors import TimeLimitError, UndecidedError
from packsat.models.packing import Packing
from packsat.models.tuning import TUNING
from packsat.search.context import Search
from packsat.search.enumeration import Enumeration
from packsat.search.one_packing import find_packing
from packsat.search.plan import plans_of
from packsat.search.results import Result
from packsat.search.running.ledger import Ledger
from packsat.search.running.sieve import Sieve

NONE_BY_SLIDES = f"no packing can be built by slides along the axes.\n{NOT_TRIED}"

_FRESH_STARTS = 20
_STARTS_BEFORE_SHORT_LIST = 4  # a burr has no straight order, and then all its packings come sooner
_MOST_PACKINGS_TRIED = 20_000  # for a straight order


def through_one_side(search: Search, blocked: Packing, open: str) -> Result:
    """A packing whose pieces each go in by one straight slide from the open side."""
    for fresh, packing in _from_other_seeds(search, blocked):
        if has_order(packing, open):
            return fresh.result("found", packing)
    # Only a list of all packings proves a no. It includes their turned images, which may suit the open side.
    listing = search.with_options("list", up_to="none")
    how = (
        f"by one straight slide each. One has {blockers_text(blocked, open)}.\n"
        "Without --open, --buildable also tries further slides"
    )
    with closing(Enumeration(listing).packings()) as packings:
        for packing in islice(packings, _MOST_PACKINGS_TRIED):
            if has_order(packing, open):
                return listing.result("found", packing)
        if next(packings, None) is None:
            return listing.result("none", reason=f"no packing can be built {how}")
    return listing.result("unknown", reason=f"none of the first {_MOST_PACKINGS_TRIED} can be built {how}")


def by_slides(search: Search, blocked: Packing) -> Result:
    """A packing with a straight order, since that is easier to build; else one with its moves."""
    seen = [(search, blocked)]
    choosy = search.with_options("find")
    choosy.budget = search.budget.part(search.budget.seconds_left / 2)  # the rest is kept for the slides
    with suppress(TimeLimitError):
        if straight := _straight_one(choosy, seen):
            return straight
    with suppress(UndecidedError):  # the list meets that packing again, and reports it if need be
        for finder, packing in seen:
            if built := search.with_moves(packing):
                search.answered_by = finder.answered_by
                return search.result("found", built)
    listing = search.with_options("list", up_to="mirror")
    listing.buildable = True
    with closing(Enumeration(listing).packings()) as packings:
        built = next(packings, None)
    return listing.result("found", built) if built else listing.result("none", reason=NONE_BY_SLIDES)


def _straight_one(search: Search, seen: list[tuple[Search, Packing]]) -> Result | None:
    """Adds the packings from other seeds to those `seen`, each with the search that found it."""
    listing = search.with_options("list", up_to="mirror")
    for fresh, packing in _from_other_seeds(search, seen[0][1]):
        if has_order(packing):
            return fresh.result("found", packing)
        seen.append((fresh, packing))
        if len(seen) == _STARTS_BEFORE_SHORT_LIST and _looks_short(listing):
            break
    straight = _first_straight(listing)
    return None if straight is None else listing.result("found", straight)


def _looks_short(listing: Search) -> bool:
    return sum(plan.seconds for plan in plans_of(listing, "list")) <= TUNING.short_search_seconds


def _from_other_seeds(search: Search, first: Packing) -> Iterator[tuple[Search, Packing]]:
    """Packings that follow each other in a list are mostly blocked alike, so other seeds are tried first."""
    seen = {first}
    for attempt in range(1, _FRESH_STARTS):
        fresh = search.with_options("find", seed=search.options.seed + attempt * 1_000_003)
        packing = find_packing(fresh)
        if packing is None or packing in seen:
            return
        seen.add(packing)
        yield fresh, packing


def _first_straight(listing: Search) -> Packing | None:
    """Among the first packings of the list. Few of those that have no straight order are even decoded."""
    enumeration, left = Enumeration(listing), _MOST_PACKINGS_TRIED
    sieve = cache(lambda decoder: Sieve(decoder.layout, listing.asked, listing.completion))
    with closing(enumeration.batches(Ledger())) as batches:
        for decoder, batch in batches:
            rows, left = batch[:left], left - len(batch)
            hopeful = rows[sieve(decoder).may_be_straight(rows, listing.budget)]
            packing = next(filter(has_order, enumeration.decoded(decoder, hopeful)), None)
            if packing is not None or left <= 0:
                return packing
    return None
