"""Typing puzzles of hexagons, triangles and balls."""

import pytest
from file_samples import on_grid, refusal, toml

from packsat.formats.figures import read_figure
from packsat.models.grids import HEXAGON, SPHERE, SPHERE_ON_TRIANGLES, TRIANGLE
from packsat.models.limits import TooLargeError
from packsat.puzzles import dumps, load, loads

RING = [(0, 1, 0), (0, 2, 0), (1, 0, 0), (1, 2, 0), (2, 0, 0), (2, 1, 0)]
TRIANGLES = 'layers = "triangle"\n'


def picture(rows, key="picture"):
    return f'{key} = """\n{rows}\n"""\n'


def board(grid, keys):
    return loads(on_grid(grid, board=keys)).board


@pytest.mark.parametrize(
    ("grid", "keys", "cells"),
    [
        ("hexagon", picture(" # #\n# . #\n # #"), RING),
        ("hexagon", picture("\t # #\n\t#   #\n\t # #"), RING),
        ("hexagon", 'picture = """ # #\n# . #\n # #"""', RING),
        ("hexagon", 'picture = ["   # #", "  # . #", "   # #"]', RING),
        ("hexagon", picture(". #"), [(1, 0, 0)]),
        ("hexagon", picture(" #\n# #\n\n  #"), [(0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 0, 1)]),
        ("triangle", picture("^v"), [(0, 0, 0), (1, 0, 0)]),
        ("triangle", picture("v^"), [(1, 0, 0), (2, 0, 0)]),
        ("triangle", picture("^.\nV+"), [(1, 0, 0), (1, 1, 0), (2, 0, 0)]),
        ("sphere", picture("##\n\n#"), [(0, 0, 0), (0, 0, 1), (1, 0, 0)]),
        ("sphere", TRIANGLES + picture(" #\n# #\n\n #"), [(0, 0, 0), (0, 0, 1), (0, 1, 0), (1, 0, 0)]),
    ],
)
def test_coordinates_of_pictures(grid, keys, cells):
    assert list(board(grid, keys).shape.cells) == cells


@pytest.mark.parametrize(
    ("grid", "shape", "keys"),
    [
        ("hexagon", "hexagon 2", picture(" # #\n# # #\n # #")),
        ("hexagon", "Hexagon 3 x 2 x 1", picture(" # # #\n# # #")),
        ("hexagon", "triangle 2", picture(" #\n# #")),
        ("hexagon", "parallelogram 3x2", picture(" # # #\n# # #")),
        ("triangle", "hexagon 1", picture("^v^\nv^v")),
        ("triangle", "hexagon 1x2x1", picture(".^v^\n^v^v\nv^v.")),
        ("triangle", "triangle 2", picture(".^.\n^v^")),
        ("triangle", "parallelogram 2x1", picture("^v^v")),
        ("sphere", "pyramid 2", picture("##\n##\n\n#")),
        ("sphere", "tetrahedron 2", TRIANGLES + picture(" #\n# #\n\n #")),
    ],
)
def test_shapes(grid, shape, keys):
    assert board(grid, f'shape = "{shape}"') == board(grid, keys)


@pytest.mark.parametrize(
    ("name", "lattices"),
    [
        *((name, [HEXAGON, TRIANGLE]) for name in ("hexagon 2x3x5", "triangle 6", "parallelogram 7x4")),
        *((name, [SPHERE]) for name in ("pyramid 5", "tetrahedron 5")),
    ],
)
def test_the_limit_knows_a_shape_s_volume(name, lattices):
    for lattice in lattices:
        volume = read_figure(name).outline(lattice).shape.volume
        with pytest.raises(TooLargeError, match=f" {volume} cells"):
            read_figure(name).outline(lattice, most_cells=volume - 1)


