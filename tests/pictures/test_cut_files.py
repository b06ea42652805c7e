"""Files for a laser cutter. All is measured on the files, to 0.01 mm."""

import sys
from itertools import combinations, product
from math import sqrt
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest
import shapely
from cut_reading import areas_in, cell_area, cells_area, cut, error, grown, laid_onto, sides
from grid_samples import block, cut_up, packing_on
from picture_samples import HOSTILE_NAMES
from running import assert_refused, run
from shapely.affinity import translate

import packsat
from packsat.models.grids import HEXAGON, SQUARE, TRIANGLE

both_formats = pytest.mark.parametrize("format", ["cut", "dxf"])
GRIDS = {"square": SQUARE, "hexagon": HEXAGON, "triangle": TRIANGLE}
RING = "###\n#.#\n###"


def puzzle(*pieces, board=None, grid="square"):
    return packsat.load({"grid": grid, "board": board or {"box": [9, 9], "gaps": True}, "pieces": pieces})


def around_a_hole(grid):
    """A packing in which the piece O surrounds the piece X."""
    lattice, middle = GRIDS[grid], (4, 2, 0)
    cells = block(lattice, 9 if grid == "triangle" else 6, 5, 1)
    ring = [it for it in cells if cell_area(grid, it, 1).distance(cell_area(grid, middle, 1)) < 1e-6]
    rest = cut_up(lattice, sorted(set(cells) - set(ring)))
    return packing_on(lattice, {**rest, "O": [it for it in ring if it != middle], "X": [middle]})


@both_formats
@pytest.mark.parametrize("grid", GRIDS)
def test_the_burnt_pieces_fill_the_frame_with_the_stated_gaps(grid, format):
    packing, unit, kerf, clearance, slack = around_a_hole(grid), 15, 0.24, 0.4, 0.5
    parts, _ = cut(packing, format, unit=unit, kerf=kerf, clearance=clearance, slack=slack, with_box=True)
    frame, floor, *loose = (grown(part, -kerf / 2) for part in parts)
    board = cells_area(grid, packing.board.cells, unit)
    hollow = laid_onto(shapely.Polygon(frame.interiors[0]), grown(board, slack))
    assert error(hollow, grown(board, slack)) < 0.01
    assert frame.exterior.distance(frame.interiors[0]) == pytest.approx(8, abs=0.01)
    assert error(laid_onto(shapely.Polygon(frame.exterior), floor), floor) < 0.01

    laid = {}
    for piece in packing.pieces:
        goal = grown(cells_area(grid, piece.cells, unit), -clearance / 2)
        tries = {at: laid_onto(it, goal) for at, it in enumerate(loose) if abs(it.area - goal.area) < 1}
        best = min(tries, key=lambda at: error(tries[at], goal))
        assert error(tries[best], goal) < 0.01
        laid[piece.name] = tries[best]
        del loose[best]
    assert not loose
    assert all(map(hollow.contains, laid.values()))
    to_the_frame = min(map(hollow.exterior.distance, laid.values()))
    assert to_the_frame == pytest.approx(slack + clearance / 2, abs=0.01)
    assert min(a.distance(b) for a, b in combinations(laid.values(), 2)) == pytest.approx(clearance, abs=0.01)
    assert laid["O"].interiors[0].distance(laid["X"]) == pytest.approx(clearance, abs=0.01)


@both_formats
@pytest.mark.parametrize(
    ("grid", "expected"),
    [("square", [19.7] * 4), ("hexagon", [19.7 / sqrt(3)] * 6), ("triangle", [20 - 0.3 * sqrt(3)] * 3)],
)
def test_a_cell_loses_the_clearance_and_gains_the_kerf(grid, expected, format):
    (part,), _ = cut(packing_on(GRIDS[grid], {"A": [(0, 0, 0)]}), format, unit=20, clearance=0.5, kerf=0.2)
    assert sides(part.exterior) == pytest.approx(expected, abs=0.01)


@both_formats
def test_a_hole_gains_the_clearance_and_loses_the_kerf(format):
    (part,), engraved = cut(puzzle({"picture": RING}), format)
    assert sides(part.exterior) + sides(*part.interiors) == pytest.approx([53.85] * 4 + [18.15] * 4, abs=0.01)
    assert engraved.is_empty


