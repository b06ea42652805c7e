"""What a tally can go by, and the text of its keys."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from packsat.encoders.cover.layout import Layout
from packsat.encoders.cover.model import Flags, Ints, Rows, Tag, Tags
from packsat.encoders.cover.sums import declared_uses, free_volume, tightened
from packsat.encoders.symmetry.actions import Action
from packsat.models import limits
from packsat.models.budget import Budget
from packsat.search.running.sieve import Sieve

BY = ("pieces", "gaps", "level")

_WORD_BITS = 63
_MOST_TAG_WORDS = 2**25


class _ItemKeys(ABC):
    """A key tells how often a solution uses some items: kinds of pieces, or cells that gaps lie on.

    Each such item has a counter in the tag, and a placement's own tag adds one to a counter or to none.
    """

    def __init__(self, item_of: Ints, most: Mapping[int, int], is_constant: bool) -> None:
        """`item_of` has an item or -1 for each placement, and `most` the limit of each counter."""
        self._counters: list[list[tuple[int, int, int]]] = []  # for each word: item, first bit and bits
        used_bits = _WORD_BITS
        places = np.zeros((max(most, default=0) + 2, 2), np.int64)  # the last is for -1
        for item, limit in most.items():
            bits = max(limit, 1).bit_length()
            if used_bits + bits > _WORD_BITS:
                self._counters.append([])
                used_bits = 0
            self._counters[-1].append((item, used_bits, bits))
            places[item] = len(self._counters) - 1, 1 << used_bits
            used_bits += bits
        words, units = places[np.append(item_of, -1)].T  # the padding of a row comes last
        limits.require_within(len(words) * len(self._counters), _MOST_TAG_WORDS, "words for a tally's keys")
        self._tags = np.zeros((max(len(self._counters), 1), len(words)), np.int64)
        self._tags[words, np.arange(len(words))] = units
        self.only_tag = self._tag_of(most) if is_constant else None

    @property
    def placement_tags(self) -> Tags:
        return self._tags[:, :-1].T

    def tags_of(self, rows: Rows, budget: Budget) -> tuple[Tags, Flags]:
        sums = [words.take(rows).sum(axis=1) for words in budget.each(self._tags)]
        return np.array(sums).T, np.ones(len(rows), np.bool_)

    def key(self, tag: Tag, actions: Sequence[Action]) -> str:
        uses = {
            item: copies
            for word, counters in zip(tag, self._counters, strict=False)
            for item, first, bits in (counters if word else ())
            if (copies := word >> first & (1 << bits) - 1)
        }
        for action in actions:
            uses = {int(action.items[item]): copies for item, copies in uses.items()}
        return " ".join(sorted(self._words(uses), key=natural_order))

    @abstractmethod
    def _words(self, uses: Mapping[int, int]) -> Iterable[str]: ...

    def _tag_of(self, uses: Mapping[int, int]) -> Tag:
        return tuple(sum(uses[item] << first for item, first, _ in word) for word in self._counters) or (0,)


class PieceKeys(_ItemKeys):
    """`lying` has the names of the pieces that are on the board from the start."""

    def __init__(self, layout: Layout, lying: Sequence[str]) -> None:
        model, kinds = layout.model, layout.puzzle.kinds
        self._lying, self._kinds = lying, dict(enumerate(kinds, model.cell_count))
        room, declared = free_volume(layout.puzzle, layout.board), declared_uses(layout.puzzle, layout.board)
        uses = dict(zip(self._kinds, tightened(declared, room) or declared, strict=False))
        super().__init__(
            np.where(model.kind_of == layout.gap_kind, -1, model.kind_of + model.cell_count),
            {item: use.most for item, use in uses.items()},
            is_constant=all(use.least == use.most for use in uses.values()),
        )

    def _words(self, uses: Mapping[int, int]) -> Iterable[str]:
        return chain(self._lying, *(self._kinds[item].names(copies) for item, copies in uses.items()))


class GapKeys(_ItemKeys):
    def __init__(self, layout: Layout) -> None:
        model, board = layout.model, layout.board
        is_gap = model.kind_of == layout.gap_kind
        item_of = np.where(is_gap, model.cells[model.starts[:-1]], -1)
        labels = {cell: label for label, cell in board.labels}
        self._names = {
            item: labels.get((x, y, z)) or ":".join(map(str, (x, y) if board.flat else (x, y, z)))
            for item, (x, y, z) in zip(item_of[is_gap].tolist(), layout.origins[is_gap].tolist(), strict=True)
        }
        super().__init__(item_of, dict.fromkeys(self._names, 1), is_constant=not self._names)

    def _words(self, uses: Mapping[int, int]) -> Iterable[str]:
        return map(self._names.__getitem__, uses)


class LevelKeys:
    """For solutions that the sieve has let through. A motion does not change a level."""

    only_tag = placement_tags = None

    def __init__(self, sieve: Sieve) -> None:
        self._sieve = sieve

    def tags_of(self, rows: Rows, budget: Budget) -> tuple[Tags, Flags]:
        levels = self._sieve.first_levels(rows, budget)
        return levels[:, None], levels >= 0

    def key(self, tag: Tag, actions: Sequence[Action]) -> str:
        return str(tag[0])


@lru_cache(maxsize=1 << 12)
def natural_order(word: str) -> tuple[bool, list[str], str]:
    """Words come before numbers, as in "Oct 6", and numbers go by their value, so H2 comes before H10."""
    parts = re.split("([0-9]+)", word)
    return (
        not parts[0].strip("-"),
        [part.zfill(20) if at % 2 else part for at, part in enumerate(parts)],
        word,
    )
