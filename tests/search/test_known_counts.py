"""Published and recounted numbers of packings, as (none, rotation, mirror)."""

import pytest

import packsat
from packsat.solvers.registry import BACKENDS

QUICK = {
    "soma": (11520, 480, 240),
    "soma-bathtub": (316, 158, 79),
    "soma-crystal": (2800, 2800, 1400),
    "soma-w-wall": (0, 0, 0),
    "slothouber-graatsma": (8, 1, 1),
    "tetracubes-2x4x4": (11120, 1390, 695),
    "pentominoes-6x10": (9356, 4678, 2339),
    "pentominoes-5x12": (4040, 2020, 1010),
    "pentominoes-4x15": (1472, 736, 368),
    "pentominoes-3x20": (8, 4, 2),
    "pentominoes-8x8-hole": (520, 130, 65),
    "pentominoes-2x3x10": (96, 24, 12),
    "dominoes-6x6": (6728, 1712, 930),
    "dominoes-8x8": (12988816, None, None),
    "dominoes-16x16": (2444888770250892795802079170816, None, None),
    "calendar-jan-25": (216, 216, 216),
    "checkerboard-12": (22, 11, 11),
    "y-pentacubes-5x5x5": (60672, None, 1264),
    "one-sided-3x30": (None, None, 46),
    "tetrahexes-4x7": (18, 9, 9),
    "tetrahexes-triangle": (0, 0, 0),
    "tetrahexes-coin": (16, 8, 4),
    "hexiamonds-snowflake": (330, 55, 55),
    "four-piece-ball-tetrahedron": (3, 1, 1),
    "ten-elbows-pyramid": (6, 2, 2),
}
SLOW = {
    "ct": (None, None, 409963),
    "bedlam": (460464, 19186, 19186),
    "pentominoes-3x4x5": (31520, 7880, 3940),
    "y-pentominoes-15x15": (1696, None, 212),
    "calendar-any-two": (59787, None, None),
    "kanoodle": (371020, 185510, 92755),
    "kanoodle-pyramid": (2448, 612, 306),
    "iq-puzzler-pro": (4331140, 2165570, 1082785),
    "iq-puzzler-pro-diagonal": (1376400, 688200, 344100),
    "iq-puzzler-pro-pyramid": (26720, 6680, 3340),
    "polyhexes-34-hexagon": (147480, 24580, 12290),
    "hexiamonds-6x6": (624, 312, 156),
    "lozenges-6x6x6": (1478619421136, 246436739186, 123222909271),
}

L = 'picture = "#..\\n###"'
DOMINO = "box = [2, 1]"
# Each pins one rule of the manual: the board, then the pieces.
RULES = {
    "range": (["box = [4, 3]", f"{L}; count = [0, 2]", f"{DOMINO}; count = 'any'"], (103, 56, 31)),
    "subsets": (["box = [3, 2]; gaps = true", f"{DOMINO}; count = 'any'"], (22, 14, 11)),
    "few gaps": (
        ["box = [4, 3]; gaps = 2", f"{L}; count = 'any'", f"{DOMINO}; count = [0, 1]"],
        (144, 74, 38),
    ),
    "sliding": (["box = [5, 2]; gaps = true", "box = [2, 2]"], (4, 2, 2)),
    "optional": (
        ['picture = "+##+\\n####\\n+##+"', f"{L}; count = [1, 2]", f"{DOMINO}; count = 'any'"],
        (178, 93, 48),
    ),
    "placed": (["box = [4, 4]", f"{DOMINO}; at = [[1, 0], [2, 0]]", f"{DOMINO}; count = 7"], (6, 6, 5)),
    "twins": (
        [
            "box = [4, 4]",
            f"{L}; turn = 'upright'; count = [0, 4]",
            "picture = \"..#\\n###\"; turn = 'upright'; count = [0, 2]",
        ],
        (7, 3, 3),
    ),
    "same kind": (["box = [2, 2]", DOMINO, f"{DOMINO}; turn = 'upright'"], (2, 1, 1)),
    "overlapping kinds": (["box = [2, 2]", DOMINO, f"{DOMINO}; turn = 'none'"], (2, 1, 1)),
    "distinct": (["box = [4, 2]", f"{DOMINO}; distinct = true", f"{DOMINO}; count = 3"], (20, 10, 8)),
    "fits": (
        [
            "cells = [[0, 0], [1, 0], [0, 1], [1, 1]]; colours = ['blue', 'red', 'red', 'blue']; "
            "fits = [['red', 'blue']]",
            "cells = [[0, 0], [1, 0]]; colours = ['red', '']; count = 2",
        ],
        (2, 2, 1),
    ),
    "one layer": (["box = [4, 4, 1]", f"{L}; count = 4"], (10, 3, 3)),
    "one cell": (["box = [1, 1]", "box = [1, 1]"], (1, 1, 1)),
    "all placed": (["box = [2, 1]", f"{DOMINO}; at = [[0, 0], [1, 0]]"], (1, 1, 1)),
    "nothing fits or need": (["box = [1, 1]; gaps = true", f"{DOMINO}; count = [0, 1]"], (1, 1, 1)),
    "nothing fits": (["box = [2, 2]", "box = [4, 1]"], (0, 0, 0)),
}


