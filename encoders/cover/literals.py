"""Constraints on literals, and the checks on those that a user's function yields.

Literals are numbered as in DIMACS. Variable p + 1 is true when placement p is used; helpers come after.
"""

from collections.abc import Iterable, Iterator
from math import inf
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from packsat.models.errors import InputError, shown


class Constraint(NamedTuple):
    """From `least` to `most` of the literals are true."""

    literals: NDArray[np.int32]
    least: int
    most: int


class Variables:
    """Calling it returns an unused variable."""

    def __init__(self, count: int) -> None:
        self.count = count

    def __call__(self) -> int:
        self.count += 1
        return self.count


def checked_constraints(who: str, given: object, variables: Variables) -> Iterator[Constraint]:
    """Yields what `who` gave as triples (literals, least, most), where a `most` of None is no limit."""
    for constraint in require_iterable(who, given, "a list of constraints"):
        triple = tuple(require_iterable(who, constraint, "(literals, least, most)"))
        if len(triple) != 3:
            raise InputError(f"{who} gave {shown(triple)}, not (literals, least, most); yield each of those")
        literals = checked_literals(who, triple[0], variables)
        least = _bound(who, triple[1], len(literals))
        most = _bound(who, inf if triple[2] is None else triple[2], len(literals))
        if least <= 1 and (most == 0 or most >= len(literals)):  # here a repeat changes nothing
            literals = list(dict.fromkeys(literals))
        if len(set(map(abs, literals))) < len(literals):
            if least <= 1 and most >= len(literals):
                continue  # a clause with both x and not x always holds
            raise InputError(f"{who} gave a constraint that has a variable twice")
        yield Constraint(np.array(literals, np.int32), max(least, 0), min(most, len(literals)))


def checked_literals(who: str, literals: object, variables: Variables) -> list[int]:
    """Returns the literals as integers, or raises InputError: a bad literal can crash a solver."""
    checked = list(require_iterable(who, literals, "a list of literals"))
    for literal in checked:
        is_number = isinstance(literal, int | Integral) and not isinstance(literal, bool)
        if not (is_number and 0 < abs(literal) <= variables.count):
            raise InputError(
                f"{who} gave {shown(literal)}, which is no literal: "
                "variables count from 1, and helpers come from new_variable()"
            )
    return list(map(int, checked))


def require_iterable(who: str, given: object, expected: str) -> Iterable[Any]:
    if not isinstance(given, Iterable) or isinstance(given, str):
        raise InputError(f"{who} gave {shown(given)} where {expected} belongs")
    return given


def _bound(who: str, bound: Any, length: int) -> int:
    """Returns the bound, moved to within one of what so many literals can reach."""
    if not (isinstance(bound, Real) and (abs(bound) == inf or bound % 1 == 0)):
        raise InputError(f"{who} gave the bound {shown(bound)}, which is no whole number")
    return int(max(-1, min(float(bound), length + 1)))
