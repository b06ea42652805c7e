"""Encodings that the user writes. What they give is checked, since a bad literal can crash a solver."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from numbers import Integral

import numpy as np

from packsat.encoders.cover.model import CoverModel
from packsat.encoders.formulas.cardinality import AtMostOne, Clause, product
from packsat.encoders.formulas.constraints import Constraint, Variables, direct
from packsat.encoders.formulas.encodings import BUILT_IN, ENCODINGS, Encoding
from packsat.models.errors import InputError

OwnFormulation = Callable[[CoverModel, Variables], Iterable[tuple[Sequence[int], int, int]]]


def register(name: str, at_most_one: AtMostOne | None, formulation: OwnFormulation | None) -> None:
    if name in BUILT_IN:
        raise InputError(f"the encoding {name!r} is built in: choose another name")
    given = [function for function in (at_most_one, formulation) if function is not None]
    if not name or not given or not all(map(callable, given)):
        raise InputError("an encoding needs a name, and a function as at_most_one or as formulation")
    ENCODINGS[name] = Encoding(
        formats=("dimacs",) if at_most_one else ("dimacs", "cpsat"),
        formulation=partial(_constraints, name, formulation) if formulation else direct,
        at_most_one=partial(_clauses, name, at_most_one) if at_most_one else product,
    )


def _clauses(
    name: str, at_most_one: AtMostOne, literals: list[int], variables: Variables
) -> Iterator[Clause]:
    return (_checked(name, clause, variables) for clause in at_most_one(literals, variables))


def _constraints(
    name: str, formulation: OwnFormulation, model: CoverModel, variables: Variables
) -> Iterator[Constraint]:
    for literals, least, most in formulation(model, variables):
        checked = _checked(name, literals, variables)
        if len(set(map(abs, checked))) < len(checked):
            raise InputError(f"the encoding {name!r} gave a constraint that has a variable twice")
        yield Constraint(np.array(checked, np.int32), max(int(least), 0), min(int(most), len(checked)))


def _checked(name: str, literals: Iterable[int], variables: Variables) -> list[int]:
    if not isinstance(literals, Iterable):
        raise InputError(f"the encoding {name!r} gave {literals!r} where a list of literals belongs")
    checked = list(literals)
    for literal in checked:
        if not isinstance(literal, int | Integral) or not 0 < abs(int(literal)) <= variables.count:
            raise InputError(
                f"the encoding {name!r} gave {literal!r}, which is no literal: "
                "variables count from 1, and helpers come from new_variable()"
            )
    return list(map(int, checked))
