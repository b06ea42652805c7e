"""The first page: a title, and each piece once, so that a builder can find it on the table."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from packsat.assembly.sight import seen_pixels
from packsat.assembly.steps import Assembly
from packsat.decoders.drawing import captions
from packsat.decoders.drawing.new_pieces import hint_notes, restart_notes
from packsat.decoders.geometry.extents import extent_of
from packsat.decoders.svg.corner_view import from_a_corner, size_from_a_corner
from packsat.decoders.svg.figure import Figure, caption, element, in_rows, stacked
from packsat.decoders.svg.scene import Item, Scene, frame_around, packing_scene, scale_for
from packsat.decoders.svg.sheets.layer_plan import layer_plan, on_ground
from packsat.decoders.svg.sheets.pages import GAP, SMALL_FONT, WIDTH, filled_with, panel
from packsat.decoders.svg.top_view import from_above, layer_runs
from packsat.models.lattice import Motion
from packsat.models.packing import Packing
from packsat.models.piece import Piece
from packsat.models.shape import Box, Shape, with_fewest_layers
from packsat.models.words import counted

_ROOMS = (175, 150, 125)  # for the picture of the largest piece
_LEAST_SEEN_PIXELS = 10  # about a quarter of a cube
_MOST_TURNED_CELLS = 500  # a larger piece is shown as its file has it
_TWINS_KEY = "Two pieces in one frame are mirror twins. They look alike, but one cannot replace the other."


def title_and_parts(packing: Packing, assembly: Assembly) -> list[Figure]:
    """Returns the pages with the title and the parts. The pieces are drawn smaller if that saves a page."""
    title = caption(packing.puzzle.title or "Assembly instructions", 28, bold=True, width=WIDTH)
    hints = [caption(it, 15, bold=True, width=WIDTH) for it in hint_notes(packing) + restart_notes(packing)]
    head = replace(stacked([title, *hints, caption(_summary(packing, assembly), 15)], 4), width=WIDTH)
    names = sorted({piece.name for piece in packing.pieces}, key=packing.puzzle.numbers.__getitem__)
    groups = sorted(_with_their_twins(packing, names), key=len)
    key = panel("The parts", [_TWINS_KEY] if len(groups) < len(names) else [], [])
    shapes = [shape for group in groups for shape in group.values()]
    painters = (_Painter(packing, shapes, room) for room in _ROOMS)
    return min((filled_with([head, key, *map(painter.group, groups)]) for painter in painters), key=len)


def _summary(packing: Packing, assembly: Assembly) -> str:
    """Returns a line such as "7 pieces in a space of 3×3×3, built in 7 steps"."""
    board, pieces = packing.board, counted(len(packing.pieces), "piece")
    if isinstance(board.shape, Box):
        space = captions.size_text(board.shape.size, board.flat, "×")
    elif board.shape.lattice.is_cubic:
        space = counted(board.shape.volume, "cell")
    else:
        space = captions.amount_text(board.shape)
    return f"{pieces} in a space of {space}, built in {counted(len(assembly.steps), 'step')}"


def _with_their_twins(packing: Packing, names: Sequence[str]) -> Iterator[dict[str, Shape]]:
    """Yields single pieces and pairs of mirror twins, by name, turned so that twins face each other."""
    puzzle, flat = packing.puzzle, packing.board.flat
    mirror = puzzle.lattice.upright_mirror
    waiting = {name: _ways_to_hold(puzzle.pieces[puzzle.numbers[name] - 1], flat) for name in names}
    for name in names:
        if (shapes := waiting.pop(name, None)) is None:
            continue
        image = shapes[0].moved(mirror)
        twins = (other for other, ways in waiting.items() if image in ways and shapes[0] not in ways)
        twin = None if image in shapes else next(twins, None)
        if twin is None:
            yield {name: shapes[0] if flat else _clearest(shapes, [])}
        else:
            del waiting[twin]
            shape = shapes[0] if flat else _clearest(shapes, [mirror])
            yield {name: shape, twin: shape.moved(mirror)}


def clearest_way_to_hold(piece: Piece, flat: bool) -> Shape:
    shapes = _ways_to_hold(piece, flat)
    return shapes[0] if flat else with_fewest_layers(_clearest(shapes, []))


def _ways_to_hold(piece: Piece, flat: bool) -> tuple[Shape, ...]:
    """Returns the orientations that a hand can give a piece, even one that the puzzle does not let turn."""
    if piece.turn == "none":
        piece = replace(piece, turn="upright" if flat else "any")
    return piece.orientations(flat)


def _clearest(shapes: Sequence[Shape], mirrors: Sequence[Motion]) -> Shape:
    """Returns the orientation in which the least seen cube shows most, in the piece and in its images."""
    if not _can_hide_cubes(shapes[0]):
        return min(shapes, key=lambda shape: shape.size[2])

    def clearness(shape: Shape) -> tuple[int, int, int, int]:
        pixels = seen_pixels(shape) + [seen for each in mirrors for seen in seen_pixels(shape.moved(each))]
        return -pixels.count(0), min(pixels), -shape.size[2], sum(pixels)

    return max(shapes, key=clearness)


def _can_hide_cubes(shape: Shape) -> bool:
    """Returns whether a view from a corner may hide a cube, in a shape small enough to check that."""
    return shape.lattice.is_cubic and not isinstance(shape, Box) and shape.volume <= _MOST_TURNED_CELLS


class _Painter:
    def __init__(self, packing: Packing, shapes: Sequence[Shape], room: float) -> None:
        self._copies = Counter(piece.name for piece in packing.pieces)
        self._room, self._flat, self._has_sizes = room, packing.board.flat, packing.puzzle.rectangles
        sides = [extent_of(shape).size if self._flat else size_from_a_corner(shape) for shape in shapes]
        longest = max(map(max, sides), default=1)
        self._whole = packing_scene(packing, scale_for(longest, room, packing.puzzle.lattice))
        pairs = zip(packing.pieces, self._whole.items, strict=True)
        self._first_copy = {piece.name: item for piece, item in reversed(list(pairs))}

    def group(self, shapes: Mapping[str, Shape]) -> Figure:
        """Returns the picture of one piece, or of two mirror twins in a frame."""
        figures = [self._part(name, shape) for name, shape in shapes.items()]
        return _framed(in_rows(figures, WIDTH, GAP), "mirror twins" if len(shapes) > 1 else "")

    def _part(self, name: str, shape: Shape) -> Figure:
        """Returns the pictures of one piece, under its title and its number of copies."""
        item, copies = self._first_copy[name], self._copies[name]
        title = item.title if copies == 1 or self._has_sizes else captions.printable(name)
        heading = caption(title if copies == 1 else f"{title}: {copies} pieces", 14, bold=True, width=220)
        if self._has_sizes:
            shape = item.shape  # turned as the sides in its title are listed
        elif not self._flat:
            shape = with_fewest_layers(shape)
        scene = replace(self._whole, items=[Item(shape, item.colour)], frame=frame_around(shape), board=None)
        return stacked([heading, self._pictures(scene, shape)], 5)

    def _pictures(self, scene: Scene, shape: Shape) -> Figure:
        """Returns a view of the piece, and a plan of its layers if that view cannot show it whole."""
        has_balls = shape.lattice.has_balls
        if self._flat or (has_balls and shape.size[2] == 1):
            return from_above(scene, shape.origin[2])
        views = [from_a_corner(scene)]
        if has_balls or (_can_hide_cubes(shape) and min(seen_pixels(shape)) < _LEAST_SEEN_PIXELS):
            scene = on_ground(scene, scene.frame)
            views.append(layer_plan(scene, layer_runs(scene), self._room, self._room, shape))
        return in_rows(views, WIDTH, GAP)


def _framed(figure: Figure, note: str) -> Figure:
    """Returns the figure and the note in a frame. With no note the frame is unseen, so that parts line up."""
    content = stacked([figure, caption(note, SMALL_FONT)], 5)
    width, height = content.width + GAP, content.height + GAP
    frame = element("rect", width=width, height=height, rx=6, fill="none", stroke="#555555")
    return Figure(width, height, [content.at(GAP / 2, GAP / 2), *([frame] if note else [])])
