"""The user's own encodings. Each is tested on small cases, and all that it returns is checked."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from packsat.encoders.cover.literals import (
    Constraint,
    Variables,
    checked_constraints,
    checked_literals,
    require_iterable,
)
from packsat.encoders.cover.model import UNLIMITED, CoverModel, starts_of
from packsat.encoders.formulas import cardinality
from packsat.encoders.formulas.cardinality import AtMostOne, Clause
from packsat.encoders.formulas.cnf import Cnf
from packsat.encoders.formulas.constraints import Formulation, direct
from packsat.encoders.formulas.encodings import BUILT_IN, ENCODINGS, Encoding
from packsat.models.errors import InputError, notify

OwnFormulation = Callable[[CoverModel, Variables], Iterable[tuple[Sequence[int], int, int]]]

# Many encodings fall back on pairs for a few literals, so long lists are tried too.
_LENGTHS = (*range(2, 13), 17, 26, 40, 65)
_LONGEST_TRIED_IN_FULL = 6

# The puzzles are bars in a row of cells. Each kind of bar has a length, and its least and most copies.
Bars = tuple[tuple[int, int, int], ...]
_CELLS = 6
_FILLING: tuple[Bars, ...] = (((1, 1, 1), (2, 1, 1), (3, 1, 1)), ((1, 2, 2), (2, 2, 2)), ((2, 3, 3),))
_WITH_A_CHOICE: tuple[Bars, ...] = (((1, 0, 3), (2, 1, UNLIMITED), (3, 0, 1)), ((1, 0, UNLIMITED), (2, 1, 2)))


def register(name: str, at_most_one: AtMostOne | None, formulation: OwnFormulation | None) -> None:
    """Adds an encoding, after trying it on small cases: nothing would reveal a low count later."""
    if name in BUILT_IN:
        raise InputError(f"the encoding {name!r} is built in: choose another name")
    if not name or (at_most_one is None and formulation is None):
        raise InputError("an encoding needs a name, and a function as at_most_one or as formulation")
    clauses = partial(_checked_clauses, name, at_most_one) if at_most_one else cardinality.product
    constraints = partial(_checked_constraints, name, formulation) if formulation else direct
    if at_most_one:
        _test_at_most_one(name, clauses)
    if formulation:
        _test_formulation(name, constraints)
    ENCODINGS[name] = Encoding(("dimacs",) if at_most_one else ("dimacs", "cpsat"), constraints, clauses)


def _checked_clauses(
    name: str, at_most_one: AtMostOne, literals: list[int], variables: Variables
) -> Iterator[Clause]:
    who = f"the encoding {name!r}"
    for clause in require_iterable(who, at_most_one(literals, variables), "a list of clauses"):
        yield checked_literals(who, clause, variables)


def _checked_constraints(
    name: str, formulation: OwnFormulation, model: CoverModel, variables: Variables
) -> Iterator[Constraint]:
    return checked_constraints(f"the encoding {name!r}", formulation(model, variables), variables)


def _test_at_most_one(name: str, at_most_one: AtMostOne) -> None:
    for literals in _lists_of_literals():
        with _solver_with(at_most_one(list(literals), Variables(max(map(abs, literals))))) as solver:
            for true in _sets_to_try(literals):
                allowed = solver.solve([literal if literal in true else -literal for literal in literals])
                if allowed != (len(true) <= 1):
                    raise InputError(
                        f"the encoding {name!r} is wrong: of the literals {literals}, it "
                        f"{'allows' if allowed else 'forbids'} that "
                        + (f"just {list(true)} are true" if true else "none is true")
                    )


def _lists_of_literals() -> Iterator[list[int]]:
    """Yields 1..n first, which makes the clearest message, and then lists with holes and negations."""
    yield from (list(range(1, length + 1)) for length in _LENGTHS)
    yield from ([4, 2], [9, 3, 7, 12, 5], [-2, -5, -6], [3, -8, 5, -1, 11, 14, -9, 20])


def _sets_to_try(literals: list[int]) -> Iterator[tuple[int, ...]]:
    sizes = range(len(literals) + 1) if len(literals) <= _LONGEST_TRIED_IN_FULL else (0, 1, 2, len(literals))
    for size in sizes:
        yield from combinations(literals, size)


def _test_formulation(name: str, formulation: Formulation) -> None:
    """Raises InputError if it is wrong. If it only omits what volumes usually imply, that is a warning."""
    every = (*_FILLING, *_WITH_A_CHOICE)
    if fault := _wrongly_allowed(formulation, _FILLING) or _wrongly_forbidden(formulation, every):
        raise InputError(f"the encoding {name!r} is wrong: {fault}")
    if fault := _wrongly_allowed(formulation, _WITH_A_CHOICE):
        notify(
            f"The encoding {name!r} may count too much if pieces can be left over or cells empty: {fault}."
        )


def _wrongly_allowed(formulation: Formulation, puzzles: Iterable[Bars]) -> str | None:
    """Returns a description of a solution that is no packing, or None."""
    for bars in puzzles:
        packings = set(_solutions(bars, direct))
        for solution in _solutions(bars, formulation):
            if solution not in packings:
                return _fault_text(bars, "allows", solution)
    return None


def _wrongly_forbidden(formulation: Formulation, puzzles: Iterable[Bars]) -> str | None:
    """Returns a description of a packing that is no solution, or None."""
    for bars in puzzles:
        with _solver_with(Cnf(_row_model(bars), Encoding(formulation=formulation)).clauses) as solver:
            for packing in _solutions(bars, direct):
                if not solver.solve(packing):
                    return _fault_text(bars, "forbids", packing)
    return None


def _solutions(bars: Bars, formulation: Formulation) -> Iterator[tuple[int, ...]]:
    """Yields each solution as a literal for every placement, without the helpers."""
    model = _row_model(bars)
    with _solver_with(Cnf(model, Encoding(formulation=formulation)).clauses) as solver:
        while solver.solve():
            true = set(solver.get_model())
            solution = tuple(each if each in true else -each for each in range(1, model.placement_count + 1))
            yield solution
            solver.add_clause([-literal for literal in solution])


@contextmanager
def _solver_with(clauses: Iterable[Clause]) -> Iterator[Any]:
    from pysat.solvers import Solver

    with Solver("minisat22") as solver:
        solver.append_formula(list(clauses))
        yield solver


def _row_model(bars: Bars) -> CoverModel:
    lengths, least, most = np.array(bars, np.int32).T
    kind_of = np.repeat(np.arange(len(bars), dtype=np.int32), _CELLS - lengths + 1)
    cells = [first + at for length in lengths for first in range(_CELLS - length + 1) for at in range(length)]
    return CoverModel(_CELLS, starts_of(lengths[kind_of]), np.array(cells, np.int32), kind_of, least, most)


def _fault_text(bars: Bars, verb: str, solution: tuple[int, ...]) -> str:
    model, true = _row_model(bars), [literal for literal in solution if literal > 0]
    kinds = ", ".join(
        f"{least} {'or more' if most == UNLIMITED else f'to {most}'} of length {length}"
        for length, least, most in bars
    )
    cells = [model.cells_of(variable - 1).tolist() for variable in true]
    return (
        f"for a row of {_CELLS} cells and bars ({kinds}), "
        f"it {verb} that just the placement variables {true} are true, which cover the cells {cells}"
    )
