"""All layers of a scene, small and side by side. Unlike a view from a corner, this hides nothing."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

from packsat.decoders.svg.figure import Figure, in_rows, shrunk, text_width
from packsat.decoders.svg.scene import Scene, scale_for
from packsat.decoders.svg.sheets.pages import NAME_HEIGHT, SMALL_FONT, named
from packsat.decoders.svg.top_view import from_above
from packsat.models.board import Board
from packsat.models.shape import Shape

_GAP = 14
_LARGEST_SHARE = 0.75  # of the largest scale of other pictures
_FULL_DETAIL_SCALE = 12.0
LEAST_DETAILED_SCALE = 4.0  # a smaller plan has no lines between its cells


def layer_plan(scene: Scene, runs: Sequence[range], width: float, height: float, board: Shape) -> Figure:
    """Returns the layers at these heights, as large as fits, and numbered as those of the `board` are."""
    scale = plan_scale(scene, runs, width, height, board)
    layers = [named(_name(run, runs, board), _layer(scene, run.start, scale)) for run in runs]
    widest = max(layer.width for layer in layers)
    return in_rows((replace(layer, width=widest) for layer in layers), width + 0.01, _GAP)


def plan_scale(scene: Scene, runs: Sequence[range], width: float, height: float, board: Shape) -> float:
    across, down, _ = scene.extent.size
    largest = _LARGEST_SHARE * scale_for(1, float("inf"), scene.frame.lattice)

    def scale_in(columns: int) -> float:
        room_down = max((height + _GAP) / ceil(len(runs) / columns) - _GAP - NAME_HEIGHT, SMALL_FONT)
        return min(largest, ((width + _GAP) / columns - _GAP) / across, room_down / down)

    widest_name = max(text_width(_name(run, runs, board), SMALL_FONT) for run in runs)
    most_columns = int((width + _GAP) // (widest_name + _GAP))
    return max(map(scale_in, range(1, max(most_columns, 1) + 1)))


def on_ground(scene: Scene, ground: Shape) -> Scene:
    """Returns the scene with this ground in place of its board, for pieces that are off the board."""
    return replace(scene, frame=ground, board=Board(ground, flat=False), finished=False)


def _name(run: range, runs: Sequence[range], board: Shape) -> str:
    """Returns words such as "layer 2". As in a hint, the board's lowest is 1, so a box's floor is 0."""
    low, count = board.origin[2], board.size[2]
    first, last = run.start - low + 1, run.stop - low
    name = f"layer {first}" if first == last else f"layers {first} to {last}"
    if first < last or (runs[0].start, runs[-1].stop) != (low, low + count):
        return name
    return "from above" if count == 1 else {1: "bottom", count: "top"}.get(first, name)


def _layer(scene: Scene, z: int, scale: float) -> Figure:
    """Returns it from above. Its cells must be counted, so a small one is drawn ruled, and then shrunk."""
    if not LEAST_DETAILED_SCALE <= scale < _FULL_DETAIL_SCALE:
        return from_above(replace(scene, scale=scale), z)
    view = from_above(replace(scene, scale=_FULL_DETAIL_SCALE), z)
    return shrunk(view, view.width * scale / _FULL_DETAIL_SCALE, view.height)
