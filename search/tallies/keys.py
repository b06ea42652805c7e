"""What a tally can go by, and the text of its keys."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from packsat.encoders.cover.layout import Layout
from packsat.encoders.cover.model import Flags, Ints, Rows, Tag, Tags
from packsat.encoders.cover.sums import declared_uses, free_volume, tightened
from packsat.encoders.symmetry.actions import Action
from packsat.models import limits
from packsat.models.budget import Budget
from packsat.models.kind import Kind
from packsat.search.running.sieve import Sieve

BY = ("pieces", "gaps", "level")

_WORD_BITS = 63
_MOST_TAG_WORDS = 2**25


class _ItemKeys:
    """A key tells how often a solution uses some items: kinds of pieces, or cells that gaps lie on.

    Each such item has a counter in the tag, and a placement's own tag adds one to a counter or to none.
    """

    def __init__(self, item_of: Ints, words: Mapping[int, Sequence[str]], always: Sequence[str] = ()) -> None:
        """`item_of` has each placement's item, or -1. Each use of an item adds the next of its `words`."""
        self._vocabulary = sorted({*always, *chain.from_iterable(words.values())}, key=natural_order)
        numbers = {word: number for number, word in enumerate(self._vocabulary)}
        self._words = {item: [numbers[word] for word in each] for item, each in words.items()}
        self._always = [numbers[word] for word in always]
        self._counters = _counters({item: len(each) for item, each in words.items()})
        self._by_bit = {
            (each.word, bit): each for each in self._counters for bit in range(each.first, each.end)
        }
        self._tags = _tags(item_of, self._counters)
        self._effects: dict[bytes, _Effect] = {}
        self.only_tag: Tag | None = None

    @property
    def placement_tags(self) -> Tags:
        return self._tags[:, :-1].T

    def tags_of(self, rows: Rows, budget: Budget) -> tuple[Tags, Flags]:
        sums = [words.take(rows).sum(axis=1) for words in budget.each(self._tags)]
        return np.array(sums).T, np.ones(len(rows), np.bool_)

    def effect(self, first: Action, second: Action) -> "_Effect":
        items = list(self._words)
        images = np.where(first.items[items] < 0, -1, second.items[first.items[items]])
        if images.tobytes() not in self._effects:
            words = {
                item: self._words.get(image, []) for item, image in zip(items, images.tolist(), strict=True)
            }
            self._effects[images.tobytes()] = _Effect(words)
        return self._effects[images.tobytes()]

    def keys(self, tag: Tag, effects: Iterable["_Effect"]) -> Iterator[str]:
        uses = list(self._uses(tag))
        for effect in effects:
            numbers = [effect.words[item][nth] for item, nth in uses] + self._always
            yield " ".join([self._vocabulary[number] for number in sorted(numbers)])

    def _uses(self, tag: Tag) -> Iterator[tuple[int, int]]:
        """Each item as often as it is used, with the number of its earlier uses."""
        for word, value in enumerate(tag):
            while value:
                counter = self._by_bit[word, value.bit_length() - 1]
                copies, value = divmod(value, 1 << counter.first)
                for nth in range(copies):
                    yield counter.item, nth

    def _all_are_used(self) -> None:
        """Declares that every solution has all the words."""
        tag = [0] * len(self._tags)
        for counter in self._counters:
            tag[counter.word] += len(self._words[counter.item]) << counter.first
        self.only_tag = tuple(tag)


@dataclass(frozen=True, eq=False)
class _Effect:
    words: dict[int, list[int]]  # for each item, those of its image, by their numbers in the vocabulary


class _Counter(NamedTuple):
    """It takes the bits from `first` up to `end` in one word of a tag."""

    item: int
    word: int
    first: int
    end: int


def _counters(most: Mapping[int, int]) -> list[_Counter]:
    counters, word, first = [], 0, 0
    for item, limit in most.items():
        if first + limit.bit_length() > _WORD_BITS:
            word, first = word + 1, 0
        if limit:
            counters.append(_Counter(item, word, first, first + limit.bit_length()))
            first += limit.bit_length()
    return counters


def _tags(item_of: Ints, counters: Sequence[_Counter]) -> Tags:
    """A row for each word, with a column for each placement and a last one for the padding."""
    words, columns = 1 + (counters[-1].word if counters else 0), len(item_of) + 1
    limits.require_within(words * columns, _MOST_TAG_WORDS, "words for the keys of a tally")
    ones = {counter.item: (counter.word, 1 << counter.first) for counter in counters}
    rows, units = np.array([ones.get(item, (0, 0)) for item in [*item_of.tolist(), -1]], np.int64).T
    tags = np.zeros((words, columns), np.int64)
    tags[rows, np.arange(columns)] = units
    return tags


class PieceKeys(_ItemKeys):
    """`lying` has the names of the pieces that are on the board from the start."""

    def __init__(self, layout: Layout, lying: Sequence[str]) -> None:
        model, puzzle, board = layout.model, layout.puzzle, layout.board
        declared = declared_uses(puzzle, board)
        *uses, _ = tightened(declared, free_volume(puzzle, board)) or declared
        names = [_names_in_turn(kind, use.most) for kind, use in zip(puzzle.kinds, uses, strict=True)]
        item_of = np.where(model.kind_of == layout.gap_kind, -1, model.kind_of + model.cell_count)
        super().__init__(item_of, dict(enumerate(names, model.cell_count)), lying)
        if all(use.least == use.most for use in uses):
            self._all_are_used()


def _names_in_turn(kind: Kind, most: int) -> list[str]:
    """The names of `most` copies, in such an order that fewer copies have the first of them."""
    needed = kind.names(min(kind.least, most))
    return needed + list((Counter(kind.names(most)) - Counter(needed)).elements())


class GapKeys(_ItemKeys):
    def __init__(self, layout: Layout) -> None:
        model, board = layout.model, layout.board
        is_gap = model.kind_of == layout.gap_kind
        item_of = np.where(is_gap, model.cells[model.starts[:-1]], -1)
        labels = {cell: label for label, cell in board.labels}
        names = {
            item: [labels.get((x, y, z)) or ":".join(map(str, (x, y) if board.flat else (x, y, z)))]
            for item, (x, y, z) in zip(item_of[is_gap].tolist(), layout.origins[is_gap].tolist(), strict=True)
        }
        super().__init__(item_of, names)
        if not names:
            self._all_are_used()


class LevelKeys:
    """For solutions that the sieve has let through. A motion does not change a level."""

    only_tag = placement_tags = None

    def __init__(self, sieve: Sieve) -> None:
        self._sieve = sieve

    def tags_of(self, rows: Rows, budget: Budget) -> tuple[Tags, Flags]:
        levels = self._sieve.first_levels(rows, budget)
        return levels[:, None], levels >= 0

    def effect(self, first: Action, second: Action) -> None:
        return None

    def keys(self, tag: Tag, effects: Iterable[None]) -> list[str]:
        return [str(tag[0])]


@lru_cache(maxsize=1 << 12)
def natural_order(word: str) -> tuple[bool, list[str], str]:
    """Words come before numbers, as in "Oct 6", and numbers go by their value, so H2 comes before H10."""
    parts = re.split("([0-9]+)", word)
    return (
        not parts[0].strip("-"),
        [part.zfill(20) if at % 2 else part for at, part in enumerate(parts)],
        word,
    )
