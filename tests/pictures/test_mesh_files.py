from io import BytesIO
from itertools import combinations, product

import numpy as np
import pytest
import trimesh
from picture_samples import HOSTILE_NAMES, hostile_packing, large_rectangles, packing_of, random_packing

from packsat import render
from packsat.decoders.drawing.style import Style
from packsat.decoders.solid import mesh
from packsat.models.board import Board
from packsat.models.errors import InputError
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box

PACKING = random_packing(7, (3, 3, 3))
# The first and the last cube meet along an edge only.
CURL = [(0, 0, 0), (0, 0, 1), (1, 0, 1), (1, 1, 1), (1, 1, 0)]


def _stl(subject, style):
    return trimesh.load_mesh(
        BytesIO(render(subject, "stl", unit=style.unit, clearance=style.clearance)), file_type="stl"
    )


def _objects(subject, style):
    found = trimesh.load_scene(
        BytesIO(render(subject, "3mf", unit=style.unit, clearance=style.clearance)), file_type="3mf"
    ).geometry
    return dict(sorted(found.items(), key=lambda item: int(item[0].split()[0])))


def _distance(first, second):
    """Exact, because the triangles of one face together fill their bounding box."""
    a, b = first.triangles[:, None], second.triangles[None]
    gaps = np.maximum(a.min(axis=2) - b.max(axis=2), b.min(axis=2) - a.max(axis=2))
    return np.linalg.norm(gaps.clip(min=0), axis=2).min()


@pytest.mark.parametrize("clearance", [0, 0.4])
def test_each_piece_is_a_watertight_body_in_its_place(clearance):
    style = Style(unit=10, clearance=clearance)
    assert [body.is_volume for body in _stl(PACKING, style).split()] == [True] * len(PACKING.pieces)
    for piece, body in zip(PACKING.pieces, _objects(PACKING, style).values(), strict=True):
        assert body.is_volume
        assert body.bounds[0] == pytest.approx(10 * np.array(piece.shape.origin), abs=0.01)
        assert body.extents == pytest.approx(10 * np.array(piece.shape.size) - clearance, abs=0.01)
        assert body.volume == pytest.approx(1000 * piece.shape.volume, rel=0.3 * clearance + 0.001)


def test_neighbours_are_the_clearance_apart():
    bodies = _objects(PACKING, Style(clearance=0.4)).values()
    assert min(_distance(*pair) for pair in combinations(bodies, 2)) == pytest.approx(0.4, abs=1e-4)


def test_a_piece_that_touches_itself_along_an_edge_is_one_watertight_body():
    body = _stl(packing_of({"C": CURL}, (2, 2, 2)), Style())
    assert body.is_volume
    assert len(body.split()) == 1


def test_every_arrangement_of_cubes_around_a_corner_is_watertight():
    cube = list(product((0, 1), repeat=3))
    shapes = {
        str(bits): [(x + 3 * bits, y, z) for index, (x, y, z) in enumerate(cube) if bits >> index & 1]
        for bits in range(1, 256)
    }
    assert _stl(packing_of(shapes, (768, 2, 2)), Style()).is_volume


def test_a_puzzle_has_every_copy_apart_on_the_bed():
    pieces = (Piece(Box((2, 1, 1)), "D", 3, 3), Piece(Box((1, 1, 2)), "U"))
    bodies = _objects(Puzzle(pieces, Board(Box((2, 2, 2)), flat=False)), Style())
    assert list(bodies) == ["1 D", "2 D", "3 D", "4 U"]
    assert {body.bounds[0, 2] for body in bodies.values()} == {0}
    assert min(_distance(*pair) for pair in combinations(bodies.values(), 2)) >= 18


def test_large_boxes_are_twelve_triangles_each_and_do_not_fuse():
    whole = _stl(large_rectangles(), Style(unit=1))
    assert (len(whole.faces), len(whole.split()), whole.is_volume) == (36, 3, True)


def test_hostile_names_survive():
    names = list(_objects(hostile_packing(), Style()))
    assert names[:4] == [f"{number} {name}" for number, name in enumerate(HOSTILE_NAMES[:4], 1)]
    assert len(_stl(hostile_packing(), Style()).split()) == len(names) == len(HOSTILE_NAMES)


def test_the_box_leaves_the_clearance_at_each_wall():
    packing, style = random_packing(1, (4, 3, 2)), Style(clearance=0.3)
    assert mesh.advice(packing, style) == "A box for these pieces measures 72.3 x 54.3 x 36.3 mm inside."
    assert _stl(packing, style).extents + 2 * 0.3 == pytest.approx([72.3, 54.3, 36.3])
    assert "depends on the packing" in mesh.advice(large_rectangles().puzzle, style)


@pytest.mark.parametrize("format", ["stl", "3mf"])
@pytest.mark.parametrize("option", ["unit", "clearance"])
@pytest.mark.parametrize("value", [-1, float("nan"), float("inf"), 1e9])
def test_bad_measures_are_refused(format, option, value):
    with pytest.raises(InputError, match=f"`{option}` must be"):
        render(PACKING, format, **{option: value})
