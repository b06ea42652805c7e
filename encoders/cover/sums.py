"""Subset sums: the lengths that rows of pieces can have, and the volumes of selections."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from packsat.models import limits

_MOST_SPARSE_SUMS = 100_000
_MOST_BIT_STEPS = 2**29  # about 30 ms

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
        """With `both_ways`, only the sums that another sum completes to the limit."""
        packed = np.frombuffer(self.bits.to_bytes(self.limit // 8 + 1, "little"), np.uint8)
        flags = np.unpackbits(packed, count=self.limit + 1, bitorder="little")
        return np.flatnonzero(flags & flags[::-1] if both_ways else flags)


def sums_up_to(limit: int, terms: Terms) -> Sums | None:
    """As the bits of one integer, which suits a small limit. None if that would take long."""
    usable = [([value for value in values if value <= limit], copies) for values, copies in terms]
    rounds = [(values, min(copies, limit // min(values))) for values, copies in usable if values]
    if (
        limit > 2**22
        or sum(len(values) * copies for values, copies in rounds) * (limit + 2000) > _MOST_BIT_STEPS
    ):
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


def sparse_sums(limit: int, terms: Terms) -> set[int]:
    """As a set, which suits a few sums of long sides."""
    sums = {0}
    for values, copies in terms:
        newest = sums
        for _ in range(copies):
            newest = {total + value for total in newest for value in values if total + value <= limit} - sums
            if not newest:
                break
            sums |= newest
            limits.require_within(len(sums), _MOST_SPARSE_SUMS, "or more positions along one side")
    return sums
