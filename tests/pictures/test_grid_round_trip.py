"""Whatever the `grid` format prints is read back as the same pieces, on every grid."""

from dataclasses import replace
from random import Random

import pytest
from grid_samples import BOARDS, block, cut_up, packing_on
from random_puzzles import seeds

import packsat
from packsat.formats.boards import without_cells
from packsat.models.grids import SQUARE
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.puzzle import Puzzle

ALL_BOARDS = [*BOARDS.values(), (SQUARE, block(SQUARE, 6, 4, 1)), (SQUARE, block(SQUARE, 3, 3, 3))]
NAMES = [*"AaBcsvxo1", "Z", "0", "L1", "B'", "Top", "R6", "Long name", "2x3", "a = b", "1a"]
WORDS = ["Jan", "1", "a", "A", "B1", "Top", "September", "a b", "v", "c"]


def random_position(seed):
    """On a board with holes and ragged edges, with names and labels that look alike."""
    random = Random(seed)
    lattice, cells = ALL_BOARDS[seed % len(ALL_BOARDS)]
    cells = random.sample(cells, len(cells) - random.choice([0, 1, len(cells) // 3]))
    parts = list(cut_up(lattice, cells, seed, random.randint(2, 5)).values())
    named = dict(zip(random.sample(NAMES, len(NAMES)), parts, strict=False))
    words = zip(WORDS, random.sample(cells, len(cells)), strict=False) if random.random() < 0.5 else ()
    whole = packing_on(lattice, named, cells, placed=list(named)[: seed % 3 // 2], labels=tuple(words))
    placed = len(whole.puzzle.placed)
    # Pieces of one shape become copies with one name.
    loose = [replace(entry, least=0, most=None) for entry in whole.puzzle.pieces[placed:]]
    name_of = {}
    for entry in loose:
        name_of.setdefault(entry.shape, entry.name)
    laid = [PlacedPiece(name_of[it.shape.at((0, 0, 0))], it.shape) for it in whole.pieces[placed:]]
    laid = [*whole.pieces[:placed], *random.sample(laid, random.randint(1, len(laid)))]
    free = sorted(set(cells).difference(*(piece.cells for piece in laid)))
    board = without_cells(whole.board, set(random.sample(free, min(len(free), random.randint(0, 3)))))
    puzzle = Puzzle((*whole.puzzle.pieces[:placed], *loose), board)
    is_partial = not board.labels or random.random() < 0.5
    return Packing(puzzle, board, tuple(laid), is_partial=is_partial, is_hint=random.random() < 0.3)


def read_back(packing, path, **style):
    path.write_text(packsat.render(packing, "grid", **style), encoding="utf-8")
    (read,) = packsat.read_packings(packing.puzzle, path, partial=True)
    return read


@seeds(range(60), 400, long=1500)
def test_a_position_is_read_back(seed, tmp_path):
    position = random_position(seed)
    read = read_back(position, tmp_path / "position", colour=seed % 7 == 0)
    assert set(read.pieces) == set(position.pieces)


@pytest.mark.parametrize("boxes", ["2 2  2 3  4 2", "1 1  " * 30, "2 2 1\n2 2 1\n2 2 2\n2 2 2"])
def test_a_picture_shows_the_sheet_of_a_puzzle_without_a_board(boxes, tmp_path):
    packing = packsat.solve(packsat.loads(boxes)).packing
    read = read_back(packing, tmp_path / "sheet")
    assert (read.board, set(read.pieces)) == (packing.board, set(packing.pieces))
