"""The user's own encodings. All that they give is checked, since a bad literal can crash a solver."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np

from packsat.encoders.cover.model import CoverModel
from packsat.encoders.formulas import cardinality
from packsat.encoders.formulas.cardinality import AtMostOne, Clause
from packsat.encoders.formulas.constraints import Constraint, Variables, direct
from packsat.encoders.formulas.encodings import BUILT_IN, ENCODINGS, Encoding
from packsat.models.errors import InputError, shown

OwnFormulation = Callable[[CoverModel, Variables], Iterable[tuple[Sequence[int], int, int]]]


def register(name: str, at_most_one: AtMostOne | None, formulation: OwnFormulation | None) -> None:
    """Adds an encoding, after trying it on small cases: nothing would reveal a low count later."""
    from packsat.encoders.formulas import vetting

    if name in BUILT_IN:
        raise InputError(f"the encoding {name!r} is built in: choose another name")
    if not name or (at_most_one is None and formulation is None):
        raise InputError("an encoding needs a name, and a function as at_most_one or as formulation")
    clauses = partial(_clauses, name, at_most_one) if at_most_one else cardinality.product
    constraints = partial(_constraints, name, formulation) if formulation else direct
    if at_most_one:
        vetting.vet_at_most_one(name, clauses)
    if formulation:
        vetting.vet_formulation(name, constraints)
    ENCODINGS[name] = Encoding(("dimacs",) if at_most_one else ("dimacs", "cpsat"), constraints, clauses)


def _clauses(
    name: str, at_most_one: AtMostOne, literals: list[int], variables: Variables
) -> Iterator[Clause]:
    for clause in _iterable(name, at_most_one(literals, variables), "a list of clauses"):
        yield _checked(name, clause, variables)


def _constraints(
    name: str, formulation: OwnFormulation, model: CoverModel, variables: Variables
) -> Iterator[Constraint]:
    for constraint in _iterable(name, formulation(model, variables), "a list of constraints"):
        triple = tuple(_iterable(name, constraint, "(literals, least, most)"))
        if len(triple) != 3:
            raise InputError(f"the encoding {name!r} gave {shown(triple)}, not (literals, least, most)")
        literals, least, most = triple
        checked = _checked(name, literals, variables)
        if len(set(map(abs, checked))) < len(checked):
            raise InputError(f"the encoding {name!r} gave a constraint that has a variable twice")
        yield Constraint(np.array(checked, np.int32), max(int(least), 0), min(int(most), len(checked)))


def _iterable(name: str, given: object, expected: str) -> Iterable[Any]:
    if not isinstance(given, Iterable):
        raise InputError(f"the encoding {name!r} gave {shown(given)} where {expected} belongs")
    return given


def _checked(name: str, literals: Iterable[int], variables: Variables) -> list[int]:
    checked = list(_iterable(name, literals, "a list of literals"))
    for literal in checked:
        if not isinstance(literal, int | Integral) or not 0 < abs(int(literal)) <= variables.count:
            raise InputError(
                f"the encoding {name!r} gave {literal!r}, which is no literal: "
                "variables count from 1, and helpers come from new_variable()"
            )
    return list(map(int, checked))
