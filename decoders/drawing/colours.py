"""A colour for each piece, the same in every format."""

from colorsys import hls_to_rgb
from itertools import chain, count

from packsat.models.puzzle import Puzzle

_GOLDEN_TURN = (5**0.5 - 1) / 2  # steps of this size keep any run of hues far apart
_LIGHTNESS = (0.62, 0.76, 0.52)


def piece_colour(index: int) -> tuple[int, int, int]:
    """Red, green and blue from 0 to 255, light enough to carry black text."""
    red, green, blue = hls_to_rgb(index * _GOLDEN_TURN % 1, _LIGHTNESS[index % 3], 0.65)
    return round(red * 255), round(green * 255), round(blue * 255)


Colour = tuple[int, int, int]

WHITE: Colour = (255, 255, 255)
BOARD_GREY: Colour = (226, 226, 222)

# Other names take the unused ones in alphabetical order, which suits B and W, or dark and light.
_KNOWN: dict[str, Colour] = {
    "black": (40, 40, 40),
    "white": WHITE,
    "red": (214, 40, 40),
    "blue": (36, 92, 214),
    "green": (30, 150, 70),
    "yellow": (250, 214, 30),
    "orange": (245, 135, 20),
    "purple": (130, 60, 180),
    "brown": (130, 84, 44),
    "pink": (250, 160, 195),
    "grey": (135, 135, 135),
}


def paints_of(puzzle: Puzzle) -> dict[str, Colour]:
    """A different colour for each colour name on the pieces or the board."""
    shapes = [piece.shape for piece in puzzle.pieces] + ([puzzle.board.shape] if puzzle.board else [])
    names = sorted({name for shape in shapes for name in shape.colours if name})
    unused = dict(_KNOWN)
    meant = {name: unused.pop(name.lower().replace("gray", "grey"), None) for name in names}
    spare = chain(unused.values(), map(piece_colour, count()))
    return {name: colour or next(spare) for name, colour in meant.items()}


def mixed(base: Colour, added: Colour, share: float) -> Colour:
    red, green, blue = (round(old + (new - old) * share) for old, new in zip(base, added, strict=True))
    return red, green, blue


def tinted(base: Colour, paint: Colour | None) -> Colour:
    """A painted cube in a 3D view, with enough of its piece's colour left to tell the pieces apart."""
    return base if paint is None else mixed(base, paint, 0.6)


def ink_on(colour: Colour) -> str:
    """Dark or white, whichever can be read on this colour."""
    red, green, blue = colour
    return "#111111" if 0.3 * red + 0.59 * green + 0.11 * blue > 115 else "#ffffff"


def hex_code(colour: Colour) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)
