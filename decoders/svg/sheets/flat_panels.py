"""The panels for a flat packing: each piece from above, over the place where it goes. Six fill a page."""

from collections.abc import Iterator
from dataclasses import replace

from packsat.assembly.steps import Assembly
from packsat.decoders.drawing import step_captions
from packsat.decoders.drawing.new_pieces import hint_notes
from packsat.decoders.geometry.extents import extent_of
from packsat.decoders.svg.figure import Figure
from packsat.decoders.svg.scene import Scene, frame_around, packing_scene, scale_for, step_scene
from packsat.decoders.svg.sheets.pages import GAP, HEIGHT, WIDTH, panel
from packsat.decoders.svg.top_view import from_above
from packsat.models.packing import Packing

_PANEL_WIDTH = (WIDTH - GAP) / 2
_PICTURES_HEIGHT = HEIGHT / 3 - 80  # the rest is for the words


def flat_panels(packing: Packing, assembly: Assembly) -> Iterator[Figure]:
    whole = _to_scale(packing_scene(packing, 1))
    titles = [item.title for item in whole.items]
    if assembly.already_in:
        start = from_above(step_scene(whole, assembly.already_in, {}), 0)
        yield panel("Before you start", ["These pieces are already in place"], [start], _PANEL_WIDTH)
    for number, step in enumerate(assembly.steps, 1):
        scene = step_scene(whole, step.resting, step.moving)
        heading = step_captions.heading(number, assembly, titles)
        lines = [step_captions.sentence(step, titles, brief=True)]
        if not scene.ruled and scene.frame.lattice.is_cubic:
            lines += [step_captions.distances(shape, packing.board) for shape in step.moving.values()]
        yield panel(heading, lines, [_over_its_place(scene), from_above(scene, 0)], _PANEL_WIDTH)
    yield panel(
        step_captions.last_heading(packing), hint_notes(packing), [from_above(whole, 0)], _PANEL_WIDTH
    )


def _to_scale(scene: Scene) -> Scene:
    """One scale for all panels, at which the tallest piece fits above the board."""
    width, height, _ = scene.extent.size
    tallest = max((extent_of(item.shape).size[1] for item in scene.items), default=0)
    rooms = (width, _PANEL_WIDTH), (height + tallest, _PICTURES_HEIGHT)
    return replace(scene, scale=min(scale_for(side, room, scene.frame.lattice) for side, room in rooms))


def _over_its_place(scene: Scene) -> Figure:
    """The newest piece alone, as far to the right as it lies on the board."""
    piece = scene.items[-1]
    alone = replace(scene, items=[piece], frame=frame_around(piece.shape), board=None)
    view, left = from_above(alone, 0), (alone.extent.origin[0] - scene.extent.origin[0]) * scene.scale
    return Figure(left + view.width, view.height + 6, [view.at(left, 0)])