def test_the_board_s_layers_are_the_puzzle_s():
    upright, tilted = (
        loads(on_grid("sphere", picture("##\n##"), f'{layers}shape = "tetrahedron 3"'))
        for layers in ("", 'layers = "square"\n')
    )
    assert upright.lattice == upright.pieces[0].shape.lattice == SPHERE_ON_TRIANGLES
    assert (tilted.lattice, tilted.board.shape.volume) == (SPHERE, 10)
    assert picture("##\n##") in dumps(upright)


def test_one_layer_of_balls_is_solid_and_a_third_coordinate_makes_prisms():
    assert not board("sphere", "cells = [[0, 0]]").flat
    assert [board("hexagon", f"cells = [{cell}]").flat for cell in ([0, 0], [0, 0, 0])] == [True, False]


@pytest.mark.parametrize(
    ("grid", "shape", "labels", "cell"),
    [
        ("hexagon", picture(" # #\n# . #\n # #"), " a b\nc . X\n e f", (2, 1, 0)),
        ("hexagon", picture(" # #\n# . #\n # #"), "Jan Feb\nMar . X\nMay Jun", (2, 1, 0)),
        ("hexagon", picture(" # #\n# . #\n # #"), "Jan Feb\nMar X\nMay Jun", (2, 1, 0)),
        ("hexagon", picture(". # . #"), ". Jan . X", (3, 0, 0)),
        ("hexagon", "cells = [[3, 0], [4, 0]]\n", "a X", (4, 0, 0)),
        ("triangle", picture("v^v."), ".X..", (2, 0, 0)),
        ("triangle", picture(".v^v"), ".X..", (1, 0, 0)),
        ("triangle", 'shape = "hexagon 1"\n', "Jan Feb X\nApr May Jun", (3, 1, 0)),
        ("sphere", 'shape = "pyramid 2"\n', "ab\ncd\n\nX", (0, 0, 1)),
        ("sphere", 'shape = "pyramid 2"\n', "a b\nc d\n\nX", (0, 0, 1)),
        ("sphere", 'shape = "tetrahedron 2"\n', " X\nb c\n\n d", (0, 1, 0)),
    ],
)
def test_labels_and_blocks(grid, shape, labels, cell):
    puzzle = loads(on_grid(grid, board=shape + picture(labels, "labels")))
    assert set(puzzle.board.shape.cells) - set(load(puzzle, block=["X"]).board.shape.cells) == {cell}


def test_letters_and_a_placed_piece():
    text = on_grid("hexagon", picture(" A . B\nA A B", "letters"), 'shape = "hexagon 2"')
    puzzle = loads(f"{text}[[pieces]]\n{picture('# #')}at = [[1, 0], [0, 1]]")
    assert [piece.shape.volume for piece in puzzle.pieces] == [3, 2, 2]
    assert puzzle.placed[0][1].cells == ((0, 1, 0), (1, 0, 0))


