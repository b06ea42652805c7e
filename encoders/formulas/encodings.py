"""The registry of encodings. An encoding is a formulation, and a way to write its constraints."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import Literal

import numpy as np

from packsat.encoders.cover.model import CoverModel
from packsat.encoders.formulas import cardinality
from packsat.encoders.formulas.cardinality import AtMostOne, Clause
from packsat.encoders.formulas.constraints import Constraint, Formulation, Variables, channelled, direct
from packsat.models.errors import InputError, require_choice


@dataclass(frozen=True)
class Encoding:
    """`at_most_one` is a function that gives clauses, or the name of a way that spans all constraints.

    With "pairwise" two literals that clash get one clause, however many constraints they share.
    With "native" the solver takes each constraint whole.
    """

    formats: tuple[str, ...] = ("dimacs", "cpsat")  # the formulas that it can make
    formulation: Formulation = direct
    at_most_one: AtMostOne | Literal["pairwise", "native"] = cardinality.product
    size: Callable[[int], int] = cardinality.product_size  # clauses of `at_most_one`, for so many literals
    linear: bool = False  # CP-SAT gets sums, even where it has a special constraint
    only_finds: bool = False  # it has no placement booleans: it cannot count, list or be exported


_CLAUSES, _CPSAT = ("dimacs",), ("cpsat",)

ENCODINGS = {
    "pairwise": Encoding(_CLAUSES, at_most_one="pairwise", size=cardinality.pairwise_size),
    "sequential": Encoding(_CLAUSES, at_most_one=cardinality.sequential, size=cardinality.linear_size),
    "ladder": Encoding(_CLAUSES, at_most_one=cardinality.ladder, size=cardinality.linear_size),
    "bitwise": Encoding(_CLAUSES, at_most_one=cardinality.bitwise, size=cardinality.bitwise_size),
    "totalizer": Encoding(_CLAUSES, at_most_one=cardinality.totalizer, size=cardinality.linear_size),
    "commander": Encoding(_CLAUSES, at_most_one=cardinality.commander, size=cardinality.linear_size),
    "product": Encoding(_CLAUSES, at_most_one=cardinality.product),
    "native": Encoding(_CLAUSES, at_most_one="native"),
    "exactly-one": Encoding(_CPSAT),
    "linear": Encoding(_CPSAT, linear=True),
    "channelled": Encoding(formulation=channelled),
    "intervals": Encoding(_CPSAT, only_finds=True),
}
_BUILT_IN = frozenset(ENCODINGS)
DEFAULT_ENCODINGS = {"cpsat": "exactly-one", "dimacs": "product"}  # by format


def encoding_named(name: str) -> Encoding:
    require_choice("encoding", name, ENCODINGS)
    return ENCODINGS[name]


OwnFormulation = Callable[[CoverModel, Variables], Iterable[tuple[Sequence[int], int, int]]]


def register(name: str, at_most_one: AtMostOne | None, formulation: OwnFormulation | None) -> None:
    """Adds the user's own. All that it gives is checked, since a bad literal can crash a solver."""
    if name in _BUILT_IN:
        raise InputError(f"the encoding {name!r} is built in: choose another name")
    given = [function for function in (at_most_one, formulation) if function is not None]
    if not name or not given or not all(map(callable, given)):
        raise InputError("an encoding needs a name, and a function as at_most_one or as formulation")
    ENCODINGS[name] = Encoding(
        formats=("dimacs",) if at_most_one else ("dimacs", "cpsat"),
        formulation=partial(_constraints, name, formulation) if formulation else direct,
        at_most_one=partial(_clauses, name, at_most_one) if at_most_one else cardinality.product,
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
