"""Sets up and drives the search that branches on the scarcest item."""

import numpy as np
from numpy.typing import NDArray

from packsat.encoders.cover import UNLIMITED, CoverModel, Flags, Ints
from packsat.solvers.backend import Step, Steps
from packsat.solvers.bitset import scarcest_kernel as kernel
from packsat.solvers.bitset.scarcest_kernel import Words

_MOST_STACK_WORDS = 2**26  # reserved; the search touches a small part of it
_ROW_ENTRIES = 2**16
_UNROLLED_WIDTHS = 2


def can_search(model: CoverModel) -> bool:
    return _width(model.cell_count + model.kind_count) * _plane_size(model) <= _MOST_STACK_WORDS


def search(model: CoverModel, order: Ints, keep: bool, budget: int) -> Steps:
    """Tries placements in the given order. Each step scans about `budget` words."""
    tracked = np.flatnonzero((model.least > 0) | ((model.most > 0) & (model.most < UNLIMITED)))
    bits = _bits(model.cell_count + len(tracked))
    width = _width(len(bits))
    kind_bits = np.full(model.kind_count, -1)
    kind_bits[tracked] = bits[model.cell_count :]
    masks = _masks(model, bits, kind_bits, width)[:, order]
    stack = np.empty((width, _plane_size(model)), np.int64)
    stack[:, : len(order)] = masks
    stack[:, len(order) : len(order) + 8] = -1
    frames = _frames(model, bits, tracked, width)
    copies = np.zeros((64 * width, 2), np.int64)
    copies[kind_bits[tracked]] = np.stack([model.most[tracked], model.least[tracked]], axis=1)
    state = np.array([0, 1, 0, 0], np.int64)
    by_mask = np.lexsort(masks) if keep else np.empty(0, np.int64)
    placement_at = np.append(order, model.placement_count).astype(np.int32)
    words = (0,) * width if width <= _UNROLLED_WIDTHS else np.empty(width, np.int64)
    rows = np.full((keep * (_ROW_ENTRIES // len(frames) + 1), len(frames)), len(order), np.int64)
    while state[kernel.DEPTH] >= 0:
        kernel.advance(
            words, stack.ravel(), frames.ravel(), copies.ravel(), state, budget, by_mask, rows.ravel()
        )
        found = int(state[kernel.FOUND])
        solutions = placement_at[rows[:found, : model.depth]] if keep and found else None
        rows[:found] = len(order)
        yield Step(found, solutions, {"nodes": int(state[kernel.NODES])})


def _width(item_count: int) -> int:
    return (item_count + 63) // 64


def _plane_size(model: CoverModel) -> int:
    """A list holds at most what its parent has beside the candidates, so these add up to the first list."""
    size = (model.depth + 2) * (model.placement_count + 24) + model.placement_count
    return (size | 511) + 137  # planes that lie a multiple of 4 kB apart would evict each other


def _bits(item_count: int) -> NDArray[np.int64]:
    """Each item's bit, such that the kernel's ties go to the earliest item."""
    items = np.arange(item_count)
    return items & ~63 | (items & 7) << 3 | items >> 3 & 7


def _masks(model: CoverModel, bits: Words, kind_bits: Words, width: int) -> Words:
    tracked = np.flatnonzero(kind_bits[model.kind_of] >= 0)
    all_bits = np.concatenate([bits[model.cells], kind_bits[model.kind_of[tracked]]])
    owners = np.concatenate([model.owners, tracked])
    masks = np.zeros(width * model.placement_count, np.int64)
    np.add.at(masks, (all_bits >> 6) * model.placement_count + owners, 1 << (all_bits & 63))
    return masks.reshape(width, -1)


def _frames(model: CoverModel, bits: Words, tracked: Words, width: int) -> Words:
    def mask(cells: bool, kinds: Flags) -> Words:
        flags = np.zeros(64 * width, np.bool_)
        flags[bits[: model.cell_count]] = cells
        flags[bits[model.cell_count :]] = kinds[tracked]
        return np.packbits(flags, bitorder="little").view("<i8")

    frames = np.zeros((model.depth + 2, kernel.MASKS + 4 * width), np.int64)
    first = frames[0]
    first[kernel.END], first[kernel.COUNTED] = model.placement_count, -1
    first[kernel.MASKS + kernel.NEEDED :: 4] = mask(True, model.least > 0)
    first[kernel.MASKS + kernel.LASTING :: 4] = mask(False, model.most > 1)
    first[kernel.MASKS + kernel.WANTING :: 4] = mask(False, model.least > 1)
    return frames
