"""The colour of each piece, which is the same in every picture of a puzzle.

A name has one colour. Copies that touch each other get different shades of it. Among dozens of names many
colours look alike, so there any piece takes another shade if its own is too close to a neighbour's.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import count, product
from math import dist

from packsat.decoders.drawing.colours import Colour, palette_colour
from packsat.models.lattice import Cell
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape

_MOST_VISITED_CELLS = 16  # larger boxes are compared by their corners, since they may have millions of cells
_MOST_NAMES_TOLD_APART = 32
_LARGEST_BOARD = 100_000  # on which the neighbours of all pieces are found cell by cell
_SHADES_TRIED = 24
_CLEAR_DISTANCE = 70  # between colours; one so far from another differs also in a terminal's 256 colours


def colour_of_name(puzzle: Puzzle, name: str, shade: int = 0) -> Colour:
    return palette_colour(puzzle.numbers[name] - 1, shade, among=len(puzzle.numbers))


def full_colours(packing: Packing) -> list[Colour]:
    """Returns a colour for each of the packing's pieces. The order of their list makes no difference."""
    pieces = packing.pieces
    if len(packing.puzzle.numbers) > _MOST_NAMES_TOLD_APART and packing.board.shape.volume <= _LARGEST_BOARD:
        return _contrasting_colours(packing)
    copies: defaultdict[str, list[int]] = defaultdict(list)
    for at in sorted(range(len(pieces)), key=lambda at: pieces[at].shape.anchor):
        copies[pieces[at].name].append(at)
    shades: dict[int, int] = {}
    for places in copies.values():
        shades.update(zip(places, _shades([pieces[at].shape for at in places]), strict=True))
    return [colour_of_name(packing.puzzle, piece.name, shades[at]) for at, piece in enumerate(pieces)]


def _contrasting_colours(packing: Packing) -> list[Colour]:
    """Returns, for each piece, the first shade that is clear of its earlier neighbours, or the clearest."""
    order = sorted(enumerate(packing.pieces), key=lambda each: (each[1].shape.anchor, each[1].name))
    colours: list[Colour] = []
    for (_, piece), touching in zip(order, _earlier_neighbours([it.shape for _, it in order]), strict=True):
        shades = [colour_of_name(packing.puzzle, piece.name, shade) for shade in range(_SHADES_TRIED)]
        colours.append(max(shades, key=partial(_clearance, {colours[at] for at in touching})))
    return [colour for _, colour in sorted(zip((at for at, _ in order), colours, strict=True))]


def _clearance(others: Iterable[Colour], colour: Colour) -> float:
    return min([_CLEAR_DISTANCE, *(dist(colour, other) for other in others)])


def _shades(copies: Sequence[Shape]) -> list[int]:
    """Returns, for each copy, the first shade that no earlier copy has which touches it."""
    are_large_boxes = all(isinstance(copy, Box) and copy.volume > _MOST_VISITED_CELLS for copy in copies)
    shades: list[int] = []
    for touching in _earlier_boxes(copies) if are_large_boxes else _earlier_neighbours(copies):
        taken = {shades[at] for at in touching}
        shades.append(next(shade for shade in count() if shade not in taken))
    return shades


def _earlier_neighbours(shapes: Sequence[Shape]) -> Iterator[list[int]]:
    """Yields, for each shape, the earlier ones that have a cell next to one of its own."""
    owners: dict[Cell, int] = {}
    for at, shape in enumerate(shapes):
        around = (other for cell in shape.cells for other in shape.lattice.neighbours(cell))
        yield [owners[cell] for cell in around if cell in owners] if owners else []
        owners.update(dict.fromkeys(shape.cells, at))


def _earlier_boxes(boxes: Sequence[Shape]) -> Iterator[list[int]]:
    """Yields, for each box, the earlier ones that share a face with it."""
    # Boxes are filed by the blocks of a coarse grid that they reach, so each meets only those nearby.
    block = [max(box.size[axis] for box in boxes) for axis in range(3)]
    in_block: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
    for at, box in enumerate(boxes):
        sides = zip(box.origin, box.size, block, strict=True)
        reached = list(product(*({low // step, (low + side) // step} for low, side, step in sides)))
        near = {other for key in reached for other in in_block[key]}
        yield [other for other in near if _share_a_face(boxes[other], box)]
        for key in reached:
            in_block[key].append(at)


def _share_a_face(first: Shape, second: Shape) -> bool:
    spans = zip(first.origin, first.size, second.origin, second.size, strict=True)
    # These are the lengths that the two have in common along each axis. A gap makes one negative.
    least, middle, _ = sorted(min(a + a_side, b + b_side) - max(a, b) for a, a_side, b, b_side in spans)
    return least == 0 < middle
