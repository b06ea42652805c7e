"""Bounds from arithmetic alone: the lengths of rows of pieces, and how often each kind can be used."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from math import gcd

import numpy as np
from numpy.typing import NDArray

from packsat.models import limits
from packsat.models.board import Board
from packsat.models.budget import Budget
from packsat.models.puzzle import Puzzle

_MOST_ROW_LENGTHS = 100_000
_FEW_BIT_STEPS, _MANY_BIT_STEPS = 2**29, 2**32  # about 30 ms and 250 ms

Terms = Sequence[tuple[Collection[int], int]]  # the values that one copy may add, and the most copies


@dataclass(frozen=True)
class Sums:
    """Bit n is set if n, which is at most `limit`, is a sum."""

    bits: int
    limit: int

    def __contains__(self, total: int) -> bool:
        return total >= 0 and bool(self.bits >> total & 1)

    @property
    def largest(self) -> int:
        return self.bits.bit_length() - 1

    def values(self, both_ways: bool = False) -> NDArray[np.intp]:
        """Returns the sums, rising. With `both_ways`, only each n for which `limit - n` is a sum too."""
        packed = np.frombuffer(self.bits.to_bytes(self.limit // 8 + 1, "little"), np.uint8)
        flags = np.unpackbits(packed, count=self.limit + 1, bitorder="little")
        return np.flatnonzero(flags & flags[::-1] if both_ways else flags)


def sums_up_to(limit: int, terms: Terms, most_steps: int = _FEW_BIT_STEPS) -> Sums | None:
    """Returns the possible sums as a bitset, which suits a small limit, or None if that would be slow."""
    usable = [([value for value in values if value <= limit], copies) for values, copies in terms]
    rounds = [(values, min(copies, limit // min(values))) for values, copies in usable if values]
    steps = sum(len(values) * copies for values, copies in rounds) * (limit + 2000)
    if limit > 2**22 or steps > most_steps:
        return None
    bits, within = 1, (2 << limit) - 1
    for values, copies in rounds:
        for _ in range(copies):
            before = bits
            for value in values:
                bits |= before << value & within
            if bits == before:
                break
    return Sums(bits, limit)


def all_sums(limit: int, terms: Terms, budget: Budget) -> set[int]:
    """Returns the possible sums up to a limit of any size. Raises TooLargeError if they are too many."""
    unit = gcd(*(value for values, _ in terms for value in values)) or 1
    in_units = [([value // unit for value in values], copies) for values, copies in terms]
    if (dense := sums_up_to(limit // unit, in_units, _MANY_BIT_STEPS)) is not None:
        _require_few(dense.bits.bit_count())
        return {unit * total for total in dense.values().tolist()}
    sums = {0}
    for values, copies in terms:
        newest = sums
        for _ in budget.each(range(copies)):
            newest = {total + value for total in newest for value in values if total + value <= limit} - sums
            if not newest:
                break
            sums |= newest
            _require_few(len(sums))
    return sums


def _require_few(sums: int) -> None:
    what = "or more different lengths that a row of the pieces can have"
    limits.require_within(sums - 1, _MOST_ROW_LENGTHS, what)  # the empty row is not counted


@dataclass(frozen=True)
class Use:
    """A kind of this volume is used from `least` to `most` times."""

    volume: int
    least: int
    most: int


def free_volume(puzzle: Puzzle, board: Board) -> int:
    return board.shape.volume - sum(shape.volume for _, shape in puzzle.placed)


def declared_uses(puzzle: Puzzle, board: Board) -> list[Use]:
    """Returns the bounds of each kind as the puzzle states them, followed by those of the gaps."""
    room = free_volume(puzzle, board)
    uses = [
        Use(kind.volume, kind.least, max(kind.least, room // kind.volume) if kind.most is None else kind.most)
        for kind in puzzle.kinds
    ]
    return [*uses, Use(1, 0, min(board.most_gaps, room))]


def tightened(uses: list[Use], room: int) -> list[Use] | None:
    """Returns narrower bounds that lose no packing, or None if the volumes cannot add up to the room."""
    for _ in range(8):  # nearly always settled in two rounds; more would only narrow further
        excess = sum(use.most * use.volume for use in uses) - room
        slack = room - sum(use.least * use.volume for use in uses)
        if excess < 0 or slack < 0:
            return None
        narrower = [
            replace(
                use,
                least=max(use.least, use.most - excess // use.volume),
                most=min(use.most, use.least + slack // use.volume),
            )
            for use in uses
        ]
        if any(use.least > use.most for use in narrower):
            return None
        if narrower == uses:
            break
        uses = narrower
    return uses


def most_volume(uses: Sequence[Use], room: int) -> int:
    """Returns an upper bound on the volume that copies can fill. The needed copies must fit the room."""
    needed = sum(use.least * use.volume for use in uses)
    spare = [use for use in uses if use.most > use.least]
    step = gcd(*(use.volume for use in spare)) or 1
    limit = min(room - needed, sum((use.most - use.least) * use.volume for use in spare)) // step
    sums = sums_up_to(limit, [([use.volume // step], use.most - use.least) for use in spare])
    return needed + step * (limit if sums is None else sums.largest)


def most_copies(uses: Sequence[Use], room: int) -> int:
    """Returns an upper bound on the number of copies that fit the room."""
    copies = 0
    for use in sorted(uses, key=lambda use: use.volume):
        taken = min(use.most, room // use.volume)
        copies, room = copies + taken, room - taken * use.volume
    return copies


def least_volume(uses: Sequence[Use], copies: int) -> int:
    """Returns the least volume that this number of copies can have."""
    volume = 0
    for use in sorted(uses, key=lambda use: use.volume):
        taken = min(use.most, copies)
        volume, copies = volume + taken * use.volume, copies - taken
    return volume
