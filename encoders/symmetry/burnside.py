"""Burnside's lemma: the number of classes is the mean number of packings that a motion keeps.

A packing that a motion keeps is made of whole orbits of placements. So those packings are the solutions
of a smaller cover model, whose cells, kinds and placements are the orbits of the old ones.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from packsat.encoders.cover.model import CoverModel, Ints, starts_of
from packsat.encoders.symmetry.actions import Action


@dataclass(frozen=True, eq=False)
class OrbitModel(CoverModel):
    """Here one placement may use several copies of its kind, which only the frontier count allows for."""

    orbit_copies: Ints

    @cached_property
    def copies(self) -> Ints:
        return self.orbit_copies


def kept_by(model: CoverModel, action: Action) -> OrbitModel:
    """The model of the solutions that a total action maps to themselves."""
    cell_leaders, cell_orbit_sizes = _orbits(action.items[: model.cell_count])
    kind_images = action.items[model.cell_count :] - model.cell_count
    kind_leaders, kind_orbit_sizes = _orbits(
        np.where(model.most > 0, kind_images, np.arange(model.kind_count))
    )
    leaders, orbit_sizes = _orbits(action.placements[:-1])
    numbers = np.cumsum(cell_leaders == np.arange(model.cell_count)) - 1
    placements, cells = [], []
    for placement in np.flatnonzero(leaders == np.arange(model.placement_count)).tolist():
        touched = np.unique(cell_leaders[model.cells_of(placement)])
        # The orbit's placements cover the touched orbits of cells; they overlap unless the sizes agree.
        if cell_orbit_sizes[touched].sum() == orbit_sizes[placement] * model.sizes[placement]:
            placements.append(placement)
            cells.append(numbers[touched])
    kinds = model.kind_of[placements]
    return OrbitModel(
        cell_count=int(numbers.max(initial=-1)) + 1,
        starts=starts_of(np.array([len(each) for each in cells], np.int32)),
        cells=np.concatenate([np.empty(0, np.int32), *cells]).astype(np.int32),
        kind_of=kind_leaders[kinds],
        least=np.where(kind_leaders == np.arange(model.kind_count), model.least, 0),
        most=model.most,
        orbit_copies=orbit_sizes[placements] // kind_orbit_sizes[kinds],
    )


def _orbits(images: Ints) -> tuple[Ints, Ints]:
    """For each thing, the lowest member of its orbit and the orbit's size."""
    start = np.arange(len(images), dtype=np.int32)
    leaders, moved = start, images
    while (moved != start).any():
        leaders, moved = np.minimum(leaders, moved), images[moved]
    return leaders.astype(np.int32), np.bincount(leaders, minlength=len(images))[leaders].astype(np.int32)
