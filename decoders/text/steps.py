"""Assembly instructions in isometric ASCII."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from packsat.assembly.steps import Assembly, Step, assembly_of, most_steps
from packsat.decoders.drawing import step_captions
from packsat.decoders.drawing.captions import cells_text, piece_labels, piece_titles
from packsat.decoders.drawing.limits import refuse_above, refuse_many_cells
from packsat.decoders.drawing.new_pieces import hint_notes
from packsat.decoders.drawing.style import Style
from packsat.decoders.text.canvas import Canvas, TextItem, draw_items, left_column, picture_area
from packsat.decoders.text.iso import SHADE, draw_packing as draw_whole, labelled_items, paragraphs
from packsat.decoders.text.layer_plan import MOST_CELL_WIDTH, layer_plan
from packsat.models.packing import Packing
from packsat.models.shape import Shape, bounding_box

_MOST_CHARACTERS = 10_000_000
_MOST_DRAWN_CELLS = 1_000_000
_MOVED, _WALL = "*", "#"

Paragraph = list[str]


def draw_packing(packing: Packing, style: Style) -> str:
    """What goes in, above the assembly after the step with the moved pieces shaded; then the whole."""
    _refuse_large(packing)
    assembly = assembly_of(packing, style.open, piece_titles(packing))
    if not assembly.is_plain:
        _refuse_large_frames(assembly)
    writer = _Writer(packing, assembly, style)
    parts = [hint_notes(packing), *writer.preface()]
    for number, step in enumerate(assembly.steps, 1):
        parts += writer.step(number, step)
    return paragraphs(
        [*parts, [step_captions.last_heading(packing)], draw_whole(packing, style).splitlines()]
    )


class _Writer:
    def __init__(self, packing: Packing, assembly: Assembly, style: Style) -> None:
        self._assembly = assembly
        self._board = packing.board
        self._items = labelled_items(packing, style)
        self._labels, self._titles = piece_labels(packing), piece_titles(packing)
        self._flat = packing.board.flat and assembly.is_plain  # a slide may lift a flat piece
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
            yield [f"{step_captions.box_sentence(self._board)}.", note]
            yield draw_items([TextItem(walls)])
            yield layer_plan([(_WALL, walls)])
        yield [
            f"Already in place: {self._titles[at]} at {cells_text(shape, self._flat)}"
            for at, shape in self._assembly.already_in.items()
        ]

    def step(self, number: int, step: Step) -> Iterator[Paragraph]:
        heading = step_captions.heading(number, self._assembly, self._titles)
        yield [heading, step_captions.sentence(step, self._titles), *self._cell_lines(step)]
        moving = self._items_at(step.moving)
        if len(moving) == 1:  # several need their labels to be told apart
            moving = {at: replace(item, label="") for at, item in moving.items()}
        if step.way and step.distance is None:
            yield draw_items(list(moving.values()), self._left)
        shaded = {at: replace(item, fill=SHADE) for at, item in moving.items()} if step.way else moving
        yield self._canvas.draw(self._items_at(step.resting) | shaded)
        if not self._assembly.is_plain:
            yield self._plan(step)

    def _cell_lines(self, step: Step) -> Iterator[str]:
        for at, shape in step.moving.items():
            whose = f" of {self._labels[at]}" if len(step.moving) > 1 else ""
            yield f"Cells{whose}: {cells_text(shape, self._flat)}"

    def _items_at(self, shapes: Mapping[int, Shape]) -> dict[int, TextItem]:
        """A piece that has not moved keeps its item, so that the canvas does not draw it again."""
        for at, shape in shapes.items():
            if self._items[at].shape is not shape:
                self._items[at] = replace(self._items[at], shape=shape)
        return {at: self._items[at] for at in shapes}

    def _plan(self, step: Step) -> Paragraph:
        marked = [(self._labels[at], shape) for at, shape in step.resting.items()]
        marked += [(self._labels[at] + _MOVED, shape) for at, shape in step.moving.items()]
        return layer_plan([*marked, (_WALL, step.walls)] if step.walls else marked)


def _refuse_large(packing: Packing) -> None:
    shapes = [piece.shape for piece in packing.pieces]
    refuse_many_cells(shapes, "steps")
    cells = most_steps(packing) * sum(shape.volume for shape in shapes)
    refuse_above(_MOST_DRAWN_CELLS, cells, "cells over all steps", "steps")
    characters = len(shapes) * picture_area(bounding_box(shapes).size)
    refuse_above(_MOST_CHARACTERS, characters, "characters", "steps")


def _refuse_large_frames(assembly: Assembly) -> None:
    """Slides and walls reach beyond the packing, so these pictures are measured one by one."""
    frames = [step.frame for step in assembly.steps]
    if assembly.walls:
        frames.append(bounding_box([assembly.walls]))
    characters = sum(picture_area(frame.size) + MOST_CELL_WIDTH * frame.volume for frame in frames)
    refuse_above(_MOST_CHARACTERS, characters, "characters", "steps")
