"""The bitset back end."""

from contextlib import closing

import numpy as np

from packsat.encoders.cover import CoverModel, Ints
from packsat.solvers.backend import Settings, Step, Steps
from packsat.solvers.bitset import scarcest

_STEP_BUDGET = 4 * 10**6
_RESTARTS = 24


def find(model: CoverModel, settings: Settings) -> Steps:
    """Short searches in fresh random orders, since one bad early choice can cost hours."""
    if not model.cell_count:
        yield from search(model, settings, keep=True)
        return
    for attempt in range(_RESTARTS):
        order = _hard_pieces_first(model, np.random.default_rng([settings.seed, attempt]))
        with closing(scarcest.search(model, order, True, _STEP_BUDGET)) as steps:
            for taken, step in enumerate(steps):
                yield step
                if step.found:
                    return
                if taken > attempt // 8:
                    break
            else:
                return
    yield Step(gave_up=True)


def search(model: CoverModel, settings: Settings, keep: bool) -> Steps:
    if not model.cell_count:
        if not model.least.any():
            yield Step(1, model.rows([[]]))
        return
    order = _hard_pieces_first(
        model, np.random.default_rng(settings.seed) if keep and settings.seed else None
    )
    yield from scarcest.search(model, order, keep, _STEP_BUDGET)


def _hard_pieces_first(model: CoverModel, random: np.random.Generator | None) -> Ints:
    """Large pieces before small ones, which fill what is left; then those with few placements."""
    choices = np.bincount(model.kind_of, minlength=model.kind_count)[model.kind_of].astype(float)
    if random is not None:
        choices *= random.uniform(1, 3, model.placement_count)
    return np.lexsort((choices, -model.sizes)).astype(np.int32)
