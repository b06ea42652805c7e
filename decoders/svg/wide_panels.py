"""The panels of `sheets` for an assembly with slides, sub-assemblies or a box.

A step has two pictures, before and after, and a plan of the layers, which shows the notches that face away.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from packsat.decoders.drawing import step_captions
from packsat.decoders.drawing.assembly import Assembly, Shapes, Step
from packsat.decoders.drawing.colours import WALL_GREY
from packsat.decoders.svg.arrows import ARROW_LENGTH, with_arrows_in_view
from packsat.decoders.svg.figure import Figure, caption, in_rows, stacked
from packsat.decoders.svg.glass_box import GlassBox
from packsat.decoders.svg.layer_plan import SMALL_FONT, layer_plan
from packsat.decoders.svg.oblique_view import oblique_extent, oblique_view
from packsat.decoders.svg.scene import Item, Scene, packing_scene, scale_for, step_scene
from packsat.models.packing import Packing
from packsat.models.shape import Box, Shape, bounding_box

_PICTURE_SHARE = 0.27  # of the panel's width, for each of the two pictures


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
        if walls:
            box = step_captions.box_sentence(self._packing.board)
            lines.append(f"{box}. It is drawn as thin glass, with a blue rim around the opening.")
            solid = oblique_view(replace(scene, items=[Item(walls, WALL_GREY)]))
            figures = [self._column("The box", solid), self._column("Inside", self._view(scene, walls))]
        elif already_in:
            figures = [self._column("Already in place", self._view(scene, None))]
        else:
            return _panel("Before you start", lines, [self._column("The aim", self._view(self._whole, None))])
        return _panel("Before you start", lines, [*figures, self._plan(scene, walls)])

    def step(self, number: int, step: Step) -> Figure:
        after = self._scene(step.resting, step.moving, step.frame)
        view = self._view(after, step.walls)
        if step.way is None:
            pictures = [self._column("", view)]
        elif step.distance is None:
            alone = self._scene({}, step.moving, bounding_box(step.moving.values()))
            pushed = with_arrows_in_view(view, after, step.moving.values(), step.way)
            pictures = [
                self._column("Take", self._view(alone, None)),
                self._column("Put it in this far", pushed),
            ]
        else:
            before = self._scene(step.resting, step.before, step.frame)
            pushed = with_arrows_in_view(
                self._view(before, step.walls), before, step.before.values(), step.way
            )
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
        """Only the plan has labels. Here a nearer piece could hide half of one, and S12 would read as S1."""
        view = oblique_view(replace(scene, items=[replace(item, label="") for item in scene.items]))
        return self._box.around(view, scene) if self._box and walls else view

    def _column(self, name: str, picture: Figure) -> Figure:
        """A picture under its name, with room for the arrows around it."""
        nodes = [*caption(name, SMALL_FONT).elements, picture.at(ARROW_LENGTH / 2, 1.3 * ARROW_LENGTH)]
        return Figure(self._picture_width, picture.height + 2 * ARROW_LENGTH, nodes)

    def _plan(self, scene: Scene, walls: Shape | None) -> Figure:
        items = [Item(walls, WALL_GREY), *scene.items] if walls else scene.items
        return layer_plan(replace(scene, items=items), self._plan_width, self._height)


def _panel(heading: str, lines: Sequence[str], figures: Sequence[Figure]) -> Figure:
    words = stacked((caption(line, letters=100) for line in lines), 1)
    pictures = in_rows(figures, float("inf"), 0)
    return stacked([caption(heading, 15, bold=True, letters=80), words, pictures], 6)
