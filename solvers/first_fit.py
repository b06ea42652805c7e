"""A first partial packing, for an optimisation to improve on or to fall back on."""

from collections.abc import Callable

import numpy as np

from packsat.encoders.layout import Layout


def first_fit(layout: Layout, pause: Callable[[], None]) -> list[int]:
    """Takes each placement of a piece that is still possible, from one end of the board to the other."""
    model = layout.model
    live = model.kind_of != layout.gap_kind
    left = model.most.copy()
    chosen = []
    for placement in np.flatnonzero(live).tolist():
        if live[placement] and left[model.kind_of[placement]] > 0:
            pause()
            chosen.append(placement)
            left[model.kind_of[placement]] -= 1
            for cell in model.cells_of(placement).tolist():
                live[model.by_item[cell]] = False
    return chosen
