"""Cuts a search into cubes of similar size. The cut depends on the model alone, never on the workers."""

import heapq
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from packsat.encoders.cube import Cube
from packsat.encoders.sampling import Profile
from packsat.encoders.tree import Node, Tree

_USUAL_CUBES = 1000  # enough to keep a few dozen workers busy
_MOST_CUBES = 20_000
_MOST_GRAINS = 100  # in one cube, so that a long run still loses little when it is stopped


def split(tree: Tree, cubes: Sequence[Cube], profile: Profile, grain: float) -> list[Cube]:
    """Disjoint cubes with the same solutions, of at least about `grain` nodes each, with their weights.

    They are shuffled, so that the part of a run that is done is a fair sample of the rest.
    """
    grains = profile.nodes / grain
    wanted = min(grains, _USUAL_CUBES)
    if grains < _MOST_CUBES * _MOST_GRAINS**3:  # a search beyond that will not be finished anyway
        wanted = max(wanted, min(grains / _MOST_GRAINS, _MOST_CUBES))
    # Live placements are a cheap stand-in for size. A path is unique, so nothing behind it is compared.
    heap: list[tuple[int, tuple[int, ...], Cube, Node]] = [
        (-node.live.bit_count(), (index,), cube, node)
        for index, cube in enumerate(cubes)
        for node in [tree.node_of(cube)]
    ]
    heapq.heapify(heap)
    while heap and len(heap) < wanted and heap[0][3].open_items and heap[0][3].live:
        _, path, cube, node = heapq.heappop(heap)
        for placement in tree.branches(node):
            child = tree.after(node, placement)
            deeper = replace(cube, chosen=(*cube.chosen, placement))
            heapq.heappush(heap, (-child.live.bit_count(), (*path, placement), deeper, child))
    if not heap:
        return []
    Random(0).shuffle(heap)
    weights = profile.sizes([-entry[0] for entry in heap])
    return [replace(entry[2], weight=weight) for entry, weight in zip(heap, weights, strict=True)]
