"""--board and --pieces on the other grids, and writing such puzzles to files."""

import pytest
from file_samples import on_grid, refusal, xmpuzzle
from hypothesis import given, settings, strategies as st

import packsat
from packsat.formats.burrtools.writer import write_burrtools
from packsat.models.grids import RHOMBIC, SPHERE, TETRA_OCTA
from packsat.puzzles import convert, dumps, load, loads


@pytest.fixture
def saved(tmp_path):
    def save(text):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.txt"
        path.write_text(text)
        return path

    return save


@pytest.mark.parametrize(
    ("pieces", "board", "name"),
    [
        ("tetrahexes", "parallelogram 7x4", "tetrahexes-4x7"),
        ("hexiamonds", "parallelogram 6x6", "hexiamonds-6x6"),
        ("kanoodle-balls", "pyramid 5", "kanoodle-pyramid"),
        ("pentominoes", "pentominoes 6x10", "pentominoes-6x10"),
    ],
)
def test_the_grid_comes_from_the_pieces(pieces, board, name):
    puzzle, listed = load(pieces=pieces, board=board), load(name)
    assert (puzzle.pieces, puzzle.board) == (listed.pieces, listed.board)


def test_a_file_wins_over_a_shape(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hexagon 4").write_text("# # #")
    assert load(pieces="trihexes", board="hexagon 4").board.shape.volume == 3


@pytest.mark.parametrize(
    ("pieces", "picture", "shape"),
    [
        ("trihexes", " # #\n# # #\n # #", "hexagon 2"),
        ("triamonds", "^v^\nv^v", "hexagon 1"),
        ("kanoodle-balls", "##\n##\n\n#", "pyramid 2"),
        ("kanoodle-balls", " #\n# #\n\n #", "tetrahedron 2"),
    ],
)
def test_a_plain_board(saved, pieces, picture, shape):
    assert load(pieces=pieces, board=saved(picture)) == load(pieces=pieces, board=shape)


@pytest.mark.parametrize(
    ("source", "board", "picture", "grid", "volumes"),
    [
        ("tetrahexes-coin", None, " A   B\nA A B", "hexagon", [3, 2]),
        (None, "tetrahexes-coin", " 1   2\n1 1 2", "hexagon", [3, 2]),
        (None, "hexagon 2", "# #   #\n\n# #\n #", "hexagon", [2, 1, 3]),
        (None, "hexagon 2", "^v^  ^v\n\nv", "triangle", [3, 2, 1]),
        (None, "pyramid 2", "AA.B\nA..B", "sphere", [3, 2]),
    ],
)
def test_plain_pieces(saved, source, board, picture, grid, volumes):
    puzzle = load(source, pieces=saved(picture), board=board)
    assert (puzzle.lattice.name, [piece.shape.volume for piece in puzzle.pieces]) == (grid, volumes)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (
            "soma",
            {"pieces": "trihexes"},
            "pieces are on the hexagon grid, but the board is on the square grid",
        ),
        ("soma", {"board": "hexagon 4"}, "`board`: a hexagon is a shape on the hexagon or the triangle grid"),
        ("trihexes", {"board": "hexagon"}, 'expected sides as in "hexagon 4"'),
        ("trihexes", {"board": "hexagon.txt"}, "no such file"),
        ("trihexes", {"box": "3x3"}, "`box` is for squares and cubes alone"),
        ("trihexes", {}, 'there is no board: give one like `board="hexagon 4"`'),
        (None, {"pieces": "kanoodle", "board": "pyramid 5"}, "the set 'kanoodle-balls' has these pieces"),
        ("kanoodle", {"pieces": "kanoodle-balls"}, "the set 'kanoodle' has these pieces"),
    ],
)
def test_refusals(source, options, message):
    assert message in refusal(load, source, **options)


@pytest.mark.parametrize("pieces", ["tetrahexes", "hexiamonds", "kanoodle-balls"])
def test_fit_is_for_cubes(pieces):
    assert refusal(packsat.fit, pieces=pieces).startswith("fit is for squares and cubes alone")


@st.composite
def listed_puzzles(draw):
    grid = draw(st.sampled_from(["hexagon", "triangle", "sphere"]))
    points = st.tuples(*[st.integers(0, 3)] * draw(st.sampled_from([2, 3]))).map(list)

    def section(cells):
        names = st.sampled_from(draw(st.sampled_from([[""], ["", "a", "b"], ["", "a", "red", "blue"]])))
        layers = f"layers = '{draw(st.sampled_from(['square', 'triangle']))}'\n" if grid == "sphere" else ""
        return f"{layers}cells = {cells}\ncolours = {[draw(names) for _ in cells]}\n"

    board, piece = (draw(st.lists(points, min_size=1, max_size=6, unique_by=tuple)) for _ in range(2))
    if grid == "sphere":
        piece = [[1, 1, 1], [2, 1, 1], [1, 2, 1], [1, 1, 2], [0, 1, 2]][: len(piece)]
    optional = board[: draw(st.integers(0, 2))]
    return loads(on_grid(grid, section(piece), f"{section(board)}optional = {optional}"))


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(listed_puzzles())
def test_toml_keeps_everything(puzzle):
    assert loads(dumps(puzzle)) == puzzle


@pytest.mark.parametrize(("name", "count"), [("ten-elbows-pyramid", 6), ("four-piece-ball-tetrahedron", 3)])
def test_balls_go_through_burrtools(name, count):
    puzzle = loads(write_burrtools(load(name))[0])
    assert (puzzle.lattice, packsat.count(puzzle, up_to="none").count) == (SPHERE, count)


def test_triangles_keep_their_direction_in_burrtools():
    puzzle = loads(on_grid("triangle", 'picture = "v^v"', 'shape = "hexagon 1"'))
    written = loads(write_burrtools(puzzle)[0])
    assert (written.board.shape, written.pieces[0].shape) == (puzzle.board.shape, puzzle.pieces[0].shape)


@pytest.mark.parametrize(("number", "lattice"), [(3, RHOMBIC), (4, TETRA_OCTA)])
def test_the_grids_that_only_burrtools_has(number, lattice, caplog):
    voxels = (
        '<voxel x="3" y="2" z="1">__#___</voxel>'
        if number == 4
        else '<voxel x="3" y="2" z="1">_____#</voxel>'
    )
    puzzle = loads(xmpuzzle(voxels, '<shape id="0"/>', 0, head=f'<gridType type="{number}"/>'))
    written = loads(write_burrtools(puzzle)[0])
    assert (puzzle.lattice, written.board, written.pieces) == (lattice, puzzle.board, puzzle.pieces)
    assert "TOML cannot hold" in refusal(dumps, puzzle)
    assert "not tested" in caplog.text
    assert "`buildable`" not in caplog.text


def test_burrtools_has_no_hexagons(tmp_path):
    assert "no grid of hexagons" in refusal(convert, "tetrahexes-coin", tmp_path / "out.xmpuzzle")
