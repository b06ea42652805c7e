"""Assembly instructions in text. Cubes are drawn as in the `iso` format, and other grids as in `grid`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import prod

from packsat.assembly.steps import Assembly, Shapes, Step, assembly_of, most_steps
from packsat.decoders.drawing import step_captions
from packsat.decoders.drawing.captions import cells_text, gap_notes, piece_labels, piece_titles
from packsat.decoders.drawing.limits import refuse_above, refuse_many_cells
from packsat.decoders.drawing.new_pieces import hint_notes, restart_notes
from packsat.decoders.drawing.piece_colours import full_colours
from packsat.decoders.drawing.style import Style
from packsat.decoders.registry import OutputFile
from packsat.decoders.text import grid, iso
from packsat.decoders.text.canvas import Canvas, TextItem, draw_items, left_column, picture_area
from packsat.models.lattice import Cell
from packsat.models.packing import Packing
from packsat.models.shape import bounding_box

_MOST_CHARACTERS = 20_000_000
_MOST_DRAWN_CELLS = 1_200_000
_MOST_CELL_WIDTH = 5  # in a plan: a label, a mark and a space
_LINE_WIDTH = 100
_BETWEEN_LAYERS = "   "
_MOVED, _WALL = grid.NEW, "#"

Paragraph = list[str]


def draw(packing: Packing, style: Style) -> list[OutputFile]:
    """Returns one text: a preface, the words and pictures of each step, and then the whole packing."""
    _refuse_large(packing)
    titles = piece_titles(packing)
    assembly = assembly_of(packing, style.open, titles)
    if not assembly.is_plain:
        _refuse_large_frames(assembly)
    pictures = (_IsoPictures if packing.puzzle.lattice.is_cubic else _GridPictures)(packing, assembly, style)
    flat = packing.board.flat and assembly.is_plain  # a slide may lift a flat piece
    lying = [
        f"Already in place: {titles[at]} at {cells_text(it, flat)}" for at, it in assembly.already_in.items()
    ]
    parts = [hint_notes(packing) + restart_notes(packing), *pictures.preface(), lying]
    for number, step in enumerate(assembly.steps, 1):
        words = [step_captions.heading(number, assembly, titles), step_captions.sentence(step, titles)]
        for at, shape in step.moving.items():
            whose = f" of {pictures.labels[at]}" if len(step.moving) > 1 else ""
            words.append(f"Cells{whose}: {cells_text(shape, flat)}")
        parts += [words, *pictures.of_step(step)]
    return [OutputFile(iso.paragraphs([*parts, [step_captions.last_heading(packing)], *pictures.of_whole()]))]


class _GridPictures:
    """Shows the board's layers after each step, with the new piece marked."""

    def __init__(self, packing: Packing, assembly: Assembly, style: Style) -> None:
        self._packing, self._assembly, self._style = packing, assembly, style
        self.labels, self._colours = piece_labels(packing), full_colours(packing)

    def preface(self) -> Iterator[Paragraph]:
        flat = self._packing.board.flat
        view = "the board from above" if flat else "the layers from above, the lowest on the left"
        key = f"Each step shows {view}. The new piece has a {_MOVED}."
        yield [key, *step_captions.tilting_notes(self._assembly)]

    def of_step(self, step: Step) -> Iterator[Paragraph]:
        board = self._packing.board.shape
        marks = dict.fromkeys(board.cells, ".") | _marks(step, self.labels)
        colours = {cell: self._colours[at] for at, shape in step.moving.items() for cell in shape.cells}
        width = max(map(len, self.labels)) + len(_MOVED)  # the same in every step
        yield grid.layers_text(board, marks, colours if self._style.colour else {}, width).splitlines()

    def of_whole(self) -> Iterator[Paragraph]:
        yield grid.packing_text(self._packing, self._style).splitlines()
        yield gap_notes(self._packing)


