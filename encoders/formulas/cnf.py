"""Constraints as clauses. They are made as they are read, so a large formula is never held twice."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from packsat.encoders.cover.model import CoverModel, Ints
from packsat.encoders.formulas import cardinality
from packsat.encoders.formulas.cardinality import Clause
from packsat.encoders.formulas.constraints import Constraint, Variables
from packsat.encoders.formulas.encodings import Encoding
from packsat.models import limits


class Cnf:
    """The formula whose models, cut down to the first variables, are the solutions of a cover model.

    Its size is checked on creation. `clauses` is read once; only then is `variables.count` final.
    """

    def __init__(self, model: CoverModel, encoding: Encoding, banned: Sequence[int] = ()) -> None:
        self.variables = Variables(model.placement_count)
        self.native: list[tuple[list[int], int]] = []  # "at most" constraints that are not among the clauses
        self._plain: list[Ints] = []
        self._false = [np.array(banned, np.int32) + 1]
        self._at_most_one: list[Ints] = []
        self._at_most: list[tuple[Ints, int]] = []
        self._way = encoding.at_most_one
        for constraint in encoding.formulation(model, self.variables):
            self._add(constraint)
        size = sum(encoding.size(len(group)) for group in self._at_most_one)
        size += sum(cardinality.at_most_size(len(literals), bound) for literals, bound in self._at_most)
        limits.require_within(size + len(self._plain), limits.CLAUSES, "clauses in this encoding")
        self.clauses = self._clauses()

    def _add(self, constraint: Constraint) -> None:
        literals, least, most = constraint
        if least > min(most, len(literals)):
            self._plain.insert(0, literals[:0])
            return
        if least == 1:
            self._plain.append(literals)
        elif least > 1:
            self._limit(-literals, len(literals) - least)
        self._limit(literals, most)

    def _limit(self, literals: Ints, bound: int) -> None:
        if bound >= len(literals):
            return
        if bound == 0:
            self._false.append(literals)
        elif self._way == "native":
            self.native.append((literals.tolist(), bound))
        elif bound == 1:
            self._at_most_one.append(literals)
        else:
            self._at_most.append((literals, bound))

    def _clauses(self) -> Iterator[Clause]:
        yield from (literals.tolist() for literals in self._plain)
        yield from ([-literal] for literals in self._false for literal in literals.tolist())
        if isinstance(self._way, str):
            yield from _clashes(self._at_most_one)
        else:
            for group in self._at_most_one:
                yield from self._way(group.tolist(), self.variables)
        for literals, bound in self._at_most:
            yield from cardinality.at_most(literals.tolist(), bound, self.variables)


def _clashes(groups: list[Ints]) -> Iterator[Clause]:
    """One clause for each pair of literals that share any group."""
    later: defaultdict[int, list[tuple[list[int], int]]] = defaultdict(list)
    for group in groups:
        negated = sorted((-group).tolist(), reverse=True)
        for position, literal in enumerate(negated, 1):
            later[literal].append((negated, position))
    for literal in sorted(later, reverse=True):
        others = {other for negated, position in later[literal] for other in negated[position:]}
        yield from [[literal, other] for other in sorted(others, reverse=True)]
