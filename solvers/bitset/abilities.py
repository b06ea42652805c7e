"""How the bitset back end chooses among its searches. It looks only at the model, and imports no compiler.

The times are rough. A wrong one makes a search slower, and never changes its result.
"""

from collections.abc import Sequence
from math import inf, log2

from packsat.encoders.cover.model import UNLIMITED, CoverModel
from packsat.encoders.cubes.sampling import Profile
from packsat.encoders.cubes.tree import Cube, Tree
from packsat.models.tuning import TUNING
from packsat.solvers.backend import Backend, Forecast

_SECONDS_WORTH_CHOOSING = 0.3
_HOPELESS_SECONDS = 1e4
_LARGE_BOARD = 256  # cells
_NARROW_STATE_BITS = 40
_FEW_SINGLE_PIECES = 8
_SECONDS_PER_FRONTIER_ROW = 50e-9
_SHARE_FOR_A_FRONTIER = 0.2  # of the time that enumerating would take


class Bitset(Backend):
    def suits(self, model: CoverModel) -> bool:
        return fits_tables(model)

    def forecast(self, tree: Tree, roots: Sequence[Cube]) -> Forecast:
        if TUNING.bitset_strategy is not None:
            return {"scarcest": _scarcest, "sweep": _sweep}[TUNING.bitset_strategy](tree, roots)
        scarcest = _scarcest(tree, roots)
        if scarcest.seconds < _SECONDS_WORTH_CHOOSING or not is_large(tree.model):
            return scarcest
        return min(scarcest, _sweep(tree, roots), key=lambda forecast: forecast.seconds)

    def frontier_rows(self, model: CoverModel, forecast: Forecast | None) -> float:
        if TUNING.frontier_rows is not None:
            return TUNING.frontier_rows
        seconds = inf if forecast is None else forecast.seconds
        # With many different pieces, few partial packings leave the same sub-problem.
        is_varied = (model.most == 1).sum() > _FEW_SINGLE_PIECES
        state_bits = model.span + sum(log2(most + 1) for most in model.most.tolist() if most < UNLIMITED)
        is_too_wide = state_bits > _NARROW_STATE_BITS and seconds < _HOPELESS_SECONDS / 100
        if seconds < _SECONDS_WORTH_CHOOSING or is_varied or is_too_wide:
            return 0
        if seconds > _HOPELESS_SECONDS:
            return inf
        return _SHARE_FOR_A_FRONTIER * seconds / _SECONDS_PER_FRONTIER_ROW


def fits_tables(model: CoverModel) -> bool:
    return (model.cell_count + model.kind_count + 64) * model.placement_count <= TUNING.most_table_bits


def is_large(model: CoverModel) -> bool:
    return model.cell_count > _LARGE_BOARD


def _scarcest(tree: Tree, roots: Sequence[Cube]) -> Forecast:
    """A node reads each item's live placements, but looking ahead spares most nodes."""
    profile = Profile.of(tree, roots)
    words = sum(width * (4 + live / 64) for width, live in zip(profile.widths, profile.lives, strict=True))
    return Forecast("scarcest", tree, profile, words * (20 + tree.model.cell_count) / 3e9)


def _sweep(tree: Tree, roots: Sequence[Cube]) -> Forecast:
    """A node tries each placement that starts on its cell."""
    model, tree = tree.model, tree.in_cell_order()
    profile = Profile.of(tree, roots)
    nanoseconds_per_node = 20 + 2 * model.placement_count / max(model.cell_count, 1)
    return Forecast("sweep", tree, profile, profile.nodes * nanoseconds_per_node / 1e9)
