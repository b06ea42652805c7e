"""The model as clauses, for a SAT solver. Variable p + 1 is true when placement p is used.

"Exactly one of a, b, c" is two statements: the clause (a or b or c), and "at most one". The plain way to
say the latter is (not a or not b) for each pair. `cardinality` has the ways that need fewer clauses.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from packsat.encoders.cover.literals import Variables
from packsat.encoders.cover.model import CoverModel, Ints
from packsat.encoders.formulas import cardinality
from packsat.encoders.formulas.cardinality import Clause
from packsat.encoders.formulas.encodings import Encoding
from packsat.models import limits


class Cnf:
    """The formula. Its `clauses` are generated lazily, so that a large one is never held twice.

    They can be read once, and only then does `variables.count` include all helpers.
    """

    def __init__(self, model: CoverModel, encoding: Encoding, banned: Sequence[int] = ()) -> None:
        self.placement_count = model.placement_count
        self.variables = Variables(model.placement_count)
        self.native: list[tuple[list[int], int]] = []  # "at most" constraints that the solver takes whole
        self._encoding, self._exclusions = encoding, model.exclusions
        self._at_least_one: list[Ints] = []
        self._all_false = [np.array(banned, np.int32) + 1]
        self._at_most_one: list[Ints] = []
        self._at_most_k: list[tuple[Ints, int]] = []
        for literals, least, most in encoding.constraints(model, self.variables):
            if least > min(most, len(literals)):
                self._at_least_one.insert(0, literals[:0])  # the empty clause, which nothing satisfies
            else:
                self._add_at_least(literals, least)
                self._add_at_most(literals, most)
        self._require_few_clauses()
        self.clauses: Iterable[Clause] = self._clauses()

    def _clauses(self) -> Iterator[Clause]:
        for literals in self._at_least_one:
            yield literals.tolist()
        for literals in self._all_false:
            yield from ([-literal] for literal in literals.tolist())
        at_most_one = self._encoding.at_most_one
        if callable(at_most_one):
            for literals in self._at_most_one:
                yield from at_most_one(literals.tolist(), self.variables)
        yield from self._pairs([] if callable(at_most_one) else self._at_most_one)
        for literals, most in self._at_most_k:
            yield from cardinality.at_most(literals.tolist(), most, self.variables)

    def _pairs(self, groups: list[Ints]) -> Iterable[Clause]:
        """Returns the clauses (not a or not b) of the pairwise encoding, and those from looking ahead."""
        if self._exclusions is None:
            return _each_pair_once(groups)
        # A count has many thousands of small cubes, so their pairs are computed as a matrix, for speed.
        clashes, others = self._exclusions.copy(), []
        for group in groups:
            if group.min() > 0 and group.max() <= self.placement_count:
                members = np.zeros(self.placement_count, np.bool_)
                members[group - 1] = True
                clashes[members] |= members
            else:
                others.append(group)
        firsts, seconds = np.triu(clashes, 1).nonzero()
        pairs: Iterable[Any] = zip((-1 - firsts).tolist(), (-1 - seconds).tolist(), strict=True)
        return chain(pairs, _each_pair_once(others))  # tuples are far quicker to make than lists

    def _add_at_least(self, literals: Ints, least: int) -> None:
        if least == 1:
            self._at_least_one.append(literals)
        elif least > 1:  # at least k true is at most n - k false
            self._add_at_most(-literals, len(literals) - least)

    def _add_at_most(self, literals: Ints, most: int) -> None:
        if most >= len(literals):
            return
        if most == 0:
            self._all_false.append(literals)
        elif self._encoding.at_most_one == "native":
            self.native.append((literals.tolist(), most))
        elif most == 1:
            self._at_most_one.append(literals)
        else:
            self._at_most_k.append((literals, most))

    def _require_few_clauses(self) -> None:
        size = len(self._at_least_one) + sum(self._encoding.size(len(group)) for group in self._at_most_one)
        size += sum(cardinality.at_most_size(len(literals), most) for literals, most in self._at_most_k)
        limits.require_within(size, limits.CLAUSES, "clauses in this encoding")


def _each_pair_once(groups: list[Ints]) -> Iterator[Clause]:
    """Yields the clause (not a or not b) once for each pair of literals that share a group."""
    later: defaultdict[int, list[tuple[list[int], int]]] = defaultdict(list)
    for group in groups:
        negated = sorted((-group).tolist(), reverse=True)
        for position, literal in enumerate(negated, 1):
            later[literal].append((negated, position))
    for literal in sorted(later, reverse=True):
        others = {other for negated, position in later[literal] for other in negated[position:]}
        yield from [[literal, other] for other in sorted(others, reverse=True)]