@pytest.mark.parametrize(("clearance", "kerf"), [(0.3, 0.15), (0, 0), (0, 0.2), (0.2, 0.2)])
def test_a_piece_that_touches_itself_at_a_corner_is_one_part(clearance, kerf):
    (part,), _ = cut(puzzle({"picture": "###\n#.#\n##."}), clearance=clearance, kerf=kerf)
    assert part.area == pytest.approx(7 * 18**2 + 16 * 18 * (kerf - clearance) / 2, abs=1)


@pytest.mark.parametrize("picture", ["#.\n.#", "#.#"])
def test_a_piece_that_would_fall_apart_is_refused(picture):
    with pytest.raises(packsat.InputError, match=r"fall apart.*: loose$"):
        cut(puzzle({"picture": picture, "name": "loose"}, {"box": [2, 1]}))


def test_a_piece_that_is_drawn_standing_is_cut_lying():
    (part,), _ = cut(puzzle({"box": [1, 2, 3], "turn": "any"}), clearance=0, kerf=0)
    assert sides(part.exterior) == pytest.approx([36, 36, 54, 54], abs=0.01)


def test_ranges_give_the_most_copies_and_no_limit_is_named(caplog):
    parts, _ = cut(puzzle({"box": [2, 1], "count": (1, 3)}, {"box": [1, 1], "count": (2, None), "name": "M"}))
    assert [round(part.area / 18**2) for part in parts] == [2, 2, 2, 1, 1]
    assert "no limit on the copies of M," in caplog.text


@pytest.mark.parametrize("slack", [0, 0.3])
def test_the_floor_shows_where_the_frame_and_each_island_go(slack):
    board = {"picture": "####\n#.##\n##.#\n###.", "gaps": True}  # the holes meet at their corners
    subject = puzzle({"box": [2, 1]}, board=board)
    parts, engraved = cut(subject, with_box=True, kerf=0, slack=slack)
    _, floor, _, *islands = parts
    assert [sides(it.exterior) for it in islands] == [pytest.approx([18 - 2 * slack] * 4, abs=0.01)] * 2
    lines = translate(engraved, -floor.bounds[0] - 8 - slack, -floor.bounds[1] - 8 - slack)
    hollow = grown(cells_area("square", subject.board.cells, 18), slack)
    assert error(lines, grown(hollow, 0.5) - hollow) < 0.01


def test_a_floor_that_fits_any_way_round_is_not_engraved():
    assert cut(packsat.load("mutilated-chessboard"), with_box=True)[1].is_empty


@pytest.mark.slow
def test_one_tray_serves_every_date():
    whole, dated = (packsat.load("calendar", block=block) for block in ((), ["Jan 31"]))
    assert packsat.render(whole, "cut", with_box=True) == packsat.render(dated, "cut", with_box=True)


@both_formats
def test_parts_keep_apart_and_off_the_edge_of_each_sheet(format):
    sheets = packsat.render(packsat.load("hexiamonds-6x6"), format, bed=(210, 130), with_box=True)
    parts = [areas_in(sheet)[0] for sheet in sheets]
    assert (len(sheets) > 1, sum(map(len, parts))) == (True, 14)
    for sheet in parts:
        assert all(map(shapely.box(4.99, 4.99, 205.01, 125.01).contains, sheet))
        assert all(one.distance(other) > 4.99 for one, other in combinations(sheet, 2))


def test_the_svg_has_two_layers_and_keeps_names_as_text():
    pieces = [{"box": [1, 1], "name": name} for name in HOSTILE_NAMES[:4]]
    data = {"title": "</title>&", "board": {"box": [4, 1], "labels": "<a> b & d"}, "pieces": pieces}
    root = fromstring(packsat.render(packsat.load(data), "cut", with_box=True, bed=(300, 200))[0])
    assert (root.get("width"), root.get("height"), root.get("viewBox")) == ("300mm", "200mm", "0 0 300 200")
    assert [layer.get("id") for layer in root.findall("{*}g")] == ["engrave", "cut"]
    assert {node.tag.split("}")[1] for node in root.iter()} == {"svg", "title", "g", "path"}
    assert {"</title>&", *HOSTILE_NAMES[:4]} < {node.text for node in root.findall(".//{*}title")}


