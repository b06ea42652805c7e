from dataclasses import replace

import pytest

from packsat.formats.named.puzzles import puzzle_names
from packsat.formats.named.sets import family, find_set
from packsat.models.grids import HEXAGON, SPHERE, TRIANGLE
from packsat.models.kind import kinds_of
from packsat.puzzles import catalogue, load, piece_sets


def test_every_puzzle_has_its_entry():
    assert sorted(entry.name for entry in catalogue()) == puzzle_names()


@pytest.mark.parametrize("entry", catalogue(), ids=lambda entry: entry.name)
def test_the_pieces_fill_the_board(entry):
    puzzle = load(entry.name)
    spare = puzzle.board.shape.volume - sum(kind.least * kind.volume for kind in puzzle.kinds)
    calendars = dict.fromkeys(["calendar", "calendar-any-two", "a-puzzle-a-day"], 2)
    assert spare == (calendars | {"genius-square": 7, "six-piece-burr-level-5": 8}).get(entry.name, 0)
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


@pytest.mark.parametrize("most_cells", [4, pytest.param(9, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("lattice", "turn", "sizes"),
    [
        (HEXAGON, "any", [1, 1, 3, 7, 22, 82, 333]),  # OEIS A000228
        (HEXAGON, "upright", [1, 1, 3, 10, 33, 147, 620]),  # A006535
        (HEXAGON, "none", [1, 3, 11, 44, 186, 814, 3652]),  # A001207
        (TRIANGLE, "any", [1, 1, 1, 3, 4, 12, 24, 66, 160]),  # A000577
        (TRIANGLE, "upright", [1, 1, 1, 4, 6, 19, 43, 120, 307]),  # A006534
        (TRIANGLE, "none", [2, 3, 6, 14, 36, 94, 250, 675, 1838]),  # A001420
        (SPHERE, "any", [1, 1, 4, 25, 210]),  # A038174
        (replace(SPHERE, layers=""), "any", [1, 1, 5, 28, 225]),  # the same stack without the plane rule
    ],
)
def test_families_of_other_grids_have_their_published_sizes(lattice, turn, sizes, most_cells):
    for cells, size in enumerate(sizes[:most_cells], 1):
        assert len(family(cells, flat=lattice.name != "sphere", turn=turn, lattice=lattice)) == size


def test_a_one_sided_set_adds_the_mirror_images():
    free, one_sided = find_set("tetrahexes"), find_set("one-sided-tetrahexes")
    assert [(piece.name, piece.shape) for piece in one_sided[:7]] == [
        (piece.name, piece.shape) for piece in free
    ]
    assert [piece.name for piece in one_sided[7:]] == ["B'", "C'", "E'"]


@pytest.mark.parametrize(
    ("game", "names"), [("kanoodle", "ABCDEFGHIJKL"), ("iq-puzzler-pro", "CFJLNPSTUVWY")]
)
def test_a_game_has_the_same_pieces_in_both_sets(game, names):
    flat, balls = ({piece.name: piece.cells for piece in find_set(name)} for name in (game, f"{game}-balls"))
    assert (flat, list(flat)) == (balls, list(names))


@pytest.mark.parametrize(
    ("game", "family_name", "names"),
    [
        ("iq-puzzler-pro", "pentominoes", "FLNPUVWY"),
        ("iq-puzzler-pro", "tetrominoes", "ST"),
        ("genius-square", "tetrominoes", "ILOST"),
        ("genius-square", "trominoes", "V"),
        ("a-puzzle-a-day", "pentominoes", "LNPUVYZ"),
    ],
)
def test_games_use_the_usual_letters(game, family_name, names):
    own, usual = (
        {piece.name: set(piece.orientations(flat=True)) for piece in find_set(name)}
        for name in (game, family_name)
    )
    assert [own[name] for name in names] == [usual[name] for name in names]


def test_a_puzzle_a_day_is_the_calendar_with_january_on_top():
    upright, released = load("a-puzzle-a-day"), load("calendar")
    assert dict(upright.board.labels) == {name: (x, 6 - y, z) for name, (x, y, z) in released.board.labels}
    assert dict(upright.board.labels)["Jan"] == (0, 6, 0)
    assert [piece.name for piece in upright.pieces] == list("RPVZLUYN")


def test_the_labels_of_genius_square_are_its_rows_and_columns():
    for label, _ in load("genius-square").board.labels:
        unlabelled = load("genius-square", box="6x6", block=label)
        assert load("genius-square", block=label).board.cells == unlabelled.board.cells


@pytest.mark.parametrize("name", piece_sets())
def test_the_members_of_a_set_differ(name):
    pieces = find_set(name)
    assert len(kinds_of(pieces, flat=False)) == len({piece.name for piece in pieces}) == len(pieces)
    assert len(pieces) == piece_sets()[name]


def test_conventional_names():
    one_sided = [piece.name for piece in find_set("one-sided-pentominoes")]
    assert one_sided == [*"FILNPTUVWXYZ", "F'", "L'", "N'", "P'", "Y'", "Z'"]
    flat = [piece.name for piece in find_set("pentacubes") if piece.orientations(flat=True)]
    assert flat == list("FILNPTUVWXYZ")
