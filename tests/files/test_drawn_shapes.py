"""Pictures of one shape, and pictures with a letter for each piece."""

import pytest
from file_samples import drawn, refusal, toml

from packsat.models.shape import Box, shape_of
from packsat.puzzles import load, loads

L = shape_of([(0, 0, 0), (1, 0, 0), (2, 0, 0), (0, 1, 0)])
J = shape_of([(0, 0, 0), (1, 0, 0), (2, 0, 0), (2, 1, 0)])


@pytest.mark.parametrize("cell", "#Xxo*1█")
@pytest.mark.parametrize("none", ".-_0 ")
def test_marks(cell, none):
    assert drawn("\n..#\n###\n".replace("#", cell).replace(".", none)) == J


@pytest.mark.parametrize(
    "picture",
    [
        "#..\n###",
        "\n    #..\n    ###\n    ",
        "\n\t#..\n\t###\n",
        "#..\n           ###",
        "\n#\n###\n",
        "\n# . .\n# # #\n",
        "\n  #  .  .\n  #  #  #\n",
        "\n#\t.\t.\n#\t#\t#\n",
        "\n.....\n.#...\n.###.\n.....\n",
        "\n\n\nX\nxXx\n\n\n",
    ],
)
def test_layouts(picture):
    assert drawn(picture) == L


def test_rows_as_a_list():
    assert loads(toml('picture = ["#..", "###"]')).pieces[0].shape == L


@pytest.mark.parametrize("separator", ["\n\n", "\n   \n", "\n\n\n"])
def test_the_bottom_layer_comes_first_and_the_last_row_is_nearest(separator):
    assert drawn(f"#.\n##{separator}.#") == shape_of([(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 0, 1)])


def test_a_piece_need_not_be_connected():
    assert drawn("#.#") == shape_of([(0, 0, 0), (2, 0, 0)])


@pytest.mark.parametrize(
    ("picture", "message"),
    [
        ("", "it is empty"),
        ("...\n...", "it is empty"),
        ("# # #\n#", "the spaces may only separate the cells"),
        ("\nXoo\nXXX", "row 1, column 2: 'o' can be read in two ways beside 'X'"),
        ("\n##.\n #.\n  ###", "row 2 can be read in two ways: the spaces before it"),
        ("\n##\n#?", "row 2, column 2: '?' is neither a cell (#) nor none (.)"),
        ("AAB", "letters name pieces only in 'letters' and `pieces`"),
        ("#+", "only a board has those"),
    ],
)
def test_picture_refusals(picture, message):
    assert message in refusal(drawn, picture)


def test_a_refusal_gives_the_whole_place(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(toml() + '[[pieces]]\npicture = "#?"')
    assert refusal(load, path).startswith(f"{path}: piece 2 (line 6): picture: row 1, column 2: ")


def pieces_in(tmp_path, text, box="4x4x4"):
    path = tmp_path / "pieces.txt"
    path.write_text(text)
    return {piece.name: piece.shape for piece in load(pieces=path, box=box).pieces}


@pytest.mark.parametrize(
    "picture",
    [
        "L....J\nLLLJJJ",
        "  L      J\n  LLL  JJJ",
        "L0000J\nLLLJJJ",
        "L . . . . J\nL L L J J J",
        "L         J\nL L L J J J",
        "L\nLLL\n\n  J\nJJJ",
    ],
)
def test_letters(picture, tmp_path):
    assert pieces_in(tmp_path, picture) == {"J": J, "L": L}
    pieces = loads(toml(f'letters = """\n{picture}"""\ncount = 2')).pieces
    assert [(piece.name, piece.shape, piece.least) for piece in pieces] == [("J", J, 2), ("L", L, 2)]


def test_letters_in_layers_and_cell_marks_as_letters(tmp_path):
    assert pieces_in(tmp_path, "Xo\n\nX.") == {"X": Box((1, 1, 2)), "o": Box((1, 1, 1))}


@pytest.mark.parametrize("box", ["4x2", "4x2x1"])
@pytest.mark.parametrize("picture", ["#..\n###\n\n..#\n###", "1 0 0\n1 1 1\n\n0 0 1\n1 1 1"])
def test_for_a_board_of_one_layer_a_blank_line_begins_the_next_piece(picture, box, tmp_path):
    assert pieces_in(tmp_path, picture, box) == {"A": L, "B": J}


def test_the_flat_board_may_come_from_the_puzzle(tmp_path):
    (tmp_path / "pieces.txt").write_text("#..\n###\n\n..#\n###")
    assert [piece.shape for piece in load(loads(toml()), pieces=tmp_path / "pieces.txt").pieces] == [L, J]


def test_sides_with_a_blank_line_are_no_picture(tmp_path):
    assert list(pieces_in(tmp_path, "11 1\n\n11 11", "11x12")) == ["11x1", "11x11"]


def test_other_plain_files_of_pieces(tmp_path):
    assert pieces_in(tmp_path, "#     #\n### ###") == {"A": L, "B": J}
    assert pieces_in(tmp_path, "1....2\n111222") == {"1": L, "2": J}
    assert pieces_in(tmp_path, "1    2\n111222") == {"1": L, "2": J}
    assert list(pieces_in(tmp_path, "2 2\n2 3\n4 2")) == ["2x2x1", "2x3x1", "4x2x1"]
    assert list(pieces_in(tmp_path, "1x2x3")) == ["1x2x3"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("AA.A", "row 1, column 4: this 'A' does not touch the one at row 1, column 1"),
        ("AA#", "row 1, column 3: '#' is neither a letter nor none"),
        ("012", "'0' can be read in two ways"),
        ("##\n\n#", "a blank line may begin the next layer or the next piece"),
        ("2 2\n2 3", "the digits may be sides, or draw pieces"),
        ("\n", "it is empty"),
    ],
)
def test_refusals_of_plain_pieces(text, message, tmp_path):
    assert message in refusal(pieces_in, tmp_path, text)


@pytest.mark.parametrize(
    ("key", "rows", "warned"),
    [
        ("picture", "##\n#.\n\n#.", True),
        ("picture", "##\n#.\n\n#.\n..", False),
        ("picture", "##\n#.\n\n.", False),
        ("letters", "AA\nA.\n\nA.", True),
        ("letters", "AA\nA.\n\nBB", False),
    ],
)
def test_layers_with_different_numbers_of_rows_get_a_notice(key, rows, warned, caplog):
    load({"board": {"box": [2, 2, 2]}, "pieces": [{key: rows}]})
    assert ["lined up at their last rows" in message for message in caplog.messages] == [True] * warned
