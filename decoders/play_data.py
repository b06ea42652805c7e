"""Grids, puzzles and positions as plain data, for a page on which pieces are turned and laid by hand.

The keys are described in `app/page/data.js`.
"""

from collections.abc import Iterator
from functools import cache
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from packsat.decoders.drawing.captions import opening_text, rule_text
from packsat.decoders.drawing.colours import paints_of
from packsat.decoders.drawing.piece_colours import colour_of_name, full_colours
from packsat.decoders.geometry.solids import solid_of
from packsat.decoders.geometry.vectors import minus, scaled
from packsat.models import limits
from packsat.models.errors import InputError
from packsat.models.grids import RHOMBIC, TETRA_OCTA
from packsat.models.lattice import IDENTITY, ORIGIN, Lattice, Motion, add
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Shape, rotations_of

Data = dict[str, Any]

# What each turn of the hand should do in space. A grid offers the motion that comes nearest. The small
# entries only break a tie, which arises for balls that lie in a plane.
_LEVEL_TURNS = {
    "turn": ((1 / 2, sqrt(3) / 2, 0), (-sqrt(3) / 2, 1 / 2, 0), (0, 0, 0.01)),  # clockwise
    "flip": ((-1, 0, 0), (0, 1, 0), (0, 0, 0.01)),  # from left to right
}
_TILTING_TURNS = {
    "tip": ((1, 0, 0), (0, 0, -1), (0, 1, 0)),  # towards the player
    "roll": ((0, 0, 1), (0, 1, 0), (-1, 0, 0)),  # to the right
}


def grid_data(lattice: Lattice) -> Data:
    """Returns where the grid's cells lie, and the solid of each sort of cell."""
    start = lattice.position(ORIGIN)
    # Two steps along any axis lead to a cell of the same sort.
    axes = [scaled(minus(lattice.position(add(step, step)), start), 1 / 2) for step in IDENTITY.rows]
    sorts = []
    for cell in lattice.sorts:
        solid = solid_of(lattice, cell)
        faces = [
            {"step": face.step, "normal": face.normal, "corners": [solid.corners[at] for at in face.corners]}
            for face in solid.faces
        ]
        sorts.append({"offset": minus(lattice.position(cell), scaled(axes[0], cell[0])), "faces": faces})
    return {"axes": axes, "sorts": sorts, "has_balls": lattice.has_balls}


def can_be_played(puzzle: Puzzle) -> bool:
    return not _why_no_table(puzzle)


def _why_no_table(puzzle: Puzzle) -> str:
    if puzzle.board is None:
        return "this puzzle has no board: its pieces are to form any rectangle or box"
    if puzzle.lattice in (RHOMBIC, TETRA_OCTA):
        return f"pieces cannot be laid by hand on the {puzzle.grid} grid"
    if max(puzzle.board.shape.volume, sum(it.shape.volume for it in puzzle.pieces)) > limits.PLAYED_CELLS:
        return f"the table has room for a board, and for pieces, of {limits.PLAYED_CELLS:,} cells"
    return ""


def table_data(puzzle: Puzzle) -> Data:
    """Returns the board, and each piece in every way that it may lie. Refuses what cannot be played."""
    if (why := _why_no_table(puzzle)) or (board := puzzle.board) is None:
        raise InputError(why)
    paints, pieces = paints_of(puzzle), list(_pieces_data(puzzle))
    return {
        "grid": puzzle.grid,
        "layers": puzzle.layers,
        "flat": puzzle.flat,
        "board": {**_shape_data(board.shape), "optional": sorted(board.optional), "labels": board.labels},
        "cells_to_block": cells_to_block(puzzle),
        "fixed": [_placed_data(PlacedPiece(*each), puzzle) for each in puzzle.placed],
        "pieces": pieces,
        "paints": paints,
        "clashes": [(own, under) for own in paints for under in paints if not board.accepts(own, under)],
        "conditions": [
            *map(rule_text, puzzle.rules),
            *([f"the box {opening_text(board)}"] if board.opening else []),
        ],
    }


def cells_to_block(puzzle: Puzzle) -> int:
    """Returns how many cells the pieces leave open on a board with labels, such as two for a date."""
    board = puzzle.board
    if board is None or not board.labels or any(piece.most is None for piece in puzzle.pieces):
        return 0
    covered = sum(piece.shape.volume * (piece.most or 0) for piece in puzzle.pieces)
    return max(board.shape.volume - board.most_gaps - covered, 0)


def _pieces_data(puzzle: Puzzle) -> Iterator[Data]:
    """Yields one piece for each name, since entries of one name are copies."""
    entries: dict[str, list[Piece]] = {}
    for piece in puzzle.pieces:
        if piece.at is None and piece.most != 0 and piece.orientations(puzzle.flat):
            entries.setdefault(piece.name, []).append(piece)
    for name, same in entries.items():
        ways = {shape: number for number, shape in enumerate(same[0].orientations(puzzle.flat))}
        turns = {
            turn: [ways.get(shape.moved(motion), number) for shape, number in ways.items()]
            for turn, motion in _hand_turns(puzzle.lattice, rotations_of(same[0].shape)).items()
            if turn in _LEVEL_TURNS or not puzzle.flat
        }
        yield {
            "name": name,
            "colour": colour_of_name(puzzle, name),
            "most": None if any(it.most is None for it in same) else sum(it.most or 0 for it in same),
            "ways": list(map(_shape_data, ways)),
            "turns": {turn: leads_to for turn, leads_to in turns.items() if leads_to != [*ways.values()]},
        }


@cache
def _hand_turns(lattice: Lattice, motions: tuple[Motion, ...]) -> dict[str, Motion]:
    """Returns a motion for each turn of the hand that the grid has. Together they give all the motions."""
    axes = np.array(lattice.axes).T
    in_space = {motion: axes @ np.array(motion.rows) @ np.linalg.inv(axes) for motion in motions}
    tilting = {motion: it for motion, it in in_space.items() if not np.isclose(abs(it[2, 2]), 1)}
    level = {
        motion: it
        for motion, it in in_space.items()
        if motion not in tilting and not np.allclose(it[:2, :2], np.eye(2))
    }
    return {
        turn: _nearest(wanted, choices)
        for turns, choices in ((_LEVEL_TURNS, level), (_TILTING_TURNS, tilting))
        for turn, wanted in turns.items()
        if choices
    }


def _nearest(wanted: object, matrices: dict[Motion, NDArray[np.float64]]) -> Motion:
    return max(matrices, key=lambda motion: round(float((matrices[motion] * np.array(wanted)).sum()), 6))


def position_data(packing: Packing) -> list[Data]:
    """Returns the pieces of a packing or a position, each with its colour in all pictures."""
    coloured = zip(packing.pieces, full_colours(packing), strict=True)
    return [{**_placed_data(piece, packing.puzzle), "colour": colour} for piece, colour in coloured]


def _placed_data(piece: PlacedPiece, puzzle: Puzzle) -> Data:
    return {"name": piece.name, "colour": colour_of_name(puzzle, piece.name), **_shape_data(piece.shape)}


def _shape_data(shape: Shape) -> Data:
    return {"cells": shape.cells, **({"colours": shape.colours} if shape.colours else {})}
