"""The model for CP-SAT. Its variable p is true when placement p is used."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from ortools.sat.python.cp_model import CpModel, LinearExpr

from packsat.encoders.cover.layout import Layout
from packsat.encoders.cover.literals import Variables
from packsat.encoders.cover.model import CoverModel, Flags, Ints
from packsat.encoders.formulas.encodings import Encoding
from packsat.models.budget import NO_LIMIT, Budget

_VARIABLES_AT_ONCE = 50_000


def to_cpsat(model: CoverModel, encoding: Encoding, budget: Budget = NO_LIMIT) -> CpModel:
    problem = CpModel() if model.exclusions is None else _WithoutOldNames()
    # Writing into the proto is four times as fast as `CpModel`'s methods, with an object for each variable.
    new_constraint, variables = problem.proto.constraints.add, Variables(model.placement_count)
    for literals, least, most in budget.each(encoding.constraints(model, variables)):
        if least > min(most, len(literals)):
            problem.add_bool_or([])  # a contradiction
        elif (least, most) == (1, 1) and not encoding.linear:
            new_constraint().exactly_one.literals.extend(_references(literals))
        elif (least, most) == (0, 1) and not encoding.linear:
            new_constraint().at_most_one.literals.extend(_references(literals))
        elif (least, most) == (1, len(literals)) and not encoding.linear:
            new_constraint().bool_or.literals.extend(_references(literals))
        else:
            _add_sum_between(problem, literals, least, most)
    if model.exclusions is not None:
        _add_exclusions(problem, model.exclusions)
    # The variables come last, since a formulation may ask for helpers.
    for start in budget.each(range(0, variables.count, _VARIABLES_AT_ONCE)):
        batch = min(_VARIABLES_AT_ONCE, variables.count - start)
        problem.proto.merge_text_format("variables { domain: [0, 1] }" * batch)
    return problem


class _WithoutOldNames(CpModel):
    """Skips the aliases such as `AddExactlyOne`: adding them takes a tenth of a count in small cubes."""

    def _add_pre_pep8_methods(self) -> None:
        pass


def _add_exclusions(problem: CpModel, exclusions: Flags) -> None:
    """Adds one constraint for each variable: if it is true, then all those in its row are false."""
    variables, others = np.nonzero(exclusions)
    negated, ends = (-1 - others).tolist(), np.cumsum(np.bincount(variables)).tolist()
    new_constraint = problem.proto.constraints.add
    for variable, (start, end) in enumerate(pairwise([0, *ends])):
        if start < end:
            constraint = new_constraint()
            constraint.enforcement_literal.append(variable)
            constraint.bool_and.literals.extend(negated[start:end])


def _add_sum_between(problem: CpModel, literals: Ints, least: int, most: int) -> None:
    # A negated variable x adds 1 - x to the sum, so its 1 moves into the bounds.
    linear, negated = problem.proto.constraints.add().linear, int((literals < 0).sum())
    linear.vars.extend((abs(literals) - 1).tolist())
    linear.coeffs.extend(np.sign(literals).tolist())
    linear.domain.extend([least - negated, most - negated])


def _references(literals: Ints) -> list[int]:
    """Returns DIMACS literals as CP-SAT numbers them: variables from 0, and "not i" as -i - 1."""
    references: list[int] = np.where(literals > 0, literals - 1, literals).tolist()
    return references


class PartialCover:
    """A model for the fullest packing: pieces may be left out, and each kind's copies are a variable.

    That their volumes add up to the board's is redundant, but tells the solver which pieces a target needs.
    """

    def __init__(self, layout: Layout, budget: Budget) -> None:
        cover = layout.model
        self.model = model = CpModel()
        self._placement_count = cover.placement_count
        used = [model.new_bool_var("") for _ in budget.each(range(cover.placement_count))]
        self._copies = [model.new_int_var(0, min(most, cover.cell_count), "") for most in cover.most.tolist()]
        for cell in budget.each(range(cover.cell_count)):
            model.add_exactly_one([used[each] for each in cover.placements_on(cell).tolist()])
        for kind, copies in enumerate(self._copies):
            model.add(LinearExpr.sum([used[each] for each in cover.placements_of(kind).tolist()]) == copies)
        volumes = [*(kind.volume for kind in layout.puzzle.kinds), 1]
        model.add(LinearExpr.weighted_sum(self._copies, volumes) == cover.cell_count)

    def total(self, weights: Sequence[int]) -> LinearExpr:
        """Returns the sum of `weights[kind]` over the copies that are used, not counting gaps."""
        return LinearExpr.weighted_sum(self._copies[:-1], weights)

    def placements(self, values: Sequence[int]) -> list[int]:
        return [placement for placement in range(self._placement_count) if values[placement]]
