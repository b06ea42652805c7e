"""Positions typed as pictures: what is read, and what is refused."""

from dataclasses import replace
from pathlib import Path

import pytest
from running import assert_refused, run

import packsat
from packsat.models.errors import InputError

pytestmark = pytest.mark.usefixtures("in_scratch")


def pieces(**pictures):
    return "".join(f'[[pieces]]\nname = "{name}"\npicture = "{text}"\n' for name, text in pictures.items())


ELBOW, BAR = "#.\\n##", "###"
TRAY = '[board]\nbox = "4x3"\n' + pieces(L=ELBOW) + "count = 2\n" + pieces(I=BAR) + "count = 2\n"
RAGGED = '[board]\npicture = "..##\\n#.##\\n####"\n' + pieces(L=ELBOW, I=BAR, M="#") + "count = 3\n"
WIDE = '[board]\nbox = "5x2"\n' + pieces(L=ELBOW, I=BAR, M="#") + 'count = "any"\n'
SCREWS = '[board]\nbox = "2x2x2"\n' + pieces(S="##\\n#.\\n\\n..\\n#.") + "count = 2\n"
CUBE = '[board]\nbox = "2x3x2"\n' + pieces(L=ELBOW) + "count = 4\n"
PLACED = '[board]\nbox = "3x2"\n' + pieces(D="##") + "at = [[0, 0], [1, 0]]\n" + pieces(L=ELBOW, M="#")
BALLS = pieces(D="##") + 'count = "any"\n' + pieces(M="#") + 'count = "any"\n'
PYRAMID = 'grid = "sphere"\n[board]\nshape = "pyramid 3"\n' + BALLS
TETRAHEDRON = 'grid = "sphere"\n[board]\nshape = "tetrahedron 3"\n' + BALLS
LEANING = 'grid = "hexagon"\n[board]\nshape = "parallelogram 3x2"\n' + pieces(D="# #") + "count = 3\n"
TRIANGLES = 'grid = "triangle"\n[board]\npicture = "^v^\\nv^v"\n' + pieces(V="^v") + "count = 3\n"
TWINS = '[board]\nbox = "2x2"\n' + pieces(A="##") + "distinct = true\n" + pieces(B="##") + "distinct = true\n"
DATED = '[board]\nbox = "3x2"\ngaps = true\nlabels = "Jan Feb Mar\\n1 2 L"\n' + pieces(L=ELBOW)
COLOURED = '[board]\nbox = "4x1"\ncolours = "r g g r"\n' + pieces(D="##") + 'colours = "r g"\ncount = 2\n'

IN_TRAY = "L . . .\nL L . .\n. I I I\n"
IN_RAGGED = "    L L\n.   L .\nI I I .\n"
IN_CUBE = ". .    . .\nL .    . .\nL L    . .\n"
IN_PYRAMID = "D D .\n. . .    M .\n. . .    . .    .\n"
IN_TETRAHEDRON = "  M\n . .      .\n. D D    . M    .\n"


def read(puzzle, content, **changes):
    Path("position").write_bytes(content.encode() if isinstance(content, str) else content)
    (position,) = packsat.read_packings(
        packsat.load(packsat.loads(puzzle), **changes), "position", partial=True
    )
    return position


def test_the_last_row_is_the_front():
    assert [(piece.name, piece.cells) for piece in read(TRAY, IN_TRAY).pieces] == [
        ("L", ((0, 1, 0), (0, 2, 0), (1, 1, 0))),
        ("I", ((1, 0, 0), (2, 0, 0), (3, 0, 0))),
    ]


