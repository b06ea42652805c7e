"""Looking for one packing that can be built, starting from the first packing that was found."""

from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, islice

from packsat.assembly.bodies import always_comes_apart
from packsat.assembly.disassembler import NOT_TRIED, Disassembler
from packsat.assembly.straight import has_order
from packsat.decoders.drawing.stacking import can_be_lowered
from packsat.decoders.rendering import blockers_text
from packsat.models.budget import Budget
from packsat.models.errors import InputError, TimeLimitError, UndecidedError, notices
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.tuning import TUNING
from packsat.search.context import Search
from packsat.search.enumeration import Enumeration
from packsat.search.one_packing import find_packing
from packsat.search.plan import plans_of
from packsat.search.results import Result
from packsat.search.running.ledger import Ledger
from packsat.search.running.sieve import Sieve
from packsat.search.taking_back import nearest_buildable

NONE_BY_SLIDES = f"no packing can be built by slides along the axes.\n{NOT_TRIED}"

# What can end a search that nobody asked for: a limit on time or size, or a solver that cannot list.
CANNOT_TELL = (TimeLimitError, InputError)

_FRESH_STARTS = 20
_STARTS_BEFORE_SHORT_LIST = 4  # a burr has no straight order, and then all its packings come sooner
_MOST_PACKINGS_TRIED = 20_000  # for a straight order


@dataclass(frozen=True)
class Building:
    """What `solve` asks of its packing. By default it prefers a buildable one, but takes any in the end."""

    is_required: bool = False  # only a buildable packing will do, however long that takes
    side: str | None = None  # each piece must go in by one straight slide from this side
    prefers_above: bool = False  # it is worth some seconds if each piece can be lowered from above


def may_be_unbuildable(puzzle: Puzzle) -> bool:
    """Returns False where every packing comes apart, and on the grids whose slides packsat does not know."""
    return puzzle.lattice.is_cubic and not always_comes_apart(puzzle)


def built_as_asked(search: Search, first: Packing, building: Building) -> Result:
    """Returns the `first` packing of the search, or a better one, or the proof that none is as required."""
    if building.side is not None:
        return _through_one_side(search, first, building.side)
    # A board without an opening may yet lie in a real box, which leaves only the way from above.
    prefers_above = building.prefers_above and first.board.opening is None
    if not (may_be_unbuildable(search.puzzle) or (prefers_above and search.puzzle.lattice.has_balls)):
        return search.result("found", first)
    if building.is_required:
        return _easiest_to_build(search, first, prefers_above)
    result = _buildable_if_any(search.within(TUNING.seconds_to_find_buildable), first, prefers_above)
    if result.reason:
        _announce(result.reason)
    return replace(result, seconds=search.budget.seconds_used)


def _buildable_if_any(search: Search, first: Packing, prefers_above: bool) -> Result:
    """Always returns a packing. Its `reason` says so if it cannot be built, or if that is not known."""
    try:
        if result := _easiest_to_build(search, first, prefers_above):
            return result
        if first.given and (whole := nearest_buildable(search, [0])):
            why = "this packing can be built, but only if pieces of the position come out again"
            return search.result("found", search.continued_as(whole), why)
    except CANNOT_TELL as error:
        return search.result("found", first, _doubt(error))
    which = "no packing from this position" if first.given else "no packing"
    why = f"this packing cannot be put together, as {which} comes apart by slides along the axes"
    return search.result("found", first, f"{why}.\n{NOT_TRIED}")


def with_moves_if_needed(packing: Packing, budget: Budget) -> Packing:
    """Returns the packing, with slides unless it has a straight order. A notice tells if it has neither."""
    try:
        if not may_be_unbuildable(packing.puzzle) or packing.moves is not None or has_order(packing):
            return packing
        if built := Disassembler().with_slides(packing, budget.part(TUNING.seconds_to_find_buildable)):
            return built
        _announce(f"this packing cannot be put together by slides along the axes.\n{NOT_TRIED}")
    except CANNOT_TELL as error:
        _announce(_doubt(error))
    return packing


def _announce(reason: str) -> None:
    notices.warning("%s%s.", reason[0].upper(), reason[1:])


