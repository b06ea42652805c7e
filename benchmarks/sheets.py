"""Times `solve` on sheets that are cut into rectangles with no straight cut from edge to edge.

python benchmarks/sheets.py
"""

from random import Random

Size = tuple[int, int]


def cut_sheet(size: Size, pieces: int, random: Random) -> list[Size]:
    """The first cut is a pinwheel of five. Then large parts are cut again, by a pinwheel or in two."""
    parts = _pinwheel(size, random)
    while len(parts) < pieces:
        (part,) = random.choices(parts, [(width * height) ** 2 for width, height in parts])
        if len(parts) + 4 <= pieces and min(part) >= 3 and random.random() < 0.7:
            smaller = _pinwheel(part, random)
        else:
            smaller = _halves(part, random)
        parts.remove(part)
        parts += smaller
    random.shuffle(parts)
    return parts


def _pinwheel(size: Size, random: Random) -> list[Size]:
    (left, right), (low, high) = (sorted(random.sample(range(1, side), 2)) for side in size)
    width, height = size
    arms = [(right, low), (width - right, high), (width - left, height - high), (left, height - low)]
    return [*arms, (right - left, high - low)]


def _halves(size: Size, random: Random) -> list[Size]:
    width, height = size
    if width >= height:
        cut = random.randrange(1, width)
        return [(cut, height), (width - cut, height)]
    cut = random.randrange(1, height)
    return [(width, cut), (width, height - cut)]
