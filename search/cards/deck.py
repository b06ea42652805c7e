"""Choosing the cards: so many positions, spread from easy to hard.

Random positions come first. Only if they are too few, or the fewest pieces are asked for, does it take a
census of all positions, which also proves that there are no more.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from math import inf
from random import Random
from typing import Any, Literal

import numpy as np

from packsat.encoders.cover.sums import declared_uses, free_volume, most_copies
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.card import Card
from packsat.models.errors import InputError, TimeLimitError, UndecidedError
from packsat.models.packing import Packing
from packsat.models.progress import Progress, ProgressCallback
from packsat.models.puzzle import Puzzle
from packsat.models.words import counted, sentence
from packsat.search.cards.census import Census, Position
from packsat.search.cards.making import CardMaker
from packsat.search.cards.sampling import Sample, samples
from packsat.search.context import Search
from packsat.search.hints.next_piece import COMPILED_FIRST
from packsat.search.one_packing import find_packing
from packsat.search.plan import plans_of
from packsat.search.results import paragraph
from packsat.search.verdict import explain

Given = int | Literal["fewest"] | None

_CARDS_PER_ROUND, _PACKINGS_PER_CARD, _FEWEST_PACKINGS = 100, 2, 30
_LEAST_YIELD = 0.2  # the share of its cards that a round must give, for another to follow
_HARDEST, _HARDEST_IF_GIVEN = 1000, 50_000  # of a random position; with `given`, the user has asked for it
_GOLDEN_RATIO = 0.618
_SHUFFLED_AT_ONCE = 100_000
_COST_OF_A_REPEAT = 0.5  # a card may miss its difficulty by this logarithm, to have a solution of its own


@dataclass(frozen=True)
class Cards(Sequence[Card]):
    """The cards, from easy to hard. If they are fewer than were asked for, `reason` says why.

    They are then `complete` only if it is proved that there are no more.
    """

    cards: tuple[Card, ...]
    complete: bool
    seconds: float
    reason: str = ""
    was_interrupted: bool = field(default=False, repr=False)  # by Ctrl-C

    def __len__(self) -> int:
        return len(self.cards)

    def __getitem__(self, index: Any) -> Any:
        return self.cards[index]

    @property
    def tiers_text(self) -> str:
        """Words such as "3 easy, 2 hard"."""
        return ", ".join(f"{number} {tier}" for tier, number in Counter(card.tier for card in self).items())

    def _repr_html_(self) -> str:
        return paragraph(counted(len(self), "card"), f"{self.tiers_text}. {self.reason}")


def choose_cards(search: Search, number: int, given: Given, progress: ProgressCallback | None) -> Cards:
    """Returns so many cards, or as many as there are, or as the budget allows."""
    board = _suitable_board(search.puzzle, given)
    cards: list[Card] = []
    is_complete = was_interrupted = False
    try:
        # A single thread finds the same packing on every run.
        if (first := find_packing(search.but(threads=1), COMPILED_FIRST).packing) is None:
            return Cards((), True, search.budget.seconds_used, sentence(explain(search)))
        chooser = _Chooser(search, board, number, given)
        for card in islice(chooser.cards(first), number):
            cards.append(card)
            if progress is not None:
                progress(Progress(len(cards) / number, len(cards), search.budget.seconds_used, None))
        is_complete, reason = True, "" if len(cards) == number else chooser.why_no_more(len(cards))
    except TimeLimitError as error:
        reason = f"{_not_known(cards)}: {error}."
    except limits.TooLargeError as error:
        advice = " Without `given`, cards need no list of all packings." if given is not None else ""
        reason = f"{_not_known(cards)}: {error}.{advice}"
    except KeyboardInterrupt:
        reason, was_interrupted = f"{_not_known(cards)}.", True
    cards.sort(key=lambda card: (card.difficulty, -len(card.position.pieces)))
    return Cards(tuple(cards), is_complete, search.budget.seconds_used, reason, was_interrupted)


def _not_known(cards: Sequence[Card]) -> str:
    return f"It is not known whether there {'are more cards' if cards else 'is any card'}"


def _suitable_board(puzzle: Puzzle, given: Given) -> Board:
    """Returns the puzzle's board, or raises InputError if it can have no such cards."""
    if puzzle.board is None:
        raise InputError("cards need a board: give `box` or `board`")
    if not (puzzle.flat or puzzle.lattice.is_cubic or puzzle.lattice.has_balls):
        raise InputError(
            f"packsat cannot tell whether a solid of {puzzle.lattice.noun} can be completed by hand, "
            "so it makes cards only of flat puzzles, cubes and balls"
        )
    most = most_copies(declared_uses(puzzle, puzzle.board)[:-1], free_volume(puzzle, puzzle.board))
    if isinstance(given, int) and given >= most:
        raise InputError(
            f"`given={given}` leaves nothing to place: a packing has at most {counted(most, 'piece')}"
        )
    return puzzle.board


