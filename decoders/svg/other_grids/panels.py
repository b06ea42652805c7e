"""The panels of `sheets` for a flat packing or a pile of balls: the layers from above, after each step."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil

from packsat.decoders.drawing import step_captions
from packsat.decoders.drawing.assembly import Assembly
from packsat.decoders.svg.figure import Figure, caption, in_rows, stacked
from packsat.decoders.svg.layer_plan import SMALL_FONT
from packsat.decoders.svg.other_grids.corner_view import corner_extent, corner_view
from packsat.decoders.svg.other_grids.layer_view import JOINS_KEY, layer_view, named_layers
from packsat.decoders.svg.scene import Scene, packing_scene, scale_for, step_scene
from packsat.models.packing import Packing

_GAP, _NAME_HEIGHT = 6, 15
_WIDTH_PER_LETTER = 8.2


def layer_panels(packing: Packing, assembly: Assembly, width: float, height: float) -> Iterator[Figure]:
    """`width` and `height` are the room for a panel's pictures."""
    whole, flat = _fitted_scene(packing, width, height), packing.board.flat
    titles = [item.title for item in whole.items]
    if notes := _notes(packing, assembly):
        start = (
            [_pictures(step_scene(whole, {}, assembly.already_in), flat, width)]
            if assembly.already_in
            else []
        )
        yield _panel("Before you start", notes, start, width)
    for number, step in enumerate(assembly.steps, 1):
        words = step_captions.sentence(step, titles, brief=True)
        pictures = _pictures(step_scene(whole, step.resting, step.moving), flat, width)
        yield _panel(step_captions.heading(number, assembly, titles), [words], [pictures], width)
    yield _panel("Finished", [packing.puzzle.title], [_pictures(whole, flat, width)], width)


def _notes(packing: Packing, assembly: Assembly) -> list[str]:
    layers = [
        "Each step shows the layers from above. The new piece is strong, the others pale.",
        f"{JOINS_KEY}.",
    ]
    notes = [*([] if packing.board.flat else layers), *step_captions.tilting_notes(assembly)]
    return [*notes, "These pieces are already in place:"] if assembly.already_in else notes


def _fitted_scene(packing: Packing, width: float, height: float) -> Scene:
    """At the largest scale at which all pictures of a step fit, in however many columns."""
    scene, shape = packing_scene(packing, 1), packing.board.shape
    (across, down, _), pictures = scene.extent.size, 1
    if not packing.board.flat:
        across, down = map(max, (across, down), corner_extent(shape))
        pictures = len(named_layers(shape)) + 1

    def scale_in(columns: int) -> float:
        room_down = max(height / ceil(pictures / columns) - _GAP - _NAME_HEIGHT, SMALL_FONT)
        return min(scale_for(across, width / columns - _GAP, shape.lattice), room_down / down)

    return replace(scene, scale=max(map(scale_in, range(1, pictures + 1))))


def _pictures(scene: Scene, flat: bool, width: float) -> Figure:
    if flat:
        return layer_view(scene, 0)
    views = [(name, layer_view(scene, z)) for name, z in named_layers(scene.frame)]
    views.append(("From a corner", corner_view(scene)))
    return in_rows((stacked([caption(name, SMALL_FONT), view], 2) for name, view in views), width, _GAP)


def _panel(heading: str, lines: Sequence[str], pictures: Sequence[Figure], width: float) -> Figure:
    words = [caption(line, letters=int(width / _WIDTH_PER_LETTER)) for line in lines]
    return stacked([caption(heading, 15, bold=True), *words, *pictures], 6)
