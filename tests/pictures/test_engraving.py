"""Labels and signs on floors and pieces, cut and printed, and the thickness of flat pieces."""

from io import BytesIO

import numpy as np
import pytest
import shapely
import trimesh
from cut_reading import cell_area, cells_area, cut, error, grown
from shapely.affinity import translate

import packsat

ROW = [(0, 0, 0), (1, 0, 0), (2, 0, 0), (3, 0, 0)]


def row(grid="square", piece=None, **board):
    cells = [cell[:2] for cell in ROW]
    pieces = [{"cells": cells, "name": "A"} | (piece or {})]
    return packsat.load({"grid": grid, "board": {"cells": cells, **board}, "pieces": pieces})


def by_cell(engraved, puzzle, cells=None):
    """What lies in each cell, measured from its middle. Nothing may lie elsewhere, or near a cell's edge."""
    areas = [cell_area(puzzle.grid, cell, 18) for cell in cells or puzzle.board.cells]
    assert shapely.union_all([grown(area, -0.5) for area in areas]).contains(engraved)
    return [translate(engraved & area, -area.centroid.x, -area.centroid.y) for area in areas]


def on_the_board(engraved, hollow, puzzle):
    """Moves the engraving so that the middle of the tray's hollow is that of the board."""
    middle = cells_area(puzzle.grid, puzzle.board.cells, 18).envelope.centroid
    return translate(engraved, middle.x - hollow.envelope.centroid.x, middle.y - hollow.envelope.centroid.y)


def cut_floor(puzzle, format="cut"):
    """What is engraved within the line that shows where the frame goes."""
    (_, floor, *_), engraved = cut(puzzle, format, with_box=True)
    engraved = on_the_board(engraved & floor, floor, puzzle)
    line, *rest = sorted(shapely.get_parts(engraved), key=lambda it: -it.envelope.area)
    assert (
        error(shapely.Polygon(*line.interiors), grown(cells_area(puzzle.grid, puzzle.board.cells, 18), 0.3))
        < 0.01
    )
    return shapely.union_all(rest)


def printed(subject, **options):
    return trimesh.load_scene(BytesIO(packsat.render(subject, "3mf", **options)), file_type="3mf").geometry


def level(mesh, height):
    """The area of the faces at that height."""
    flat = np.abs(mesh.triangles[:, :, 2] - height).max(axis=1) < 0.01
    return shapely.union_all(shapely.polygons(mesh.triangles[flat][:, :, :2]))


def holes(area):
    return sum(len(part.interiors) for part in shapely.get_parts(area))


@pytest.mark.slow
def test_the_calendar_has_each_label_in_its_own_cell_both_cut_and_printed():
    puzzle = packsat.load("a-puzzle-a-day")
    tray = printed(puzzle, with_box=True)["box"]
    assert trimesh.Trimesh(tray.vertices.astype(np.float32), tray.faces).is_volume
    floor = cut_floor(puzzle)
    assert (floor ^ on_the_board(level(tray, 1.4), level(tray, 0), puzzle)).area < 0.01 * floor.area
    labels, cells = zip(*puzzle.board.labels, strict=True)
    for label, letters in zip(labels, by_cell(floor, puzzle, cells), strict=True):
        assert len(shapely.get_parts(letters)) == len(label)
        assert holes(letters) == sum(letter in "0469ADOabegop" for letter in label) + 2 * label.count("8")
        assert 4 < letters.bounds[3] - letters.bounds[1] < 7


@pytest.mark.parametrize("format", ["cut", "dxf"])
@pytest.mark.parametrize("grid", ["square", "hexagon", "triangle"])
def test_labels_and_colours_stay_in_their_cells_and_read_the_right_way_round(grid, format):
    puzzle = row(grid, labels=["L", "Wednesday", "Çg", ""], colours=["", "", "red", ""])
    letter, word, with_colour, nothing = by_cell(cut_floor(puzzle, format), puzzle)
    assert letter.centroid.x < 0 > letter.centroid.y  # an L is heavy at the bottom left
    assert [len(shapely.get_parts(it)) for it in (word, with_colour)] == [9, 3]
    assert nothing.is_empty


def test_text_is_not_markup_and_hebrew_runs_from_the_right():
    puzzle = row(labels=["$x$", "\u05d9\u05dd", "e\u0301", "\u00e9"])
    dollars, hebrew, in_two, in_one = by_cell(cut_floor(puzzle), puzzle)
    assert len(shapely.get_parts(dollars)) == 3
    assert [holes(it) for it in sorted(shapely.get_parts(hebrew), key=lambda it: it.bounds)] == [1, 0]
    assert (in_two ^ in_one).area < 0.01


def test_a_character_that_the_font_lacks_is_spelled_out_and_named_once(caplog):
    lacking = cut_floor(row(labels=["一月", "\U0010fffd", "", ""]))
    assert lacking.equals(cut_floor(row(labels=["YiYue", "?", "", ""])))
    (notice,) = caplog.messages
    assert "'一月' as 'YiYue'" in notice


