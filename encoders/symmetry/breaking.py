"""Symmetry breaking: of each set of symmetric packings, search only one or a few.

An anchor is an item that needs exactly one placement, such as the X pentomino. The motions of the board sort
its placements into orbits, and only the lowest placement of each orbit is tried. Placements that are
themselves symmetric get a cube for each stabiliser, whose symmetry is then broken with another anchor.
`classes.py` allows for the symmetric packings that are still found more than once.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from packsat.encoders.cover.model import Ints
from packsat.encoders.symmetry.actions import Action
from packsat.encoders.tree.tree import Cube, Node, Tree

_MOST_ANCHORS = 3
_ITEMS_WEIGHED = 24


def unbroken_cube(actions: Sequence[Action]) -> Cube:
    """Returns the whole search as one cube, with no symmetry broken."""
    return Cube(rivals=tuple(index for index, action in enumerate(actions) if action.moves_something))


def symmetry_cubes(tree: Tree, actions: Sequence[Action]) -> list[Cube]:
    """Returns cubes that together hold a member of every symmetry class, each with its multiplicity."""
    whole = unbroken_cube(actions)
    group = [index for index in whole.rivals if actions[index].total]
    return list(_Breaker(tree, actions).cubes(whole, tree.root, group))


def one_cube(tree: Tree, actions: Sequence[Action]) -> Cube:
    """Returns one cube that holds a member of every symmetry class. It has no valid multiplicity."""
    breaker = _Breaker(tree, actions)
    whole = unbroken_cube(actions)
    group = [index for index in whole.rivals if actions[index].total]
    anchor, keepers = breaker.best_anchor(tree.root, group)
    if not keepers:
        return whole
    orbits = breaker.orbits(tree.root, anchor, keepers)
    banned = tuple(each for each in tree.placements(tree.root, anchor) if each not in orbits)
    return replace(whole, banned=banned, anchors=(anchor,))


class _Breaker:
    def __init__(self, tree: Tree, actions: Sequence[Action]) -> None:
        self._tree = tree
        self._actions = actions
        self._item_images = np.array([action.items for action in actions])

    def cubes(self, cube: Cube, node: Node, group: list[int]) -> Iterator[Cube]:
        """Yields the cubes that result from breaking `group`, the actions that map `cube` to itself."""
        anchor, keepers = self.best_anchor(node, group) if len(cube.anchors) < _MOST_ANCHORS else (0, [])
        if not keepers:
            yield cube
            return
        loose = tuple(index for index in cube.rivals if index not in keepers)
        cube = replace(cube, anchors=(*cube.anchors, anchor))
        for (orbit_size, fixers), placements in self._by_symmetry(node, anchor, keepers).items():
            part = replace(cube, multiplicity=cube.multiplicity * orbit_size, rivals=(*loose, *fixers))
            if len(placements) == 1:
                part = replace(part, chosen=(*cube.chosen, *placements))
                rest = self._tree.after(node, *placements)
            else:
                # Banning the others, instead of choosing each in turn, lets the search place the anchor late.
                others = sorted(set(self._tree.placements(node, anchor)).difference(placements))
                part, rest = replace(part, banned=(*cube.banned, *others)), self._tree.without(node, others)
            yield from self.cubes(part, rest, list(fixers))

    def _by_symmetry(
        self, node: Node, anchor: int, keepers: list[int]
    ) -> dict[tuple[int, tuple[int, ...]], list[int]]:
        """Returns the lowest placement of each orbit, grouped by the orbit's size and the stabiliser."""
        orbits = self.orbits(node, anchor, keepers)
        lowest = np.array(list(orbits), np.int32)
        keeps = (self._images(lowest, keepers) == lowest).T
        filed: dict[tuple[int, tuple[int, ...]], list[int]] = {}
        for (placement, orbit_size), kept in zip(orbits.items(), keeps.tolist(), strict=True):
            filed.setdefault((orbit_size, tuple(compress(keepers, kept))), []).append(placement)
        return dict(sorted(filed.items()))

    def best_anchor(self, node: Node, group: list[int]) -> tuple[int, list[int]]:
        """Returns the item that leaves least to search, and the actions that keep it; none if none helps."""
        if not group or not node.open_items:
            return 0, []
        items = np.array(node.open_items)
        keeps = (self._item_images[group][:, items] == items).T
        kept_by = keeps.sum(axis=1)
        likely = sorted(
            np.flatnonzero(kept_by).tolist(),
            key=lambda at: (-kept_by[at], self._tree.placement_count(node, node.open_items[at])),
        )
        choices: list[tuple[int, int, int, list[int]]] = []
        for at in likely[:_ITEMS_WEIGHED]:
            item, keepers = node.open_items[at], [group[index] for index in np.flatnonzero(keeps[at])]
            fewest_orbits = self._tree.placement_count(node, item) / (len(keepers) + 1)
            if choices and min(choices)[:2] < (-len(keepers), fewest_orbits):
                break
            orbits = self.orbits(node, item, keepers)
            if len(orbits) < sum(orbits.values()):
                choices.append((-len(keepers), len(orbits), item, keepers))
        return min(choices)[2:] if choices else (0, [])

    def orbits(self, node: Node, anchor: int, keepers: list[int]) -> dict[int, int]:
        """Returns the size of each orbit of the anchor's placements, by the orbit's lowest placement."""
        live = np.array(self._tree.placements(node, anchor), np.int32)
        lowest = np.minimum(live, self._images(live, keepers).min(axis=0))
        return dict(sorted(Counter(lowest.tolist()).items()))

    def _images(self, placements: Ints, actions: list[int]) -> Ints:
        """Returns the placements' images, in a row for each action."""
        return np.array([self._actions[index].placements.take(placements) for index in actions])