def test_a_dxf_file_is_plain_ascii_and_has_no_time_in_it():
    first, second = (packsat.render(puzzle({"box": [1, 1], "name": "é\n0\nEOF"}), "dxf") for _ in range(2))
    assert (first == second, first.isascii(), first.count("EOF")) == (True, True, 1)


def test_the_ending_chooses_between_svg_and_dxf(in_scratch, caplog):
    for options in "-f cut -o a.svg", "-f cut -o b.dxf", "-o c.DXF":
        assert run("show", "calendar", *options.split()).exit_code == 0
    assert Path("b.dxf").read_text() == Path("c.DXF").read_text() != Path("a.svg").read_text()
    assert [len(areas_in(Path(name).read_text())[0]) for name in ("a.svg", "b.dxf")] == [8, 8]
    assert "although" not in caplog.text


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("soma", "Soma cube is solid"),
        ("kanoodle-pyramid", "is made of balls"),
        ("--pieces pentominoes --box 6x10x1", "its board has three coordinates"),
        ("calendar --kerf 18", "--kerf of 18 mm swallows P, V, Z, L, U, Y and N"),
        ("calendar --with-box --wall 1 --kerf 1.1", "swallows the frame,"),
        ("calendar --kerf -1", "--kerf must be from 0"),
        ("calendar --kerf nan", "--kerf must be from 0"),
        ("calendar --with-box --bed 150x200", "the frame (142.75 x 142.75 mm) and the floor"),
        ("calendar --bed 65x65", "sheet of 65 x 65 mm, less a margin of 5 mm: L (71.85 x 35.85 mm)"),
        ("calendar --bed 300x300x3", "without a height"),
    ],
)
def test_what_cannot_be_cut_is_refused_by_name_before_the_search(arguments, words, in_scratch, monkeypatch):
    monkeypatch.setattr("packsat.solve", lambda *_, **__: pytest.fail("the search began"))
    assert_refused(run("solve", *arguments.split(), "-o", "set.dxf"), words)
    assert not list(Path().glob("set*"))


def test_a_kerf_that_would_close_a_hole_is_refused():
    thick_ring = [cell for cell in product(range(5), repeat=2) if cell != (2, 2)]
    with pytest.raises(packsat.InputError, match="swallows O,"):
        cut(puzzle({"cells": thick_ring, "name": "O"}, {"box": [2, 2]}), unit=2, kerf=2.4)


@pytest.mark.parametrize("format", ["cut", "stl"])
def test_a_clearance_that_would_part_two_hexagons_is_refused(format):
    pair = packing_on(HEXAGON, {"A": [(0, 0, 0), (1, 0, 0)]})
    assert len(cut(pair, clearance=8.9, kerf=0)[0]) == 1
    with pytest.raises(packsat.InputError, match="less than a hexagon's inner radius of 9 mm, not 12"):
        packsat.render(pair, format, clearance=12)


def test_a_box_with_a_lid_is_refused():
    with pytest.raises(packsat.InputError, match="a box that is open at the left"):
        cut(puzzle({"box": [2, 1]}, board={"box": [2, 1], "opening": "left"}), with_box=True)


@pytest.mark.parametrize(
    ("format", "option"), [("cut", "thickness"), ("dxf", "wall"), ("svg", "kerf"), ("stl", "kerf")]
)
def test_an_option_without_effect_is_named(format, option, caplog):
    packsat.render(puzzle({"box": [1, 1]}), format, **{option: 1})
    assert f"`{option}` has no effect" in caplog.text


@pytest.mark.parametrize(("library", "format"), [("shapely", "cut"), ("ezdxf", "dxf")])
def test_a_missing_extra_is_named(library, format, monkeypatch):
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(packsat.InputError, match="needs the extra 'cut'"):
        packsat.render(puzzle({"box": [1, 1]}), format)
