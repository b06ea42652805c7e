"""How the bitset back end chooses among its searches. It looks only at the model, and imports no compiler.

Costs are rough nanoseconds. A wrong one costs time, never a packing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, log2

from packsat.encoders.cover.model import UNLIMITED, CoverModel
from packsat.encoders.cubes.cube import Cube
from packsat.encoders.cubes.sampling import Profile
from packsat.encoders.cubes.tree import Tree
from packsat.solvers.backend import Settings

_WORTH_CHOOSING = 3e8
_HOPELESS = 1e13
_MOST_TABLE_BITS = 2**30
_LARGE_BOARD = 256
_NARROW_STATE_BITS = 40
_FEW_SINGLE_PIECES = 8
_ROW_COST = 50
_TRIAL_SHARE = 0.2
_GENERAL_SOLVER_NODE = 5e4


@dataclass(frozen=True)
class FrontierSettings(Settings):
    strategy: str = "frontier"
    budget: float = inf  # rows


@dataclass(frozen=True)
class Course:
    """A depth-first search, the tree that it follows, and that tree's estimated shape."""

    strategy: str
    tree: Tree
    profile: Profile

    @property
    def cost(self) -> float:
        model, profile = self.tree.model, self.profile
        if self.strategy == "sweep":
            return profile.nodes * (20 + 2 * model.placement_count / max(model.cell_count, 1))
        # A node reads each item's column, but looking ahead spares most nodes.
        words = sum(
            width * (4 + live / 64) for width, live in zip(profile.widths, profile.lives, strict=True)
        )
        return words * (20 + model.cell_count) / 3


def fits_tables(model: CoverModel) -> bool:
    return (model.cell_count + model.kind_count + 64) * model.placement_count <= _MOST_TABLE_BITS


def is_large(model: CoverModel) -> bool:
    return model.cell_count > _LARGE_BOARD


def cheapest(scarcest: Course, roots: Sequence[Cube]) -> Course:
    if scarcest.cost < _WORTH_CHOOSING or not is_large(scarcest.tree.model):
        return scarcest
    in_order = scarcest.tree.in_cell_order()
    return min(
        scarcest, Course("sweep", in_order, Profile.of(in_order, roots)), key=lambda course: course.cost
    )


def frontier_budget(model: CoverModel, course: Course | None) -> float:
    """How many rows a frontier count may handle before enumeration takes over; 0 if it is not worth a try."""
    cost = inf if course is None else course.cost
    # With many different pieces, few partial packings leave the same sub-problem.
    is_varied = (model.most == 1).sum() > _FEW_SINGLE_PIECES
    state_bits = model.span + sum(log2(most + 1) for most in model.most.tolist() if most < UNLIMITED)
    if cost < _WORTH_CHOOSING or is_varied or (state_bits > _NARROW_STATE_BITS and cost < _HOPELESS / 100):
        return 0
    return inf if cost > _HOPELESS else _TRIAL_SHARE * cost / _ROW_COST


def general_solver_cost(course: Course) -> float:
    """What the same search costs on CP-SAT or a SAT solver."""
    return course.profile.nodes * _GENERAL_SOLVER_NODE
