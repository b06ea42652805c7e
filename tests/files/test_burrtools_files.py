import gzip
from pathlib import Path
from xml.etree import ElementTree

import pytest
from file_samples import DOMINO, SQUARE, refusal, toml, xmpuzzle
from running import run

import packsat
from packsat.formats.burrtools import elements
from packsat.models import limits
from packsat.models.shape import Box, shape_of
from packsat.puzzles import convert, load, loads

TWO_COLOURS = '<colors><color red="9" green="0" blue="0"/><color red="0" green="0" blue="9"/></colors>'
CUBE = '<voxel x="1" y="1" z="1" type="0">#</voxel>'
OPEN_ROW = '<voxel x="4" y="1" z="1" type="0">#+++</voxel>'


def packings(puzzle, up_to="none"):
    return len(list(packsat.packings(puzzle, backend="pysat", up_to=up_to, threads=1)))


def test_gzip_and_plain_xml_are_the_same():
    puzzle = loads(gzip.compress(xmpuzzle(head='<gridType type="0"/>').encode()))
    assert puzzle == loads(xmpuzzle())
    assert (puzzle.board.shape, puzzle.flat) == (Box((2, 2, 1)), False)
    assert [(piece.name, piece.least, piece.most) for piece in puzzle.pieces] == [("S1", 2, 2)]


def test_x_runs_fastest_and_margins_go():
    piece = '<voxel x="3" y="2" z="2" type="0" name="Hook">_##_#_\n____#_</voxel>'
    (entry,) = loads(xmpuzzle(piece + SQUARE)).pieces
    assert (entry.name, entry.shape) == ("Hook", shape_of([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 1, 1)]))


@pytest.mark.parametrize(
    ("attributes", "bounds"),
    [("", (1, 1)), ('min="0" max="3"', (0, 3)), ('min="2"', (1, 1)), ('count="2" min="0" max="3"', (2, 2))],
)
def test_counts(attributes, bounds):
    (piece,) = loads(xmpuzzle(entries=f'<shape id="0" {attributes}/>')).pieces
    assert (piece.least, piece.most) == bounds


def test_two_entries_of_one_shape_are_different_pieces():
    assert packings(loads(xmpuzzle())) == 2
    assert packings(loads(xmpuzzle(entries='<shape id="0"/><shape id="0"/>'))) == 4


@pytest.mark.parametrize(
    ("head", "pairs", "count"),
    [
        (TWO_COLOURS, '<pair piece="0" result="1"/>', 3),
        (TWO_COLOURS, '<pair piece="0" result="0"/>', 2),
        (TWO_COLOURS, '<pair piece="1" result="0"/>', 1),
        (TWO_COLOURS, "", 1),
        ("", "", 4),
    ],
)
def test_colours_fit_only_in_listed_pairs(head, pairs, count):
    voxels = '<voxel x="1" y="1" z="1">#1</voxel><voxel x="5" y="1" z="1">_2+1+2+2+</voxel>'
    assert packings(loads(xmpuzzle(voxels, '<shape id="0"/>', head=head, pairs=pairs))) == count


@pytest.mark.parametrize(
    ("entry", "attributes", "count"),
    [('min="0" max="4"', "", 8), ('min="0" max="4"', 'maxHoles="1"', 4), ('count="2"', 'maxHoles="1"', 3)],
)
def test_the_hole_limit_applies_only_with_ranges(entry, attributes, count):
    assert (
        packings(loads(xmpuzzle(CUBE + OPEN_ROW, f'<shape id="0" {entry}/>', attributes=attributes))) == count
    )


def test_a_hole_limit_opens_no_filled_voxel():
    text = xmpuzzle(entries='<shape id="0" min="0" max="2"/>', attributes='maxHoles="2"')
    assert packings(loads(text)) == 2


