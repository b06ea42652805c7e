"""Looking for one packing that can be built, starting from the first packing that was found."""

from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from packsat.assembly.bodies import always_comes_apart
from packsat.assembly.disassembler import NOT_TRIED, Disassembler, with_straight_moves
from packsat.assembly.stacking import can_be_lowered
from packsat.assembly.straight import has_order
from packsat.decoders.rendering import blockers_text
from packsat.models.budget import Budget
from packsat.models.errors import InputError, TimeLimitError, UndecidedError, notice_after, notify
from packsat.models.limits import TooLargeError
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.tuning import TUNING
from packsat.models.words import sentence
from packsat.search.buildable.taking_back import nearest_buildable
from packsat.search.context import Search
from packsat.search.enumeration import Enumeration
from packsat.search.many_pieces import BeamBoard
from packsat.search.one_packing import find_packing
from packsat.search.plan import plans_of
from packsat.search.question import Question, Start
from packsat.search.results import Result
from packsat.search.running.buildable_filter import BuildableFilter

# What can end a search that nobody asked for: a limit on time or size, or a solver that cannot list.
CANNOT_TELL = (TimeLimitError, InputError)

_NOT_KNOWN = "it is not known whether this packing can be put together"
_STILL_LOOKING = "A packing is in hand. Looking for one that is easy to build."
_SECONDS_BEFORE_NOTICE = 5
_FRESH_STARTS = 20
_STARTS_BEFORE_SHORT_LIST = 4  # a burr has no straight order, and then all its packings come sooner
_MOST_PACKINGS_TRIED = 20_000  # for a straight order


class Found(NamedTuple):
    packing: Packing
    by: str  # the back end or heuristic that found it


def may_be_unbuildable(puzzle: Puzzle) -> bool:
    """Returns False where every packing comes apart, and on the grids whose slides packsat does not know."""
    return puzzle.lattice.is_cubic and not always_comes_apart(puzzle)


def none_by_slides(question: Question) -> str:
    """Returns the reason for a no, where there are packings but none is buildable."""
    held = ", with the position's pieces held where they are" if question.given else ""
    return f"no packing can be built by slides along the axes{held}.\n{NOT_TRIED}"


def built_as_asked(search: Search, first: Found) -> Result:
    """Returns the `first` packing, or one that suits the question better, or the proof that none suits it."""
    question, puzzle = search.question, search.puzzle
    if question.side is not None:
        result = _through_one_side(search, first, question.side)
    elif not (may_be_unbuildable(puzzle) or (question.prefers_above and puzzle.lattice.has_balls)):
        result = search.result("found", first.by, first.packing)
    elif question.buildable:
        result = _easiest_to_build(search, first)
    else:
        budget = search.budget.part(TUNING.seconds_to_find_buildable)
        result = _buildable_if_any(search.but(budget=budget), first)
    if result and not (result.reason or question.holds_start) and question.start is not None:
        result = replace(result, reason=doubt_about(question.start, search.budget))
    if result and result.reason:
        notify(sentence(result.reason))
    if question.buildable and result.packing is not None and result.packing.moves is None:
        result = replace(result, packing=with_straight_moves(result.packing, question.side, search.budget))
    return replace(result, seconds=search.budget.seconds_used, stats=dict(search.budget.stats))


def doubt_about(start: Start, budget: Budget) -> str:
    """Returns a statement if the position's pieces cannot be put together themselves, and else nothing."""
    try:
        if not (start.given and may_be_unbuildable(start.puzzle)):
            return ""
        position = replace(start.position(), given=())
        if has_order(position) or Disassembler().with_slides(
            position, budget.part(TUNING.seconds_to_find_buildable)
        ):
            return ""
    except CANNOT_TELL as error:
        return (
            f"it is not known whether the pieces of the position can be put together: {_cause(error, budget)}"
        )
    return f"the pieces of the position cannot be put together by slides along the axes.\n{NOT_TRIED}"


def with_moves_if_needed(packing: Packing, budget: Budget) -> Packing:
    """Returns the packing, with slides unless it has a straight order. A notice tells if it has neither."""
    try:
        may_be_stuck = may_be_unbuildable(packing.puzzle) or (
            packing.given and packing.puzzle.lattice.is_cubic
        )
        if not may_be_stuck or packing.moves is not None or has_order(packing):
            return packing
        if built := Disassembler().with_slides(packing, budget.part(TUNING.seconds_to_find_buildable)):
            return built
    except CANNOT_TELL as error:
        notify(sentence(f"{_NOT_KNOWN}: {_cause(error, budget)}"))
        return replace(packing, no_moves="not known")
    notify(f"This packing cannot be put together by slides along the axes.\n{NOT_TRIED}.")
    return replace(packing, no_moves="impossible")


def _cause(error: Exception, budget: Budget) -> str:
    """Returns why a search for slides has ended. Its time is limited even if the user has set no limit."""
    return (
        "the time for that ran out"
        if type(error) is TimeLimitError and not budget.is_cancelled
        else str(error)
    )


def _buildable_if_any(search: Search, first: Found) -> Result:
    """Always returns a packing. Its `reason` says so if it cannot be built, or if that is not known."""
    packing, by = first
    unsure = search.result("found", by, replace(packing, no_moves="not known"))
    try:
        with notice_after(_SECONDS_BEFORE_NOTICE, _STILL_LOOKING):
            if result := _easiest_to_build(search, first):
                return result
    except CANNOT_TELL as error:
        return replace(unsure, reason=f"{_NOT_KNOWN}: {_cause(error, search.budget)}")
    except KeyboardInterrupt:
        return replace(unsure, reason=_NOT_KNOWN, was_interrupted=True)
    which = "no packing from this position" if packing.given else "no packing"
    why = f"this packing cannot be put together, as {which} comes apart by slides along the axes"
    return search.result("found", by, replace(packing, no_moves="impossible"), f"{why}.\n{NOT_TRIED}")


