"""The registry of encodings. An encoding is a formulation, and a way to write its constraints."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import Literal

import numpy as np

from packsat.encoders.cover.model import CoverModel
from packsat.encoders.formulas import cardinality
from packsat.encoders.formulas.cardinality import AtMostOne, Clause, product
from packsat.encoders.formulas.constraints import Constraint, Formulation, Variables, channelled, direct
from packsat.models.errors import InputError


@dataclass(frozen=True)
class Encoding:
    """`at_most_one` is a function that gives clauses, or the name of a way that spans all constraints.

    With "pairwise" two literals that clash get one clause, however many constraints they share.
    With "native" the solver takes each constraint whole.
    """

    backends: tuple[str, ...]
    formulation: Formulation = direct
    at_most_one: AtMostOne | Literal["pairwise", "native"] = cardinality.product
    size: Callable[[int], int] = cardinality.product_size  # clauses of `at_most_one`, for so many literals
    linear: bool = False  # CP-SAT gets sums, even where it has a special constraint
    only_finds: bool = False  # it has no placement booleans: it cannot count, list or be exported


_PYSAT, _CPSAT = ("pysat",), ("cpsat",)

ENCODINGS = {
    "pairwise": Encoding(_PYSAT, at_most_one="pairwise", size=cardinality.pairwise_size),
    "sequential": Encoding(_PYSAT, at_most_one=cardinality.sequential, size=cardinality.linear_size),
    "ladder": Encoding(_PYSAT, at_most_one=cardinality.ladder, size=cardinality.linear_size),
    "bitwise": Encoding(_PYSAT, at_most_one=cardinality.bitwise, size=cardinality.bitwise_size),
    "totalizer": Encoding(_PYSAT, at_most_one=cardinality.totalizer, size=cardinality.linear_size),
    "commander": Encoding(_PYSAT, at_most_one=cardinality.commander, size=cardinality.linear_size),
    "product": Encoding(_PYSAT, at_most_one=cardinality.product),
    "native": Encoding(_PYSAT, at_most_one="native"),
    "exactly-one": Encoding(_CPSAT),
    "linear": Encoding(_CPSAT, linear=True),
    "channelled": Encoding(_CPSAT + _PYSAT, formulation=channelled),
    "intervals": Encoding(_CPSAT, only_finds=True),
}
BUILT_IN = frozenset(ENCODINGS)
DEFAULTS = {"cpsat": "exactly-one", "pysat": "product"}


OwnFormulation = Callable[[CoverModel, Variables], Iterable[tuple[Sequence[int], int, int]]]


def register_encoding(
    name: str, at_most_one: AtMostOne | None = None, *, formulation: OwnFormulation | None = None
) -> None:
    """Makes `encoding=name` work everywhere in this process, its workers included.

    `at_most_one(literals, new_variable)` gives clauses that can be satisfied just when at most one of the
    literals is true. Such an encoding is for pysat. `formulation(model, new_variable)` gives the whole
    puzzle as triples `(literals, least, most)`, where variable p + 1 is placement p. It serves cpsat too.
    """
    if name in BUILT_IN:
        raise InputError(f"the encoding {name!r} is built in: choose another name")
    given = [function for function in (at_most_one, formulation) if function is not None]
    if not name or not given or not all(map(callable, given)):
        raise InputError("an encoding needs a name, and a function as at_most_one or as formulation")
    ENCODINGS[name] = Encoding(
        backends=("pysat",) if at_most_one else ("cpsat", "pysat"),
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
