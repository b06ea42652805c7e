"""The colour of each piece, which is the same in every picture of a puzzle.

A name has one colour. Copies that touch each other get different shades of it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, product

from packsat.decoders.drawing.colours import Colour, palette_colour
from packsat.models.lattice import Cell
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape

_MOST_VISITED_CELLS = 16  # larger boxes are compared by their corners, since they may have millions of cells


def colour_of_name(puzzle: Puzzle, name: str, shade: int = 0) -> Colour:
    return palette_colour(puzzle.numbers[name] - 1, shade, among=len(puzzle.numbers))


def full_colours(packing: Packing) -> list[Colour]:
    """Returns a colour for each of the packing's pieces. The order of their list makes no difference."""
    pieces = packing.pieces
    copies: defaultdict[str, list[int]] = defaultdict(list)
    for at in sorted(range(len(pieces)), key=lambda at: pieces[at].shape.anchor):
        copies[pieces[at].name].append(at)
    shades: dict[int, int] = {}
    for places in copies.values():
        shades.update(zip(places, _shades([pieces[at].shape for at in places]), strict=True))
    return [colour_of_name(packing.puzzle, piece.name, shades[at]) for at, piece in enumerate(pieces)]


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