@pytest.mark.parametrize(
    ("grid", "keys", "message"),
    [
        ("hexagon", picture("# # #\n # #\n   #"), "row 3, column 4: '#' is off the stagger"),
        ("hexagon", picture("###"), "row 1, column 2: '#' is off the stagger"),
        ("hexagon", picture("\t#\n# #"), "row 1, column 1: a tab has no fixed width"),
        ("hexagon", 'picture = """# #\n   # #"""', "line 7: picture: it can be read in two ways"),
        ("hexagon", picture("# #") + 'colours = "checkerboard"', "no checkerboard of hexagons"),
        ("hexagon", picture("# #") + 'colours = "red"', "row 1: 1 words for 2 cells"),
        ("hexagon", picture("# #") + 'colours = "r b g"', "row 1, column 5: 'g' is not on a cell"),
        ("hexagon", "box = [2, 1]", "'box' is for squares and cubes alone, not for hexagons"),
        ("hexagon", TRIANGLES + picture("#"), "'layers' is for grid = \"sphere\""),
        ("hexagon", 'shape = "pyramid 2"', "a pyramid is a shape on the sphere grid"),
        ("hexagon", 'shape = "hexagon 2x3"', 'as in "hexagon 4" or "hexagon 2x3x4"'),
        ("hexagon", 'shape = "hexgon 2"', "did you mean 'hexagon'?"),
        ("hexagon", 'shape = "hexagon 200"', "too large: 119,401 cells"),
        ("hexagon", 'set = "pentominoes"', "on the square grid, but this file is on the hexagon grid"),
        ("triangle", picture("^v^\nv^^"), "row 2, column 3: '^' is out of turn"),
        ("triangle", picture("^v^\n\nv"), "row 3, column 1: 'v' is out of turn"),
        ("triangle", picture("##"), "row 1, column 1: '#' is neither a triangle"),
        ("triangle", 'letters = "AAB"', "letters do not show which way"),
        ("sphere", picture("###\n###\n###\n\n ##"), "row 5, column 1: a space in square layers"),
        ("sphere", TRIANGLES + picture(" #\n# #\n\n#"), "row 4, column 1: '#' is off the stagger"),
        ("sphere", picture("#.#"), "piece 1 (line 6): its balls do not all touch"),
        ("sphere", picture("##") + 'turn = "upright"', 'takes only "any"'),
        ("sphere", picture("##") + 'colours = "checkerboard"', "no checkerboard of balls"),
        ("sphere", 'shape = "triangle 2"', "not on the sphere grid"),
        ("sphere", 'set = "kanoodle"', "the set 'kanoodle-balls' has these pieces"),
        ("sphere", TRIANGLES + 'set = "kanoodle-balls"', "does not go with 'set'"),
        ("square", 'shape = "hexagon 2"', "'shape' is not for the square grid"),
        ("square", picture("^v^"), 'grid = "triangle"'),
        ("square", picture("# # #"), 'grid = "hexagon"'),
        ("square", picture(" # #\n# . #\n # #"), 'grid = "hexagon"'),
        ("rhombic", picture("#"), "only from BurrTools files"),
    ],
)
def test_refused_pieces(grid, keys, message):
    assert message in refusal(loads, on_grid(grid, keys))


@pytest.mark.parametrize(
    ("rows", "volume", "warned"),
    [
        ("  #\n # #\n# # #", 6, True),
        (" #\n#", 2, True),
        ("# . #\n # # #", 5, True),
        (".#\n#.", 2, False),
        ("# . #\n# # #", 5, False),
        ("# . #\n             # # #", 5, False),
        ("#\n#\n\n #", 3, False),
    ],
)
def test_a_staggered_picture_without_a_grid_is_squares_with_a_notice(rows, volume, warned, caplog):
    shape = loads(toml("box = [1, 1]", picture(rows))).board.shape
    assert (shape.lattice.name, shape.volume) == ("square", volume)
    assert sum('grid = "hexagon"' in message for message in caplog.messages) == warned


def test_a_plain_staggered_board_gets_the_notice_only_with_pieces_of_squares(tmp_path, caplog):
    (tmp_path / "board").write_text(" #\n# #")
    load(pieces="trihexes", board=tmp_path / "board")
    assert not caplog.messages
    load(pieces="trominoes", board=tmp_path / "board")
    assert "read as squares" in caplog.text


@pytest.mark.parametrize("keys", [picture("# #\n# #"), picture("A . B\nA B A", "letters")])
def test_spaced_squares_are_not_taken_for_hexagons(keys):
    assert "hexagon" not in refusal(loads, toml(keys))


@pytest.mark.parametrize(
    ("grid", "keys", "message"),
    [
        ("hexagon", 'box = "any"', "'box' is for squares and cubes alone"),
        ("sphere", 'shape = "pyramid 2"\nopening = "top"', "'opening' is for squares and cubes alone"),
        ("sphere", 'shape = "pyramid 20000"', "too large"),
        ("triangle", picture("++"), "'+' shows no direction"),
    ],
)
def test_refused_boards(grid, keys, message):
    assert message in refusal(loads, on_grid(grid, board=keys))
