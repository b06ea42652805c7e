"""The panels for a packing with several layers, slides or a box. Two or three fill a page.

A step has two pictures from a corner, and a plan of the layers, which also shows what faces away.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import hypot

from packsat.assembly.steps import Assembly, Shapes, Step
from packsat.assembly.straight import Way
from packsat.decoders.drawing import step_captions
from packsat.decoders.drawing.colours import WALL_GREY
from packsat.decoders.drawing.new_pieces import hint_notes
from packsat.decoders.drawing.surfaces import SEEN_NORMALS
from packsat.decoders.svg.corner_view import from_a_corner, size_from_a_corner
from packsat.decoders.svg.figure import Figure, Point, in_rows, stacked, strokes
from packsat.decoders.svg.glass_box import GlassBox
from packsat.decoders.svg.oblique_view import oblique_point
from packsat.decoders.svg.scene import Item, Scene, frame_around, packing_scene, scale_for, step_scene
from packsat.decoders.svg.sheets.layer_plan import LEAST_DETAILED_SCALE, layer_plan, on_ground, plan_scale
from packsat.decoders.svg.sheets.pages import HEIGHT, NAME_HEIGHT, WIDTH, named, panel
from packsat.decoders.svg.top_view import JOINS_KEY, layer_runs
from packsat.models.lattice import ORIGIN, Cell, subtract
from packsat.models.packing import Packing
from packsat.models.shape import Shape, Span, bounding_box, spans_of

_THIRD, _HALF = HEIGHT / 3 - 68, HEIGHT / 2 - 68  # of a page, less the room for the words
_EASY_SCALE = 6  # cells of 1.5 mm can just be counted
_ARROW_LENGTH = 30
_MARGIN = 0.7 * _ARROW_LENGTH  # around a picture


@dataclass(frozen=True)
class _Layout:
    """The width and height of the room for each of the two pictures, and for the plan."""

    picture: Point
    plan: Point
    plan_is_below: bool


_PLAN_BESIDE = _Layout((0.27 * WIDTH, _THIRD), (0.46 * WIDTH, _THIRD), plan_is_below=False)
_PLAN_BELOW = _Layout((WIDTH / 2, 0.56 * _THIRD), (WIDTH, 0.44 * _THIRD), plan_is_below=True)
_HALF_A_PAGE = _Layout((WIDTH / 2, 0.45 * _HALF), (WIDTH, 0.55 * _HALF), plan_is_below=True)


def solid_panels(packing: Packing, assembly: Assembly) -> Iterator[Figure]:
    """Yields a preface, a panel for each step, and one for the whole, laid out as large as can be."""
    painters = [_Painter(packing, assembly, layout) for layout in (_PLAN_BESIDE, _PLAN_BELOW)]
    painter = max(painters, key=lambda each: each.least_scale)
    if painter.least_scale < _EASY_SCALE:
        larger = _Painter(packing, assembly, _HALF_A_PAGE)
        if larger.least_scale > max(painter.least_scale, LEAST_DETAILED_SCALE):  # or the paper is wasted
            painter = larger
    yield painter.preface()
    yield from (painter.step(number, step) for number, step in enumerate(assembly.steps, 1))
    yield painter.finished()


class _Painter:
    def __init__(self, packing: Packing, assembly: Assembly, layout: _Layout) -> None:
        self._packing, self._assembly, self._layout = packing, assembly, layout
        self._box = GlassBox(packing.board.shape, assembly.walls) if assembly.walls else None
        self._margin_down = 4 if assembly.is_plain else _MARGIN  # the usual way, from above, has no arrow
        whole = packing_scene(packing, 1)
        frames = [whole.frame]
        if not assembly.is_plain:  # pieces leave the board, so each step has its own frame
            with_walls = bounding_box([whole.frame, assembly.walls or whole.frame])
            whole = replace(whole, board=None, frame=with_walls)
            frames = [whole.frame, *(step.frame for step in assembly.steps)]
        # One scale serves all steps, so that a piece keeps its size from one to the next.
        self._whole = replace(whole, scale=min(map(self._scale_for, frames)))
        self._titles = [item.title for item in whole.items]
        self._layers = layer_runs(whole)

    @cached_property
    def least_scale(self) -> float:
        """Returns the scale of the smallest picture or plan."""
        steps = [] if self._assembly.is_plain else self._assembly.steps
        plans = [self._planned(self._scene(step, step.moving), step.walls) for step in steps]
        plans.append((self._whole, self._layers))
        scales = (plan_scale(*plan, *self._layout.plan, self._packing.board.shape) for plan in plans)
        return min(self._whole.scale, *scales)

    def preface(self) -> Figure:
        """Returns the panel before the first step, with the box and any pieces that are already in place."""
        lines = [*step_captions.how_to_hold(self._assembly), "What moves is dark, and the rest is pale."]
        if self._whole.frame.lattice.has_balls:
            lines += [f"{JOINS_KEY}.", *step_captions.tilting_notes(self._assembly)]
        walls, scene = self._assembly.walls, step_scene(self._whole, self._assembly.already_in, {})
        if walls:
            box = step_captions.box_sentence(self._packing.board)
            lines.append(f"{box}. It is drawn as thin glass, with a blue rim around the opening.")
            solid = from_a_corner(replace(scene, items=[Item(walls, WALL_GREY)]))
            pictures = [("The box", solid), ("Inside", self._view(scene, walls))]
        elif scene.items:
            pictures = [("Already in place", self._view(scene, None))]
        else:
            return panel("Before you start", lines, [])
        return panel("Before you start", lines, [self._with_plan(pictures, scene, walls)])

    def step(self, number: int, step: Step) -> Figure:
        """Returns the panel of the step with this number."""
        after = self._scene(step, step.moving)
        view = self._view(after, step.walls)
        if step.way is None:
            pictures = [("Take", view)]
        elif step.distance is None:
            shapes = list(step.moving.values())
            frame = bounding_box(shapes) if len(shapes) > 1 else frame_around(shapes[0])
            alone = replace(step_scene(self._whole, {}, step.moving), frame=frame, board=None)
            if step.way.side != "top" or not self._assembly.is_plain:
                view = _with_arrows(view, after, shapes, step.way)
            place = "Put it here" if self._assembly.is_plain else "Put it in this far"
            pictures = [("Take", self._view(alone, None)), (place, view)]
        else:
            before = self._scene(step, step.before)
            start = self._view(before, step.walls)
            pushed = _with_arrows(start, before, step.before.values(), step.way)
            pictures = [("Before", pushed), ("After", view)]
        heading = step_captions.heading(number, self._assembly, self._titles)
        lines = [step_captions.sentence(step, self._titles, brief=self._assembly.is_plain)]
        cubes_are_tiny = after.frame.lattice.is_cubic and self.least_scale < LEAST_DETAILED_SCALE
        if self._assembly.is_plain and cubes_are_tiny:
            lines += [step_captions.distances(shape, self._packing.board) for shape in step.moving.values()]
        return panel(heading, lines, [self._with_plan(pictures, after, step.walls)])

    def finished(self) -> Figure:
        """Returns the panel after the last step."""
        scene, walls = self._whole, self._assembly.walls
        pictures = [("The whole", self._view(scene, walls))]
        heading, notes = step_captions.last_heading(self._packing), hint_notes(self._packing)
        return panel(heading, notes, [self._with_plan(pictures, scene, walls)])

    def _scale_for(self, frame: Shape) -> float:
        """Returns the scale at which the frame, seen from a corner, fits the room for a picture."""
        (across, down), (width, height) = size_from_a_corner(frame), self._layout.picture
        room_across, room_down = width - 2 * _MARGIN, height - 2 * self._margin_down - NAME_HEIGHT
        return min(scale_for(across, room_across), scale_for(down, room_down))

    def _scene(self, step: Step, moving: Shapes) -> Scene:
        """Returns the scene of a step, with its moving pieces where `moving` has them."""
        scene = step_scene(self._whole, step.resting, moving)
        return scene if self._assembly.is_plain else replace(scene, frame=step.frame)

    def _view(self, scene: Scene, walls: Shape | None) -> Figure:
        """Returns the view from a corner. It has no labels, so that the new piece is what the eye finds."""
        view = from_a_corner(replace(scene, items=[replace(item, label="") for item in scene.items]))
        return self._box.around(view, scene) if self._box and walls else view

    def _with_plan(self, pictures: Sequence[tuple[str, Figure]], scene: Scene, walls: Shape | None) -> Figure:
        """Returns the named pictures side by side, with the plan of the scene beside or below them."""
        columns = [named(name, self._in_its_room(picture)) for name, picture in pictures]
        plan = layer_plan(*self._planned(scene, walls), *self._layout.plan, self._packing.board.shape)
        if self._layout.plan_is_below:
            return stacked([in_rows(columns, float("inf"), 0), plan], 0)
        return in_rows([*columns, plan], float("inf"), 0)

    def _planned(self, scene: Scene, walls: Shape | None) -> tuple[Scene, Sequence[range]]:
        """Returns the scene that the plan shows, and its layers. It follows pieces that leave the board."""
        if self._assembly.is_plain:
            return scene, self._layers
        items = [Item(walls, WALL_GREY), *scene.items] if walls else scene.items
        scene = on_ground(replace(scene, items=items), bounding_box(item.shape for item in items))
        return scene, layer_runs(scene)

    def _in_its_room(self, picture: Figure) -> Figure:
        """Returns the picture with its margins, as wide as the layout has it."""
        placed = picture.at(_MARGIN, self._margin_down)
        return Figure(self._layout.picture[0], picture.height + 2 * self._margin_down, [placed])


def _with_arrows(view: Figure, scene: Scene, shapes: Iterable[Shape], way: Way) -> Figure:
    """Returns the view with an arrow that pushes or pulls each shape, at the end that faces the reader."""
    pushes = way.outward in SEEN_NORMALS
    normal = way.outward if pushes else subtract(ORIGIN, way.outward)

    def prominence(span: Span) -> tuple[int, ...]:
        x, y, z = low = span[0]
        return normal[way.axis] * low[way.axis], -y, z, x

    for shape in shapes:
        view = _with_arrow(view, *_ray(scene, max(spans_of(shape), key=prominence), normal), pushes)
    return view


def _ray(scene: Scene, span: Span, normal: Cell) -> tuple[Point, Point]:
    """Returns the middle of one face of the span, and the way that it faces, both as in the picture."""
    middle = [(a + b + out * (b - a)) / 2 for a, b, out in zip(*span, normal, strict=True)]
    x, y = oblique_point(scene, middle)
    out_x, out_y = oblique_point(scene, [at + out for at, out in zip(middle, normal, strict=True)])
    length = hypot(out_x - x, out_y - y)
    return (x, y), ((out_x - x) / length, (out_y - y) / length)


def _with_arrow(view: Figure, face: Point, outward: Point, pushes: bool) -> Figure:
    """Returns the view with one arrow, which points at the face if it `pushes`, and else away from it."""
    dx, dy = outward
    far = (face[0] + _ARROW_LENGTH * dx, face[1] + _ARROW_LENGTH * dy)
    lines = _arrow_lines(far, face, outward) if pushes else _arrow_lines(face, far, (-dx, -dy))
    return replace(view, elements=[*view.elements, strokes(lines, 6, "white"), strokes(lines, 3, "#c00000")])


def _arrow_lines(tail: Point, tip: Point, backward: Point) -> list[Sequence[Point]]:
    """Returns the shaft and the head of an arrow."""
    (x, y), (dx, dy) = tip, backward
    left, right = ((x + 9 * dx + turn * dy, y + 9 * dy - turn * dx) for turn in (-5, 5))
    return [[tail, tip], [left, tip, right]]