class _Chooser:
    def __init__(self, search: Search, board: Board, number: int, given: Given) -> None:
        self._search, self._number, self._given = search, number, given
        self._size = given if isinstance(given, int) else None  # of all cards, once that is known
        self._plan = plans_of(search, "list", [search.layout(board)])[0]
        self._maker, self._census = CardMaker(search, self._plan), Census(self._plan, search.budget)

    def cards(self, first: Packing) -> Iterator[Card]:
        """Yields all cards. If it cannot tell whether there are more, it raises an error of time or size."""
        if self._given != "fewest":
            yield from self._from_samples(first)
        for size in range(self._plan.model.depth) if self._size is None else [self._size]:
            for card in filter(None, map(self._maker.card, self._shuffled(self._census.positions(size)))):
                if self._given == "fewest":
                    self._size = size
                yield card
            if self._maker.undecided:
                raise UndecidedError(self._maker.undecided)
            if self._size is not None:
                return

    def why_no_more(self, found: int) -> str:
        """Returns the sentence for when `cards` has ended."""
        size = f" of {counted(self._size, 'piece')}" if self._size is not None else ""
        amount = f"Only {counted(found, 'position')}" if found else "No position"
        text = f"{amount}{size} {'have' if found > 1 else 'has'} exactly one completion"
        if unbuildable := self._maker.unbuildable:
            moves = "a slide and a tilt for each piece" if self._search.puzzle.lattice.has_balls else "slides"
            text += f" that packsat can build by {moves}. For {counted(unbuildable, 'other')} it cannot"
        return text + (". Turned and mirrored positions count as one." if found or unbuildable else ".")

    def _from_samples(self, first: Packing) -> Iterator[Card]:
        """Yields cards in rounds, each from new random packings, until a round gives few."""
        wanted = min(self._number, _CARDS_PER_ROUND)
        hardest = _HARDEST if self._given is None else _HARDEST_IF_GIVEN
        chains = samples(self._search.but(threads=1), self._census, first, hardest)
        made = wanted
        while made >= _LEAST_YIELD * wanted:
            pool = self._pool(islice(chains, max(_FEWEST_PACKINGS, _PACKINGS_PER_CARD * wanted)))
            made = 0
            for card in self._spread(pool, wanted):
                yield card
                made += 1  # noqa: SIM113 (it must also be right if there is no card)

    def _pool(self, chains: Iterable[list[Sample]]) -> list[Sample]:
        """Returns the positions to choose from. It leaves half of the time for making cards of them."""
        budget, pool = self._search.budget, list[Sample]()
        reserve = budget.seconds_left / 2
        for positions in chains:
            if self._given is None:
                pool += positions[1:]  # the first lacks only one piece, which is no challenge
            else:
                pool += (sample for sample in positions if len(sample.position) == self._given)
            if budget.seconds_left < reserve:
                break
        return pool

    def _spread(self, pool: Sequence[Sample], number: int) -> Iterator[Card]:
        """Yields up to so many cards, whose difficulties fall in even steps on a logarithmic scale."""
        logarithms, sources = np.log1p([it.difficulty for it in pool]), np.array([it.source for it in pool])
        costs = np.zeros(len(pool))
        # In this order the first few are spread too, in case the time runs out.
        steps = sorted(range(number), key=lambda step: step * _GOLDEN_RATIO % 1)
        for wanted in np.linspace(logarithms.max(), logarithms.min(), number)[steps] if pool else ():
            while costs.min() < inf:
                best = int((costs + abs(logarithms - wanted)).argmin())
                costs[best] = inf
                if card := self._maker.card(pool[best].position):
                    costs[sources == sources[best]] += _COST_OF_A_REPEAT
                    yield card
                    break

    def _shuffled(self, positions: Iterator[Position]) -> Iterator[Position]:
        random = Random(self._search.options.seed)
        while batch := list(islice(positions, _SHUFFLED_AT_ONCE)):
            yield from random.sample(batch, len(batch))
