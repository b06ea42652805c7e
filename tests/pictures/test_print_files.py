"""Pieces turned and laid out for a printer's bed, and the box for them. All is measured on the files."""

import gzip
from dataclasses import replace
from io import BytesIO
from itertools import combinations, permutations, product
from random import Random

import manifold3d
import numpy as np
import pytest
import trimesh
from grid_samples import BOARDS, sample
from picture_samples import packing_of, random_packing
from running import run

import packsat
from packsat.decoders.making.nesting import SPACING, nest
from packsat.decoders.solid.printing.box import box_for
from packsat.decoders.solid.printing.mesh3d import mesh_of
from packsat.decoders.solid.printing.poses import poses_of
from packsat.models.board import Board
from packsat.models.grids import SIDES
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, shape_of

ROTATIONS = [
    matrix
    for axes, signs in product(permutations(range(3)), product((1, -1), repeat=3))
    if np.linalg.det(matrix := np.eye(3, dtype=int)[list(axes)] * signs) > 0
]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def objects(content):
    return dict(trimesh.load_scene(BytesIO(content), file_type="3mf").geometry)


def printed(subject, **options):
    return [objects(bed) for bed in packsat.render(subject, "3mf", **options)]


def solid(points, triangles):
    result = manifold3d.Manifold(manifold3d.Mesh64(np.array(points), np.array(triangles, dtype=np.uint64)))
    assert result.volume() > 0
    return result


def box_solid(board, slack=0.3, wall=2):
    body = box_for(board, 10, slack, wall)
    as_read = trimesh.Trimesh(body.points.astype(np.float32), body.triangles)  # which merges equal corners
    assert as_read.is_volume
    return solid(body.points, body.triangles)


def holds(body, point):
    return not (body ^ manifold3d.Manifold.cube((0.01,) * 3, True).translate(point)).is_empty()


def cubes_in(mesh):
    body = solid(mesh.vertices - mesh.bounds[0], mesh.faces)
    cells = product(*(range(round(side / 18)) for side in mesh.extents))
    return {cell for cell in cells if holds(body, 18 * np.array(cell) + 9)}


def turns_of(cells):
    turned = (np.array(list(cells)) @ rotation for rotation in ROTATIONS)
    return [set(map(tuple, (each - each.min(axis=0)).tolist())) for each in turned]


def cost(cells):
    overhang = sum(z > 0 and (x, y, z - 1) not in cells for x, y, z in cells)
    return overhang, -sum(z == 0 for _, _, z in cells), max(z for _, _, z in cells)


def assert_laid_out(meshes, bed, margin=10):
    for mesh in meshes:
        assert mesh.is_volume
        assert mesh.bounds[0, 2] == pytest.approx(0, abs=1e-6)
        assert mesh.bounds[0, :2].min() > margin - 1e-4
        assert (mesh.bounds[1, :2] < np.subtract(bed[:2], margin - 1e-4)).all()
        assert (mesh.bounds[1, : len(bed)] < np.add(bed, 1e-4)).all()
    for one, other in combinations(meshes, 2):
        gaps = np.maximum(one.bounds[0] - other.bounds[1], other.bounds[0] - one.bounds[1])
        assert gaps[:2].max() > SPACING - 1e-4


def stick(length):
    return Puzzle((Piece(Box((1, 1, length)), "rod"),), None)


def test_each_pentacube_is_itself_on_its_best_side_and_two_beds_hold_them_all():
    puzzle = packsat.load("pentacubes-10x5x3")
    beds = printed(puzzle, bed=(240, 240))
    meshes = {name.split()[1]: mesh for bed in beds for name, mesh in bed.items()}
    assert (len(beds), sum(map(len, beds))) == (2, 31)
    for bed in beds:
        assert_laid_out(bed.values(), (240, 240))
    for piece in puzzle.pieces:
        cubes, turns = cubes_in(meshes[piece.name]), turns_of(piece.cells)
        assert cubes in turns
        assert cost(cubes) == min(map(cost, turns))


def test_the_pieces_of_a_packing_are_taken_apart_and_turned():
    packing = random_packing(3, (4, 3, 3))
    (bed,) = printed(packing, bed="400 x 400 mm", clearance=2)
    assert_laid_out(bed.values(), (400, 400))
    for number, piece in enumerate(packing.pieces, 1):
        assert cost(cubes_in(bed[f"{number} {piece.name}"])) == min(map(cost, turns_of(piece.cells)))


@pytest.mark.parametrize("name", BOARDS)
def test_no_grid_mirrors_a_piece(name):
    for pose in poses_of(sample(name).pieces[0].shape):
        assert pose.rotation @ pose.rotation.T == pytest.approx(np.eye(3))
        assert np.linalg.det(pose.rotation) == pytest.approx(1)


@pytest.mark.parametrize("name", ["hexagons", "triangular prisms", "tetrahedron", "rhombic", "tetra-octa"])
def test_other_grids_are_laid_out_with_their_box(name):
    packing = sample(name)
    beds = printed(packing, bed=(140, 120, 80), with_box=True)
    assert sum(map(len, beds)) == len(packing.pieces) + 1
    for bed in beds:
        assert_laid_out(bed.values(), (140, 120, 80))


