"""Packings on the other grids for the picture tests, built without a solver."""

from dataclasses import replace
from itertools import product
from random import Random

from packsat.models.board import Board
from packsat.models.grids import HEXAGON, RHOMBIC, SPHERE, SPHERE_ON_TRIANGLES, TETRA_OCTA, TRIANGLE
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import shape_of


def block(lattice, *sides):
    return [cell for cell in product(*map(range, sides)) if cell in lattice]


def pyramid(side):
    return [(x, y, z) for x, y, z in block(SPHERE, side, side, side) if max(x, y) + z < side]


def tetrahedron(side):
    return [cell for cell in block(SPHERE, side, side, side) if sum(cell) < side]


BOARDS = {
    "hexagons": (HEXAGON, block(HEXAGON, 4, 3, 1)),
    "triangles": (TRIANGLE, [(x + y + 1, y, 0) for x, y, _ in block(TRIANGLE, 6, 3, 1)]),
    "hexagonal prisms": (HEXAGON, block(HEXAGON, 3, 2, 2)),
    "triangular prisms": (TRIANGLE, block(TRIANGLE, 4, 2, 2)),
    "pyramid": (SPHERE, pyramid(3)),
    "tetrahedron": (SPHERE_ON_TRIANGLES, tetrahedron(3)),
    "rhombic": (RHOMBIC, block(RHOMBIC, 10, 5, 5)),
    "tetra-octa": (TETRA_OCTA, block(TETRA_OCTA, 6, 6, 3)),
}


def packing_on(lattice, pieces, cells=None, placed=(), title="", **rules):
    """`pieces` maps names to lists of cells. Those named in `placed` lie there from the start."""
    cells = cells or [cell for piece in pieces.values() for cell in piece]
    flat = not lattice.has_balls and all(z == 0 for _, _, z in cells)
    board = Board(shape_of(cells, lattice=lattice), flat, **rules)
    shapes = {name: shape_of(piece, lattice=lattice) for name, piece in pieces.items()}
    entries = tuple(
        Piece(shape.at((0, 0, 0)), name, at=frozenset(shape.cells) if name in placed else None)
        for name, shape in shapes.items()
    )
    return Packing(Puzzle(entries, board, title), board, tuple(map(PlacedPiece, shapes, shapes.values())))


def cut_up(lattice, cells, seed=0, most_cells=5):
    """Connected pieces, named A, B and so on."""
    random, free, pieces = Random(seed), set(cells), {}
    while free:
        piece = [min(free)]
        free.remove(piece[0])
        while len(piece) < most_cells:
            if not (near := {other for cell in piece for other in lattice.neighbours(cell)} & free):
                break
            piece.append(random.choice(sorted(near)))
            free.remove(piece[-1])
        pieces[chr(ord("A") + len(pieces))] = piece
    return pieces


def sample(name, seed=0):
    lattice, cells = BOARDS[name]
    return packing_on(lattice, cut_up(lattice, cells, seed, max(len(cells) // 4, 4)))


def decorated(name, labelled=True):
    """Piece A is placed, B has a red cell on a red cell of the board, and some optional cells stay empty."""
    lattice, cells = BOARDS[name]
    *kept, (_, empty) = cut_up(lattice, cells, most_cells=max(len(cells) // 4, 3)).items()
    plain = packing_on(lattice, dict(kept), cells, placed="A", optional=frozenset(empty))
    red = plain.pieces[1].cells[0]

    def painted(shape):
        return shape_of(shape.cells, ["red" if cell == red else "" for cell in shape.cells], lattice)

    labels = (("Jan", empty[0]),) if labelled else ()
    board = replace(plain.board, shape=painted(plain.board.shape), labels=labels)
    pieces = tuple(PlacedPiece(piece.name, painted(piece.shape)) for piece in plain.pieces)
    entries = tuple(
        replace(entry, shape=piece.shape.at((0, 0, 0)))
        for entry, piece in zip(plain.puzzle.pieces, pieces, strict=True)
    )
    return Packing(Puzzle(entries, board, name), board, pieces)