@pytest.mark.parametrize(
    ("puzzle", "clean", "typed"),
    [
        (TRAY, IN_TRAY, "l...\nlL..\n.iii"),
        (TRAY, IN_TRAY, "c . . .\nc c . .\n. s s s"),
        (TRAY, IN_TRAY, "1000\n1100\n0222"),
        (TRAY, IN_TRAY, "\n  L _ _ _\n   L  L _ _\n\n  _ I I I  \n\n"),
        (TRAY, IN_TRAY, "L###\nLL##\n#III"),
        (TRAY, IN_TRAY, "L…\nLL..\n.I*I*I*\nNew: I"),
        (TRAY, IN_TRAY, "My position\n# from the booklet\n```\nL***\nLL**\n*III\n```"),
        (TRAY, IN_TRAY, "// 37\nBlue . . .\nBlue Blue . .\n. Pink Pink Pink"),
        (TRAY, "L1 L1 L2 L2\nL1 . . L2\n. . . .", "Blue Blue Pink Pink\nBlue . . Pink\n. . . ."),
        (TRAY, IN_TRAY, "sep=,\nA,,,\nA,A,,\n,I,I,I\nA = L,,,\n"),
        (TRAY, IN_TRAY, "\x1b[48;5;16mL\x1b[0m...\nLL..\n.III"),
        (WIDE, "I I I L M\n. . . L L", "Iiilm\n...ll"),
        (TRAY, IN_TRAY, "L\t\t\t\nL\tL\t\t\n\tI\tI\tI\n"),
        (TRAY, IN_TRAY, "L,.,.,.\nL,L,.,.\n.,I,I,I\n,,,\n"),
        (TRAY, IN_TRAY, "I . . .\nI I . .\n. L2 L2 L2\nI = L\nL2 = i"),
        (TRAY, IN_TRAY, IN_TRAY.replace("\n", "\r\n").encode("utf-8-sig")),
        *((TRAY, IN_TRAY, IN_TRAY.replace(".", "·").encode(it)) for it in ("utf-16", "utf-16-le", "cp1252")),
        (TRAY, "L1 . L2 L2\nL1 L1 . L2\n. . . .", "L.LL\nLL.L\n...."),
        (TRAY, "I1 I1 I1 .\nI2 I2 I2 .\n. . . .", "III.\niii.\n...."),
        (RAGGED, IN_RAGGED, "##LL\n.#L.\nIII."),
        (RAGGED, IN_RAGGED, "..LL\n..L.\nIII."),
        (RAGGED, IN_RAGGED, "  LL\n.xL.\nIII."),
        (RAGGED, IN_RAGGED, "  LL\n. L.\nIII."),
        (CUBE, IN_CUBE, "..\nL.\nLL\n\n..\n..\n.."),
        (CUBE, IN_CUBE, ".. | ..\nL. | ..\nLL | .."),
        (CUBE, IN_CUBE, "z = 1\n..\n..\n..\nz = 0\n..\nL.\nLL"),
        (CUBE, IN_CUBE, "Layer 1 (top)\n..\n..\n..\nLayer 2\n..\nL.\nLL"),
        (PYRAMID, IN_PYRAMID, "D D .\n. . .\n. . .\n\n M .\n . .\n\n  ."),
        (PYRAMID, IN_PYRAMID, ".\n\nM.\n..\n\nDD.\n...\n..."),
        (PYRAMID, IN_PYRAMID, "DD. M. .\n... ..\n..."),
        (TETRAHEDRON, IN_TETRAHEDRON, "M\n..\n.DD\n\n.\n.M\n\n."),
        (TETRAHEDRON, IN_TETRAHEDRON, "  M\n . .\n. D D\n\n  .\n . M\n\n  ."),
        (LEANING, " D D .\n. . .", "DD.\n..."),
        (TRIANGLES, "V V .\n. . .", "VV^\nv^v"),
        (PLACED, ". . M\nD D .", "..M\n..."),
        (PLACED, ". . M\nD D .", "..M\n##."),
        (PLACED, ". . M\nD D .", "..M\nqq."),
        (TWINS, "A A\nB B", "xx\nBB"),
        (DATED, "L L .\nL . .", "L L mar+\nL 2 (L)"),
        ("2 1  2 2", "A B B\nA B B\nA = 2x1\nB = 2x2", "xyy\nxyy"),
    ],
)
def test_however_it_is_typed_it_is_the_same_position(puzzle, clean, typed):
    assert read(puzzle, typed).pieces == read(puzzle, clean).pieces != ()