def test_problems_and_notices(tmp_path, caplog):
    second = '<problem name="Second"><shapes><shape id="1" group="1"/></shapes><result id="1"/></problem>'
    path = tmp_path / "two.xmpuzzle"
    text = xmpuzzle().replace("</problems>", f"{second}</problems><comment>Café</comment>")
    path.write_bytes(gzip.compress(text.encode("latin-1")))
    assert load(path) == loads(xmpuzzle())
    assert "'Café'" in caplog.messages[0]
    assert "problem 1 of 2" in caplog.messages[1]
    assert load(path, problem=2).title == "Second"
    assert "Not read: the comment" in caplog.messages[-1]
    assert load(path, problem=2).pieces[0].group == "1"
    assert "there is no problem 3: the file has 2" in refusal(load, path, problem=3)
    assert "there is no problem 0" in refusal(load, path, problem=0)
    assert "`problem` is for BurrTools files" in refusal(load, "soma", problem=1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (xmpuzzle(head='<gridType type="2"/>'), "voxel [1, 0, 0] is filled, but it is no cell of the sphere"),
        (xmpuzzle(head='<gridType type="3"/>'), "no cell of the rhombic grid"),
        (xmpuzzle(head='<gridType type="5"/>'), "type 5 is from a later BurrTools"),
        (xmpuzzle().replace('version="2"', 'version="3"'), "version 3"),
        ("<html/>", "not a BurrTools file"),
        (xmpuzzle()[:-20], "not valid XML"),
        (gzip.compress(xmpuzzle().encode())[:-20], "damaged gzip data"),
        (xmpuzzle(result=4294967295), "problem 1: it has no result shape"),
        (xmpuzzle(entries=""), "there are no pieces"),
        (xmpuzzle(entries='<shape id="7"/>'), "shape S8: the file has only 2 shapes"),
        (xmpuzzle(entries="<shape/>"), "<shape> has no 'id'"),
        (xmpuzzle(entries='<shape id="0" min="2" max="1"/>'), "runs backwards"),
        (xmpuzzle(DOMINO.replace("##", "#") + SQUARE), "shape S1: it has 1 voxels, but 2x1x1 needs 2"),
        (xmpuzzle(DOMINO.replace("##", "__") + SQUARE), "shape S1: it is empty"),
        (xmpuzzle(DOMINO.replace("##", "#?") + SQUARE), "character 2: '?' is not a voxel"),
        (xmpuzzle(DOMINO.replace("##", "#+") + SQUARE), "a piece cannot have variable"),
        (xmpuzzle(DOMINO.replace("##", "#3#") + SQUARE, head=TWO_COLOURS), "it uses colour 3"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) and "<" not in value else "",
)
def test_refusals(content, message):
    assert message in refusal(loads, content)


def test_the_written_file_has_the_layout_that_burrtools_needs(tmp_path):
    piece = 'name = "<é & \\"x\\">"\npicture = "#.\\n##"\ncolours = "b\\n.."\ncount = "any"'
    board = 'picture = "+##\\n###"\ncolours = "a..\\n..b"\nfits = [["b", "a"]]\ngaps = 0'
    convert(loads(toml(piece, board)), tmp_path / "out.xmpuzzle")
    root = ElementTree.fromstring(gzip.decompress((tmp_path / "out.xmpuzzle").read_bytes()))
    assert [child.tag for child in root] == ["gridType", "colors", "shapes", "problems", "comment"]
    assert [(voxel.get("name"), voxel.text) for voxel in root.iter("voxel")] == [
        ('<é & "x">', "###2_"),
        ("Board", "###2+1##"),
    ]
    assert [pair.attrib for pair in root.iter("pair")] == [{"piece": "1", "result": "0"}]
    assert root.find(".//shape").attrib == {"id": "0", "min": "0", "max": "2"}
    assert root.find(".//problem").get("maxHoles") == "0"


@pytest.mark.parametrize(
    ("text", "loss"),
    [
        (toml(), "a flat board"),
        (toml('box = [2, 1]\nturn = "none"', "box = [2, 2, 2]"), "'turn' of 2x1x1"),
        (toml(board="box = [2, 2, 1]") + "[[pieces]]\nbox = [1, 1]\nat = [[0, 0]]", "'at' of 1x1x1"),
        (toml(board="box = [2, 2, 1]") + "[[pieces]]\nbox = [1, 2]", "the names of 1x2x1"),
        (toml(board='box = [2, 1, 1]\nlabels = "a b"'), "the labels"),
        (toml(board='box = [2, 1, 1]\ncolours = "a b"'), "colour names"),
        (toml(board="cells = [[-1, 0, 0], [0, 0, 0]]"), "the board's coordinates"),
        (toml(board="box = [2, 2, 1]\ngaps = 1"), "'gaps'"),
        (
            toml('picture = "##\\n#.\\n\\n..\\n#."\ndistinct = true', "box = [2, 2, 2]")
            + '[[pieces]]\npicture = "##\\n.#\\n\\n..\\n.#"',
            "which mirror twins",
        ),
    ],
    ids=lambda value: value[-20:],
)
def test_each_loss_is_reported_alone(text, loss, tmp_path):
    (reported,) = convert(loads(text), tmp_path / "out.xmpuzzle")
    assert reported.startswith(loss)


