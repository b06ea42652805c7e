"""The order in which a SAT solver tries the placements: cell by cell, with a seed to break the ties."""

from collections.abc import Sequence

import numpy as np

from packsat.encoders.cover.model import CoverModel, Ints

_PUT_OFF = 0.1  # this share is tried last on its cell, so that the seed matters even if all sizes differ


def shuffled_order(model: CoverModel, seed: Sequence[int]) -> Ints:
    """Returns the placements by first cell; on each, large pieces first, then roughly the scarce ones.

    What is left for the last cells is then what fits most easily.
    """
    choices = np.bincount(model.kind_of, minlength=model.kind_count)[model.kind_of]
    random = np.random.default_rng(seed)
    blurred = choices * random.uniform(1, 3, model.placement_count)
    put_off = random.random(model.placement_count) < _PUT_OFF
    return np.lexsort((blurred, -model.sizes, put_off, model.cells[model.starts[:-1]])).astype(np.int32)


def enumeration_order(model: CoverModel, seed: int) -> Ints:
    """Returns a shuffled order of the placements, or the model's own order for the seed 0."""
    return shuffled_order(model, [seed]) if seed else np.arange(model.placement_count, dtype=np.int32)