@pytest.mark.parametrize(
    ("puzzle", "typed", "message"),
    [
        (TRAY, "....\nLLL.\n....", "line 2: row 2: piece 'L' does not have this shape.*shape of 'I'"),
        (TRAY, "....\n....\nLL..", "row 3: piece 'L' has 3 cells, but 'L' covers 2"),
        (TRAY, "III.\nIII.\n....", "row 1: .*such as I1 and I2"),
        (TRAY, "aaa.\nbbb.\nccc.", "row 3: 'c' is one too many of piece 'I'"),
        (TRAY, "....\n.qq.\n....", "row 2: 'q' is no piece's name"),
        (TRAY, "....\n..III\n....", "row 2.* has 5 marks.*room for 4.*'I' is off the board"),
        (TRAY, "....\nL\nLL..", "row 2.* has 1 mark.*dot for each free cell"),
        (TRAY, "...\n...\n...\n...", "4 rows, but the board has 3 rows of 4; turn"),
        (TRAY, "....\n.#..\n....", "row 2: '#' is on a cell.*`block`"),
        (TRAY, "1112\n0322\n0033", "row 2: '0' could be free cells or a piece"),
        (TRAY, "my try\n" + IN_TRAY, "4 rows, but the board has 3; begin a title or a comment with //"),
        (TRAY, "L... at 9:30\nLL..\n....", "2 rows, but the board has 3; line 1 was taken for a title"),
        (TRAY, ",,,\nL,,,\nL,L,,\n,,,\n", "line 1 or line 4 is an empty row too many"),
        (SCREWS, "..  SS\nS.  S.", "mirror image, so check that the bottom layer comes first"),
        (RAGGED, "xx..\n.x..\n...x", "row 3: 'x' is on a cell.*`block`"),
        (CUBE, "..\nL. ..\nLL", "room for 4 there, in 2 layers side by side"),
        (TRAY, IN_TRAY + "L = Door", "line 4: unknown piece 'Door'"),
        pytest.param(TRAY, "." * 100_000, "line 1: .*too long", id="long line"),
        pytest.param(TRAY, "....\n" * 100_000, "rows, but the board has 3", id="many lines"),
        (RAGGED, "#LL.\n.#L.\n....", "row 1: 'L' is off the board"),
        (RAGGED, "LL\n. L.\nIII.", "row 2 is out of line"),
        (RAGGED, "  LL\n.L .\nIII.", "row 2 does not have its gaps"),
        (CUBE, "..\n..\n\n..\nL.\n\nLL\n..", "row 3 begins a layer"),
        (CUBE, "..\nL.\nLL\n\n..\n...\n..", "line 6: row 5"),
        (CUBE, "..\nL.\nLL\n\n..\n..", "5 rows, but the board has 3 .* or 6"),
        (LEANING, "D D .\n . . .", "row 2 is out of line"),
        (PLACED, "L..\nLL.", "row 2: 'L' overlaps piece 'D'"),
        (PLACED, "DD.\n...", "row 1: piece 'D' is not where"),
        (TWINS, "xx\n..", "row 1: 'x' could be 'A' or 'B'"),
        (COLOURED, ".DD.", "row 1: the colours of piece 'D'"),
        ("2 1  2 2", "AB\nAB", "6 cells in all"),
        ("1000 1000", "AB", "too large for a picture"),
    ],
)
def test_a_faulty_picture_is_refused_with_its_cause(puzzle, typed, message):
    with pytest.raises(InputError, match=message):
        read(puzzle, typed)


@pytest.mark.parametrize(("puzzle", "typed"), [(PYRAMID, "DD.\n...\n..."), (CUBE, ". .\nL .\nL L")])
def test_a_lone_bottom_layer_is_named_as_such(puzzle, typed):
    Path("puzzle.toml").write_text(puzzle)
    Path("position").write_text(typed)
    assert_refused(run("hint", "puzzle.toml", "--from", "position"), "only the bottom one of")


