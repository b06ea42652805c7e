"""What a checkpoint must have in common with a search to resume it."""

import hashlib
import json
from collections.abc import Sequence

import numpy as np

from packsat.models.lattice import UpTo
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape
from packsat.search.plan import Plan

# The words of checkpoint format 1 for what a job does with each cube.
_STORED_TASKS = {"count": b"count", "list": b"list"}


def fingerprint(puzzle: Puzzle, up_to: UpTo, plans: Sequence[Plan], purpose: str) -> dict[str, str]:
    """Stored checkpoints depend on every key and value. A key also ends "it belongs to another ..."."""
    return {
        "puzzle": _digest(json.dumps(_description(puzzle)).encode()),
        "convention": up_to,
        "command or format": purpose,
        "choice of options": _digest(b"".join(map(_numbering, plans))),
    }


def list_purpose(format: str, open: str | None, gzip: bool) -> str:
    """A list resumes only into the same sort of file."""
    return f"{format} {open} {gzip}"


def _description(puzzle: Puzzle) -> list[object]:
    pieces = [
        [
            piece.name,
            _shape(piece.shape),
            piece.least,
            piece.most,
            piece.turn,
            sorted(piece.at or ()),
            piece.distinct,
        ]
        for piece in puzzle.pieces
    ]
    board = puzzle.board
    if board is None:
        return [pieces, puzzle.rectangles]
    fits = None if board.fits is None else sorted(board.fits)
    return [
        pieces,
        puzzle.rectangles,
        _shape(board.shape),
        board.flat,
        sorted(board.optional),
        board.gaps,
        fits,
    ]


def _shape(shape: Shape) -> list[object]:
    return [shape.origin, shape.size] if isinstance(shape, Box) else [shape.cells, shape.colours]


def _numbering(plan: Plan) -> bytes:
    """Cubes name placements, items and actions by number, so the numbers must mean what they did."""
    model = plan.layout.model
    arrays = [model.starts, model.cells, model.kind_of, plan.layout.orientation_of]
    arrays += [action.placements for action in plan.actions]
    return _STORED_TASKS[plan.job.task] + b"".join(np.asarray(array, "<i4").tobytes() for array in arrays)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