def _doubt(error: Exception) -> str:
    cause = "the time for that ran out" if type(error) is TimeLimitError else str(error)
    return f"it is not known whether this packing can be put together: {cause}"


def _easiest_to_build(search: Search, first: Packing, prefers_above: bool = False) -> Result:
    """Returns a packing with a straight order, else one with its moves, else the proof that there is none."""
    seen: list[tuple[Search, Packing]] = []
    if straight := straight_one(search, first, seen, prefers_above):
        return straight
    with suppress(UndecidedError):  # the list meets that packing again, and reports it if need be
        for finder, packing in seen:
            if built := search.with_moves(packing):
                search.answered_by = finder.answered_by
                return search.result("found", built)
    return first_by_slides(search)


def first_by_slides(search: Search) -> Result:
    """Returns the first packing of a list that comes apart, with its moves, or the proof that none does."""
    listing = search.with_options("list", up_to="mirror")
    listing.buildable = True
    with closing(Enumeration(listing).packings()) as packings:
        built = next(packings, None)
    return listing.result("found", built) if built else listing.result("none", reason=NONE_BY_SLIDES)


def straight_one(
    search: Search, first: Packing, blocked: list[tuple[Search, Packing]], prefers_above: bool = False
) -> Result | None:
    """Returns a packing with a straight order, if one is found in half of the time that is left.

    It adds to `blocked` the packings from other seeds that have none, each with the search that found it.
    """
    choosy, best = search.within(search.budget.seconds_left / 2), None
    with suppress(*CANNOT_TELL), closing(_other_packings(choosy, first)) as others:
        for finder, packing in chain([(search, first)], others):
            if packing.puzzle.lattice.is_cubic and not has_order(packing):
                if len(blocked) < _FRESH_STARTS:
                    blocked.append((finder, packing))
            elif not prefers_above or can_be_lowered(packing):
                best = finder, packing
                break
            elif best is None:
                best = finder, packing
                choosy.budget.end_within(TUNING.seconds_to_prefer_above)
    if best is None:
        return None
    search.answered_by = best[0].answered_by
    return search.result("found", best[1])


def _other_packings(search: Search, first: Packing) -> Generator[tuple[Search, Packing], None, None]:
    """Yields packings from other seeds, and then those of a list that may have a straight order."""
    for number, found in enumerate(_from_other_seeds(search, first), 2):
        yield found
        if number == _STARTS_BEFORE_SHORT_LIST and _looks_short(search):
            break
    listing = search.with_options("list", up_to="mirror")
    enumeration, left = Enumeration(listing), _MOST_PACKINGS_TRIED
    sieve = cache(lambda decoder: Sieve(decoder.layout, listing.asked, listing.completion))
    with closing(enumeration.batches(Ledger())) as batches:
        for decoder, batch in batches:
            rows, left = batch[:left], left - len(batch)
            if first.puzzle.lattice.is_cubic:
                rows = rows[sieve(decoder).may_be_straight(rows, listing.budget)]
            yield from ((listing, packing) for packing in enumeration.decoded(decoder, rows))
            if left <= 0:
                return


def _looks_short(search: Search) -> bool:
    plans = plans_of(search.with_options("list", up_to="mirror"), "list")
    return sum(plan.seconds for plan in plans) <= TUNING.short_search_seconds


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


def _through_one_side(search: Search, first: Packing, side: str) -> Result:
    """Returns a packing whose pieces each go in by one straight slide from that side, or why none does."""
    for finder, packing in chain([(search, first)], _from_other_seeds(search, first)):
        if has_order(packing, side):
            return finder.result("found", packing)
    # Only a list of all packings proves a no. It includes their turned images, which may suit the open side.
    listing = search.with_options("list", up_to="none")
    how = (
        f"by one straight slide each. One has {blockers_text(first, side)}.\n"
        "Without --open, --buildable also tries further slides"
    )
    with closing(Enumeration(listing).packings()) as packings:
        for packing in islice(packings, _MOST_PACKINGS_TRIED):
            if has_order(packing, side):
                return listing.result("found", packing)
        if next(packings, None) is None:
            return listing.result("none", reason=f"no packing can be built {how}")
    return listing.result("unknown", reason=f"none of the first {_MOST_PACKINGS_TRIED} can be built {how}")