def test_colours_are_those_that_fit_the_board():
    assert [piece.shape.colours for piece in read(COLOURED, "aabb").pieces] == [("r", "g"), ("g", "r")]


@pytest.mark.parametrize("typed", ["Jan L L\n1 L .", ".LL\n.L.", "#LL\n#L.", "LL\nL.", "(Jan) L L\n(1) L ."])
def test_blocked_cells_may_be_drawn_or_left_out(typed):
    assert read(DATED, typed, block=["Jan", "1"]).pieces == read(DATED, ".LL\n.L.").pieces


def test_hints_can_be_chained_until_the_puzzle_is_solved():
    Path("tray.toml").write_text(TRAY)
    Path("position").write_text("....\n" * 3)
    for laid in range(1, 5):
        picture = run("hint", "tray.toml", "--from", "position").stdout
        assert (picture.count("*"), picture.count("."), picture.count("New: ")) == (3, 12 - 3 * laid, 1)
        assert run("check", "tray.toml", "position").exit_code == 1
        Path("position").write_text(picture)
    assert run("check", "tray.toml", "position").stdout == "OK: 1 packing, no fault.\n"
    assert "*" not in run("hint", "tray.toml", "--from", "position").stdout


def test_solve_keeps_the_position_and_names_the_new_pieces():
    Path("pieces").write_text("AAA.BB.CC\n....BB.CC\n.......C.\n")
    Path("position").write_text("BB..\nBB..\n....\n")
    arguments = ["--pieces", "pieces", "--box", "4x3", "--from", "position"]
    assert run("solve", *arguments).stdout == "B B C C\nB B C C\nA A A C\nNew: A, C\n"
    assert run("count", *arguments).stdout == "1\n"


@pytest.mark.parametrize("options", [[], ["--all"], ["--unique"]])
def test_a_dead_end_is_not_blamed_on_the_puzzle(options):
    Path("tray.toml").write_text(TRAY)
    Path("position").write_text(".L..\nLL..\n....\n")
    result = run("solve", "tray.toml", "--from", "position", *options)
    assert result.exit_code == 1
    assert "no packing from this position" in result.stderr
    assert "packsat hint" in result.stderr


def test_a_list_of_pictures_is_checked_one_by_one_but_is_no_position():
    Path("cube.toml").write_text(CUBE)
    packings = list(packsat.packings("cube.toml"))
    pictures = [packsat.render(packing, "grid") for packing in packings]
    Path("all").write_text("\n".join(pictures))
    assert list(packsat.read_packings("cube.toml", "all")) == packings
    assert_refused(run("solve", "cube.toml", "--from", "all"), "several")
    Path("all").write_text("\n".join([pictures[0].replace("L1", ". ", 1), *pictures[1:]]))
    (fault,) = packsat.check("cube.toml", "all")
    assert "'L1' covers" in fault


@pytest.mark.parametrize("typed", [IN_CUBE, ".. ..\n" * 3])
@pytest.mark.parametrize("format", ["grid", "iso", "steps", "svg", "sheets", "html", "vrml", "json"])
def test_a_position_is_drawn_alike_from_a_picture_and_from_json(typed, format):
    Path("cube.toml").write_text(CUBE)
    Path("saved").write_text(packsat.render(replace(read(CUBE, typed), is_partial=False), "json"))
    first, second = (run("draw", "cube.toml", file, "-f", format) for file in ("position", "saved"))
    assert (first.exit_code, first.stdout) == (0, second.stdout)
    assert "left empty" not in first.stdout


def test_a_grid_that_spells_out_a_joiner_still_opens(tmp_path):
    name = "mi\u200cravad"
    puzzle = packsat.load({"board": {"box": [2, 1]}, "pieces": [{"box": [2, 1], "name": name}]})
    (tmp_path / "saved.txt").write_text("A A\nA = mi\\u200cravad\n")
    (packing,) = packsat.read_packings(puzzle, tmp_path / "saved.txt")
    assert packing.pieces[0].name == name
