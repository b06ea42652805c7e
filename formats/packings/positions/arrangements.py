"""The ways in which people lay a board out in text.

An arrangement says which place on the grid each mark of each row stands for. Arrangements differ in
where the layers go, and in which places that are no cells get a mark all the same.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import product, zip_longest

from packsat.decoders.drawing.board_labels import grid_labels
from packsat.models.board import Board
from packsat.models.lattice import Cell, Lattice
from packsat.models.shape import shape_of

Strip = Sequence[Cell]  # the places in one row of one layer, from left to right
Layer = Sequence[Strip]  # from the back to the front
Arrangement = Sequence[Sequence[Strip]]  # for each row of text, its strips


class Arrangements:
    def __init__(self, board: Board) -> None:
        self.board = board
        self._lattice = board.shape.lattice
        self._by_order: dict[bool, list[Arrangement]] = {}

    def all(self, top_first: bool) -> list[Arrangement]:
        """Returns every arrangement with that order of the layers, the likeliest first."""
        if top_first not in self._by_order:
            self._by_order[top_first] = list(self._arranged(top_first))
        return self._by_order[top_first]

    @property
    def of_the_bottom_layer(self) -> list[Arrangement]:
        return [_one_below_the_other(outline[:1]) for outline in self._outlines]

    @cached_property
    def most_rows(self) -> int:
        _, depth, height = shape_of(self._cells_with_blocked).size
        return depth * height

    @cached_property
    def _cells_with_blocked(self) -> list[Cell]:
        return [*self.board.shape.cells, *(cell for _, cell in self.board.blocked)]

    @cached_property
    def _outlines(self) -> list[list[Layer]]:
        """Returns each choice of the places that have a mark: the `grid` format's, and then wider ones."""
        cells = self.board.shape.cells
        printed = _layers({*cells, *grid_labels(self.board)})
        bare = [_layers(self._cells_with_blocked), _layers(cells)] if self.board.blocked else [printed]
        outlines: list[list[Layer]] = []
        for outline in [printed, *bare, *(it for each in bare for it in _padded(each, self._lattice))]:
            if outline not in outlines:
                outlines.append(outline)
        return outlines

    def _arranged(self, top_first: bool) -> Iterator[Arrangement]:
        for outline in self._outlines:
            layers = outline[::-1] if top_first else outline
            yield _side_by_side(layers)
            if len(layers) > 1:
                yield _one_below_the_other(layers)
        # A pile narrows towards its top, so its layers can be told apart however they stand.
        for outline in self._outlines if self._lattice.has_balls else ():
            if len({sum(map(len, layer)) for layer in outline}) == len(outline) > 1:
                yield _one_below_the_other(outline[::-1])
                yield _side_by_side(outline[::-1])
                for layers in outline, outline[::-1]:
                    yield [list(filter(None, strips)) for strips in zip_longest(*layers)]


def _layers(places: Iterable[Cell]) -> list[Layer]:
    layers: defaultdict[int, defaultdict[int, list[Cell]]] = defaultdict(lambda: defaultdict(list))
    for place in sorted(places):
        layers[place[2]][place[1]].append(place)
    return [[rows[y] for y in sorted(rows, reverse=True)] for _, rows in sorted(layers.items())]


def _padded(layers: Sequence[Layer], lattice: Lattice) -> Iterator[list[Layer]]:
    """Yields the layers with places added: in holes, also on the left, on both sides, and in empty rows."""
    strips = [strip for layer in layers for strip in layer]
    left = min(lattice.column(strip[0]) for strip in strips)
    right = max(lattice.column(strip[-1]) for strip in strips)

    def between(first: int, last: int, y: int, z: int) -> list[Cell]:
        offset, step = lattice.column((0, y, z)), lattice.stagger[0]
        return [(x, y, z) for x in range(-((offset - first) // step), (last - offset) // step + 1)]

    def widened(strip: Strip, leftwards: bool, rightwards: bool) -> Strip:
        first, last = lattice.column(strip[0]), lattice.column(strip[-1])
        return between(left if leftwards else first, right if rightwards else last, *strip[0][1:])

    for sides in (False, False), (True, False), (True, True):
        yield [[widened(strip, *sides) for strip in layer] for layer in layers]
    _, ys, zs = zip(*(strip[0] for strip in strips), strict=True)
    rows = product(range(min(ys), max(ys) + 1), range(min(zs), max(zs) + 1))
    yield _layers(place for y, z in rows for place in between(left, right, y, z))


def _side_by_side(layers: Sequence[Layer]) -> Arrangement:
    rows: defaultdict[int, list[Strip]] = defaultdict(list)
    for layer in layers:
        for strip in layer:
            rows[strip[0][1]].append(strip)
    return [rows[y] for y in sorted(rows, reverse=True)]


def _one_below_the_other(layers: Sequence[Layer]) -> Arrangement:
    return [[strip] for layer in layers for strip in layer]
