"""A colour for each piece, the same in every format."""

from colorsys import hls_to_rgb

_GOLDEN_TURN = (5**0.5 - 1) / 2  # steps of this size keep any run of hues far apart
_LIGHTNESS = (0.62, 0.76, 0.52)


def piece_colour(index: int) -> tuple[int, int, int]:
    """Red, green and blue from 0 to 255, light enough to carry black text."""
    red, green, blue = hls_to_rgb(index * _GOLDEN_TURN % 1, _LIGHTNESS[index % 3], 0.65)
    return round(red * 255), round(green * 255), round(blue * 255)
