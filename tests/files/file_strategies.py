"""Random puzzles for the writers, and damaged files for the readers."""

from file_samples import EVERY_KEY, RECTANGLES, TOML, xmpuzzle
from hypothesis import strategies as st

from packsat.models.board import Board
from packsat.models.lattice import ORIGIN
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import shape_of

SAMPLES = [
    RECTANGLES,
    "Blocks\n2\n1x2x3\n2,0 x 2 x 2  # cube\n",
    TOML,
    EVERY_KEY,
    "AA.B\nA.BB\n\nA...\n",
    " # # +\n # . #\n",
    xmpuzzle(
        '<voxel x="2" y="1" z="1" name="D">#1#</voxel><voxel x="2" y="2" z="1">#1+_#</voxel>',
        '<shape id="0" min="0" max="2"/>',
        head='<gridType type="0"/><colors><color/></colors>',
        attributes='maxHoles="0"',
        pairs='<pair piece="0" result="0"/>',
    ),
]
SCRAPS = [
    *"\n\t \"'#.,;x+-=[]{}<>_\\²٣é\0",
    "",
    "0",
    "1",
    "-1",
    "2.5",
    "9" * 12,
    "true",
    "nan",
    '"any"',
    "[]",
]

_WORDS = st.sampled_from(
    ["a", "red", "0", "light blue", ".", "checkerboard", 'é"\\', "<&>", "#", "[[pieces]]"]
)
_NAMES = st.text(st.characters(exclude_categories=["C", "Z"]), max_size=3) | _WORDS


@st.composite
def damaged_files(draw):
    text = draw(st.sampled_from(SAMPLES))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(st.sampled_from(SCRAPS)) + text[start + draw(st.integers(0, 6)) :]
    return text


@st.composite
def _shapes(draw, flat, low=0):
    side = st.integers(low, 2)
    cells = draw(
        st.lists(st.tuples(side, side, st.just(0) if flat else side), min_size=1, max_size=6, unique=True)
    )
    colours = st.lists(st.just("") | _WORDS, min_size=len(cells), max_size=len(cells))
    return shape_of(cells, draw(st.just([]) | colours))


@st.composite
def _pieces(draw, flat):
    least = draw(st.integers(0, 2))
    return Piece(
        draw(_shapes(flat)).at(ORIGIN),
        draw(_NAMES),
        least,
        draw(st.none() | st.integers(least, 3)),
        draw(st.sampled_from(["any", "upright", "none"])),
        distinct=draw(st.booleans()),
    )


@st.composite
def _boards(draw, flat):
    shape = draw(_shapes(flat, low=draw(st.sampled_from([0, -1]))))
    cells = st.sampled_from(shape.cells)
    labels = draw(st.dictionaries(cells, _WORDS, max_size=2))
    return Board(
        shape,
        flat,
        optional=draw(st.frozensets(cells)),
        gaps=draw(st.none() | st.just(True) | st.integers(0, 3)),
        fits=draw(st.none() | st.frozensets(st.tuples(_WORDS, _WORDS), max_size=3)),
        labels=tuple((labels[cell], cell) for cell in sorted(labels)),
    )


@st.composite
def puzzles(draw):
    flat = draw(st.booleans())
    pieces = draw(st.lists(_pieces(flat), min_size=1, max_size=3))
    return Puzzle(tuple(pieces), draw(_boards(flat)), draw(_NAMES))
