"""The cover model as constraints on literals, before any of them is written out for a solver."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np

from packsat.encoders.cover.literals import Constraint, Variables
from packsat.encoders.cover.model import CoverModel

Formulation = Callable[[CoverModel, Variables], Iterable[Constraint]]


def direct(model: CoverModel, new_variable: Variables) -> Iterator[Constraint]:
    """Yields the model's own constraints, on the cells and then on the kinds. They need no helpers."""
    return model.on_literals()


def channelled(model: CoverModel, new_variable: Variables) -> Iterator[Constraint]:
    """Yields constraints with a helper for each "this kind covers this cell": exactly one on each cell.

    The helper equals the sum of the kind's placements on the cell. So exactly one of those placements
    and the helper's negation is true, and the placements settle every helper.
    """
    for cell in range(model.cell_count):
        placements = model.placements_on(cell)
        by_kind = placements[np.argsort(model.kind_of[placements], kind="stable")]
        starts = np.flatnonzero(np.diff(model.kind_of[by_kind], prepend=-1, append=-1))
        covers = []
        for start, end in pairwise(starts.tolist()):
            covers.append(new_variable())
            yield Constraint(np.append(by_kind[start:end] + 1, np.int32(-covers[-1])), 1, 1)
        yield Constraint(np.array(covers, np.int32), 1, 1)
    yield from islice(direct(model, new_variable), model.cell_count, None)  # those of the kinds


def of_rules(model: CoverModel, new_variable: Variables) -> Iterator[Constraint]:
    """Yields the constraints of the model's rules. Their helpers come after those of the formulation."""
    if model.rules is not None:
        helpers = [new_variable() for _ in range(model.rules.helper_count)]
        variables = np.array([*range(model.placement_count + 1), *helpers], np.int32)
        literals = variables[abs(model.rules.literals)] * np.sign(model.rules.literals)
        yield from replace(model.rules, literals=literals)
