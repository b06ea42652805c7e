"""STL and 3MF files for a 3D printer, in mm: a watertight mesh for each piece."""

from collections.abc import Sequence
from math import ceil

import numpy as np
import trimesh

from packsat.decoders.drawing.captions import printable
from packsat.decoders.drawing.colours import BOARD_GREY, Colour, paints_of
from packsat.decoders.drawing.limits import refuse_above
from packsat.decoders.drawing.piece_colours import colour_of_name, full_colours
from packsat.decoders.drawing.spread import Exhibit
from packsat.decoders.drawing.style import Style
from packsat.decoders.geometry.extents import extent_of, joined
from packsat.decoders.geometry.vectors import scaled
from packsat.decoders.making import contents
from packsat.decoders.making.engraving import Engraver
from packsat.decoders.making.measures import check_measures, least_clearance, millimetres
from packsat.decoders.registry import OutputFile
from packsat.decoders.solid.printing.mesh3d import Mesh3D, flat_mesh, mesh_of_cubes, mesh_off_cubes
from packsat.decoders.solid.printing.parts import WALL, Part, description, on_beds, parts_for
from packsat.decoders.solid.printing.three_mf import PrintedObject, three_mf
from packsat.models.errors import notify, warn_of_idle
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.shape import bounding_box

_LONGEST_SIDE = 100_000  # in cells; beyond it, single precision cannot keep two pieces apart


def draw(subject: Packing | Puzzle, style: Style) -> list[OutputFile]:
    """Returns one file, with a packing as it is assembled or a puzzle's pieces apart.

    With a bed or a box, it returns a file for each bed instead, in which the parts are turned for printing.
    """
    puzzle, board = contents.puzzle_of(subject), contents.board_to_box(subject, style)
    pieces = contents.pieces_of(subject, style.format)
    refuse_above(_LONGEST_SIDE, _longest_side(pieces), "cells along one side", style.format)
    if style.is_for_printer:
        beds = on_beds(parts_for(puzzle, pieces, board, style), style)
    else:
        meshes = enumerate(zip(pieces, _meshes(subject, pieces, style), strict=True), 1)
        beds = [[Part(printable(piece.name), mesh, number=number) for number, (piece, mesh) in meshes]]
    if isinstance(subject, Packing):
        colours = full_colours(subject)
    else:
        colours = [colour_of_name(puzzle, piece.name) for piece in pieces]
    contents.tell_of_unlimited_copies(subject)
    return [
        OutputFile(
            _stl(bed) if style.format == "stl" else _three_mf(bed, colours, puzzle.title),
            description(bed) if style.is_for_printer else "",
        )
        for bed in beds
    ]


def advice(subject: Packing | Puzzle, style: Style) -> str:
    """Returns a sentence with the inner size of the printed box, or else of one that fits the pieces."""
    if subject.board is None:
        return "The size of a box for these pieces depends on the packing."
    shape = contents.room_of(subject.board) if style.with_box else subject.board.shape
    height = style.unit if contents.why_not_flat(contents.puzzle_of(subject)) else style.thickness
    sides = np.multiply(extent_of(shape).size, (style.unit, style.unit, height))
    if style.with_box:
        blocked = " It has room for the blocked cells too." if shape != subject.board.shape else ""
        return (
            f"The box has room for {millimetres(sides + 2 * style.slack)}, with a slack of "
            f"{style.slack:g} mm on each side and walls of {style.wall or WALL:g} mm.{blocked}"
        )
    box = "box" if shape.lattice.is_cubic else "rectangular box"
    return f"A {box} for these pieces measures {millimetres(sides + style.clearance, 3)} inside."


def check_style(style: Style, puzzle: Puzzle) -> None:
    """Refuses what cannot be printed, so that no long search is wasted, and tells what will be engraved."""
    check_measures(style, puzzle)
    board = puzzle.board if style.with_box else None
    if style.is_for_printer:
        parts_for(puzzle, contents.needed_pieces(puzzle, style.format), board, style)
    if not (reason := contents.why_not_flat(puzzle)):
        Engraver(puzzle, style).tell_user()
        return
    if style.thickness != Style.thickness:
        warn_of_idle("`thickness`", f"it is for flat pieces, and this puzzle {reason}")
    if paints_of(puzzle) or (board and board.labels):
        notify(f"The labels and colours of cells are not engraved, as this puzzle {reason}.")


def _longest_side(pieces: Sequence[Exhibit]) -> int:
    """Returns the longest side of the space that all pieces take, in cells."""
    return ceil(max(joined(piece.extent for piece in pieces).size))


def _meshes(subject: Packing | Puzzle, pieces: Sequence[Exhibit], style: Style) -> list[Mesh3D]:
    """Returns each piece's mesh in its place."""
    puzzle, unit = contents.puzzle_of(subject), style.unit
    clearance = max(style.clearance, least_clearance(unit, _longest_side(pieces)))
    if not contents.why_not_flat(puzzle):
        engraved = Engraver(puzzle, style).piece
        flat = (
            flat_mesh(it.shape, unit, clearance, style.thickness, engraved(it.name, it.shape))
            for it in pieces
        )
        meshes = [mesh.shifted(scaled(piece.shift, unit)) for mesh, piece in zip(flat, pieces, strict=True)]
    elif puzzle.lattice.is_cubic:
        origin = bounding_box(piece.shape for piece in pieces).origin
        return [mesh_of_cubes(piece.shape, unit, clearance, origin) for piece in pieces]
    else:
        meshes = [mesh_off_cubes(piece.shape, unit, clearance, piece.shift) for piece in pieces]
    return _set_down(meshes, are_apart=isinstance(subject, Puzzle))


def _set_down(meshes: Sequence[Mesh3D], are_apart: bool) -> list[Mesh3D]:
    """Returns the meshes moved into the corner of the bed. If they `are_apart`, each one rests on it."""
    corners = [mesh.points.min(axis=0) for mesh in meshes]
    x, y, z = np.min(corners, axis=0)
    return [
        mesh.shifted((-x, -y, -(corner[2] if are_apart else z)))
        for mesh, corner in zip(meshes, corners, strict=True)
    ]


def _stl(parts: Sequence[Part]) -> bytes:
    meshes = [trimesh.Trimesh(part.mesh.points, part.mesh.triangles, process=False) for part in parts]
    return trimesh.exchange.stl.export_stl(trimesh.util.concatenate(meshes))


def _three_mf(parts: Sequence[Part], colours: Sequence[Colour], title: str) -> bytes:
    """Returns a file in which each piece has the colour that it has in pictures."""
    objects = [
        PrintedObject(part.object_name, colours[part.number - 1] if part.number else BOARD_GREY, part.mesh)
        for part in parts
    ]
    return three_mf(objects, title)
