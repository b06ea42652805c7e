"""Packings with moves that were typed in, so that no search is needed."""

from dataclasses import replace

from picture_samples import chain_links, clamp, packing_of

from packsat.models.board import Board
from packsat.models.packing import Move
from packsat.models.shape import Box

UP, DOWN, LEFT, RIGHT, FORWARD, BACK = (0, 0, 1), (0, 0, -1), (-1, 0, 0), (1, 0, 0), (0, -1, 0), (0, 1, 0)

# Each cell is written as its three digits: x, y and z.
_BURR = {
    "A": "120 121 122 123 124 125 130 131 132 133 134 135 220 221 224 225 230 231 234 235",
    "B": "032 033 042 043 142 143 242 243 343 432 442 443 532 533 542 543",
    "C": "203 204 214 244 253 254 303 304 314 324 333 334 344 353 354",
    "D": "201 202 211 212 222 241 251 252 301 302 311 321 331 341 342 351 352",
    "E": "320 325 330 335 420 421 422 423 424 425 430 431 434 435",
    "F": "012 013 022 023 112 113 213 313 412 413 512 513 522 523",
}


def slide(by, *pieces):
    return Move(pieces, by)


def remove(by, *pieces):
    return Move(pieces, by, remove=True)


def moved(packing, *moves, **fields):
    return replace(packing, moves=moves, **fields)


def grouped(packing, **groups):
    """The packing, with the entries of these names in these groups."""
    entries = tuple(replace(entry, group=groups.get(entry.name, "")) for entry in packing.puzzle.pieces)
    return replace(packing, puzzle=replace(packing.puzzle, pieces=entries))


def boxed(shapes, size, opening, placed=()):
    board = Board(Box((*size, 1)[:3]), flat=len(size) == 2, gaps=True, opening=opening)
    return packing_of(shapes, size, placed, board=board)


def burr():
    """Six sticks, of which the first comes out with the fifth move."""
    sticks = {name: [tuple(map(int, cell)) for cell in cells.split()] for name, cells in _BURR.items()}
    slides = slide(DOWN, 0), slide(BACK, 3), slide(LEFT, 1), slide(BACK, 3)
    removals = remove(DOWN, 5), remove(FORWARD, 4), remove(UP, 2), remove(UP, 1), remove(FORWARD, 0)
    return moved(packing_of(sticks, (6, 6, 6)), *slides, *removals, level=(5,))


def drawer(size=(2, 1, 1)):
    """A cube under a lid, which must slide to the hole before it comes out."""
    packing = boxed({"K": [(1, 0, 0)]}, size, frozenset([(0, 0, 1)]))
    return moved(packing, slide(LEFT, 0), remove(UP, 0), level=(2,))


def hook_and_cage():
    """Two linked rings that are a group, under the two halves of a clamp, which leave together."""
    rings = {piece.name: list(piece.cells) for piece in chain_links().pieces[:2]}
    halves = {piece.name: [(x, y, z + 3) for x, y, z in piece.cells] for piece in clamp().pieces}
    packing = grouped(packing_of(rings | halves, (4, 3, 6)), A="cage", B="cage")
    return moved(packing, slide((0, 0, 2), 2, 3), remove(UP, 2, 3), remove(RIGHT, 3), level=(2,))
