"""How one board is to be searched: its symmetries, a forecast, its cubes, and a fingerprint of all that."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from math import inf

import numpy as np

from packsat.assembly.groups import kind_marks
from packsat.encoders.cover.layout import Layout
from packsat.encoders.cubes.simplifying import Simplified, simplified_tree
from packsat.encoders.cubes.splitting import split
from packsat.encoders.cubes.tree import Cube, Tree
from packsat.encoders.formulas.encodings import ENCODINGS
from packsat.encoders.symmetry.actions import Action, actions_on, minding_labels
from packsat.encoders.symmetry.breaking import one_cube, symmetry_cubes, unbroken_cube
from packsat.encoders.symmetry.classes import Classes, Mean, kept_by
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape, listed_cells
from packsat.models.tuning import TUNING
from packsat.search.context import Search
from packsat.search.running.filing import Filing
from packsat.search.running.job import Job
from packsat.solvers.backend import Forecast, Task

_GAIN_OF_LOOKING_AHEAD = 6  # about 15 where packings are rare, and 2 where they abound
# Judging the packings may take far longer than finding them, so even a small search is cut for the threads.
_FEWEST_JUDGED_CUBES, _TINY_CUBE = 16, 500

# The words of checkpoint format 1 for what a job does with each cube.
_STORED_TASKS = {"count": b"count", "list": b"list"}


class Plan:
    """Each part is worked out when it is first needed."""

    def __init__(self, search: Search, layout: Layout, task: Task) -> None:
        self.layout, self._model = layout, layout.model
        self._search, self._options, self._backend = search, search.options, search.backend
        # Without cubes, solutions have no common multiplicity. They are then listed, and the list counted.
        self.task: Task = "list" if task == "count" and not search.options.cubes else task
        self._accept = search.sieve(layout)
        self._keys = search.keys(layout)

    @cached_property
    def job(self) -> Job:
        settings = self._search.settings
        if self.task != "find" and self.forecast is not None:
            settings = replace(settings, strategy=self.forecast.strategy)
        if self._looks_ahead:
            best = ENCODINGS[str(self._backend.small_cube_encoding)]
            encoding = best if self._options.encoding is None else settings.encoding
            settings = replace(settings, small_cube_encoding=encoding, fixed_cube_size=TUNING.small_cube_size)
        simplified = Simplified.at_root(self._simplified_tree) if self._simplified_tree else None
        filing = self._filing(self.actions)
        return Job(
            self.task, self._model, self.classes, self._backend, settings, self._accept, simplified, filing
        )

    @cached_property
    def classes(self) -> Classes:
        return Classes(self._model, self.actions, self._options.up_to)

    @cached_property
    def actions(self) -> list[Action]:
        """A list must show all packings that the convention tells apart, so it skips only the others.

        A count may use every symmetry of the board, because it multiplies by what it skips.
        """
        marks = kind_marks(self._search.asked) if self._search.buildable else None
        actions = actions_on(self.layout, self._search.budget, marks)
        wanted = [each for each in actions if self.task != "list" or each.merges(self._options.up_to)]
        return minding_labels(self.layout, wanted) if self._search.minds_labels else wanted

    @property
    def depends_on_labels(self) -> bool:
        """Whether the board's labels tell some packings apart that a symmetry would merge."""
        return any(action.shows is not None for action in self.actions)

    @cached_property
    def roots(self) -> list[Cube]:
        """The cubes that symmetry breaking leaves."""
        if self._tree is None or not self._options.symmetry:
            return [unbroken_cube(self.actions)]
        if self.task == "find" or not self._options.cubes:
            return [one_cube(self._tree, self.actions)]
        return symmetry_cubes(self._tree, self.actions)

    @cached_property
    def forecast(self) -> Forecast | None:
        """None if the model is too large to probe."""
        return None if self._tree is None else self._backend.forecast(self._tree, self.roots)

    @property
    def seconds(self) -> float:
        """A rough time for the whole search, on one core."""
        if self.forecast is None:
            return inf
        return self.forecast.seconds / (_GAIN_OF_LOOKING_AHEAD if self._looks_ahead else 1)

    @property
    def _looks_ahead(self) -> bool:
        is_wanted = self._backend.small_cube_encoding and self._options.look_ahead and self._options.cubes
        if self.task == "find" or not is_wanted or self.forecast is None:
            return False
        return self.forecast.seconds >= TUNING.seconds_worth_looking_ahead

    @property
    def nodes_per_cube(self) -> float:
        """So many are worth setting up a search for."""
        own = None if self.forecast is None else self.forecast.nodes_per_cube
        return own or self._backend.nodes_per_cube

    def cubes(self) -> list[Cube]:
        """The roots, cut into parts of a size that suits the back end."""
        if self.task == "find" or not self._options.cubes or self.forecast is None:
            return self.roots
        nodes_per_cube = TUNING.nodes_per_cube or self.nodes_per_cube
        if self._accept:
            nodes_per_cube = min(
                nodes_per_cube, max(self.forecast.profile.nodes / _FEWEST_JUDGED_CUBES, _TINY_CUBE)
            )
        return split(self.forecast.tree, self.roots, self.forecast.profile, nodes_per_cube)

    def frontier_jobs(self) -> list[Job]:
        """Counts without enumeration whose mean is this board's count, by Burnside's lemma.

        There are none if the back end cannot count so, or if that is not worth a try.
        """
        merging = [each for each in self.actions if each.merges(self._options.up_to)]
        tags = self._model.tags if self._keys is None else self._keys.placement_tags
        if self.task != "count" or self._accept or tags is None or not all(each.total for each in merging):
            return []
        if not (rows := self._backend.frontier_rows(self._model, self.forecast)):
            return []
        settings = replace(self._search.settings, frontier_rows=rows)
        filing = self._filing(merging)
        models = [
            kept_by(self._model, each, tags, self._search.budget) if at or filing else self._model
            for at, each in enumerate(merging)
        ]
        return [
            Job("count", each, Mean(len(merging)), self._backend, settings, filing=filing) for each in models
        ]

    def _filing(self, actions: Sequence[Action]) -> Filing | None:
        return None if self._keys is None else Filing(self._keys, actions, self._options.up_to)

    @property
    def _tree(self) -> Tree | None:
        return self._simplified_tree or self._whole_tree

    @cached_property
    def _simplified_tree(self) -> Tree | None:
        """Simplifying may refute the puzzle, so a user who leaves every no to the solver gets none."""
        if self._whole_tree is None or not self._options.precheck:
            return None
        return simplified_tree(self._whole_tree, self._search.budget)

    @cached_property
    def _whole_tree(self) -> Tree | None:
        return Tree(self._model, self._search.budget) if Tree.can_hold(self._model) else None


