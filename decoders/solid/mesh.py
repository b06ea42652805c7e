"""STL and 3MF files for a 3D printer, in mm: a watertight mesh for each piece."""

from collections.abc import Sequence
from itertools import product
from math import ceil
from typing import Any

from packsat.decoders.drawing.captions import printable
from packsat.decoders.drawing.limits import refuse_above
from packsat.decoders.drawing.spread import Exhibit, exhibits_of
from packsat.decoders.drawing.style import Style
from packsat.decoders.drawing.surfaces import blocks_of, exposed_faces, indexed_quads, triangles_of
from packsat.decoders.geometry.extents import extent_of, joined
from packsat.decoders.geometry.meshes import printed_mesh
from packsat.decoders.geometry.solids import thickness_of
from packsat.models.errors import InputError, import_extra
from packsat.models.lattice import Lattice
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape, bounding_box, cuts_of

_LEAST_UNIT, _MOST_UNIT = 0.01, 10_000
_MOST_CELLS = 20_000
_LONGEST_SIDE = 100_000  # in cells; beyond it, single precision cannot keep two pieces apart


def draw_stl(subject: Packing | Puzzle, style: Style) -> bytes:
    """Binary STL: a packing as it is assembled, or a puzzle's pieces laid out for printing."""
    meshes = list(_meshes(subject, style, "stl").values())
    return bytes(_trimesh("stl").util.concatenate(meshes).export(file_type="stl"))


def draw_3mf(subject: Packing | Puzzle, style: Style) -> bytes:
    """The same as `draw_stl`, with each piece an object of its own name."""
    meshes = _meshes(subject, style, "3mf")
    for module in ("lxml", "networkx"):
        import_extra(module, "mesh", "the 3mf format")
    return bytes(_trimesh("3mf").Scene(meshes).export(file_type="3mf"))


def box_sentence(subject: Packing | Puzzle, style: Style) -> str:
    """The inner size of a box that leaves the clearance at each wall too."""
    _check_measures(style, _lattice_of(subject))
    if subject.board is None:
        return "The size of a box for these pieces depends on the packing."
    shape = subject.board.shape
    sides = (f"{round(side * style.unit + style.clearance, 3):.10g}" for side in extent_of(shape).size)
    box = "box" if shape.lattice.is_cubic else "rectangular box"
    return f"A {box} for these pieces measures {' x '.join(sides)} mm inside."


def check_style(style: Style, puzzle: Puzzle) -> None:
    _check_measures(style, puzzle.lattice)


def _check_measures(style: Style, lattice: Lattice) -> None:
    if not _LEAST_UNIT <= style.unit <= _MOST_UNIT:
        raise InputError(f"--unit must be from {_LEAST_UNIT} to {_MOST_UNIT} mm, not {style.unit:g}")
    thickness = thickness_of(lattice) * style.unit
    if not 0 <= style.clearance < thickness:
        what = "the unit" if thickness == style.unit else "a cell's thickness"
        raise InputError(
            f"--clearance must be at least 0 and less than {what} of {thickness:g} mm, "
            f"not {style.clearance:g}"
        )


def _lattice_of(subject: Packing | Puzzle) -> Lattice:
    return (subject.puzzle if isinstance(subject, Packing) else subject).lattice


def _trimesh(format_name: str) -> Any:
    return import_extra("trimesh", "mesh", f"the {format_name} format")


def _meshes(subject: Packing | Puzzle, style: Style, format_name: str) -> dict[str, Any]:
    lattice = _lattice_of(subject)
    _check_measures(style, lattice)
    pieces = exhibits_of(subject, format_name)
    if not pieces:
        raise InputError(f"there is no piece to write as {format_name}")
    shapes = [piece.shape for piece in pieces]
    cells = sum(1 if isinstance(shape, Box) else shape.volume for shape in shapes)
    refuse_above(_MOST_CELLS, cells, "cells", format_name)
    longest = ceil(max(joined(piece.extent for piece in pieces).size))
    refuse_above(_LONGEST_SIDE, longest, "cells along one side", format_name)
    # Readers merge equal corners, which would fuse touching pieces, and cubes that meet at an edge only.
    # So some clearance always remains: far below what a printer resolves, but not lost in rounding.
    clearance = max(style.clearance, style.unit * max(1e-4, 1e-6 * longest))
    trimesh = _trimesh(format_name)
    if lattice.is_cubic:
        frame = bounding_box(shapes)
        surfaces = [_surface(shape, frame, style.unit, clearance) for shape in shapes]
        meshes = [trimesh.Trimesh(corners, triangles, process=False) for corners, triangles in surfaces]
    else:
        meshes = [_off_cubes(trimesh, piece, style.unit, clearance) for piece in pieces]
        _set_down(meshes, each_alone=isinstance(subject, Puzzle))
    # Copies share a name, so each object also gets its number.
    names = [f"{number} {printable(piece.name)}" for number, piece in enumerate(pieces, 1)]
    return dict(zip(names, meshes, strict=True))


def _off_cubes(trimesh: Any, piece: Exhibit, unit: float, clearance: float) -> Any:
    surface = printed_mesh(piece.shape, clearance / unit)
    mesh = trimesh.Trimesh(surface.points, surface.triangles, process=False)
    mesh.vertices = (mesh.vertices + piece.shift) * unit
    return mesh


def _set_down(meshes: Sequence[Any], each_alone: bool) -> None:
    """Moves the meshes into the corner of the bed. Pieces that are to be printed must each touch it."""
    x, y, z = map(min, zip(*(mesh.vertices.min(axis=0) for mesh in meshes), strict=True))
    for mesh in meshes:
        mesh.vertices -= (x, y, mesh.vertices[:, 2].min() if each_alone else z)


def _surface(
    shape: Shape, frame: Box, unit: float, clearance: float
) -> tuple[list[list[float]], list[tuple[int, int, int]]]:
    """The corners and triangles of a shape whose every face is moved inwards by half the clearance.

    Each cut widens into a slab as thick as the clearance: part 2i + 1 along an axis is what remains
    of block i, and part 2i is the slab before it. A part is kept if every block that it touches is filled.
    """
    cuts = cuts_of([shape])
    filled = blocks_of([shape], cuts).owners
    parts = dict.fromkeys(
        (2 * x + 1 + dx, 2 * y + 1 + dy, 2 * z + 1 + dz)
        for x, y, z in filled
        for dx, dy, dz in product((0, 1), repeat=3)
        if all(block in filled for block in product({x, x + dx}, {y, y + dy}, {z, z + dz}))
    )

    def millimetres(axis: int, part: int) -> float:
        cut = (cuts[axis][part // 2] - frame.origin[axis]) * unit
        return cut if part % 2 else cut - clearance

    corners, quads = indexed_quads(exposed_faces(parts, parts))
    return [list(map(millimetres, range(3), corner)) for corner in corners], triangles_of(quads)
