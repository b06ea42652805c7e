"""The bitset back end: compiled searches that are specialised to the cover model."""

from contextlib import closing

import numpy as np

from packsat.encoders.cover.model import CoverModel, Ints
from packsat.solvers.backend import Settings, Step, Steps
from packsat.solvers.bitset import frontier, scarcest, sweep
from packsat.solvers.bitset.costs import FrontierSettings, fits_tables, is_large

_STEP_BUDGET = 4 * 10**6  # words read; a few hundredths of a second
_RESTARTS = 40


def find(model: CoverModel, settings: Settings) -> Steps:
    """Ever longer searches in fresh random orders, since one bad early choice can cost hours."""
    for attempt in range(_RESTARTS):
        order = _hard_pieces_first(model, np.random.default_rng([settings.seed, attempt]))
        in_cell_order = settings.strategy == "sweep" or (attempt % 4 == 2 and is_large(model))
        with closing(_depth_first(model, order, True, in_cell_order)) as steps:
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
    if isinstance(settings, FrontierSettings):
        return frontier.count(model, settings.budget)
    order = _hard_pieces_first(
        model, np.random.default_rng(settings.seed) if keep and settings.seed else None
    )
    return _depth_first(model, order, keep, settings.strategy == "sweep")


def _depth_first(model: CoverModel, order: Ints, keep: bool, in_cell_order: bool) -> Steps:
    if model.cell_count:
        kernel = sweep if in_cell_order or not fits_tables(model) else scarcest
        yield from kernel.search(model, order, keep, _STEP_BUDGET)
    elif not model.least.any():
        yield Step(1, model.rows([[]]))


def _hard_pieces_first(model: CoverModel, random: "np.random.Generator | None") -> Ints:
    """Large pieces before small ones, which fill what is left; then those with few placements."""
    choices = np.bincount(model.kind_of, minlength=model.kind_count)[model.kind_of].astype(float)
    if random is not None:
        choices *= random.uniform(1, 3, model.placement_count)
    return np.lexsort((model.kind_of, choices, -model.sizes)).astype(np.int32)
