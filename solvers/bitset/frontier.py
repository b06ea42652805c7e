"""Counting without listing: all partial packings advance together, cell by cell.

Partial packings that leave the same sub-problem, which is their window, are kept once with their number.
A row of the frontier is a state followed by that number, in digits of 62 bits, as many as it needs.
"""

from collections import Counter

import numpy as np

from packsat.encoders.cover.model import CoverModel, Tag
from packsat.models.budget import Budget, GaveUpError
from packsat.models.tuning import TUNING
from packsat.native.compiling import inlined, kernel
from packsat.native.words import Words, peek, poke
from packsat.solvers.backend import Solutions
from packsat.solvers.bitset.window import Windows, add_pattern, fits, move_on, windows_of

_DIGIT_BITS = 62
_ROOM_TO_GROW = 2**30  # one cell merges fewer rows than this, so a top digit below it cannot overflow
_ROWS_PER_CALL = 2**18
_MIXER = -0x61C8864680B583EB


def count(model: CoverModel, most_rows: float, budget: Budget, solutions: Solutions) -> None:
    """Adds the count to `solutions`. Raises GaveUpError past `most_rows` rows, or its limit on memory."""
    windows = windows_of(model, np.arange(model.placement_count, dtype=np.int32))
    size = len(windows.empty)
    frontier = np.append(windows.empty, 1)[None, :]
    for cell in range(model.cell_count):
        if frontier[:, -1].max(initial=0) >= _ROOM_TO_GROW:
            frontier = np.pad(frontier, ((0, 0), (0, 1)))
        ahead = _Ahead(frontier, int(windows.firsts[cell + 1] - windows.firsts[cell]))
        done = 0
        while done < len(frontier):
            if most_rows < 0 or not ahead.make_room(size):
                raise GaveUpError
            before, last = done, min(done + _ROWS_PER_CALL, len(frontier))
            target = ahead.rows.ravel(), ahead.length, ahead.index, ahead.width
            done, ahead.length = _advance(windows, cell, frontier.ravel(), done, last, *target)
            most_rows -= done - before
            budget.record({"states": done - before})
            budget.check()
        frontier = ahead.rows[: ahead.length]
        solutions.advance(1)
    enough = ((frontier[:, :size] + windows.shortfall) & windows.guards == windows.guards).all(axis=1)
    by_tag: Counter[Tag] = Counter()
    for row in frontier[enough, size - model.tags.shape[1] :].tolist():
        tag, digits = row[: model.tags.shape[1]], row[model.tags.shape[1] :]
        by_tag[tuple(tag)] += sum(digit << _DIGIT_BITS * place for place, digit in enumerate(digits))
    for each, number in by_tag.items():
        solutions.add_many(number, tag=each)


class _Ahead:
    """The next frontier, with a hash index of its rows."""

    def __init__(self, frontier: Words, patterns: int) -> None:
        self._spare = patterns + 2
        self._wanted = len(frontier) * 5 // 4 + 2 * self._spare
        self.width = frontier.shape[1]
        self.rows = np.empty((0, self.width), np.int64)
        self.index = np.empty(0, np.int64)
        self.length = 0

    def make_room(self, size: int) -> bool:
        """Grows the arrays to hold all successors of one more row. Returns False if memory forbids it."""
        if self.length + self._spare <= len(self.rows):
            return True
        capacity = min(
            max(self._wanted, 2 * len(self.rows)), TUNING.most_frontier_bytes // (8 * (self.width + 3))
        )
        if capacity < self.length + self._spare:
            return False
        old, self.rows = self.rows, np.empty((capacity, self.width), np.int64)
        self.rows[: self.length] = old[: self.length]
        self.index = np.zeros(1 << (capacity * 3 // 2).bit_length(), np.int64)
        _reindex(self.rows.ravel(), self.length, self.index, self.width, size)
        return True


@kernel
def _advance(
    windows: Windows,
    cell: int,
    rows: Words,
    done: int,
    last: int,
    ahead: Words,
    length: int,
    index: Words,
    width: int,
) -> tuple[int, int]:
    """Covers the cell in each row, in every way, while there is room. Returns the new `done`, `length`."""
    size = len(windows.empty)
    first, end = peek(windows.firsts, cell), peek(windows.firsts, cell + 1)
    while done < last and (length + end - first + 2) * width <= len(ahead):
        row = done * width
        is_covered = peek(rows, row) & 1
        for pattern in range(first, first + 1 if is_covered else end):
            new = length * width
            if is_covered:
                for word in range(size):
                    poke(ahead, new + word, peek(rows, row + word))
            elif fits(windows, pattern, rows, row):
                add_pattern(windows, pattern, rows, row, ahead, new)
            else:
                continue
            move_on(windows, ahead, new, 1)
            same = _entered(ahead, new, index, size)
            if same == new:
                length += 1
            carry = 0
            for digit in range(size, width):
                total = peek(rows, row + digit) + carry + (0 if same == new else peek(ahead, same + digit))
                poke(ahead, same + digit, total & (1 << _DIGIT_BITS) - 1)
                carry = total >> _DIGIT_BITS
        done += 1
    return done, length


@kernel
def _reindex(rows: Words, length: int, index: Words, width: int, size: int) -> None:
    for row in range(length):
        _entered(rows, row * width, index, size)


@inlined
def _entered(rows: Words, row: int, index: Words, size: int) -> int:
    """Returns the offset of the indexed row with the same state. If there is none, it indexes this row."""
    slot = 0
    for word in range(size):
        slot = (slot ^ peek(rows, row + word)) * _MIXER
        slot ^= slot >> 32
    slot = slot * _MIXER >> 32
    while True:
        slot &= len(index) - 1
        other = peek(index, slot) - 1
        if other < 0:
            poke(index, slot, row + 1)
            return row
        differences = 0
        for word in range(size):
            differences |= peek(rows, row + word) ^ peek(rows, other + word)
        if not differences:
            return int(other)
        slot += 1
