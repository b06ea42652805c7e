"""Cuts a search into cubes of similar size. The cut depends on the model alone, never on the workers."""

import heapq
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from random import Random
from typing import NamedTuple

from packsat.encoders.tree.sampling import Profile
from packsat.encoders.tree.tree import Cube, Node, Tree

_USUAL_CUBES = 1000  # enough to keep a few dozen workers busy
_MOST_CUBES = 20_000
_MOST_GROWTH = 100  # a cube has at most this multiple of the ideal nodes, so that a stop loses little
_LIGHT_TAIL = 0.15  # the share of the whole weight that is left for last


class _Leaf(NamedTuple):
    """Sorts the bulkiest first. Paths differ, so the later fields are never compared."""

    minus_bulk: float
    path: tuple[int, ...]
    cube: Cube
    node: Node


def split(tree: Tree, roots: Sequence[Cube], profile: Profile, nodes_per_cube: float) -> list[Cube]:
    """Returns disjoint cubes with the roots' solutions. The largest is cut until there are enough."""

    def leaf(path: tuple[int, ...], cube: Cube, node: Node) -> _Leaf:
        return _Leaf(-tree.bulk(node), path, cube, node)

    wanted = _cubes_wanted(profile.nodes / nodes_per_cube)
    if wanted > 1:  # symmetry breaking leaves many small cubes beside a few large ones
        wanted += 1.5 * len(roots)
    heap = sorted(leaf((index,), cube, tree.node_of(cube)) for index, cube in enumerate(roots))
    while 0 < len(heap) < wanted and heap[0].minus_bulk and heap[0].node.open_items:
        _, path, cube, node = heapq.heappop(heap)
        for placement in tree.branches(node):
            child = leaf((*path, placement), cube.choosing(placement), tree.after(node, placement))
            heapq.heappush(heap, child)
    if not heap:
        return []
    heap.sort()
    weights = profile.sizes([-each.minus_bulk for each in heap])
    return _in_running_order(
        [replace(each.cube, weight=weight) for each, weight in zip(heap, weights, strict=True)]
    )


def _cubes_wanted(cubes_of_ideal_size: float) -> float:
    """Returns how many cubes to cut: the ideal number up to a cap, which rises for long searches."""
    wanted = min(cubes_of_ideal_size, _USUAL_CUBES)
    if cubes_of_ideal_size < _MOST_CUBES * _MOST_GROWTH**3:  # a larger search will never be finished anyway
        return max(wanted, min(cubes_of_ideal_size / _MOST_GROWTH, _MOST_CUBES))
    return wanted


def _in_running_order(heavy_first: list[Cube]) -> list[Cube]:
    """Returns the cubes shuffled, for a fair forecast, but the lightest last, to keep workers busy."""
    done = list(accumulate(cube.weight for cube in heavy_first))
    heavy = heavy_first[: bisect_left(done, (1 - _LIGHT_TAIL) * done[-1]) + 1]
    Random(0).shuffle(heavy)
    return heavy + heavy_first[len(heavy) :]
