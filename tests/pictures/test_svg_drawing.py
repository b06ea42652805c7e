import re
from xml.etree import ElementTree

import pytest
from picture_samples import (
    coloured_packing,
    hostile_packing,
    large_boxes,
    large_rectangles,
    packing_of,
    random_packing,
)

import packsat
from packsat import render
from packsat.decoders.drawing.colours import hex_code, paints_of, palette_colour
from packsat.models.shape import Box

SVG = "{http://www.w3.org/2000/svg}"


def _nodes(text, tag):
    return list(ElementTree.fromstring(text).iter(SVG + tag))


def _texts(text):
    return [node.text for node in _nodes(text, "text")]


def _drawings(packing):
    return [render(packing, "svg"), render(packing.puzzle, "svg"), render(packing, "sheets")]


def _polygons(path):
    parts = path.get("d").split("M")[1:]
    return [[tuple(map(float, point.split())) for point in part.rstrip("Z").split("L")] for part in parts]


def _contains(polygon, x, y):
    edges = zip(polygon, polygon[1:] + polygon[:1], strict=True)
    return len({(bx - ax) * (y - ay) > (by - ay) * (x - ax) for (ax, ay), (bx, by) in edges}) == 1


def _fill_at(view, x, y):
    """The colour that is painted last at a point."""
    areas = [path for path in view.iter(SVG + "path") if path.get("fill") != "none"]
    return [area.get("fill") for area in areas if any(_contains(part, x, y) for part in _polygons(area))][-1]


def _views(text):
    return list(ElementTree.fromstring(text).find(SVG + "g"))


def test_a_flat_packing_has_each_cell_in_its_place_with_y_upwards():
    packing = random_packing(5, (6, 4), gaps=2)
    view = _views(render(packing, "svg"))[0]
    for index, piece in enumerate(packing.pieces):
        for x, y, _ in piece.cells:
            assert _fill_at(view, 36 * x + 18, 36 * (3 - y) + 18) == hex_code(palette_colour(index))


def test_a_solid_packing_shows_its_front_and_every_layer():
    packing = random_packing(5, (4, 2, 3))
    corner, layers = _views(render(packing, "svg"))[:2]
    for index, piece in enumerate(packing.pieces):
        colour = hex_code(palette_colour(index))
        for x, y, z in piece.cells:
            assert _fill_at(layers[z], 36 * x + 18, 36 * (1 - y) + 18) == colour
            assert y or _fill_at(corner, 36 * x + 18, 36 * (3 - z) + 18) == colour


def test_each_part_of_a_piece_in_pieces_is_labelled():
    packing = packing_of({"A": [(0, 0, 0), (2, 0, 0), (3, 0, 0)], "B": [(1, 0, 0)]}, (4, 1))
    assert _texts(render(packing, "svg")) == ["A", "A", "B"]


@pytest.mark.parametrize("sample", [large_rectangles, large_boxes])
def test_large_boxes_are_never_split_into_cells(sample, monkeypatch):
    packing = sample()
    monkeypatch.setattr(Box, "cells", property(lambda _: pytest.fail("a box was split into cells")))
    for text in _drawings(packing):
        assert 2 < len(_nodes(text, "path")) < 300


def test_rectangles_show_their_sizes_even_when_too_thin_for_a_label():
    texts = _texts(render(large_rectangles(), "svg"))
    assert texts == [
        "3000×5000",
        "4000×4999",
        "Sheet: 7000×5000",
        "Too small to label: 4000×1 at (3000,4999)",
    ]


def test_colours_and_optional_cells_are_drawn():
    packing = coloured_packing()
    paints = {name: hex_code(colour) for name, colour in paints_of(packing.puzzle).items()}
    for text in _drawings(packing):
        assert {paints["red"], paints["blue"], paints["green"]} <= {
            n.get("fill") for n in _nodes(text, "path")
        }
        assert "stroke-dasharray" in text
    dots = _views(render(packing, "svg"))[0].iter(SVG + "circle")
    assert [dot.get("fill") for dot in dots] == [paints["red"], paints["yellow"]]


def test_an_empty_cell_is_crossed():
    text = render(packing_of({"A": [(0, 0, 0)]}, (2, 1)), "svg")
    lines = [line for path in _nodes(text, "path") for line in _polygons(path) if len(line) == 2]
    slanted = [(a, b) for a, b in lines if a[0] != b[0] and a[1] != b[1]]
    assert [((a[0] + b[0]) / 2, (a[1] + b[1]) / 2) for a, b in slanted] == [(54, 18)] * 2


@pytest.mark.parametrize("flat", [True, False])
def test_hostile_names_stay_text(flat):
    for text in _drawings(hostile_packing(flat)):
        assert text.endswith("</svg>\n")
        assert '1 "a" <b>' in " ".join(_texts(text))
        assert not _nodes(text, "b")


def _label_is_uncovered(view, text):
    """Whether the areas under both ends of a label are the one under its middle."""
    x, y, size = (float(text.get(name)) for name in ("x", "y", "font-size"))
    reach = 0.27 * size * len(text.text)
    return (
        len({_fill_at(view, x + dx, y - dy * size) for dx in (-reach, 0, reach) for dy in (0.05, 0.65)}) == 1
    )


def test_on_a_coloured_board_a_label_keeps_clear_of_the_corners_of_cells():
    board = {"box": [2, 2], "colours": "checkerboard"}
    puzzle = packsat.load({"board": board, "pieces": [{"name": "S14", "box": [2, 2]}]})
    root = ElementTree.fromstring(packsat.render(packsat.solve(puzzle).packing, "svg"))
    (label,) = (text for text in root.iter(SVG + "text") if text.text == "S14")
    assert float(label.get("x")) % 36 == 18
    assert float(label.get("y")) % 36 < 0.7 * 36  # the triangles of colour take the lowest 0.3 of a cell


def test_a_label_is_whole_or_left_out():
    shown = hidden = 0
    for seed in range(4):
        packing = random_packing(seed, (4, 3, 3), 2, gaps=14)
        packing = packing_of(
            {f"S{10 + at}": piece.shape for at, piece in enumerate(packing.pieces)}, (4, 3, 3)
        )
        view = _views(render(packing, "svg"))[0]
        labels = list(view.iter(SVG + "text"))
        assert all(_label_is_uncovered(view, label) for label in labels)
        cells = {cell for piece in packing.pieces for cell in piece.cells}
        faces = sum(((x, y - 1, z) not in cells) + ((x, y, z + 1) not in cells) for x, y, z in cells)
        shown, hidden = shown + len(labels), hidden + faces - len(labels)
        words = re.findall(r"\w+", render(packing, "iso").partition("\n\n")[0])
        assert set(words) <= {piece.name for piece in packing.pieces}
    assert shown > hidden > 0


def test_wide_letters_get_a_smaller_font():
    sizes = [
        float(_nodes(render(packing_of({name: [(0, 0, 0)]}, (1, 1)), "svg"), "text")[0].get("font-size"))
        for name in ("WWW", "III")
    ]
    assert 3 * 0.95 * sizes[0] < 36 < 3 * 0.95 * sizes[1]  # a W is 0.95 of its size wide, and a cell 36
