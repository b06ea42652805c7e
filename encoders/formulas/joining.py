"""One cover model for all the boards of a puzzle, so that it can be exported as a single formula."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from packsat.encoders.boxes.sheets import boards_for
from packsat.encoders.cover.layout import Layout, lay_out
from packsat.encoders.cover.literals import Constraint, Variables
from packsat.encoders.cover.model import CoverModel, starts_of
from packsat.encoders.cover.side_constraints import SideConstraints
from packsat.encoders.rules.stating import with_rules
from packsat.encoders.symmetry.actions import actions_on, minding_labels
from packsat.encoders.symmetry.breaking import one_cube
from packsat.encoders.tree.tree import Tree
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.budget import NO_LIMIT, Budget
from packsat.models.lattice import UpTo
from packsat.models.puzzle import Puzzle

Solution = tuple[int, ...]  # the true placements of a joined model, in rising order


@dataclass(frozen=True, eq=False)
class Joined:
    """The placements of one layout after another.

    A puzzle without a board has a layout for each sheet that its pieces might fill. Each sheet then gets
    one more placement, its selector, which covers the cells of all the other sheets. Exactly one is used.
    """

    layouts: Sequence[Layout]

    @classmethod
    def of(cls, puzzle: Puzzle) -> "Joined":
        layouts = [lay_out(puzzle, board) for board in boards_for(puzzle)]
        return cls([with_rules(each, puzzle, (), NO_LIMIT) for each in layouts] if puzzle.rules else layouts)

    @cached_property
    def offsets(self) -> list[int]:
        """Where each layout's placements start, and last where the selectors do."""
        return [0, *accumulate(layout.model.placement_count for layout in self.layouts)]

    @cached_property
    def model(self) -> CoverModel:
        models = [layout.model for layout in self.layouts]
        return models[0] if len(models) == 1 else _with_selectors(models)

    def by_layout(self, placements: Iterable[int]) -> dict[int, list[int]]:
        """Returns the placements by the index of their layout, renumbered as that layout numbers them."""
        found: dict[int, list[int]] = {0: []} if len(self.layouts) == 1 else {}
        for placement in placements:
            index = bisect_right(self.offsets, placement) - 1
            if index < len(self.layouts):
                found.setdefault(index, []).append(placement - self.offsets[index])
            else:
                found.setdefault(placement - self.offsets[-1], [])
        return found

    def solution(self, board: Board, row: Iterable[int]) -> Solution:
        """Returns the joined model's solution for a padded row of placements of this board's layout."""
        sheet = [layout.board for layout in self.layouts].index(board)
        first, end = self.offsets[sheet : sheet + 2]
        selector = [self.offsets[-1] + sheet] if len(self.layouts) > 1 else []
        return (*sorted(first + each for each in row if first + each < end), *selector)

    def symmetric_placements(self) -> list[int]:
        """Returns placements that symmetry breaking may ban: every packing has an image without them."""
        return [
            offset + placement
            for layout, offset in zip(self.layouts, self.offsets, strict=False)
            if Tree.can_hold(layout.model)
            for placement in one_cube(
                Tree(layout.model), minding_labels(layout, list(actions_on(layout)))
            ).banned
        ]


class Images:
    """Maps a solution of a joined model to its symmetric images, under one convention."""

    def __init__(self, joined: Joined, up_to: UpTo, budget: Budget) -> None:
        self.placement_count = joined.model.placement_count
        self._offsets = joined.offsets
        by_layout = [
            minding_labels(layout, [each for each in actions_on(layout, budget) if each.merges(up_to)])
            for layout in joined.layouts
        ]
        # For each layout, a row for each motion with the image of each placement, or -1.
        self._tables = [np.array([each.placements for each in actions]) for actions in by_layout]
        self._shows = [
            next((each.shows for each in actions if each.shows is not None), None) for actions in by_layout
        ]

    def of(self, placements: Solution) -> set[Solution]:
        """Returns the solution's symmetry class.

        With ranges, some images may use a piece too often. They cover each cell once all the same, so they
        are part of no other solution, and it does no harm to rule them out.
        """
        own = [each for each in placements if each < self._offsets[-1]]
        sheets = {bisect_right(self._offsets, each) - 1 for each in own}
        if len(sheets) != 1 or not len(self._tables[sheet := sheets.pop()]):
            return {placements}  # it is empty, or is no packing, which the decoder will report
        offset, selector = self._offsets[sheet], placements[len(own) :]
        row = np.array(own) - offset
        images = np.sort(self._tables[sheet][:, row], axis=1)
        if (shows := self._shows[sheet]) is not None:
            images = images[(np.sort(shows[images], axis=1) == np.sort(shows[row])).all(axis=1)]
        return {(*image, *selector) for image in (images[images[:, 0] >= 0] + offset).tolist()}


def _with_selectors(models: Sequence[CoverModel]) -> CoverModel:
    """Returns the joined model. The sheets have one area, and so the same bounds on the kinds."""
    firsts = starts_of(np.array([model.cell_count for model in models], int)).tolist()
    every_cell = np.arange(firsts[-1] + 1, dtype=np.int32)
    coverings = len(models) * len(every_cell) + sum(len(model.cells) for model in models)
    limits.require_within(coverings, limits.COVERINGS, "cells in all placements together")
    selectors = [np.delete(every_cell, slice(*firsts[at : at + 2])) for at in range(len(models))]
    nothing = np.empty(0, np.int32)
    least, most = (models[0].least, models[0].most) if models else (nothing, nothing)
    sizes = np.concatenate([*(model.sizes for model in models), np.array(list(map(len, selectors)), int)])
    cells = [model.cells + first for model, first in zip(models, firsts, strict=False)]
    return CoverModel(
        cell_count=len(every_cell),
        starts=starts_of(sizes),
        cells=np.concatenate([nothing, *cells, *selectors]),
        kind_of=np.concatenate([*(m.kind_of for m in models), np.full(len(models), len(least), np.int32)]),
        least=np.append(least, np.int32(0)),
        most=np.append(most, np.int32(len(models))),
        rules=_rules_by_sheet(models),
    )


def _rules_by_sheet(models: Sequence[CoverModel]) -> SideConstraints | None:
    """Returns the rules for the joined model. Those of a sheet bind only if its selector is true."""
    offsets = [0, *accumulate(model.placement_count for model in models)]
    count, parts = offsets[-1] + len(models), []
    for sheet, model in enumerate(models):
        numbers = np.arange(offsets[sheet], offsets[sheet + 1], dtype=np.int32)
        if rules := model.rules and model.rules.renumbered(numbers, (), count):
            parts.append(SideConstraints.of(_only_if(offsets[-1] + sheet + 1, rules), count))
    return SideConstraints.joined(parts) if parts else None


def _only_if(selector: int, rules: SideConstraints) -> Iterator[Constraint]:
    """Yields constraints that say the same if the selector is true, and always hold if it is false.

    Each bound is written as "at least k of these". It gets k more literals, all equal to "not the selector".
    """
    new_variable, unselected = Variables(rules.placement_count + rules.helper_count), [-selector]
    for literals, least, most in rules:
        for wanted, number in (literals, least), (-literals, len(literals) - most):
            while len(unselected) < number:
                unselected.append(new_variable())
                yield Constraint(np.array([selector, unselected[-1]], np.int32), 1, 1)
            if number > 0:
                padded = np.append(wanted, np.array(unselected[:number], np.int32))
                yield Constraint(padded, number, len(padded))
