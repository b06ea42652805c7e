"""Packings for the picture tests, built without a solver."""

from dataclasses import replace
from itertools import product
from random import Random

from packsat.models.board import Board
from packsat.models.grids import SQUARE
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, shape_of

HOSTILE_NAMES = ['1 "a" <b>', "</script><!--", "a\\", "&amp; ]]> $data", "\x1b[2J\n\x00", "żółw 🐢"]


def packing_of(shapes, size, placed=(), title="", board=None):
    """`shapes` maps names to shapes or lists of cells. Those named in `placed` lie there from the start."""
    shapes = {name: shape_of(shape) if isinstance(shape, list) else shape for name, shape in shapes.items()}
    board = board or Board(Box((*size, 1)[:3]), flat=len(size) == 2, gaps=True)
    pieces = tuple(
        Piece(shape.at((0, 0, 0)), name, at=frozenset(shape.cells) if name in placed else None)
        for name, shape in shapes.items()
    )
    return Packing(Puzzle(pieces, board, title), board, tuple(map(PlacedPiece, shapes, shapes.values())))


def random_packing(seed, size, most_cells=5, connected=True, gaps=0):
    random = Random(seed)
    free = set(product(*map(range, (*size, 1)[:3])))
    free -= set(random.sample(sorted(free), gaps))
    shapes = {}
    while free:
        cells = [min(free)]
        free.remove(cells[0])
        while len(cells) < most_cells:
            near = (
                {other for cell in cells for other in SQUARE.neighbours(cell)} & free if connected else free
            )
            if not near:
                break
            cells.append(random.choice(sorted(near)))
            free.remove(cells[-1])
        shapes[str(len(shapes) + 1)] = cells
    return packing_of(shapes, size)


def hint_from(packing, places=True):
    """The first piece lies right, the second is to be taken back, and the third to be placed."""
    first, wrong, new, *_ = packing.pieces
    pieces = (first, new) if places else (first,)
    return replace(packing, pieces=pieces, given=(0,), taken_back=(wrong,), is_hint=places, is_partial=places)


def hostile_packing(flat=False):
    shapes = {name: [(x, 0, 0), (x, 1, 0)] for x, name in enumerate(HOSTILE_NAMES)}
    size = (len(shapes), 2) if flat else (len(shapes), 2, 1)
    return packing_of(shapes, size, placed=HOSTILE_NAMES[1:2], title=" ".join(HOSTILE_NAMES))


def chain_links():
    """Two closed rings through each other."""
    ring = [(a, b) for a in range(3) for b in range(3) if (a, b) != (1, 1)]
    rings = {"A": [(a, b, 1) for a, b in ring], "B": [(a + 1, 1, b) for a, b in ring]}
    return packing_of(rings | {"C": [(0, 0, 0)]}, (4, 3, 3))


def clamp():
    """Two halves that come apart only sideways: the tongue of T sits in the mouth of C."""
    jaws = [(0, 0, 0), (0, 0, 1), (0, 0, 2), (1, 0, 0), (1, 0, 2)]
    tongue = [(1, 0, 1), (2, 0, 0), (2, 0, 1), (2, 0, 2)]
    return packing_of({"C": jaws, "T": tongue}, (3, 1, 3))


def coloured_packing():
    """Two painted dominoes on a painted board, with an optional cell that stays empty."""
    cells = [(x, 0, 0) for x in range(5)]
    board = Board(shape_of(cells, ["red", "blue", "", "", "green"]), True, frozenset([(4, 0, 0)]))
    shapes = {"A": shape_of(cells[:2], ["red", ""]), "B": shape_of(cells[2:4], ["", "yellow"])}
    return packing_of(shapes, (5, 1), board=board)


def large_rectangles():
    boxes = [Box((3000, 5000, 1)), Box((4000, 4999, 1), (3000, 0, 0)), Box((4000, 1, 1), (3000, 4999, 0))]
    puzzle = Puzzle(tuple(Piece(box.at((0, 0, 0))) for box in boxes), None, rectangles=True)
    pieces = tuple(PlacedPiece(piece.name, box) for piece, box in zip(puzzle.pieces, boxes, strict=True))
    return Packing(puzzle, Board(Box((7000, 5000, 1)), flat=True), pieces)


def large_boxes():
    shapes = {
        "A": Box((3000, 4000, 1000)),
        "B": Box((1000, 4000, 2000), (0, 0, 1000)),
        "C": Box((2000, 1500, 2000), (1000, 0, 1000)),
        "D": Box((2000, 2500, 2000), (1000, 1500, 1000)),
    }
    return packing_of(shapes, (3000, 4000, 3000))
