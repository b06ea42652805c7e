"""Cuts a search into cubes of similar size. The cut depends on the model alone, never on the workers."""

import heapq
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from random import Random

from packsat.encoders.cubes.cube import Cube
from packsat.encoders.cubes.sampling import Profile
from packsat.encoders.cubes.tree import Node, Tree

_USUAL_CUBES = 1000  # enough to keep a few dozen workers busy
_MOST_CUBES = 20_000
_MOST_GRAINS = 100  # in one cube, so that a long run still loses little when it is stopped
_LIGHT_TAIL = 0.15  # of the whole weight


def split(tree: Tree, cubes: Sequence[Cube], profile: Profile, grain: float) -> list[Cube]:
    """Disjoint cubes with the same solutions, of about `grain` nodes or more each, with their weights."""
    wanted = _cubes_wanted(profile.nodes / grain)
    if wanted > 1:  # symmetry breaking leaves many small cubes beside a few large ones
        wanted += 1.5 * len(cubes)
    # The bulkiest comes first. A path is unique, so nothing behind it is compared.
    heap: list[tuple[float, tuple[int, ...], Cube, Node]] = [
        (-tree.bulk(node), (index,), cube, node)
        for index, cube in enumerate(cubes)
        for node in [tree.node_of(cube)]
    ]
    heapq.heapify(heap)
    while heap and len(heap) < wanted and heap[0][0] and heap[0][3].open_items:
        _, path, cube, node = heapq.heappop(heap)
        for placement in tree.branches(node):
            child = tree.after(node, placement)
            deeper = replace(cube, chosen=(*cube.chosen, placement))
            heapq.heappush(heap, (-tree.bulk(child), (*path, placement), deeper, child))
    if not heap:
        return []
    heap.sort()
    weights = profile.sizes([-entry[0] for entry in heap])
    return _in_running_order(
        [replace(entry[2], weight=size) for entry, size in zip(heap, weights, strict=True)]
    )


def _cubes_wanted(grains: float) -> float:
    wanted = min(grains, _USUAL_CUBES)
    if grains < _MOST_CUBES * _MOST_GRAINS**3:  # a search beyond that will not be finished anyway
        return max(wanted, min(grains / _MOST_GRAINS, _MOST_CUBES))
    return wanted


def _in_running_order(heavy_first: list[Cube]) -> list[Cube]:
    """Shuffled, so that what is done is a fair sample. The lightest come last, to keep all workers busy."""
    done = list(accumulate(cube.weight for cube in heavy_first))
    heavy = heavy_first[: bisect_left(done, (1 - _LIGHT_TAIL) * done[-1]) + 1]
    Random(0).shuffle(heavy)
    return heavy + heavy_first[len(heavy) :]