@pytest.mark.parametrize("title", ["Moroń Würfel", "é", "立方体"])
def test_names_are_written_as_raw_utf_8(title, tmp_path):
    path = tmp_path / "out.xmpuzzle"
    convert(loads(f'title = "{title}"\n' + toml(f'name = "{title}"\nbox = [2, 1]')), path)
    assert gzip.decompress(path.read_bytes()).count(title.encode()) == 2
    assert load(path).title == load(path).pieces[0].name == title


@pytest.mark.parametrize(
    ("count", "least", "lost"),
    [(65535, 65535, False), (65536, 65535, True), ("[1, 70000]", 1, True), ('"any"', 0, True)],
)
def test_a_count_has_16_bits(count, least, lost, tmp_path):
    path = tmp_path / "out.xmpuzzle"
    losses = convert(loads(toml(f"box = [1, 1]\ncount = {count}", "box = [256, 256, 1]")), path)
    assert [loss.startswith("'count' of 1x1x1") for loss in losses] == [True] * lost
    assert [(piece.least, piece.most) for piece in load(path).pieces] == [(least, 65535)]


@pytest.mark.parametrize(
    "text",
    [
        toml(board="box = [2, 2, 1]") + "[[pieces]]\nbox = [1, 2]",
        toml('box = [2, 1]\ncount = "any"', "box = [3, 2]\ngaps = 2"),
        toml('box = [2, 1]\ncount = "any"', "box = [3, 2]\ngaps = true"),
        toml("box = [2, 1]\ncount = 3", "box = [4, 2]") + "[[pieces]]\nbox = [2, 1]\ndistinct = true",
        toml("box = [2, 1]\ncount = 3", "box = [4, 2]") + "[[pieces]]\nbox = [2, 1]\nat = [[0, 0], [0, 1]]",
        toml('box = [2, 1]\ncolours = "a."\ncount = 2', 'box = [2, 2]\ncolours = "ab\\nb."'),
    ],
    ids=["copies", "few gaps", "gaps", "distinct", "at", "colours"],
)
def test_conversion_keeps_the_number_of_packings(text, tmp_path):
    convert(loads(text), tmp_path / "out.xmpuzzle")
    assert packings(load(tmp_path / "out.xmpuzzle")) == packings(loads(text)) > 0


def _with_solutions(content):
    return xmpuzzle().replace("</problem>", f"<solutions>{content}</solutions></problem>")


def test_saved_solutions_count_towards_none_of_a_puzzles_limits(monkeypatch, caplog):
    monkeypatch.setattr(limits, "FILE_BYTES", 200_000)
    monkeypatch.setattr(elements, "_MOST_PARTS", 100)
    solution = "<solution>" + '<separation type="left">1 2 3\n' * 60 + "</separation>" * 60 + "</solution>"
    assert loads(gzip.compress(_with_solutions(solution * 200).encode())) == loads(xmpuzzle())
    assert "Not read: saved solutions" in caplog.messages[0]


def test_saved_solutions_have_a_limit_of_their_own(monkeypatch):
    monkeypatch.setattr(elements, "_MOST_WITH_SOLUTIONS", 10_000)
    assert "with the saved solutions" in refusal(loads, _with_solutions("<solution/>" * 1000))


def test_a_damaged_solution_is_a_damaged_file():
    assert "not valid XML: mismatched tag" in refusal(loads, _with_solutions("<solution>"))


@pytest.mark.usefixtures("in_scratch")
@pytest.mark.parametrize(
    ("command", "notices"),
    [
        *((each, 1) for each in ("count", "count --by gaps", "solve --all")),
        *((each, 0) for each in ("count --buildable", "count --by level", "solve --all --buildable", "show")),
    ],
)
def test_only_a_count_of_assemblies_says_that_they_may_not_come_apart(command, notices, caplog):
    Path("a.xmpuzzle").write_text(xmpuzzle())
    assert run(*command.split(), "a.xmpuzzle").exit_code == 0
    assert caplog.text.count("Without --buildable, whether an assembly comes apart is not tested.") == notices
