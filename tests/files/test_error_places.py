"""An error holds its place and its cause apart, in words that suit Python as well as the command line."""

import ast
import pickle
import re
from pathlib import Path

import pytest
from running import assert_refused, run

import packsat
from packsat.cli.exits import with_flags
from packsat.formats.packings.positions.fitting import MisdrawnError
from packsat.formats.packings.reading import with_faults
from packsat.models.errors import InputError, within
from packsat.models.limits import TooLargeError

pytestmark = pytest.mark.usefixtures("in_scratch")

ROOT = Path(__file__).parents[2]
TRAY = '[board]\nbox = [2, 2]\n[[pieces]]\nname = "L"\n'
ENTRY = "piece 1 (line 3)"
DOMINOES = {"board": {"box": [2, 2]}, "pieces": [{"name": "D", "box": [1, 2], "count": 2}]}
BURR = """<puzzle version="2"><shapes><voxel x="2" y="1" z="1">{}</voxel></shapes>
<problems><problem><shapes><shape id="0"/></shapes><result id="0"/></problem></problems></puzzle>"""


def assert_fails_at(action, place, cause):
    with pytest.raises(InputError) as caught:
        action()
    error = caught.value
    assert (error.place, error.cause[: len(cause)]) == (place, cause)
    assert str(error) == ": ".join([*place, error.cause])


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        (TRAY + "box = [0, 1]", (ENTRY, "box"), "a side must be at least 1"),
        (TRAY + "cells = [[0, 0], [1]]", (ENTRY, "cells", "entry 2"), "expected two or three"),
        (TRAY + 'picture = "#?"', (ENTRY, "picture", "row 1, column 2"), "'?' is neither"),
        (TRAY + 'picture = "#^"', (ENTRY, "picture", "row 1, column 2"), "'^' is neither"),
        (TRAY + 'picture = "#+"', (ENTRY, "picture"), "'+' marks an optional cell"),
        (TRAY + 'box = [1, 1]\ncolours = "r g"', (ENTRY, "colours", "row 1, column 2"), "'g' is not on"),
        (TRAY + "box = [1, 1]\nat = [[5, 5]]", ("piece 'L'",), "'at' has a cell that is not on the board"),
        (TRAY + "box = [2, 2, 2]", ("piece 'L'",), "mixed dimensions"),
        ("2 2\n2 0", ("line 2",), "a side must be at least 1"),
        ("2x2\n2x2x2", ("line 2",), "mixed dimensions"),
        ("2 2\n2 2 3\n1 1", ("line 2",), "an odd number of sides"),
        ("2 2\n2 3\x01", ("line 2",), "binary data"),
        ("name,width,height\nA,2,2\nB,2,", ("line 3",), "the cell under 'height' is empty"),
        ("name,width,height\nA,2 mm,2 mm\nB,2 cm,2 cm", ("line 3",), "mixed units"),
        ("name,width,height\nA,2,2\nB,2,2,2", ("line 3",), "it has more cells"),
        (BURR.format("#?"), ("problem 1", "shape S1", "character 2"), "'?' is not a voxel"),
        (BURR.format("#"), ("problem 1", "shape S1"), "it has 1 voxels"),
        ("<!DOCTYPE puzzle><puzzle/>", ("line 1",), "a BurrTools file has no DOCTYPE"),
    ],
)
def test_in_a_puzzle_file(text, place, cause):
    Path("input").write_text(text)
    assert_fails_at(lambda: packsat.load("input"), ("input", *place), cause)


@pytest.mark.parametrize(
    ("options", "place", "cause"),
    [
        ({"pieces": "input"}, ("input", "row 1, column 3"), "this 'A' does not touch"),
        ({"board": "input"}, ("input", "row 1, column 1"), "'A' is neither"),
        ({"box": "0x3"}, ("`box`",), "a side must be at least 1"),
        ({"block": ["9,9"]}, ("`block`", "'9,9'"), "the cell is not on the board"),
        ({"source": {"pieces": [{"count": range(0)}]}}, ("piece 1", "count"), "expected a range"),
    ],
)
def test_in_a_drawing_an_option_or_python_data(options, place, cause):
    Path("input").write_text("A.A")
    assert_fails_at(lambda: packsat.load(**{"source": DOMINOES} | options), place, cause)


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("..\nD.", ("line 2", "row 2"), "piece 'D' has 2 cells"),
        ("..\n...", ("line 2",), "row 2, '...', has 3 marks"),
        ("// mine\n..", ("line 2",), "read as a picture, this has 1 row"),
        ("DD\n..", ("line 1",), "it has 1 of piece 'D', but needs 2"),
        ('\n{"size": [2, 2], "pieces": []}', ("line 2",), "it has 0 of piece 'D'"),
        ("s SATISFIABLE\nv 1 x 0", ("line 2",), "'x' is not a literal"),
        ("c no luck\ns UNSATISFIABLE", ("line 2",), "the solver found the formula unsatisfiable"),
    ],
)
def test_in_a_file_of_packings(text, place, cause):
    def raise_the_fault():
        ((_, fault),) = with_faults(packsat.load(DOMINOES), "input")
        raise fault

    Path("input").write_text(text)
    assert_fails_at(raise_the_fault, ("input", *place), cause)


def test_in_an_output():
    Path("out.toml").mkdir()
    assert_fails_at(lambda: packsat.convert("soma", "out.toml"), ("out.toml",), "cannot be written")


@pytest.mark.parametrize("kind", [InputError, MisdrawnError, TooLargeError])
def test_an_error_keeps_its_class_and_place_in_another_process(kind):
    with pytest.raises(kind) as caught, within("tray.toml"):
        raise kind("no: never", "line 3")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), copy.place, copy.cause) == (kind, ("tray.toml", "line 3"), "no: never")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("6\n2x4\n4x1\n4x3", "a width with 'packsat fit --width N' or a sheet with --box"),
        ("##.\n.##", "such as 'packsat convert soma example.toml' gives"),
        (None, "'packsat list' shows the names"),
    ],
)
def test_the_command_line_names_its_own_commands(text, words):
    if text:
        Path("input").write_text(text)
    assert_refused(run("show", "input"), words)


def strings_below_the_command_line():
    """Docstrings are left out."""
    for folder in [
        "api",
        "assembly",
        "decoders",
        "encoders",
        "formats",
        "models",
        "native",
        "search",
        "solvers",
    ]:
        for path in (ROOT / folder).rglob("*.py"):
            nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
            docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
            constants = (node for node in nodes if isinstance(node, ast.Constant) and node not in docstrings)
            yield from (node.value for node in constants if isinstance(node.value, str))


def test_messages_name_no_flag_and_the_command_line_knows_their_options():
    flag = re.compile(r"(?<![\w!(-])--[a-z]|'packsat [a-z]")  # not XML's <!-- or the var(-- of CSS
    strings = list(strings_below_the_command_line())
    assert list(filter(flag.search, strings)) == []
    options = {f"`{name}`" for text in strings for name in re.findall("`([a-z_]+)[`=(]", text)}
    assert [each for each in options if with_flags(each) == each] == []
