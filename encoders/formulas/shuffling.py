"""The same formula with its variables and clauses permuted, to show how much a solver owes to their order.

Placements change numbers only with placements, and helpers with helpers. So the first variables are still
the projection set, and the seed alone tells what they mean, whatever the encoding.
"""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from packsat.encoders.cover.literals import Constraint, Variables
from packsat.encoders.cover.model import Ints
from packsat.encoders.formulas.cardinality import Clause
from packsat.models.errors import InputError

_PLACEMENTS, _HELPERS, _CLAUSES = range(3)  # each gets random numbers of its own


class Shuffle:
    """The permutations that a seed stands for. The seed None leaves everything in its place."""

    def __init__(self, seed: int | None, placement_count: int) -> None:
        if seed is not None and seed < 0:
            raise InputError(f"`shuffle` takes a seed of 0 or more, not {seed}")
        self.seed = None if seed is None else int(seed)
        self.variables = self._permutation(placement_count, _PLACEMENTS) + 1  # that of each placement

    def placements(self, literals: Iterable[int]) -> set[int]:
        """Returns the placements, counted from 0, that these literals of the shuffled formula make true."""
        true = [literal for literal in literals if 0 < literal <= len(self.variables)]
        return set(np.flatnonzero(np.isin(self.variables, true)).tolist())

    def clauses(self, clauses: Iterable[Clause], variables: Variables) -> Iterator[Clause]:
        """Yields the clauses renamed and reordered. Reading them may add helpers to `variables`."""
        if self.seed is None:
            yield from clauses
            return
        # One array with a 0 after each clause, as in DIMACS, takes far less memory than a list for each.
        flat = np.fromiter(chain.from_iterable((*clause, 0) for clause in clauses), np.int32)
        renamed, ends = self._names(variables)[flat], np.flatnonzero(flat == 0)
        starts = np.append(0, ends + 1)
        for at in self._permutation(len(ends), _CLAUSES):
            yield renamed[starts[at] : ends[at]].tolist()

    def constraints(self, constraints: Iterable[Constraint], variables: Variables) -> list[Constraint]:
        """Returns the constraints renamed and reordered. Reading them may add helpers to `variables`."""
        listed = list(constraints)
        names = self._names(variables)
        reordered = (listed[at] for at in self._permutation(len(listed), _CLAUSES))
        return [Constraint(names[literals], least, most) for literals, least, most in reordered]

    def _names(self, variables: Variables) -> Ints:
        """Returns a table of each literal's new name. A negative literal indexes it from the end."""
        count = len(self.variables)
        names = np.append(self.variables, self._permutation(variables.count - count, _HELPERS) + count + 1)
        return np.concatenate([[0], names, -names[::-1]]).astype(np.int32)

    def _permutation(self, size: int, purpose: int) -> Ints:
        if self.seed is None:
            return np.arange(size, dtype=np.int32)
        # An answer may be decoded years later. NumPy keeps this stream fixed, unlike its own shuffles.
        keys = np.random.PCG64([purpose, self.seed]).random_raw(size)
        return np.argsort(keys, kind="stable").astype(np.int32)
