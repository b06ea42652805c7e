"""The panels of `sheets` for an assembly with slides, sub-assemblies or a box.

A step has two pictures, before and after, and a plan of the layers, which shows the notches that face away.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil

from packsat.decoders.drawing import step_captions
from packsat.decoders.drawing.assembly import Assembly, Shapes, Step
from packsat.decoders.drawing.colours import WALL_GREY
from packsat.decoders.svg.arrows import ARROW_LENGTH, with_arrows
from packsat.decoders.svg.figure import Figure, caption, in_rows, stacked
from packsat.decoders.svg.glass_box import GlassBox
from packsat.decoders.svg.oblique_view import oblique_extent, oblique_view
from packsat.decoders.svg.scene import Item, Scene, packing_scene, scale_for, step_scene
from packsat.decoders.svg.top_view import layer_heights, layer_views
from packsat.models.board import Board
from packsat.models.packing import Packing
from packsat.models.shape import Box, Shape, bounding_box

_PICTURE_SHARE = 0.29  # of the panel's width, for each of the two pictures
_SMALL_FONT = 10
_LAYER_GAP, _LAYER_NAME_HEIGHT = 7, 17
_LEAST_LAYER_WIDTH = 14 * 0.65 * _SMALL_FONT  # the name of the bottom layer must fit
_LARGEST_PLAN_SCALE = 18.0


def wide_panels(packing: Packing, assembly: Assembly, width: float, height: float) -> Iterator[Figure]:
    """`width` and `height` are the room for a panel's pictures."""
    painter = _Painter(packing, assembly, width, height)
    yield painter.preface()
    yield from (painter.step(number, step) for number, step in enumerate(assembly.steps, 1))
    yield painter.finished()


class _Painter:
    def __init__(self, packing: Packing, assembly: Assembly, width: float, height: float) -> None:
        self._packing, self._assembly = packing, assembly
        self._picture_width, self._height = _PICTURE_SHARE * width, height
        self._plan_width = width - 2 * self._picture_width
        self._box = GlassBox(packing.board.shape, assembly.walls) if assembly.walls else None
        # One scale serves all steps, so that a piece keeps its size from one to the next.
        self._frame = bounding_box([packing.board.shape, assembly.walls or packing.board.shape])
        frames = [self._frame, *(step.frame for step in assembly.steps)]
        self._whole = replace(packing_scene(packing, min(map(self._scale_for, frames))), board=None)
        self._titles = [item.title for item in self._whole.items]

    def preface(self) -> Figure:
        lines = [*step_captions.HOW_TO_HOLD, "The pieces that move are strong, and the others are pale."]
        walls, already_in = self._assembly.walls, self._assembly.already_in
        scene = self._scene(already_in, {}, self._frame)
        figures = []
        if walls:
            box = step_captions.box_sentence(self._packing.board)
            lines.append(f"{box}. It is drawn as thin glass, with a blue rim around the opening.")
            solid = oblique_view(replace(scene, items=[Item(walls, WALL_GREY)]))
            figures = [self._column("The box", solid), self._column("Inside", self._view(scene, walls))]
        elif already_in:
            figures = [self._column("Already in place", self._view(scene, None))]
        if figures:
            figures.append(self._plan(scene, walls))
        return _panel("Before you start", lines, figures)

    def step(self, number: int, step: Step) -> Figure:
        after = self._scene(step.resting, step.moving, step.frame)
        view = self._view(after, step.walls)
        if step.way is None:
            pictures = [self._column("", view)]
        elif step.distance is None:
            alone = self._scene({}, step.moving, bounding_box(step.moving.values()))
            pushed = with_arrows(view, after, step.moving.values(), step.way)
            pictures = [self._column("Take", oblique_view(alone)), self._column("Put it in this far", pushed)]
        else:
            before = self._scene(step.resting, step.before, step.frame)
            pushed = with_arrows(self._view(before, step.walls), before, step.before.values(), step.way)
            pictures = [self._column("Before", pushed), self._column("After", view)]
        heading = step_captions.heading(number, self._assembly, self._titles)
        words = step_captions.sentence(step, self._titles)
        return _panel(heading, [words], [*pictures, self._plan(after, step.walls)])

    def finished(self) -> Figure:
        scene, walls = replace(self._whole, frame=self._frame), self._assembly.walls
        figures = [self._column("", self._view(scene, walls)), self._plan(scene, walls)]
        return _panel("Finished", [self._packing.puzzle.title], figures)

    def _scale_for(self, frame: Box) -> float:
        across, down = oblique_extent(frame.size)
        return min(
            scale_for(across, self._picture_width - ARROW_LENGTH),
            scale_for(down, self._height - 2 * ARROW_LENGTH),
        )

    def _scene(self, resting: Shapes, moving: Shapes, frame: Box) -> Scene:
        return replace(step_scene(self._whole, resting, moving), frame=frame)

    def _view(self, scene: Scene, walls: Shape | None) -> Figure:
        view = oblique_view(scene)
        return self._box.around(view, scene) if self._box and walls else view

    def _column(self, name: str, picture: Figure) -> Figure:
        """A picture under its name, with room for the arrows around it."""
        nodes = [*caption(name, _SMALL_FONT).elements, picture.at(ARROW_LENGTH / 2, 1.3 * ARROW_LENGTH)]
        return Figure(self._picture_width, picture.height + 2 * ARROW_LENGTH, nodes)

    def _plan(self, scene: Scene, walls: Shape | None) -> Figure:
        """The layers lie on a ruled ground as large as the frame, so that they can be compared."""
        items = [Item(walls, WALL_GREY), *scene.items] if walls else scene.items
        frame = bounding_box(item.shape for item in items)
        ground = Board(frame, flat=False)
        scene = replace(scene, items=items, frame=frame, board=ground, finished=False)
        heights = layer_heights(scene, ground)
        scene = replace(scene, scale=self._plan_scale(frame, len(heights) - 1))
        return _in_columns(list(layer_views(scene, heights, _SMALL_FONT)), self._plan_width)

    def _plan_scale(self, frame: Box, layers: int) -> float:
        """The largest at which the layers fit, in any number of columns."""

        def scale_in(columns: int) -> float:
            across = self._plan_width / columns - _LAYER_GAP
            down = self._height / ceil(layers / columns) - _LAYER_GAP - _LAYER_NAME_HEIGHT
            return min(across / frame.size[0], max(down, _LAYER_NAME_HEIGHT) / frame.size[1])

        most_columns = int(self._plan_width // (_LEAST_LAYER_WIDTH + _LAYER_GAP))
        return min(_LARGEST_PLAN_SCALE, max(map(scale_in, range(1, most_columns + 1))))


def _in_columns(layers: Sequence[Figure], width: float) -> Figure:
    widest = max(layer.width for layer in layers)
    return in_rows((replace(layer, width=widest) for layer in layers), width, _LAYER_GAP)


def _panel(heading: str, lines: Sequence[str], figures: Sequence[Figure]) -> Figure:
    words = stacked((caption(line, letters=100) for line in lines), 1)
    pictures = in_rows(figures, float("inf"), 0)
    return stacked([caption(heading, 15, bold=True, letters=80), words, pictures], 6)