def _easiest_to_build(search: Search, first: Found) -> Result:
    """Returns a packing with a straight order, else one with its moves, else the proof that there is none."""
    straight, blocked = straight_one(search, first)
    if straight is not None:
        return search.result("found", straight.by, straight.packing)
    disassembler, start = Disassembler(), search.question.start
    with suppress(UndecidedError):  # the list meets that packing again, and reports it if need be
        for packing, by in blocked:
            if built := disassembler.with_slides(packing, search.budget):
                return search.result("found", by, built)
    if _would_list_slowly(search, first) and not search.question.buildable:
        raise TooLargeError("no slides were found for it, and trying all packings would take too long")
    if (result := first_by_slides(search)) or start is None or search.question.holds_start:
        return result
    if start.given and (whole := nearest_buildable(search, start, [0])):
        why = "to build this packing, the pieces of the position must come out again"
        return search.result("found", result.backend, whole, why)
    return result


def _would_list_slowly(search: Search, first: Found) -> bool:
    """Returns whether the model is so large that the beam search, which aims at slides, went first."""
    return first.by == "beam" and BeamBoard(search, first.packing.board).has_large_model


def first_by_slides(search: Search) -> Result:
    """Returns the first packing of a list that comes apart, with its moves, or the proof that none does."""
    enumeration = Enumeration(search.but(replace(search.question.for_any_packing, buildable=True)))
    with closing(enumeration.packings()) as packings:
        built, by = next(packings, None), enumeration.backend.name
    return (
        search.result("found", by, built)
        if built
        else search.result("none", by, reason=none_by_slides(search.question))
    )


def straight_one(search: Search, first: Found) -> tuple[Found | None, list[Found]]:
    """Returns a packing with a straight order, if half of the time finds one, and some that have none."""
    if _would_list_slowly(search, first):
        is_blocked = first.packing.puzzle.lattice.is_cubic and not has_order(first.packing)
        return (None, [first]) if is_blocked else (first, [])
    budget = search.budget.part(search.budget.seconds_left / 2)
    best, blocked = None, list[Found]()
    others = _other_packings(search.but(search.question.for_any_packing, budget), first.packing)
    with suppress(*CANNOT_TELL), closing(others):
        for packing, by in chain([first], others):
            if packing.puzzle.lattice.is_cubic and not has_order(packing):
                blocked += [Found(packing, by)] if len(blocked) < _FRESH_STARTS else []
            elif not search.question.prefers_above or can_be_lowered(packing):
                return Found(packing, by), blocked
            elif best is None:
                best = Found(packing, by)
                budget.end_within(TUNING.seconds_to_prefer_above)
    return best, blocked


def _other_packings(search: Search, first: Packing) -> Generator[Found, None, None]:
    """Yields packings from other seeds, and then those of a list that may have a straight order."""
    for number, found in enumerate(_from_other_seeds(search, first), 2):
        yield found
        if number == _STARTS_BEFORE_SHORT_LIST and _looks_short(search):
            break
    enumeration, left = Enumeration(search), _MOST_PACKINGS_TRIED
    filter_for = cache(lambda plan: BuildableFilter(plan.layout, search.question))
    with closing(enumeration.batches()) as batches:
        for plan, batch in batches:
            rows, left = batch[:left], left - len(batch)
            if first.puzzle.lattice.is_cubic:
                rows = rows[filter_for(plan).may_be_straight(rows, search.budget)]
            yield from (Found(packing, plan.backend.name) for packing in enumeration.decoded(plan, rows))
            if left <= 0:
                return


def _looks_short(search: Search) -> bool:
    return sum(plan.seconds for plan in plans_of(search, "list")) <= TUNING.short_search_seconds


def _from_other_seeds(search: Search, first: Packing) -> Iterator[Found]:
    """Yields new packings until one repeats. Unlike neighbours in a list, they are not all blocked alike."""
    seen = {first}
    for attempt in range(1, _FRESH_STARTS):
        result = find_packing(search.but(seed=search.options.seed + attempt * 1_000_003))
        if result.packing is None or result.packing in seen:
            return
        seen.add(result.packing)
        yield Found(result.packing, result.backend)


def _through_one_side(search: Search, first: Found, side: str) -> Result:
    """Returns a packing whose pieces each go in by one straight slide from that side, or why none does."""
    for packing, by in chain([first], _from_other_seeds(search, first.packing)):
        if has_order(packing, side):
            return search.result("found", by, packing)
    # Only a list of all packings proves a no. It includes their turned images, which may suit the open side.
    enumeration = Enumeration(search.but(replace(search.question.for_any_packing, up_to="none")))
    by = enumeration.backend.name
    how = (
        f"by one straight slide each. One has {blockers_text(first.packing, side)}.\n"
        "Without `open`, `buildable` also tries further slides"
    )
    with closing(enumeration.packings()) as packings:
        for packing in islice(packings, _MOST_PACKINGS_TRIED):
            if has_order(packing, side):
                return search.result("found", by, packing)
        if next(packings, None) is None:
            return search.result("none", by, reason=f"no packing can be built {how}")
    return search.result("unknown", by, reason=f"none of the first {_MOST_PACKINGS_TRIED} can be built {how}")