class _IsoPictures:
    """Shows what goes in, above the assembly after the step with the moved pieces shaded."""

    def __init__(self, packing: Packing, assembly: Assembly, style: Style) -> None:
        self._packing, self._assembly, self._style = packing, assembly, style
        self.labels, self._items = piece_labels(packing), iso.labelled_items(packing, style)
        moved = (shape for step in assembly.steps for shape in step.moving.values())
        self._left = left_column([*assembly.already_in.values(), *moved])
        self._canvas = Canvas(self._left)

    def preface(self) -> Iterator[Paragraph]:
        if not self._assembly.is_plain:
            yield [
                *step_captions.how_to_hold(self._assembly),
                f"The pieces that have just moved are shaded, and have a {_MOVED} in the plan of the layers.",
            ]
        if walls := self._assembly.walls:
            note = f"Its walls are {_WALL} in the plans, and are left out of the steps' pictures."
            yield [f"{step_captions.box_sentence(self._packing.board)}.", note]
            yield draw_items([TextItem(walls)])
            yield _plan(dict.fromkeys(walls.cells, _WALL))

    def of_step(self, step: Step) -> Iterator[Paragraph]:
        moving = self._items_at(step.moving)
        if len(moving) == 1:  # several need their labels to be told apart
            moving = {at: replace(item, label="") for at, item in moving.items()}
        if step.way and step.distance is None:
            yield draw_items(list(moving.values()), self._left)
        shaded = {at: replace(item, fill=iso.SHADE) for at, item in moving.items()} if step.way else moving
        yield self._canvas.draw(self._items_at(step.resting) | shaded)
        if not self._assembly.is_plain:
            yield _plan(_marks(step, self.labels))

    def of_whole(self) -> Iterator[Paragraph]:
        yield iso.packing_text(self._packing, self._style).splitlines()

    def _items_at(self, shapes: Shapes) -> dict[int, TextItem]:
        """Returns the items of these pieces. One that has not moved keeps its item, to save redrawing it."""
        for at, shape in shapes.items():
            if self._items[at].shape is not shape:
                self._items[at] = replace(self._items[at], shape=shape)
        return {at: self._items[at] for at in shapes}


def _marks(step: Step, labels: Sequence[str]) -> dict[Cell, str]:
    """Returns the text for each cell that is filled after the step."""
    marks = {cell: labels[at] for at, shape in step.resting.items() for cell in shape.cells}
    marks |= {cell: labels[at] + _MOVED for at, shape in step.moving.items() for cell in shape.cells}
    return marks | dict.fromkeys(step.walls.cells if step.walls else (), _WALL)


def _plan(marks: Mapping[Cell, str]) -> Paragraph:
    """Returns the layers of these cubes side by side, from the bottom up. An empty cell shows a dot."""
    xs, ys, zs = (range(min(along), max(along) + 1) for along in zip(*marks, strict=True))
    cell_width = max(map(len, marks.values()))

    def row(y: int, z: int) -> str:
        return " ".join(marks.get((x, y, z), ".").ljust(cell_width) for x in xs)

    layers = [[f"z = {z}", *(row(y, z) for y in reversed(ys))] for z in zs]
    width = max(len(line) for layer in layers for line in layer)
    abreast = max(_LINE_WIDTH // (width + len(_BETWEEN_LAYERS)), 1)
    lines = []
    for first in range(0, len(layers), abreast):
        rows = zip(*layers[first : first + abreast], strict=True)
        lines += ["", *(_BETWEEN_LAYERS.join(part.ljust(width) for part in each).rstrip() for each in rows)]
    return lines[1:]


def _refuse_large(packing: Packing) -> None:
    shapes = [piece.shape for piece in packing.pieces]
    if not packing.puzzle.lattice.is_cubic:
        places = len(shapes) * prod(packing.board.shape.size)
        refuse_above(
            _MOST_DRAWN_CELLS, places, "places over all steps", "steps", "`format=svg` draws it once"
        )
        return
    refuse_many_cells(shapes, "steps")
    cells = most_steps(packing) * sum(shape.volume for shape in shapes)
    refuse_above(_MOST_DRAWN_CELLS, cells, "cells over all steps", "steps")
    characters = len(shapes) * picture_area(bounding_box(shapes).size)
    refuse_above(_MOST_CHARACTERS, characters, "characters", "steps")


def _refuse_large_frames(assembly: Assembly) -> None:
    """Refuses pictures that are too large because slides and walls reach beyond the packing."""
    frames = [step.frame for step in assembly.steps]
    if assembly.walls:
        frames.append(bounding_box([assembly.walls]))
    characters = sum(picture_area(frame.size) + _MOST_CELL_WIDTH * frame.volume for frame in frames)
    refuse_above(_MOST_CHARACTERS, characters, "characters", "steps")
