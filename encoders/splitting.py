"""Cuts a search into cubes of similar size. The cut depends on the model alone, never on the workers."""

import heapq
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from statistics import fmean

from packsat.encoders.cube import Cube
from packsat.encoders.tree import Node, Tree

_MOST_CUBES = 1500
_PROBES = 48
_PROBING_BITS = 2 * 10**9  # bounds the time spent on a large model


def split(tree: Tree, cubes: Sequence[Cube], grain: float) -> list[Cube]:
    """Disjoint cubes with the same solutions, in the order of the search, of about `grain` nodes each."""
    if not cubes:
        return []
    nodes = _estimated_nodes(tree, cubes)
    wanted = min(nodes / grain, _MOST_CUBES)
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
    return [
        replace(cube, weight=nodes / len(heap)) for _, _, cube, _ in sorted(heap, key=lambda entry: entry[1])
    ]


def _estimated_nodes(tree: Tree, cubes: Sequence[Cube]) -> float:
    model = tree.model
    bits_per_probe = 1 + model.depth * len(tree.root.open_items) * (model.placement_count + 2000)
    probes = max(1, min(_PROBES, _PROBING_BITS // bits_per_probe) // len(cubes))
    random = Random(0)
    roots = map(tree.node_of, cubes)
    return sum(fmean(tree.probe(root, random) for _ in range(probes)) for root in roots)
