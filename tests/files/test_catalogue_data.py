import pytest

from packsat.formats.named.puzzles import puzzle_names
from packsat.formats.named.sets import family, find_set
from packsat.models.kind import kinds_of
from packsat.puzzles import catalogue, load, piece_sets


def test_every_puzzle_has_its_entry():
    assert sorted(entry.name for entry in catalogue()) == puzzle_names()


@pytest.mark.parametrize("entry", catalogue(), ids=lambda entry: entry.name)
def test_the_pieces_fill_the_board(entry):
    puzzle = load(entry.name)
    spare = puzzle.board.shape.volume - sum(kind.least * kind.volume for kind in puzzle.kinds)
    assert spare == {"calendar": 2, "calendar-any-two": 2, "six-piece-burr-level-5": 8}.get(entry.name, 0)
    assert list(entry.counts.values()) == sorted(entry.counts.values(), reverse=True)


@pytest.mark.parametrize(
    ("flat", "turn", "sizes"),
    [
        (True, "any", [1, 1, 2, 5, 12, 35]),  # OEIS A000105
        (True, "upright", [1, 1, 2, 7, 18, 60]),  # A000988
        (True, "none", [1, 2, 6, 19, 63]),  # A001168
        (False, "any", [1, 1, 2, 8, 29]),  # A000162
    ],
)
def test_families_have_their_published_sizes(flat, turn, sizes):
    assert [len(family(cells, flat=flat, turn=turn)) for cells in range(1, len(sizes) + 1)] == sizes


@pytest.mark.parametrize("name", piece_sets())
def test_the_members_of_a_set_differ(name):
    pieces = find_set(name)
    assert len(kinds_of(pieces, flat=False)) == len({piece.name for piece in pieces}) == len(pieces)


def test_conventional_names():
    one_sided = [piece.name for piece in find_set("one-sided-pentominoes")]
    assert one_sided == [*"FILNPTUVWXYZ", "F'", "L'", "N'", "P'", "Y'", "Z'"]
    flat = [piece.name for piece in find_set("pentacubes") if piece.orientations(flat=True)]
    assert flat == list("FILNPTUVWXYZ")
