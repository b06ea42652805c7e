"""Guesses the size of a search tree from a few of its nodes on each level.

This is Knuth's random descent (1975) with a population in place of one path, so that dead ends are made
up for by their neighbours. Nodes with many live placements have the largest subtrees, so they are picked
more often and weigh less. Each level's estimate is unbiased.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import log
from random import Random

import numpy as np

from packsat.encoders.tree.tree import Cube, Node, Tree

_POPULATION = 16
_FEW_NODES, _NODES_WORTH_THREE_PROBES, _HOPELESS = 1e4, 2e7, 1e12
_MOST_BITS_READ = 2 * 10**9  # bounds the time spent on a large model
_CANDIDATES = 6  # children looked at for each one that is kept
_FAVOUR = 2  # the chance of being kept grows with this power of the live placements
_VAST = 1e200  # estimates stop here, before they overflow
_MOST_BEYOND = 5  # how far a size may be extrapolated, as a logarithm


@dataclass(frozen=True)
class Sample:
    """A node that stands for `weight` nodes of its level."""

    cube: Cube
    node: Node
    weight: float


def descend(tree: Tree, cubes: Sequence[Cube], population: int, random: Random) -> Iterator[list[Sample]]:
    """Yields a sample of each level of the tree, from the top down."""
    roots = random.sample(cubes, min(_CANDIDATES * population, len(cubes)))
    level = [Sample(cube, tree.node_of(cube), len(cubes) / len(roots)) for cube in roots]
    while level := thinned(level, population, random):
        yield level
        children = [(parent, placement) for parent in level for placement in tree.branches(parent.node)]
        seen = random.sample(children, min(_CANDIDATES * population, len(children)))
        level = [
            Sample(
                parent.cube.choosing(placement),
                tree.after(parent.node, placement),
                min(parent.weight * len(children) / len(seen), _VAST),
            )
            for parent, placement in seen
        ]


def thinned(level: list[Sample], population: int, random: Random) -> list[Sample]:
    """Returns about `population` of the samples, reweighted. Larger subtrees are likelier to stay."""
    if len(level) <= population:
        return level
    shares = [each.weight * (10 + each.node.live.bit_count()) ** _FAVOUR for each in level]
    spacing, position = sum(shares) / population, random.random()
    kept = []
    for sample, share in zip(level, shares, strict=True):
        chance = min(share / spacing, 1)
        position += chance
        if position >= 1:
            position -= 1
            kept.append(replace(sample, weight=sample.weight / chance))
    return kept


@dataclass(frozen=True)
class Profile:
    """For each level, its estimated number of nodes, and their mean live placements, open items and bulk."""

    widths: list[float]
    lives: list[float]
    opens: list[float]
    bulks: list[float]

    @classmethod
    def of(cls, tree: Tree, cubes: Sequence[Cube]) -> "Profile":
        """Returns the estimated profile. A small model gets one path first, as its search may be tiny."""
        if tree.is_small:
            glance = cls._probed(tree, cubes, 1)
            if glance.nodes <= _FEW_NODES:
                return glance
        bits_per_path = _bits_per_node(tree) * (1 + tree.model.depth)
        population = max(1, min(_POPULATION, _MOST_BITS_READ // bits_per_path))
        first = cls._probed(tree, cubes, population)
        if not (population == _POPULATION and _NODES_WORTH_THREE_PROBES < first.nodes < _HOPELESS):
            return first
        # One probe in ten is ten times too high, which would cut the search into needless cubes.
        others = [cls._probed(tree, cubes, population, seed) for seed in (1, 2)]
        return sorted([first, *others], key=lambda profile: profile.nodes)[1]

    @classmethod
    def _probed(cls, tree: Tree, cubes: Sequence[Cube], population: int, seed: int = 0) -> "Profile":
        widths, lives, opens, bulks = [], [], [], []
        for level in descend(tree, cubes, population, Random(seed)):
            widths.append(sum(each.weight for each in level))
            lives.append(sum(each.weight * each.node.live.bit_count() for each in level) / widths[-1])
            opens.append(sum(each.weight * len(each.node.open_items) for each in level) / widths[-1])
            bulks.append(sum(each.weight * tree.bulk(each.node) for each in level) / widths[-1])
            if widths[-1] >= _VAST or len(widths) * _bits_per_node(tree) > 8 * _MOST_BITS_READ:
                break
        return cls(widths, lives, opens, bulks)

    @property
    def nodes(self) -> float:
        return sum(self.widths)

    def nodes_below(self, depth: int) -> float:
        """Returns the mean size of a subtree that starts on this level."""
        return sum(self.widths[depth:]) / self.widths[depth]

    def sizes(self, bulks: Sequence[float]) -> list[float]:
        """Returns the estimated subtree size for each of these bulks, scaled to add up to the whole tree."""
        known = np.array(sorted((bulk, log(self.nodes_below(at))) for at, bulk in enumerate(self.bulks)))
        slope = np.ptp(known[:, 1]) / max(np.ptp(known[:, 0]), 1)
        # A root may be bulkier than the mean of any level, and its size is then extrapolated.
        beyond = np.maximum(np.subtract(bulks, known[-1, 0]), 0)
        sizes = np.exp(np.interp(bulks, known[:, 0], known[:, 1]) + np.minimum(slope * beyond, _MOST_BEYOND))
        return [float(size) for size in sizes * (self.nodes / sizes.sum())]


def _bits_per_node(tree: Tree) -> int:
    """Returns about how many bits a probe reads for each node that it keeps."""
    return (tree.items_read + 8 * _CANDIDATES) * (tree.model.placement_count + 2000)