def plans_of(search: Search, task: Task) -> list[Plan]:
    return [Plan(search, search.layout(board), task) for board in search.boards()]


def fingerprint(search: Search, plans: Sequence[Plan], purpose: str) -> dict[str, str]:
    """What a checkpoint must have in common with a search to resume it.

    Stored checkpoints depend on every key and value. A key also ends the message "it belongs to another".
    """
    labels = [plan.layout.board.labels for plan in plans if plan.depends_on_labels]
    facts = [*_description(search.puzzle), *_building(search), *_names(search), *labels]
    return {
        "puzzle": _digest(json.dumps(facts).encode()),
        "convention": search.options.up_to,
        "command or format": f"buildable {purpose}" if search.buildable else purpose,
        "choice of options": _digest(b"".join(map(_numbering, plans))),
    }


def list_purpose(format: str, open: str | None, gzip: bool) -> str:
    """A list resumes only into the same sort of file."""
    return f"{format} {open} {gzip}"


def _description(puzzle: Puzzle) -> list[object]:
    pieces = [
        [
            p.name,
            _shape(p.shape),
            p.least,
            p.most,
            p.turn,
            listed_cells(p.place) if p.place else [],
            p.distinct,
        ]
        for p in _unsplit(puzzle.pieces)
    ]
    description: list[object] = [pieces, puzzle.rectangles]
    if (board := puzzle.board) is not None:
        fits = None if board.fits is None else sorted(board.fits)
        description += [_shape(board.shape), board.flat, sorted(board.optional), board.gaps, fits]
    if not puzzle.lattice.is_cubic:
        description += [puzzle.lattice.name, puzzle.lattice.layers]
    return description


def _unsplit(pieces: Sequence[Piece]) -> list[Piece]:
    """A BurrTools entry is split where numbered groups share its copies. Older checkpoints have it whole."""
    whole: list[Piece] = []
    for piece in pieces:
        last = whole[-1] if whole else None
        if last and last.group.isdigit() and last.name == piece.name and last.most and piece.most:
            whole[-1] = replace(
                last, least=last.least + piece.least, most=last.most + piece.most, distinct=True
            )
        else:
            whole.append(piece)
    return whole


def _building(search: Search) -> list[object]:
    """Empty for a puzzle without walls and groups, as it is in the checkpoints from before those."""
    opening = search.puzzle.board and search.puzzle.board.opening
    groups = [piece.group for piece in search.asked.pieces]
    copies = [[piece.least, piece.most] for piece in search.asked.pieces]
    # BurrTools numbers its groups. Its files had checkpoints before these were read, and must keep them.
    has_groups = any(group and (search.buildable or not group.isdigit()) for group in groups)
    if opening is None and not has_groups:
        return []
    return [sorted(opening) if isinstance(opening, frozenset) else opening, groups, copies]


def _names(search: Search) -> list[object]:
    """The words that a tally's keys are made of. No other search depends on them."""
    labels = search.puzzle.board.labels if search.puzzle.board else ()
    return [labels, [piece.name for piece in search.given]] if search.tally_by else []


def _shape(shape: Shape) -> list[object]:
    return [shape.origin, shape.size] if isinstance(shape, Box) else [shape.cells, shape.colours]


def _numbering(plan: Plan) -> bytes:
    """Cubes name placements, items and actions by number, so the numbers must mean what they did."""
    model = plan.layout.model
    arrays = [model.starts, model.cells, model.kind_of, plan.layout.orientation_of]
    arrays += [action.placements for action in plan.actions]
    return _STORED_TASKS[plan.task] + b"".join(np.asarray(array, "<i4").tobytes() for array in arrays)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
