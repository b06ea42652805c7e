"""Huge inputs are refused before anything is built from them."""

import gzip
import tracemalloc

import pytest
from file_samples import SQUARE, toml, xmpuzzle

from packsat.models import limits
from packsat.models.errors import InputError
from packsat.puzzles import convert, dumps, load, loads

HUGE_BOX = "box = [100000, 100000]"
HOLED = "#" * 200_000 + "_" + "#" * 49_999

TOO_LARGE = {
    "bytes": lambda: b" " * (limits.FILE_BYTES + 1),
    "unzipped": lambda: gzip.compress(b"<a>") + gzip.compress(b" " * 10**6) * 1000,
    "rectangles": lambda: "1 1 " * (limits.PIECES + 1),
    "numbers on a line": lambda: "1 " * 3_000_000,
    "blank lines": lambda: "\n" * 7_000_000,
    "entries": lambda: "[[pieces]]\n" * (limits.PIECES + 1),
    "members of sets": lambda: '[[pieces]]\nset = "hexominoes"\n' * 300,
    "copies": lambda: toml(f"box = [1, 1]\ncount = {limits.COPIES + 1}"),
    "copies together": lambda: f"[[pieces]]\nbox = [1, 1]\ncount = {limits.COPIES}\n" * 2,
    "side": lambda: toml(f"box = [1, {limits.SIDE + 1}]"),
    "digits": lambda: toml(f"box = [1, {'9' * 10**6}]"),
    "coordinate": lambda: toml(f"cells = [[0, {-limits.COORDINATE - 1}]]"),
    "brackets": lambda: toml("box = " + "[" * 10**5),
    "inline tables": lambda: toml("box = " + "{a = " * 1000),
    "dotted key": lambda: toml("a." * 10**4 + "a = 1"),
    "quoted dotted key": lambda: toml('"a".' * 10**4 + "a = 1"),
    "tables": lambda: toml() + "".join(f"[t{number}]\n" for number in range(110_000)),
    "picture": lambda: toml(board="picture = '''" + ("#" * 2000 + "\n") * 1000 + "'''"),
    "board for pentominoes": lambda: toml('set = "pentominoes"', HUGE_BOX),
    "coloured board": lambda: toml(board=f'{HUGE_BOX}\ncolours = "checkerboard"'),
    "labelled board": lambda: toml(board=f'{HUGE_BOX}\nlabels = "a"'),
    "coloured piece": lambda: toml('box = [900, 900]\ncolours = "checkerboard"'),
    "drawn piece": lambda: toml("picture = '''" + ("#" * 900 + ".\n") * 900 + "'''"),
    "letters": lambda: toml("letters = '''" + ("A" * 900 + "\n") * 900 + "'''"),
    "values": lambda: toml("cells = [" + "1," * 2 * 10**6 + "]"),
    "name": lambda: xmpuzzle(attributes=f'name="{"a " * 10**6}"'),
    "xml nesting": lambda: "<a>" * 1000 + "</a>" * 1000,
    "xml tags": lambda: "<a>" + "<b/>" * 10**6 + "</a>",
    "nested solutions": lambda: gzip.compress(b"<solutions>" + b"<a>" * 10**7),
    "names in solutions": lambda: "<solutions>" + "".join(f"<a{number}/>" for number in range(10**5)),
    "xml comment": lambda: gzip.compress(b"<solutions><!--" + b"a" * 10**8),
    "xml text": lambda: gzip.compress(b"<a>" + (b"<solutions/>" + b"a" * 10**5) * 1000),
    "voxel side": lambda: xmpuzzle('<voxel x="1000000" y="1" z="1">#</voxel>' + SQUARE),
    "voxels of a piece": lambda: xmpuzzle(f'<voxel x="500" y="500" z="1">{HOLED}</voxel>' + SQUARE),
    "voxels of a board": lambda: xmpuzzle(SQUARE + f'<voxel x="500" y="500" z="8">{HOLED * 8}</voxel>'),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", TOO_LARGE)
def test_refused_in_little_memory(case):
    content = TOO_LARGE[case]()
    tracemalloc.start()
    try:
        with pytest.raises(limits.TooLargeError):
            loads(content)
        assert tracemalloc.get_traced_memory()[1] < 60_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("entity", ['"' + "&b;" * 10 + '"', 'SYSTEM "other.txt"'])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_xml_entities_are_refused(entity, encoding):
    text = (
        f'<?xml version="1.0"?>\n<!DOCTYPE puzzle [<!ENTITY b "b"><!ENTITY a {entity}>]><puzzle>&a;</puzzle>'
    )
    with pytest.raises(InputError, match="line 2: a BurrTools file has no DOCTYPE"):
        loads(text.encode(encoding))


def test_an_xml_namespace_is_not_copied_into_each_tag():
    assert loads(xmpuzzle().replace("<puzzle", '<puzzle xmlns="urn:long"')) == loads(xmpuzzle())


def test_brackets_and_dots_in_text_are_not_nesting():
    text = f'# {"[" * 99}\ntitle = "{"[." * 99}"\n' + toml(board=f"picture = '''#{'.' * 99}#'''")
    assert loads(text).board.size == (101, 1)


def test_a_huge_box_is_legal_until_its_cells_are_needed(tmp_path):
    puzzle = loads(toml(HUGE_BOX, f"{HUGE_BOX}\noptional = [[5, 5]]"))
    assert loads(dumps(puzzle)) == puzzle
    with pytest.raises(limits.TooLargeError):
        load(puzzle, block=["0,0"])
    with pytest.raises(limits.TooLargeError):
        convert(puzzle, tmp_path / "out.xmpuzzle")
