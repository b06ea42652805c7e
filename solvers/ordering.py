"""Orders in which a solver tries the placements. All fill the cells from one end; a seed breaks the ties."""

from collections.abc import Sequence

import numpy as np

from packsat.encoders.cover.model import CoverModel, Ints, starts_of

_PUT_OFF = 0.1  # this share comes last, so that seeds matter even where no two sizes are equal


def shuffled_order(model: CoverModel, seed: Sequence[int]) -> Ints:
    """On each cell, large pieces come before small ones, and then roughly those with few placements.

    What is left for the last cells is then what fits most easily.
    """
    choices = np.bincount(model.kind_of, minlength=model.kind_count)[model.kind_of]
    random = np.random.default_rng(seed)
    blurred = choices * random.uniform(1, 3, model.placement_count)
    put_off = random.random(model.placement_count) < _PUT_OFF
    return np.lexsort((blurred, -model.sizes, put_off, model.cells[model.starts[:-1]])).astype(np.int32)


def reordered(model: CoverModel, order: Ints) -> CoverModel:
    """The same model, whose placement p is the old `order[p]`."""
    starts = starts_of(model.sizes[order])
    shifts = np.repeat(model.starts[order] - starts[:-1], model.sizes[order])
    cells = model.cells[shifts + np.arange(len(model.cells), dtype=np.int32)]
    return CoverModel(model.cell_count, starts, cells, model.kind_of[order], model.least, model.most)