def test_a_label_that_is_too_small_to_read_is_named(caplog):
    cut_floor(row(labels=["Donaudampfschiff", "Mon", " ", "I" * 150]))
    (notice,) = caplog.messages
    assert "hard to read: 'Donaudampfschiff' and 'III" in notice
    assert len(notice) < 200


def test_a_label_of_several_words_takes_several_lines(caplog):
    puzzle = row(labels=["THE DAY AFTER TOMORROW", "MAY 1", "", ""])
    for letters, lines in zip(by_cell(cut_floor(puzzle), puzzle), (3, 1), strict=False):
        bounds = shapely.bounds(shapely.get_parts(letters))
        assert len({round(bottom) for bottom in bounds[:, 1] - bounds[:, 1].min()}) == lines
        assert min(bounds[:, 3] - bounds[:, 1]) > 1.5
    assert not caplog.messages


def test_a_colour_has_one_sign_on_the_floor_and_on_the_pieces(caplog):
    colours = {"colours": ["black", "white", "", "black"]}
    puzzle = row(piece=colours, **colours)
    (piece,), engraved = cut(puzzle)
    on_piece = by_cell(on_the_board(engraved, piece, puzzle), puzzle)
    assert [(len(shapely.get_parts(it)), holes(it)) for it in on_piece if it] == [(1, 0), (1, 1), (1, 0)]
    assert all((a ^ b).area < 0.1 for a, b in zip(on_piece, by_cell(cut_floor(puzzle), puzzle), strict=True))
    assert level(printed(puzzle)["1 A"], 5.4).area == pytest.approx(engraved.area, rel=0.01)
    assert "a disc for black and a ring for white" in caplog.text
    assert "onto the other side: A" in caplog.text


def test_a_tray_with_too_many_colours_to_engrave_is_made_plain(caplog):
    data = {"board": {"box": [45, 45], "colours": "checkerboard", "gaps": True}, "pieces": [{"box": [2, 1]}]}
    parts, engraved = cut(packsat.load(data), with_box=True)
    assert (len(parts), engraved.is_empty) == (3, True)
    assert "Nothing is engraved" in caplog.text


def test_a_blocked_cell_keeps_its_colour_on_the_floor():
    data = {"board": {"box": [3, 1], "colours": "checkerboard"}, "pieces": [{"box": [1, 1]}]}
    whole, *blocked = (packsat.load(data, block=block) for block in ((), "0,0", "1,0"))
    assert {packsat.render(it, "cut", with_box=True) for it in blocked} == {
        packsat.render(whole, "cut", with_box=True)
    }


@pytest.mark.parametrize(
    ("picture", "turn", "notice"),
    [
        ("#..\n###", "upright", "a plus"),
        ("##", "none", "an arrow"),
        (".#.\n###", "upright", ""),
        ("#", "none", ""),
    ],
)
def test_a_piece_is_marked_if_a_hand_could_lay_it_wrongly(picture, turn, notice, caplog):
    data = {"board": {"box": [4, 4], "gaps": True}, "pieces": [{"picture": picture, "turn": turn}]}
    (piece,), engraved = cut(packsat.load(data))
    assert piece.contains(engraved) == bool(notice) == bool(caplog.text)
    assert notice in caplog.text


@pytest.mark.parametrize("grid", ["square", "hexagon", "triangle"])
@pytest.mark.parametrize(("options", "height"), [({}, 6), ({"thickness": 1}, 1), ({"thickness": 40}, 40)])
def test_the_thickness_is_the_height_of_the_pieces_and_of_their_tray(grid, options, height):
    piece, tray = printed(row(grid), with_box=True, **options).values()
    assert (piece.extents[2], tray.extents[2]) == pytest.approx((height, height + 2.3), abs=0.01)
    area = grown(cells_area(grid, ROW, 18), -0.15).area
    assert piece.volume == pytest.approx(area * height, rel=1e-4)


def test_a_flat_box_with_a_lid_is_as_high_as_its_pieces():
    box = printed(row(opening="left"), with_box=True, thickness=4)["box"]
    assert sorted(box.extents) == pytest.approx([8.6, 22.6, 74.3], abs=0.01)


def test_a_solid_puzzle_says_what_it_has_no_use_for(caplog):
    data = {"board": {"box": [1, 1, 2], "colours": "checkerboard"}, "pieces": [{"box": [1, 1, 2]}]}
    (piece,) = printed(packsat.load(data), thickness=3).values()
    assert piece.extents == pytest.approx([17.7, 17.7, 35.7])
    assert "`thickness` has no effect" in caplog.text
    assert "are not engraved" in caplog.text


@pytest.mark.parametrize("value", [0, -1, float("nan"), "3", None])
def test_a_bad_thickness_is_refused(value):
    with pytest.raises(packsat.InputError, match="`thickness` must be"):
        packsat.render(row(), "stl", thickness=value)
