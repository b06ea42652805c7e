"""The registry of encodings. An encoding is a formulation, and a way to write its constraints."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from packsat.encoders.cover.literals import Constraint, Variables
from packsat.encoders.cover.model import CoverModel
from packsat.encoders.formulas import cardinality
from packsat.encoders.formulas.cardinality import AtMostOne
from packsat.encoders.formulas.constraints import Formulation, channelled, direct, of_rules
from packsat.models.errors import require_choice


@dataclass(frozen=True)
class Encoding:
    """`at_most_one` is a function that returns clauses, or one of two names that `Cnf` handles itself.

    With "pairwise" two literals that clash get one clause, however many constraints they share.
    With "native" the solver takes each constraint whole.
    """

    formats: tuple[str, ...] = ("dimacs", "cpsat")  # the formulas that it can make
    formulation: Formulation = direct
    at_most_one: AtMostOne | Literal["pairwise", "native"] = cardinality.product
    size: Callable[[int], int] = cardinality.product_size  # clauses of `at_most_one` for n literals
    linear: bool = False  # CP-SAT gets sums, even where it has a special constraint
    only_finds: bool = False  # it has no placement booleans: it cannot count, list or be exported

    def constraints(self, model: CoverModel, new_variable: Variables) -> Iterator[Constraint]:
        """Yields the whole model: the formulation's constraints, and then those of the rules."""
        yield from self.formulation(model, new_variable)
        yield from of_rules(model, new_variable)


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
BUILT_IN = frozenset(ENCODINGS)
DEFAULT_ENCODINGS = {"cpsat": "exactly-one", "dimacs": "product"}  # by format


def encoding_named(name: str) -> Encoding:
    require_choice("encoding", name, ENCODINGS)
    return ENCODINGS[name]
