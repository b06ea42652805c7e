"""STL and 3MF files for a 3D printer, in mm: a watertight mesh for each piece."""

from collections.abc import Mapping, Sequence
from math import ceil
from numbers import Real

import numpy as np

from packsat.decoders.drawing.captions import printable
from packsat.decoders.drawing.limits import refuse_above, refuse_large_meshes
from packsat.decoders.drawing.spread import Exhibit, exhibits_of
from packsat.decoders.drawing.style import Style
from packsat.decoders.geometry.extents import extent_of, joined
from packsat.decoders.geometry.solids import thickness_of
from packsat.decoders.registry import OutputFile
from packsat.decoders.solid.printing.beds import description, millimetres, on_beds, parts_for
from packsat.decoders.solid.printing.box import room_of
from packsat.decoders.solid.printing.mesh3d import (
    MOST_CELLS,
    Mesh3D,
    least_clearance,
    mesh_of_cubes,
    mesh_off_cubes,
)
from packsat.models.errors import InputError, import_extra, shown
from packsat.models.lattice import Lattice
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape, bounding_box

_LEAST_LENGTH, _MOST_LENGTH = 0.01, 10_000  # in mm
_LONGEST_SIDE = 100_000  # in cells; beyond it, single precision cannot keep two pieces apart


def draw(subject: Packing | Puzzle, style: Style) -> list[OutputFile]:
    """Returns one file, with a packing as it is assembled or a puzzle's pieces apart.

    With a bed or a box, it returns a file for each bed instead, in which the parts are turned for printing.
    """
    if style.with_box and subject.board is None:
        raise InputError(
            "`with_box` needs a board: give one with `box`, or let `solve()` or `fit()` choose one"
        )
    pieces = _pieces(subject, style.format)
    if not style.is_for_printer:
        return [OutputFile(_file(_meshes(pieces, style, isinstance(subject, Puzzle)), style.format))]
    named = [(piece.name, piece.shape) for piece in pieces]
    parts = parts_for(named, subject.board if style.with_box else None, style, style.format)
    return [
        OutputFile(_file({part.object_name: part.mesh for part in bed}, style.format), description(bed))
        for bed in on_beds(parts, style.bed, style.format)
    ]


def box_sentence(subject: Packing | Puzzle, style: Style) -> str:
    """Returns a sentence with the inner size of the printed box, or else of one that fits the pieces."""
    if subject.board is None:
        return "The size of a box for these pieces depends on the packing."
    if style.with_box:
        room = room_of(subject.board)
        inside = millimetres((side * style.unit + 2 * style.slack for side in extent_of(room).size), 2)
        blocked = " It has room for the blocked cells too." if room != subject.board.shape else ""
        return (
            f"The box has room for {inside}, with a slack of {style.slack:g} mm on each side "
            f"and walls of {style.wall:g} mm.{blocked}"
        )
    shape = subject.board.shape
    inside = millimetres((side * style.unit + style.clearance for side in extent_of(shape).size), 3)
    box = "box" if shape.lattice.is_cubic else "rectangular box"
    return f"A {box} for these pieces measures {inside} inside."


def check_style(style: Style, puzzle: Puzzle) -> None:
    """Refuses bad measures, and parts that cannot fit the bed, so that no long search is wasted."""
    _check_measures(style, puzzle.lattice)
    if style.with_box:
        import_extra("manifold3d", "mesh", "`with_box`")
    if style.is_for_printer:
        needed = [(piece.name, piece.shape) for piece in puzzle.pieces if piece.least]
        _refuse_many_cells([shape for _, shape in needed], "stl or 3mf")
        parts_for(needed, puzzle.board if style.with_box else None, style, "stl or 3mf")


def _check_measures(style: Style, lattice: Lattice) -> None:
    if not _LEAST_LENGTH <= style.unit <= _MOST_LENGTH:
        raise InputError(f"`unit` must be from {_LEAST_LENGTH} to {_MOST_LENGTH} mm, not {style.unit:g}")
    thickness = thickness_of(lattice) * style.unit
    if not 0 <= style.clearance < thickness:
        what = "the unit" if thickness == style.unit else "a cell's thickness"
        raise InputError(
            f"`clearance` must be at least 0 and less than {what} of {thickness:g} mm, "
            f"not {style.clearance:g}"
        )
    for option, least, value in ("slack", 0, style.slack), ("wall", _LEAST_LENGTH, style.wall):
        if not isinstance(value, Real) or not least <= value <= _MOST_LENGTH:
            raise InputError(f"`{option}` must be from {least} to {_MOST_LENGTH} mm, not {shown(value)}")


def _pieces(subject: Packing | Puzzle, format_name: str) -> list[Exhibit]:
    """Returns the pieces where the file is to have them. It refuses none, and too many."""
    pieces = exhibits_of(subject, format_name)
    if not pieces:
        raise InputError(f"there is no piece to write as {format_name}")
    _refuse_many_cells([piece.shape for piece in pieces], format_name)
    refuse_above(_LONGEST_SIDE, _longest_side(pieces), "cells along one side", format_name)
    return pieces


def _refuse_many_cells(shapes: Sequence[Shape], format_name: str) -> None:
    refuse_large_meshes(shapes, format_name)
    cells = sum(1 if isinstance(shape, Box) else shape.volume for shape in shapes)
    refuse_above(MOST_CELLS, cells, "cells", format_name)


def _longest_side(pieces: Sequence[Exhibit]) -> int:
    """Returns the longest side of the space that all pieces take, in cells."""
    return ceil(max(joined(piece.extent for piece in pieces).size))


def _meshes(pieces: Sequence[Exhibit], style: Style, are_apart: bool) -> dict[str, Mesh3D]:
    """Returns each piece's mesh in its place, by the name of its object in the file."""
    clearance = max(style.clearance, least_clearance(style.unit, _longest_side(pieces)))
    if pieces[0].shape.lattice.is_cubic:
        origin = bounding_box(piece.shape for piece in pieces).origin
        meshes = [mesh_of_cubes(piece.shape, style.unit, clearance, origin) for piece in pieces]
    else:
        meshes = [mesh_off_cubes(piece.shape, style.unit, clearance, piece.shift) for piece in pieces]
        meshes = _set_down(meshes, are_apart)
    names = [f"{number} {printable(piece.name)}" for number, piece in enumerate(pieces, 1)]
    return dict(zip(names, meshes, strict=True))


def _set_down(meshes: Sequence[Mesh3D], are_apart: bool) -> list[Mesh3D]:
    """Returns the meshes moved into the corner of the bed. If they `are_apart`, each one rests on it."""
    corners = [mesh.points.min(axis=0) for mesh in meshes]
    x, y, z = np.min(corners, axis=0)
    return [
        mesh.shifted((-x, -y, -(corner[2] if are_apart else z)))
        for mesh, corner in zip(meshes, corners, strict=True)
    ]


def _file(meshes: Mapping[str, Mesh3D], format_name: str) -> bytes:
    """Returns a binary STL file, or a 3MF file in which each mesh is an object with its name."""
    purpose = f"the {format_name} format"
    trimesh = import_extra("trimesh", "mesh", purpose)
    objects = {name: trimesh.Trimesh(it.points, it.triangles, process=False) for name, it in meshes.items()}
    if format_name == "stl":
        return bytes(trimesh.util.concatenate(list(objects.values())).export(file_type="stl"))
    for module in ("lxml", "networkx"):
        import_extra(module, "mesh", purpose)
    return bytes(trimesh.Scene(objects).export(file_type="3mf"))
