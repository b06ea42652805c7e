"""The cover model as clauses. Variable p + 1 is true when placement p is used; helpers come after."""

from dataclasses import dataclass, field
from itertools import combinations

from packsat.encoders.cover import CoverModel

_MOST_PAIRS = 2_000_000


@dataclass
class Cnf:
    variable_count: int
    clauses: list[list[int]] = field(default_factory=list)
    at_most: list[tuple[list[int], int]] = field(default_factory=list)  # for solvers that take them whole


def to_cnf(model: CoverModel) -> Cnf:
    """Small at-most-one constraints become pairwise clauses, each conflict once; others stay native."""
    cnf = Cnf(model.placement_count)
    constraints = list(model.constraints())
    pairwise = sum(len(each.placements) ** 2 for each in constraints if each.most == 1) <= 2 * _MOST_PAIRS
    conflicts: set[tuple[int, int]] = set()
    for constraint in constraints:
        literals = (constraint.placements + 1).tolist()
        negated = [-literal for literal in literals]
        if constraint.least > len(literals):
            cnf.clauses.append([])
        elif constraint.least == 1:
            cnf.clauses.append(literals)
        elif constraint.least > 1:
            cnf.at_most.append((negated, len(literals) - constraint.least))
        if constraint.most == 1 and pairwise:
            conflicts.update(combinations(negated, 2))
        elif constraint.most < len(literals):
            cnf.at_most.append((literals, constraint.most))
    cnf.clauses += map(list, sorted(conflicts))
    return cnf
