"""The solids of the other grids, and the formats in three dimensions."""

import json
import re
import subprocess
from io import BytesIO
from itertools import combinations, permutations
from math import pi, sqrt
from random import Random

import numpy as np
import pytest
import trimesh
from grid_samples import BOARDS, block, decorated, packing_on, sample
from running import program

import packsat
from packsat.decoders.geometry.balls import NECK_SHARE
from packsat.decoders.geometry.meshes import printed_mesh, seen_mesh
from packsat.decoders.geometry.solids import solid_of
from packsat.models.grids import HEXAGON, RHOMBIC, SPHERE, TETRA_OCTA, TRIANGLE
from packsat.models.shape import shape_of

BALLS = ["pyramid", "tetrahedron"]
FACETED = ["hexagonal prisms", "triangular prisms", "rhombic", "tetra-octa"]


def solid(mesh):
    return trimesh.Trimesh(mesh.points, mesh.triangles)  # which merges equal corners, as a slicer does


def samples_of(mesh):
    return np.vstack([mesh.vertices, mesh.triangles_center])


@pytest.mark.parametrize(
    ("lattice", "cell", "volume", "edges"),
    [
        (HEXAGON, (-3, 2, 1), sqrt(3) / 2, 18),
        (TRIANGLE, (0, 0, 0), sqrt(3) / 4, 9),
        (TRIANGLE, (-1, 0, 0), sqrt(3) / 4, 9),
        (RHOMBIC, (2, 1, 0), 1 / 24, 6),
        (TETRA_OCTA, (1, 1, 1), 1 / 3, 6),
        (TETRA_OCTA, (3, 0, 0), 1 / 6, 6),
    ],
)
def test_a_cell_has_its_true_shape(lattice, cell, volume, edges):
    mesh = seen_mesh(shape_of([cell], lattice=lattice))
    assert solid(mesh).volume == pytest.approx(volume, rel=1e-3)
    assert (len(mesh.edges), len(mesh.seams)) == (edges, 0)


@pytest.mark.parametrize(("lattice", "side"), [(RHOMBIC, 5), (TETRA_OCTA, 3)])
def test_the_cells_of_a_block_make_a_cube(lattice, side):
    mesh = seen_mesh(shape_of(block(lattice, side, side, side), lattice=lattice))
    assert solid(mesh).bounds.tolist() == [[0, 0, 0], [1, 1, 1]]
    assert (solid(mesh).volume, len(mesh.edges)) == (pytest.approx(1), 12)


@pytest.mark.parametrize("name", FACETED)
def test_any_cells_print_as_one_closed_body_for_each_connected_part(name):
    lattice, cells = BOARDS[name]
    random = Random(name)
    for share in 0.4, 0.6, 0.9, 1:
        shape = shape_of(random.sample(cells, int(share * len(cells))), lattice=lattice)
        mesh = solid(printed_mesh(shape, 0.001))
        assert mesh.is_volume
        assert len(mesh.split()) == len(list(lattice.connected_parts(shape.cells)))
        assert 0.97 < mesh.volume / solid(seen_mesh(shape)).volume < 1


@pytest.mark.parametrize("name", FACETED)
def test_a_printed_piece_keeps_out_of_its_neighbours_cells(name):
    lattice, cells = BOARDS[name]
    for piece in sample(name).pieces:
        points = samples_of(solid(printed_mesh(piece.shape, 0.1)))
        for cell in set(cells) - set(piece.cells):
            other = solid_of(lattice, cell)
            corners = np.add(other.corners, lattice.position(cell))
            beyond = [(points - corners[face.corners[0]]) @ face.normal for face in other.faces]
            assert np.max(beyond, axis=0).min() > 0.02


@pytest.mark.parametrize("name", BALLS)
def test_a_printed_piece_of_balls_is_one_body_that_clears_the_others(name):
    packing = sample(name)
    position, radius = packing.puzzle.lattice.position, 0.49
    meshes = {piece: solid(printed_mesh(piece.shape, 0.02)) for piece in packing.pieces}
    for piece, mesh in meshes.items():
        assert mesh.is_volume
        assert len(trimesh.graph.connected_components(mesh.edges_unique)) == 1
        assert mesh.volume == pytest.approx(piece.shape.volume * 4 / 3 * pi * radius**3, rel=0.05)
    for piece, other in permutations(packing.pieces, 2):
        points, centres = meshes[piece].vertices, np.array([position(cell) for cell in other.cells])
        assert np.linalg.norm(points[:, None] - centres, axis=2).min() > radius + 0.0199
        for a, b in combinations(centres, 2):
            if np.linalg.norm(a - b) < 1.01:
                on_axis = a + np.clip((points - a) @ (b - a), 0, 1)[:, None] * (b - a)
                assert np.linalg.norm(points - on_axis, axis=1).min() > radius * NECK_SHARE + 0.02


@pytest.mark.parametrize(("lattice", "sides"), [(HEXAGON, [19, 18 / sqrt(3), 6]), (SPHERE, [19, 9, 9])])
def test_unit_and_clearance_are_in_millimetres(lattice, sides):
    packing = packing_on(lattice, {"A": [(0, 0, 0), (1, 0, 0)]})
    mesh = trimesh.load(BytesIO(packsat.render(packing, "stl", unit=10, clearance=1)), "stl")
    assert mesh.bounds == pytest.approx(np.array([[0, 0, 0], sides]), abs=0.03)


@pytest.mark.parametrize("name", ["triangles", "tetrahedron", "rhombic"])
def test_pieces_to_print_lie_apart_on_the_bed(name):
    puzzle = sample(name).puzzle
    meshes = list(trimesh.load(BytesIO(packsat.render(puzzle, "3mf")), "3mf").geometry.values())
    assert len(meshes) == len(puzzle.pieces)
    assert all(mesh.is_volume and mesh.bounds[0, 2] == pytest.approx(0) for mesh in meshes)
    for one, other in combinations(meshes, 2):
        assert ((one.bounds[1] < other.bounds[0]) | (other.bounds[1] < one.bounds[0]))[:2].any()


def test_a_clearance_that_leaves_nothing_of_a_cell_is_refused():
    with pytest.raises(packsat.InputError, match=r"less than a cell's thickness of 10\.39"):
        packsat.render(sample("triangles"), "stl", clearance=11)


@pytest.mark.parametrize("name", ["triangles", "tetrahedron"])
def test_a_vrml_viewer_finds_no_fault(name, tmp_path):
    packing = decorated(name)
    world = packsat.render(packing, output=tmp_path / "world.wrl")
    assert len(re.findall("DEF PIECE_", world)) == len(packing.pieces)
    assert world.count("IndexedFaceSet") == len(packing.pieces) + (packing.pieces[1].shape.volume > 1)
    result = subprocess.run([program("tovrmlx3d"), tmp_path / "world.wrl"], capture_output=True, check=True)
    assert result.stderr == b""


@pytest.mark.parametrize("name", ["triangles", "tetrahedron", "tetra-octa"])
def test_the_web_page_has_the_steps_of_the_text_and_a_shade_for_each_triangle(name):
    packing = decorated(name)
    page = packsat.render(packing, "html")
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])
    assert all(len(piece["triangles"]) == len(piece["shades"]) for piece in data["pieces"])
    names = [packing.pieces[step["pieces"][0]].name for step in data["steps"]]
    if name == "tetra-octa":
        assert not names
        assert "There are no steps" in page
    else:
        assert names == re.findall(r"^Piece (\w+)", packsat.render(packing, "steps"), re.MULTILINE)
