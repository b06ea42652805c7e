"""What a tally can go by, and the text of its keys."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from packsat.encoders.cover.layout import Layout
from packsat.encoders.cover.model import Flags, Ints, Rows, Tag, Tags
from packsat.encoders.cover.sums import declared_uses, free_volume, tightened
from packsat.encoders.symmetry.actions import Action
from packsat.models import limits
from packsat.models.budget import Budget
from packsat.models.kind import Kind

BY = ("pieces", "gaps", "level")

_WORD_BITS = 63
_MOST_TAG_BITS = 2_200_000_000  # of all placements together, which is about 280 MB


class _ItemKeys:
    """Keys that say which items a solution uses: kinds of pieces, or the cells that gaps lie on.

    A key lists one name for each use of an item, such as "L L T". Each item has a counter in the tag, and a
    placement's own tag adds one to its item's counter.
    """

    def __init__(self, item_of: Ints, names: Mapping[int, Sequence[str]], always: Sequence[str] = ()) -> None:
        """`item_of` has each placement's item, or -1. An item's nth use adds its nth name to the key."""
        self._names, self._always = names, always
        self._counters = _counters({item: len(each) for item, each in names.items()})
        self._tags = _tags(item_of, self._counters)
        self._uses = [(each, nth) for each in self._counters for nth in range(len(names[each.item]))]
        # A tag has an item's nth use if the counter exceeds n. Every tag has the names in `always`.
        tests = [(each.word, each.first, (1 << each.end - each.first) - 1, nth) for each, nth in self._uses]
        self._tests = np.array(tests + [(0, 0, 0, -1)] * len(always), np.int64).reshape(-1, 4).T
        self._effects: dict[bytes, _Effect] = {}
        self.only_tag: Tag | None = None

    @property
    def placement_tags(self) -> Tags:
        return self._tags[:, :-1].T

    def tags_of(self, rows: Rows, budget: Budget) -> tuple[Tags, Flags]:
        sums = [words.take(rows).sum(axis=1) for words in budget.each(self._tags)]
        return np.array(sums).T, np.ones(len(rows), np.bool_)

    def effect(self, first: Action, second: Action) -> "_Effect":
        items = [counter.item for counter, _ in self._uses]
        images = np.where(first.items[items] < 0, -1, second.items[first.items[items]])
        if images.tobytes() not in self._effects:
            names = [
                self._name(image, nth) for image, (_, nth) in zip(images.tolist(), self._uses, strict=True)
            ]
            self._effects[images.tobytes()] = _Effect([*names, *self._always])
        return self._effects[images.tobytes()]

    def _name(self, item: int, nth: int) -> str:
        """Returns the name of an item's nth use, or "" if it has none; no valid image needs that one."""
        names = self._names.get(item, ())
        return names[nth] if nth < len(names) else ""

    def keys(self, tags: Tags, effects: Iterable["_Effect"]) -> Iterator[list[str]]:
        word, first_bit, mask, earlier_uses = self._tests
        has_use = (tags[:, word] >> first_bit & mask) > earlier_uses
        spans = list(pairwise([0, *has_use.sum(axis=1).cumsum().tolist()]))
        for effect in effects:
            names = effect.names[has_use[:, effect.order].nonzero()[1]].tolist()
            yield [" ".join(names[start:end]) for start, end in spans]

    def _fix_the_tag(self) -> None:
        """Sets `only_tag`, where every solution has every name. They can then be counted without listing."""
        tag = [0] * len(self._tags)
        for counter in self._counters:
            tag[counter.word] += len(self._names[counter.item]) << counter.first
        self.only_tag = tuple(tag)


class _Effect:
    """The names after a motion, sorted as in a key. `order` has the index of the use behind each."""

    def __init__(self, names: Sequence[str]) -> None:
        self.order = np.array(sorted(range(len(names)), key=lambda at: natural_order(names[at])), np.intp)
        self.names = np.array(names, object)[self.order]


class _Counter(NamedTuple):
    """A tag is a list of integers. An item's counter has the bits from `first` up to `end` in one of them."""

    item: int
    word: int  # which integer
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
    """Returns a matrix whose column p is placement p's tag. A last column of zeros is for the padding."""
    words, columns = 1 + (counters[-1].word if counters else 0), len(item_of) + 1
    bits = len(item_of) * sum(counter.end - counter.first for counter in counters)
    limits.require_within(
        bits, _MOST_TAG_BITS, "pairs of a placement and a piece or an empty cell that the tally must track"
    )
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
            self._fix_the_tag()


def _names_in_turn(kind: Kind, most: int) -> list[str]:
    """Returns the names of `most` copies, such that a packing with n copies has the first n."""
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
            self._fix_the_tag()


class LevelKeys:
    """A key is the first number of a buildable solution's level, which no motion changes."""

    only_tag = placement_tags = None

    def __init__(self, first_levels: Callable[[Rows, Budget], Tags]) -> None:
        self._first_levels = first_levels

    def tags_of(self, rows: Rows, budget: Budget) -> tuple[Tags, Flags]:
        levels = self._first_levels(rows, budget)
        return levels[:, None], levels >= 0

    def effect(self, first: Action, second: Action) -> None:
        return None

    def keys(self, tags: Tags, effects: Iterable[None]) -> list[list[str]]:
        return [list(map(str, tags[:, 0].tolist()))]


def natural_order(word: str) -> tuple[bool, list[str], str]:
    """Returns a sort key that puts text before numbers, as in "Oct 6", and H2 before H10."""
    parts = re.split("([0-9]+)", word)
    return (
        not parts[0].strip("-"),
        [part.zfill(20) if at % 2 else part for at, part in enumerate(parts)],
        word,
    )