def assert_counts(puzzle, counts, **options):
    for up_to, expected in zip(("none", "rotation", "mirror"), counts, strict=True):
        if expected is not None:
            assert int(packsat.count(puzzle, up_to=up_to, **options)) == expected, up_to


@pytest.mark.parametrize("name", [*QUICK, *(pytest.param(name, marks=pytest.mark.slow) for name in SLOW)])
def test_bitset(name):
    assert_counts(name, (QUICK | SLOW)[name], backend="bitset")


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("a-puzzle-a-day", {"block": "Oct 6"}, 7),
        ("a-puzzle-a-day", {"block": "Jan 25"}, 216),
        ("genius-square", {"block": "A6 B1 B5 D1 E3 F2 F4"}, 11),
        ("pentominoes", {"box": "5x5", "spare": True}, 107),
        pytest.param("a-puzzle-a-day", {"gaps": True}, 59787, marks=pytest.mark.slow),
        pytest.param("genius-square", {"block": "A1 A3 A4 A5 A6 E3 E4"}, 22317, marks=pytest.mark.slow),
    ],
)
def test_puzzles_that_need_options(name, options, expected):
    assert int(packsat.count(packsat.load(name, **options), backend="bitset")) == expected


@pytest.mark.slow
def test_the_published_count_of_the_iq_pyramid_has_upright_ls_twice():
    ells = [
        next(piece for piece in packing.pieces if piece.name == "L")
        for packing in packsat.packings("iq-puzzler-pro-pyramid")
    ]
    upright = sum(len({z for _, _, z in piece.cells}) > 1 for piece in ells)
    assert (upright, len(ells) + upright) == (1020, 4360)


@pytest.mark.parametrize("backend", ["cpsat", "pysat"])
@pytest.mark.parametrize("name", ["soma", "pentominoes-3x20", "dominoes-6x6"])
def test_general_solvers(backend, name):
    assert int(packsat.count(name, backend=backend)) == QUICK[name][2]


@pytest.mark.parametrize("precheck", [True, False])
@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("rule", RULES)
def test_rules(backend, rule, precheck):
    tables, counts = RULES[rule]
    text = "[board]\n" + "\n[[pieces]]\n".join(tables).replace("; ", "\n")
    assert_counts(packsat.loads(text), counts, backend=backend, precheck=precheck)


def test_the_separate_parts_of_a_board_are_not_turned_one_by_one():
    trays = {"picture": "#####..##\n#####..##\n#####...."}
    pieces = [{"set": "pentominoes", "without": list("FILNTWXYZ")}, {"box": [2, 2]}]
    assert int(packsat.count({"board": trays, "pieces": pieces})) == 4
