"""The colours that all formats share.

Each entry of a puzzle gets a colour by its index. A paint is the colour that stands for a colour name in
the puzzle.
"""

from colorsys import hls_to_rgb
from itertools import chain, count

from packsat.decoders.drawing.spread import puzzle_shapes
from packsat.models.puzzle import Puzzle

Colour = tuple[int, int, int]

BLACK: Colour = (0, 0, 0)
WHITE: Colour = (255, 255, 255)
BOARD_GREY: Colour = (226, 226, 222)
WALL_GREY: Colour = (150, 150, 150)
GLASS_GREY: Colour = (96, 112, 128)
OPENING_BLUE: Colour = (0, 96, 208)

_GOLDEN_TURN = (5**0.5 - 1) / 2  # steps of this size keep any run of hues far apart
_LIGHTNESS = (0.62, 0.76, 0.52)
_LIGHTNESS_OF_SHADES = (0, 0.12, -0.12)  # added to that of the colour itself
_WIDEST_HUE_STEP = 0.09  # between shades, as a share of the colour circle

# Other names, sorted, take the unused paints in this order. That suits B and W, or dark and light.
_NAMED_PAINTS: dict[str, Colour] = {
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


def palette_colour(index: int, shade: int = 0, among: int = 1) -> Colour:
    """Returns red, green and blue from 0 to 255, light enough to carry black text.

    The first three shades differ in lightness. Further ones also lean to the hues on either side in turn,
    and less so if the colour is one `among` many, so that they are not taken for another piece.
    """
    ring, place = divmod(shade, 3)
    lean = (-1) ** ring * ((ring + 1) // 2) * min(_WIDEST_HUE_STEP, max(0.15 / among, 0.025))
    lightness = _LIGHTNESS[index % 3] + _LIGHTNESS_OF_SHADES[place]
    red, green, blue = hls_to_rgb((index * _GOLDEN_TURN + lean) % 1, lightness, 0.65)
    return round(red * 255), round(green * 255), round(blue * 255)


def paints_of(puzzle: Puzzle) -> dict[str, Colour]:
    """Returns a different paint for each colour name on the pieces or the board."""
    names = sorted({name for shape in puzzle_shapes(puzzle) for name in shape.colours if name})
    unused = dict(_NAMED_PAINTS)
    named = {name: unused.pop(name.lower().replace("gray", "grey"), None) for name in names}
    spare = chain(unused.values(), map(palette_colour, count()))
    return {name: paint or next(spare) for name, paint in named.items()}


def mixed(base: Colour, added: Colour, share: float) -> Colour:
    red, green, blue = (round(old + (new - old) * share) for old, new in zip(base, added, strict=True))
    return red, green, blue


def pale(colour: Colour) -> Colour:
    return mixed(colour, WHITE, 0.82)


def at_brightness(colour: Colour, wanted: int) -> Colour:
    """Returns the same hue, as light as this grey. Such colours keep their contrast in black and white."""
    if wanted < min(_brightness(colour), 128):  # a pastel would turn muddy if it kept its share of white
        red, green, blue = (round(part - 0.8 * min(colour)) for part in colour)
        colour = red, green, blue
    now = _brightness(colour)
    if now > wanted:
        return mixed(colour, BLACK, 1 - wanted / now)
    return mixed(colour, WHITE, (wanted - now) / (255 - now))


def seam_on(colour: Colour) -> Colour:
    """Returns the colour of the thin lines between the cells of one piece."""
    return mixed(colour, BLACK, 0.25) if _brightness(colour) > 100 else mixed(colour, WHITE, 0.4)


def tinted(base: Colour, paint: Colour | None) -> Colour:
    """Returns a painted cube's colour in a 3D view, with enough of `base` left to tell the pieces apart."""
    return base if paint is None else mixed(base, paint, 0.6)


def ink_on(colour: Colour) -> str:
    """Returns the hex code of dark or white, whichever can be read on this colour."""
    return "#111111" if _brightness(colour) > 115 else "#ffffff"


def _brightness(colour: Colour) -> float:
    red, green, blue = colour
    return 0.3 * red + 0.59 * green + 0.11 * blue


def hex_code(colour: Colour) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)
