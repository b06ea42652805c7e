"""The views of a scene on any grid. Cubes have their own, whose cost does not grow with a box's sides."""

from itertools import pairwise

from packsat.decoders.svg.figure import Figure, Point
from packsat.decoders.svg.oblique_view import oblique_extent, oblique_view
from packsat.decoders.svg.other_grids.corner_view import corner_extent, corner_view
from packsat.decoders.svg.other_grids.layer_view import layer_view
from packsat.decoders.svg.scene import Scene
from packsat.decoders.svg.top_view import top_view
from packsat.models.shape import Shape, cuts_of


def from_above(scene: Scene, z: int) -> Figure:
    return top_view(scene, z) if scene.frame.lattice.is_cubic else layer_view(scene, z)


def from_a_corner(scene: Scene) -> Figure:
    return oblique_view(scene) if scene.frame.lattice.is_cubic else corner_view(scene)


def size_from_a_corner(shape: Shape) -> Point:
    """The width and height of its picture, at a scale of 1."""
    return oblique_extent(shape.size) if shape.lattice.is_cubic else corner_extent(shape)


def heights_of(shape: Shape) -> list[int]:
    """Those at which it has a cell, from the bottom."""
    return sorted({z for _, _, z in shape.cells})


def layer_runs(scene: Scene) -> list[range]:
    """The heights of the layers, from the bottom. Equal layers of cubes are one run, to be drawn once."""
    if not scene.frame.lattice.is_cubic:
        return [range(z, z + 1) for z in heights_of(scene.frame)]
    shapes, marked = [item.shape for item in scene.items], [*scene.words]
    if scene.board:
        shapes.append(scene.board.shape)
        marked += scene.board.optional
    heights = sorted({*cuts_of(shapes)[2], *(z + up for _, _, z in marked for up in (0, 1))})
    return [range(low, high) for low, high in pairwise(heights)]
