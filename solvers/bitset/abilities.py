"""How the bitset back end chooses among its searches. It looks only at the model, and imports no compiler.

The times are rough. A wrong one makes a search slower, and never changes its result.
"""

from collections.abc import Sequence
from math import ceil, inf, log2

import numpy as np

from packsat.encoders.cover.model import UNLIMITED, CoverModel
from packsat.encoders.tree.sampling import Profile
from packsat.encoders.tree.tree import Cube, Tree
from packsat.models.tuning import TUNING
from packsat.solvers.backend import Backend, Forecast

_SECONDS_WORTH_CHOOSING = 0.3
_SECONDS_WORTH_SLICING = 0.15
_GAIN_OF_SLICES = 4
_MOST_SLICED_ITEMS, _MOST_SLICED_PLACEMENTS = 192, 12_000
_SMALL_SLICED_CUBE, _LARGE_SLICED_CUBE = 1.5e5, 2e6  # nodes
_MOST_TRAY_WORDS = 30_000
_FEW_ITEMS, _FEW_ITEMS_OF_ONE_KIND = 60, 30
_HOPELESS_SECONDS = 1e4
LARGE_BOARD = 256  # cells
_NARROW_STATE_BITS = 40
_FEW_SINGLE_PIECES = 8
_SECONDS_PER_FRONTIER_ROW = 50e-9
_SHARE_FOR_A_FRONTIER = 0.2  # of the time that enumerating would take


class Bitset(Backend):
    def suits(self, model: CoverModel) -> bool:
        return fits_tables(model)

    def forecast(self, tree: Tree, roots: Sequence[Cube]) -> Forecast:
        if TUNING.bitset_strategy is not None:
            forced = _sweep(tree, roots) if TUNING.bitset_strategy == "sweep" else _scarcest(tree, roots)
            return _sliced(forced) if TUNING.bitset_strategy == "sliced" else forced
        scarcest = _scarcest(tree, roots)
        if scarcest.seconds >= _SECONDS_WORTH_SLICING and _suits_slices(tree, scarcest.profile):
            return _sliced(scarcest)
        if scarcest.seconds < _SECONDS_WORTH_CHOOSING or tree.open_cell_count <= LARGE_BOARD:
            return scarcest
        return min(scarcest, _sweep(tree, roots), key=lambda forecast: forecast.seconds)

    def frontier_rows(self, model: CoverModel, forecast: Forecast | None) -> float:
        if TUNING.frontier_rows is not None:
            return TUNING.frontier_rows
        seconds = inf if forecast is None else forecast.seconds
        if forecast is not None and forecast.strategy == "sliced":
            seconds *= _GAIN_OF_SLICES  # a frontier can gain far more than slices, so it keeps its full time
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


def fits_trays(model: CoverModel, keep: bool) -> bool:
    """Returns whether the bit-sliced search has room for its trays, one for each level and item.

    Most of them stay empty: at this bound, the trays of a dozen puzzles took at most 75 MB.
    """
    items = model.cell_count + model.kind_count
    state_words = ceil(items / 64) + keep * ceil(model.depth / 4)
    return (
        model.placement_count <= _MOST_SLICED_PLACEMENTS
        and model.depth * items * state_words <= _MOST_TRAY_WORDS
    )


def _scarcest(tree: Tree, roots: Sequence[Cube]) -> Forecast:
    """Returns the forecast for the scarcest search, each of whose nodes reads all items' placements."""
    profile = Profile.of(tree, roots)
    words = sum(width * (4 + live / 64) for width, live in zip(profile.widths, profile.lives, strict=True))
    return Forecast("scarcest", tree, profile, words * (20 + tree.open_cell_count) / 3e9)


def _suits_slices(tree: Tree, profile: Profile) -> bool:
    """Returns whether the bit-sliced search should be faster, as it is if most nodes have few items left.

    Otherwise the scarcest search gains more by looking ahead. It gains most in a tiling by one shape, where
    one bad pocket dooms a branch early, and where spare pieces may take the room of a needed one.
    """
    open_items = sum(width * items for width, items in zip(profile.widths, profile.opens, strict=True))
    model = tree.model
    has_one_kind = np.count_nonzero(model.most) == 1
    needs_pieces = ((model.least > 0)[model.kind_of] & (model.sizes > 1)).any()
    return (
        not (needs_pieces and model.has_spares)
        and tree.open_cell_count + model.kind_count <= _MOST_SLICED_ITEMS
        and tree.root.live.bit_count() <= _MOST_SLICED_PLACEMENTS
        and open_items <= (_FEW_ITEMS_OF_ONE_KIND if has_one_kind else _FEW_ITEMS) * profile.nodes
    )


def _sliced(scarcest: Forecast) -> Forecast:
    """Returns the forecast for the bit-sliced search, which walks a similar tree.

    It needs large cubes to fill its blocks, but smaller ones pay if their states fit a single word.
    """
    profile = scarcest.profile
    sizes = (profile.nodes_below(level) for level, items in enumerate(profile.opens) if items <= 64)
    size = next(sizes, 0)
    nodes_per_cube = size if _SMALL_SLICED_CUBE <= size < _LARGE_SLICED_CUBE else _LARGE_SLICED_CUBE
    return Forecast("sliced", scarcest.tree, profile, scarcest.seconds / _GAIN_OF_SLICES, nodes_per_cube)


def _sweep(tree: Tree, roots: Sequence[Cube]) -> Forecast:
    """Returns the forecast for the sweep, each of whose nodes tries the placements that start on a cell."""
    tree = tree.in_cell_order()
    profile = Profile.of(tree, roots)
    nanoseconds_per_node = 20 + 2 * tree.root.live.bit_count() / max(tree.open_cell_count, 1)
    return Forecast("sweep", tree, profile, profile.nodes * nanoseconds_per_node / 1e9)
