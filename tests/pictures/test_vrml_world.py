import re
import subprocess
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
import trimesh
from picture_samples import HOSTILE_NAMES, coloured_packing, hostile_packing, random_packing
from running import program

from packsat import render

GOLDEN_RATIO = (1 + 5**0.5) / 2
PACKING = random_packing(3, (4, 3, 3), gaps=2)


def _convert(text, folder):
    """The file as X3D's XML, and what the reader complained about."""
    path = folder / "world.wrl"
    path.write_text(text, encoding="utf-8")
    command = [program("tovrmlx3d"), "--force-x3d", "--encoding", "xml", str(path)]
    result = subprocess.run(command, capture_output=True, check=False)
    return result.stdout, result.stderr.decode()


def _read(text, folder):
    xml, complaints = _convert(text, folder)
    assert complaints == ""
    return ElementTree.fromstring(xml)


def _numbers(text):
    return np.array(text.replace(",", " ").split(), dtype=float)


def _turn(rotation):
    *axis, angle = _numbers(rotation)
    return trimesh.transformations.rotation_matrix(angle, axis)


def _shape_matrices(node, matrix):
    if node.tag == "Transform":
        shift = trimesh.transformations.translation_matrix(_numbers(node.get("translation", "0 0 0")))
        matrix = matrix @ shift @ _turn(node.get("rotation", "0 0 1 0"))
    if node.tag == "Shape" and node.find("ElevationGrid") is None:
        yield matrix
    for child in node:
        yield from _shape_matrices(child, matrix)


def _cube_mesh(text):
    points = _numbers(re.search(r"point \[(.*?)\]", text)[1]).reshape(-1, 3)
    quads = _numbers(re.search(r"coordIndex \[(.*?)\]", text)[1]).astype(int).reshape(-1, 5)
    assert set(quads[:, 4]) == {-1}
    return trimesh.Trimesh(points, np.vstack([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]]))


def _pieces(text):
    blocks = re.findall(r"^DEF PIECE_.*?^\] \}", text, re.MULTILINE | re.DOTALL)
    return [
        np.array([_numbers(at) for at in re.findall(r"translation ([-\d ]+)", block)]) for block in blocks
    ]


@pytest.mark.parametrize("tunnels", [True, False])
def test_the_cells_can_be_rebuilt_from_the_file(tunnels, tmp_path):
    text = render(PACKING, "vrml", tunnels=tunnels)
    middle = np.append(_cube_mesh(text).bounds.mean(axis=0), 1)
    centres = [matrix @ middle for matrix in _shape_matrices(_read(text, tmp_path), np.eye(4))]
    # VRML has y up and z towards the viewer.
    cells = [tuple(np.floor([x, -z, y]).astype(int)) for x, y, z, _ in centres]
    assert cells == [cell for piece in PACKING.pieces for cell in piece.cells]


def test_the_reader_would_complain_about_a_damaged_file(tmp_path):
    damaged = render(PACKING, "vrml").replace("USE CUBE_1_1", "USE MISSING")
    assert _convert(damaged, tmp_path)[1]


def test_hostile_names_stay_inside_their_strings(tmp_path):
    packing = hostile_packing()
    for text in render(packing, "vrml"), render(packing.puzzle, "vrml"):
        world = _read(text, tmp_path)
        assert len(list(_shape_matrices(world, np.eye(4)))) == 2 * len(HOSTILE_NAMES)
        assert world.find(".//WorldInfo").get("title").startswith('1 "a" <b> </script>')


def test_a_cube_has_three_tunnels_in_the_golden_ratio():
    cube, width = _cube_mesh(render(PACKING, "vrml")), 1 / GOLDEN_RATIO
    assert cube.is_volume
    assert cube.volume == pytest.approx(1 - 3 * width**2 + 2 * width**3, abs=1e-5)
    assert _cube_mesh(render(PACKING, "vrml", tunnels=False)).volume == pytest.approx(1)


def test_the_geometry_is_written_once_and_each_piece_has_its_own_colour():
    text = render(PACKING, "vrml")
    assert text.startswith("#VRML V2.0 utf8\n")
    assert '"WALK"' in text
    assert text.count("IndexedFaceSet") == 1
    colours = re.findall(r"diffuseColor ([\d. ]+)", text.partition("DEF PIECE_1")[2])
    assert len(set(colours)) == len(colours) == len(PACKING.pieces)


def test_painted_cubes_differ_from_the_rest_of_their_piece(tmp_path):
    world = _read(render(coloured_packing(), "vrml"), tmp_path)
    for piece in world.iter("Group"):
        assert len({material.get("diffuseColor") for material in piece.iter("Material")}) == 2


def test_the_viewpoints_look_at_the_middle_and_stand_upright():
    views = re.findall(r'"(.*)" position (.*) orientation (.*) \}', render(PACKING, "vrml"))
    assert len(views) == 7
    for name, position, orientation in views:
        right, up, backwards = _turn(orientation)[:3, :3].T
        outwards = _numbers(position) - (2, 1.5, -1.5) if name != "Walk in" else np.array([0, 0, 1])
        assert backwards == pytest.approx(outwards / np.linalg.norm(outwards), abs=1e-4)
        assert right[1] == pytest.approx(0, abs=1e-4)
        assert up[1] > 0


def test_a_puzzle_has_its_pieces_apart_and_as_drawn():
    pieces = _pieces(render(PACKING.puzzle, "vrml"))
    for cells, piece in zip(pieces, PACKING.puzzle.pieces, strict=True):
        assert np.array_equal(cells - cells.min(axis=0), piece.shape.cells)
    for first, second in combinations(pieces, 2):
        assert np.abs(first[:, None] - second).max(axis=2).min() >= 2
