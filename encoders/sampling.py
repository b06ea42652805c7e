"""Guesses the size of a search tree from a few of its nodes on each level.

This is Knuth's random descent (1975) with a population in place of one path, so that dead ends are made
up for by their neighbours. Each level's estimate is unbiased.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import log
from random import Random
from statistics import fmean

import numpy as np

from packsat.encoders.cube import Cube
from packsat.encoders.tree import Node, Tree

_POPULATION = 24
_MOST_BITS_READ = 3 * 10**9  # bounds the time spent on a large model
_VAST = 1e200


@dataclass(frozen=True)
class Level:
    """Each sampled node stands for `weight` nodes of its level."""

    sample: list[tuple[Cube, Node]]
    weight: float


def descend(tree: Tree, cubes: Sequence[Cube], population: int, random: Random) -> Iterator[Level]:
    picked = random.sample(cubes, min(population, len(cubes)))
    level = Level([(cube, tree.node_of(cube)) for cube in picked], len(cubes) / max(len(picked), 1))
    while level.sample:
        yield level
        children = [
            (cube, node, placement) for cube, node in level.sample for placement in tree.branches(node)
        ]
        kept = random.sample(children, min(population, len(children)))
        level = Level(
            [(replace(cube, chosen=(*cube.chosen, at)), tree.after(node, at)) for cube, node, at in kept],
            min(level.weight * len(children) / max(len(kept), 1), _VAST),
        )


@dataclass(frozen=True)
class Profile:
    """For each level, its estimated number of nodes and their mean number of live placements."""

    widths: list[float]
    lives: list[float]

    @classmethod
    def of(cls, tree: Tree, cubes: Sequence[Cube]) -> "Profile":
        model = tree.model
        bits_per_path = 1 + model.depth * tree.items_read * (model.placement_count + 2000)
        population = max(1, min(_POPULATION, _MOST_BITS_READ // bits_per_path))
        widths, lives = [], []
        for level in descend(tree, cubes, population, Random(0)):
            widths.append(level.weight * len(level.sample))
            lives.append(fmean(node.live.bit_count() for _, node in level.sample))
            if level.weight >= _VAST or len(widths) * bits_per_path > 4 * _MOST_BITS_READ * model.depth:
                break
        return cls(widths, lives)

    @property
    def nodes(self) -> float:
        return sum(self.widths)

    def nodes_below(self, depth: int) -> float:
        """The mean size of a subtree that starts on this level."""
        return sum(self.widths[depth:]) / self.widths[depth]

    def sizes(self, live_counts: Sequence[int]) -> list[float]:
        """Subtree sizes for nodes with so many live placements, scaled to add up to the whole."""
        known = sorted((log(1 + live), log(self.nodes_below(depth))) for depth, live in enumerate(self.lives))
        sizes = np.exp(np.interp(np.log1p(live_counts), *zip(*known, strict=True)))
        return [float(size) for size in sizes * (self.nodes / sizes.sum())]
