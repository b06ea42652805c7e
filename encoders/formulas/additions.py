"""The clauses that a user has added to a formula, as rules of its cover model. Every back end takes those."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from packsat.encoders.cover.layout import Layout
from packsat.encoders.cover.literals import Constraint, Variables
from packsat.encoders.cover.side_constraints import SideConstraints
from packsat.encoders.formulas.joining import Joined
from packsat.encoders.rules.stating import constrained
from packsat.models.errors import InputError, shown

_Bounded = tuple[tuple[int, ...], int, int]  # literals, and the least and the most that are true


def with_additions(joined: Joined, live: Any, original: Any, variables: Sequence[int]) -> list[Layout]:
    """Returns the layouts with what PySAT's `live` formula has beyond the `original`.

    `variables` has the variable of each placement.
    """
    known, count = set(_constraints_in(original)), len(variables)
    added = [each for each in _constraints_in(live) if each not in known]
    if any(count < abs(literal) <= original.nv for literals, _, _ in added for literal in literals):
        added = list(_constraints_in(live))  # only the encoding's clauses give its helpers their meaning
    rules, layouts = SideConstraints.of(_renumbered(added, variables), count), []
    for sheet, layout in enumerate(joined.layouts):
        numbers, own_count = np.full(count, -1, np.int32), layout.model.placement_count
        numbers[joined.offsets[sheet] : joined.offsets[sheet + 1]] = np.arange(own_count)
        selector = [joined.offsets[-1] + sheet] if len(joined.layouts) > 1 else []
        on_this_sheet = rules.renumbered(numbers, selector, own_count)
        layouts.append(constrained(layout, on_this_sheet, has_opaque_helpers=rules.helper_count > 0))
    return layouts


def _constraints_in(formula: Any) -> Iterator[_Bounded]:
    """Yields the clauses and the at-most constraints, checked, because a bad literal can crash a solver."""
    for clause in formula.clauses:
        literals = tuple(dict.fromkeys(_checked(clause)))
        yield literals, 1, len(literals)
    for constraint in getattr(formula, "atmosts", []):
        if len(constraint) != 2 or not isinstance(constraint[1], Integral):
            raise InputError(f"an at-most constraint must be [literals, bound], not {shown(constraint)}")
        literals = tuple(_checked(constraint[0]))
        yield literals, 0, max(-1, min(int(constraint[1]), len(literals)))


def _checked(literals: Iterable[Any]) -> Iterator[int]:
    for literal in literals:
        if not isinstance(literal, int | Integral) or literal == 0:
            raise InputError(f"the formula has {shown(literal)}, which is no literal: they count from 1")
        yield int(literal)


def _renumbered(constraints: Iterable[_Bounded], variables: Sequence[int]) -> Iterator[Constraint]:
    """Yields the constraints with the placements in the model's order, and no gap among the helpers."""
    new_variable = Variables(len(variables))
    numbers = defaultdict(new_variable, {variable: at for at, variable in enumerate(variables, 1)})
    for literals, least, most in constraints:
        by_variable: dict[int, int] = {}
        for literal in literals:
            literal = numbers[abs(literal)] * (1 if literal > 0 else -1)
            if abs(literal) in by_variable:  # not every encoding can count a variable twice, so copy it
                copy = new_variable()
                yield Constraint(np.array([-literal, copy], np.int32), 1, 1)
                literal = copy
            by_variable[abs(literal)] = literal
        yield Constraint(np.array(list(by_variable.values()), np.int32), least, most)
