"""The registry of encodings. An encoding is a formulation, and a way to write its constraints."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from packsat.encoders import cardinality
from packsat.encoders.cardinality import AtMostOne
from packsat.encoders.formulations import Formulation, channelled, direct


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