def test_balls_in_a_plane_lie_flat():
    puzzle = packsat.load("four-piece-ball-tetrahedron")
    for piece in puzzle.pieces:
        for shape in piece.orientations(flat=False):
            centres = np.array([shape.lattice.position(cell) for cell in shape.cells])
            assert np.ptp(centres @ poses_of(shape)[0].rotation[2]) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("bed", "height"),
    [((120, 30), 10), ((30, 120), 10), ((100, 100), 10), ((90, 90), 100), ((30, 30, 100), 100)],
)
def test_a_rod_lies_straight_or_diagonally_and_stands_only_if_it_must(bed, height):
    ((rod,),) = (each.values() for each in printed(stick(10), bed=bed, unit=10, clearance=0))
    assert_laid_out([rod], bed)
    assert (rod.extents[2], rod.volume) == pytest.approx((height, 10_000), rel=1e-3)


def test_what_is_too_large_is_refused_by_name_and_nothing_is_written(folder):
    with pytest.raises(packsat.InputError, match=r"x 99 mm, less .*: rod \(99.7 x 9.7 x 9.7 mm\); choose"):
        packsat.render(stick(10), output="set.stl", bed=(70, 70, 99), unit=10)
    with pytest.raises(packsat.InputError, match=r"150 x 150 mm, .*: the box \(.*184.6.* x 8.3 mm\)"):
        packsat.render(packsat.load("pentominoes-6x10"), output="set.stl", bed=(150, 150), with_box=True)
    assert not list(folder.iterdir())


def test_it_is_refused_before_the_search(folder, monkeypatch):
    monkeypatch.setattr("packsat.solve", lambda *_, **__: pytest.fail("the search began"))
    result = run(*["solve", "soma", "--bed", "30x30", "-o", "set.stl"])
    assert (result.exit_code, "too large for the bed" in result.stderr) == (2, True)


def test_random_rectangles_each_get_one_spot_of_their_own():
    random = Random(0)
    sizes = [(random.uniform(1, 60), random.uniform(1, 60)) for _ in range(100)] + [(90, 200)]
    beds = nest(sizes, (200, 90))
    assert sorted(spot.index for bed in beds for spot in bed) == list(range(len(sizes)))
    assert len(beds) <= 1.3 * sum((x + SPACING) * (y + SPACING) for x, y in sizes) / (205 * 95)
    for bed in beds:
        lows = np.array([(spot.x, spot.y) for spot in bed])
        highs = lows + [sizes[spot.index][:: -1 if spot.is_turned else 1] for spot in bed]
        assert (highs <= (200.001, 90.001)).all()
        for a, b in combinations(range(len(bed)), 2):
            assert max(*(lows[a] - highs[b]), *(lows[b] - highs[a])) > SPACING - 1e-6


@pytest.mark.parametrize("name", [*BOARDS, "cubes"])
def test_the_assembled_pieces_fit_their_tray_snugly_and_lift_out(name):
    packing = random_packing(2, (3, 3, 2)) if name == "cubes" else sample(name)
    tray = box_solid(packing.board, slack=0.5)
    bodies = (mesh_of(piece.shape, 10, 0.01) for piece in packing.pieces)
    pieces = [solid(body.points, body.triangles) for body in bodies]

    def collides(*shift):
        return any((tray ^ piece.translate(shift)).volume() > 1e-6 for piece in pieces)

    assert not any(collides(0, 0, lift) for lift in (0, 4, 9))
    for direction in np.array([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, -1)]):
        assert not collides(*0.45 * direction)
        assert collides(*1.2 * direction)


