"""All layers of a scene, small and side by side. Unlike a view from a corner, this hides nothing."""

from dataclasses import replace
from math import ceil

from packsat.decoders.svg.figure import Figure, caption, in_rows, stacked
from packsat.decoders.svg.scene import Scene
from packsat.decoders.svg.top_view import layer_runs, top_view
from packsat.models.board import Board
from packsat.models.shape import Box, bounding_box

SMALL_FONT = 10
_GAP, _NAME_GAP = 6, 2
_LARGEST_SCALE = 20.0
_FULL_DETAIL_SCALE, _LEAST_DETAILED_SCALE = 12.0, 4.0


def layer_plan(scene: Scene, width: float, height: float) -> Figure:
    """As large as fits. Each layer lies on the same ruled ground, so that they can be compared."""
    frame = bounding_box(item.shape for item in scene.items)
    ground = Board(frame, flat=False)
    scene = replace(scene, frame=frame, board=ground, finished=False)
    names = [(caption(name, SMALL_FONT), z) for name, z in layer_runs(scene, ground)]
    widest_name = max(name.width for name, _ in names)

    def scale_in(columns: int) -> float:
        down = height / ceil(len(names) / columns) - _GAP - _NAME_GAP - names[0][0].height
        return _scale_to_fit(frame, width / columns - _GAP, max(down, SMALL_FONT))

    scale = max(map(scale_in, range(1, max(int(width // (widest_name + _GAP)), 1) + 1)))
    layers = [stacked([name, _layer(scene, z, scale)], _NAME_GAP) for name, z in names]
    widest = max(layer.width for layer in layers)
    return in_rows((replace(layer, width=widest) for layer in layers), width, _GAP)


def _layer(scene: Scene, z: int, scale: float) -> Figure:
    """A reader must count cells here, so a small layer is drawn large enough to be ruled, and then shrunk."""
    if not _LEAST_DETAILED_SCALE <= scale < _FULL_DETAIL_SCALE:
        return top_view(replace(scene, scale=scale), z)
    view, zoom = top_view(replace(scene, scale=_FULL_DETAIL_SCALE), z), scale / _FULL_DETAIL_SCALE
    return Figure(view.width * zoom, view.height * zoom, [view.at(0, 0, zoom)])


def _scale_to_fit(frame: Box, width: float, height: float) -> float:
    return min(_LARGEST_SCALE, width / frame.size[0], height / frame.size[1])
