"""Small files for the tests of the readers and writers."""

import pytest

from packsat.models.errors import InputError
from packsat.puzzles import loads

RECTANGLES = "2 2\n2 3\n4 2\n"

TOML = '''\
title = "Pièces"

[board]
box = [4, 3]

[[pieces]]
name = "É"
picture = """
#..
###
"""
count = 2

[[pieces]]
box = [2, 1]
count = "any"
'''

EVERY_KEY = '''\
title = "All"

[board]
picture = """
+###
####
"""
colours = "checkerboard red blue"
labels = """
a b c d
e f g h
"""
optional = [[3, 0]]
gaps = 1
fits = [["red", "blue"]]

[[pieces]]
name = "V"
cells = [[0, 0], [1, 0], [0, 1]]
colours = ["red", "", ""]
count = [0, 2]
turn = "upright"
distinct = true

[[pieces]]
box = "2x1"
at = [[1, 1], [2, 1]]

[[pieces]]
set = "tetrominoes"
without = ["I"]
count = "any"

[[pieces]]
letters = """
AAB
.BB
"""
count = [0, 1]
'''

DOMINO = '<voxel x="2" y="1" z="1" type="0">##</voxel>'
SQUARE = '<voxel x="2" y="2" z="1" type="0">####</voxel>'


def xmpuzzle(
    voxels=DOMINO + SQUARE, entries='<shape id="0" count="2"/>', result=1, *, head="", attributes="", pairs=""
):
    return (
        f'<?xml version="1.0"?>\n<puzzle version="2">{head}<shapes>{voxels}</shapes><problems>\n'
        f'<problem {attributes}><shapes>{entries}</shapes><result id="{result}"/><bitmap>{pairs}</bitmap>'
        "</problem></problems></puzzle>\n"
    )


def toml(piece="box = [2, 1]", board="box = [4, 3]"):
    return f"[board]\n{board}\n\n[[pieces]]\n{piece}\n"


def on_grid(grid, piece="cells = [[0, 0]]", board="cells = [[0, 0, 0]]"):
    return f'grid = "{grid}"\n\n{toml(piece, board)}'


def drawn(picture):
    """The shape of a piece with this picture."""
    return loads(toml(f'picture = """{picture}"""', "box = [4, 4, 4]")).pieces[0].shape


def refusal(function, *arguments, **options):
    """The message of the input error that the call must raise."""
    with pytest.raises(InputError) as caught:
        function(*arguments, **options)
    assert "\n" not in str(caught.value)
    return str(caught.value)
