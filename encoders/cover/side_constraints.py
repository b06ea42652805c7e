"""The constraints that a puzzle's rules add to its cover model, kept as arrays so that they renumber fast."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from packsat.encoders.cover.literals import Constraint

_Ints = NDArray[np.int32]
_Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class SideConstraints:
    """Constraint c says that from `least[c]` to `most[c]` of its `sizes[c]` literals are true.

    The variables up to `placement_count` are the placements, and the others are helpers. A packing keeps the
    constraints if some values of the helpers satisfy them all.
    """

    placement_count: int
    literals: _Ints  # of one constraint after another
    sizes: _Ints
    least: _Ints
    most: _Ints

    @classmethod
    def of(cls, constraints: Iterable[Constraint], placement_count: int) -> "SideConstraints":
        listed = list(constraints)
        literals = np.concatenate([np.empty(0, np.int32), *(each.literals for each in listed)])
        numbers = np.array([(len(each.literals), each.least, each.most) for each in listed], np.int32)
        sizes, least, most = numbers.reshape(-1, 3).T.copy()
        return cls(placement_count, literals, sizes, least, most)

    @classmethod
    def joined(cls, parts: Sequence["SideConstraints"]) -> "SideConstraints":
        """Returns the constraints of all parts, which share their placements but not their helpers."""
        count, shifts = parts[0].placement_count, accumulate((part.helper_count for part in parts), initial=0)
        literals = [
            np.where(
                abs(part.literals) > count, part.literals + shift * np.sign(part.literals), part.literals
            )
            for part, shift in zip(parts, shifts, strict=False)
        ]
        sizes, least, most = np.hstack([[part.sizes, part.least, part.most] for part in parts])
        return cls(count, np.concatenate(literals), sizes, least, most)

    def __iter__(self) -> Iterator[Constraint]:
        bounds = zip(pairwise(self.starts.tolist()), self.least.tolist(), self.most.tolist(), strict=True)
        return (Constraint(self.literals[start:end], least, most) for (start, end), least, most in bounds)

    @cached_property
    def starts(self) -> NDArray[np.int64]:
        return np.concatenate([[0], np.cumsum(self.sizes, dtype=np.int64)])

    @cached_property
    def owners(self) -> _Ints:
        """For each entry of `literals`, the constraint that it belongs to."""
        return np.repeat(np.arange(len(self.sizes), dtype=np.int32), self.sizes)

    @cached_property
    def helper_count(self) -> int:
        return int(abs(self.literals).max(initial=self.placement_count)) - self.placement_count

    @property
    def is_contradictory(self) -> bool:
        """Whether one constraint fails by itself, whatever is true."""
        return bool((self.least > self.most).any())

    def where_helpers(self, are_used: bool) -> "SideConstraints":
        """Returns the constraints that have a helper, or those that have none."""
        return self._subset((self._counts(abs(self.literals) > self.placement_count) > 0) == are_used)

    def banned(self) -> _Ints:
        """Returns the placements that one constraint rules out by itself."""
        plain, negated = self.literals > 0, self.literals < 0
        is_false = plain & (self.most == 0)[self.owners] | negated & (self.least == self.sizes)[self.owners]
        variables: _Ints = abs(self.literals[is_false])
        return variables[variables <= self.placement_count] - 1

    def renumbered(
        self, numbers: _Ints, true: Sequence[int], placement_count: int
    ) -> "SideConstraints | None":
        """Returns the constraints for a model in which placement p has become `numbers[p]`.

        If that is -1, it is false, unless it is among the `true` ones. Constraints that then always hold are
        left out, and None means that all do.
        """
        helpers = np.arange(self.helper_count, dtype=np.int32) + placement_count
        variables = np.concatenate([[0], numbers + 1, helpers + 1], dtype=np.int32)
        is_true = np.zeros(len(variables), np.bool_)
        is_true[np.array(true, np.intp) + 1] = True
        old = abs(self.literals)
        # A literal that is settled leaves its constraint, and if it is true it lowers both bounds.
        literals = variables[old] * np.sign(self.literals)
        is_open = literals != 0
        already = self._counts(~is_open & (is_true[old] == (self.literals > 0)))
        sizes = self._counts(is_open)
        least, most = np.maximum(self.least - already, 0), np.minimum(self.most - already, sizes)
        rest = SideConstraints(placement_count, literals[is_open], sizes, least, most)
        if rest.is_contradictory:
            return SideConstraints.of([Constraint(literals[:0], 1, 0)], placement_count)
        can_fail = (least > 0) | (most < sizes)
        return rest._subset(can_fail)._with_dense_helpers() if can_fail.any() else None

    def as_set(self, images: _Ints | None = None) -> set[tuple[bytes, int, int]]:
        """Returns the constraints in no order, for comparing. Each placement p becomes `images[p]`."""
        literals = self.literals
        if images is not None:
            literals = (images[abs(literals) - 1] + 1) * np.sign(literals)
        ordered = literals[np.lexsort((literals, self.owners))].astype("<i4")
        bounds = zip(pairwise(self.starts.tolist()), self.least.tolist(), self.most.tolist(), strict=True)
        return {(ordered[start:end].tobytes(), least, most) for (start, end), least, most in bounds}

    def _counts(self, flags: _Flags) -> _Ints:
        """Returns, for each constraint, how many of its literals are flagged."""
        totals = np.concatenate([[0], np.cumsum(flags, dtype=np.int32)], dtype=np.int32)
        return np.diff(totals[self.starts])

    def _subset(self, stays: _Flags) -> "SideConstraints":
        literals = self.literals[np.repeat(stays, self.sizes)]
        return SideConstraints(
            self.placement_count, literals, self.sizes[stays], self.least[stays], self.most[stays]
        )

    def _with_dense_helpers(self) -> "SideConstraints":
        """Returns the constraints with no unused helper, whose two values would double CP-SAT's solutions."""
        if not self.helper_count:
            return self
        is_used = np.arange(1 + self.placement_count + self.helper_count) <= self.placement_count
        is_used[abs(self.literals)] = True
        literals = (np.cumsum(is_used, dtype=np.int32) - 1)[abs(self.literals)] * np.sign(self.literals)
        return SideConstraints(self.placement_count, literals, self.sizes, self.least, self.most)