@pytest.mark.parametrize("name", ["hexagonal prisms", "triangular prisms", "rhombic", "tetra-octa"])
def test_a_ragged_board_has_a_watertight_box_that_holds_it(name):
    lattice, cells = BOARDS[name]
    shape = shape_of(Random(name).sample(cells, len(cells) // 2), lattice=lattice)
    body = mesh_of(shape, 10, 0.001)
    for slack in 0, 5:
        assert (box_solid(Board(shape, False), slack) ^ solid(body.points, body.triangles)).volume() < 1e-6


def test_a_plain_box_has_the_stated_measures(folder, caplog):
    assert (
        run(*["show", "soma", "--with-box", "--slack", "0.5", "--wall", "3", "-o", "soma.3mf"]).exit_code == 0
    )
    meshes = objects((folder / "soma.3mf").read_bytes())
    assert_laid_out(meshes.values(), (300, 300), margin=0)
    assert meshes["box"].extents == pytest.approx([61, 61, 57.5], abs=0.01)
    assert meshes["box"].volume == pytest.approx(61 * 61 * 57.5 - 55 * 55 * 54.5, rel=1e-3)
    assert "55 x 55 x 55 mm, with a slack of 0.5 mm on each side and walls of 3 mm" in caplog.text


def test_a_pyramid_gets_a_tray_as_high_as_its_lowest_layer():
    assert box_solid(sample("pyramid").board).bounding_box()[2::3] == pytest.approx((-7.3, 5), abs=0.01)


def test_a_box_supports_an_overhang_and_has_nothing_above_a_cell():
    ring = [(x, 0, z) for x, z in product(range(4), range(3)) if (x, z) not in [(1, 1), (3, 0)]]
    box = box_solid(Board(shape_of(ring), False))
    assert (holds(box, (35, 5, 5)), holds(box, (15, 5, 15))) == (True, False)


@pytest.mark.parametrize("wall", [2, 25])
@pytest.mark.parametrize("opening", [*SIDES, frozenset({(0, 0, 2), (1, 0, 2), (-1, 1, 0)})])
def test_a_box_has_the_walls_that_the_search_reckons_with(opening, wall):
    cells = set(Box((2, 2, 2)).cells) - {(1, 1, 1)}
    board = Board(shape_of(cells), False, opening=opening)
    box = box_solid(board, wall=wall)
    for cell in Box((4, 4, 4), (-1, -1, -1)).cells:
        middle = 10 * np.array(cell) + 5
        near, far = (
            np.clip(middle, -1, 21),
            np.where(middle < 0, -wall, np.where(middle > 20, 20 + wall, middle)),
        )
        assert holds(box, near) == holds(box, far) == (cell in board.walls)


def test_a_box_that_opens_downwards_is_printed_on_its_lid():
    puzzle = packsat.load("soma")
    (bed,) = printed(
        replace(puzzle, board=replace(puzzle.board, opening="bottom")), bed=(220, 220), with_box=True
    )
    box = solid(bed["box"].vertices - bed["box"].bounds[0], bed["box"].faces)
    assert (holds(box, (29, 29, 1)), holds(box, (29, 29, 55.5))) == (True, False)


def test_a_sealed_box_is_refused():
    board = Board(Box((2, 2, 2)), False, opening=frozenset({(-1, -1, -1)}))
    with pytest.raises(packsat.InputError, match="does not lead to every cell"):
        box_for(board, 10, 0.3, 2)


def test_one_tray_serves_every_date():
    whole, dated = (box_solid(packsat.load("calendar", block=block).board) for block in ((), ["Oct 6"]))
    assert dated.volume() == pytest.approx(whole.volume())


def test_without_a_board_only_a_packing_has_a_box():
    puzzle = packsat.loads("2 2\n2 2")
    with pytest.raises(packsat.InputError, match="`with_box` needs a board"):
        packsat.render(puzzle, "stl", with_box=True)
    packing = replace(packing_of({"2x2": list(Box((2, 2, 1)).cells)}, (2, 2)), puzzle=puzzle)
    box = objects(packsat.render(packing, "3mf", with_box=True))["box"]
    assert box.extents == pytest.approx([40.6, 40.6, 8.3], abs=0.01)


def test_the_command_names_each_file_and_its_pieces(folder, caplog):
    assert run(*["show", "soma", "--bed", "120x120", "-o", "set.3mf.gz"]).exit_code == 0
    files = sorted(folder.iterdir())
    assert [file.name for file in files] == ["set-1.3mf.gz", "set-2.3mf.gz"]
    for file in files:
        names = [name.split()[1] for name in objects(gzip.decompress(file.read_bytes()))]
        assert f"{file.name} has {', '.join(names)}, in " in caplog.text


def test_several_beds_need_files_that_can_all_be_written(folder):
    assert (
        "2 files: name them with --output" in run(*["show", "soma", "--bed", "120x120", "-f", "stl"]).stderr
    )
    (folder / "set-2.stl").mkdir()
    assert (
        "set-2.stl: cannot be written" in run(*["show", "soma", "--bed", "120x120", "-o", "set.stl"]).stderr
    )
    assert not (folder / "set-1.stl").exists()


def test_python_writes_the_beds_that_it_returns(folder):
    beds = packsat.render(packsat.load("soma"), output="set.stl", bed=(120, 120))
    assert beds == [(folder / name).read_bytes() for name in ("set-1.stl", "set-2.stl")]


@pytest.mark.parametrize("bed", ["220", "1x2x3x4", "0x5", "nanx5", "220,5x220", "", 220, [1, None], (-1, 5)])
def test_a_bad_bed_is_refused(bed):
    with pytest.raises(packsat.InputError, match="`bed` takes"):
        packsat.render(stick(2), "stl", bed=bed)


@pytest.mark.parametrize("option", ["slack", "wall"])
@pytest.mark.parametrize("value", [-1, float("nan"), 1e9, "2"])
def test_bad_measures_of_the_box_are_refused(option, value):
    with pytest.raises(packsat.InputError, match=f"`{option}` must be"):
        packsat.render(stick(2), "stl", with_box=True, **{option: value})


@pytest.mark.parametrize(
    ("options", "idle"),
    [
        ("--bed 200x200 --with-box --wall 3 -o a.svg", ["--bed", "--with-box", "--wall"]),
        ("--slack 1 --wall 3 -o a.stl", ["--slack", "--wall"]),
    ],
)
def test_options_without_effect_are_named(options, idle, folder, caplog):
    assert run(*f"show soma {options}".split()).exit_code == 0
    assert [message.split()[0] for message in caplog.messages if "no effect" in message] == idle
