import re
from xml.etree import ElementTree

import pytest
from picture_samples import chain_links, clamp, packing_of, random_packing

import packsat
from packsat.decoders.drawing.style import Style
from packsat.decoders.svg.figure import text_width
from packsat.decoders.svg.sheets import instructions
from packsat.decoders.svg.sheets.pages import WIDTH
from packsat.models.errors import NoAssemblyOrderError

SVG = "{http://www.w3.org/2000/svg}"
ELL, JAY = [(0, 0), (1, 0), (2, 0), (0, 1)], [(0, 0), (1, 0), (2, 0), (2, 1)]
SCREW = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 1)]


def _pages(packing):
    return [ElementTree.fromstring(page.content) for page in instructions.draw(packing, Style(format="pdf"))]


def _texts(node):
    return [text.text for text in node.iter(SVG + "text")]


def _groups_with(node, word):
    """The smallest groups that hold this word and a picture."""
    holders = [
        group
        for group in node.iter(SVG + "g")
        if word in _texts(group) and any(path.get("fill") != "none" for path in group.iter(SVG + "path"))
    ]
    return [group for group in holders if not any(child in holders for child in group)]


def _brightness(fill):
    red, green, blue = bytes.fromhex(fill[1:])
    return 0.3 * red + 0.59 * green + 0.11 * blue


def _lowest_point(node, top=0.0, zoom=1.0):
    if match := re.fullmatch(r"translate\(\S+ (\S+)\)(?: scale\((\S+)\))?", node.get("transform", "")):
        top, zoom = top + zoom * float(match[1]), zoom * float(match[2] or 1)
    own = [float(y) for y in re.findall(r" (-?[\d.]+)", node.get("d", ""))]
    return max([top, *(top + zoom * y for y in own), *(_lowest_point(child, top, zoom) for child in node)])


@pytest.mark.parametrize("size", [(8, 5), (4, 3, 3)])
def test_the_parts_come_first_and_then_each_step_on_numbered_pages(size):
    packing = random_packing(1, size, 4)
    pages, count = _pages(packing), len(packing.pieces)
    first = _texts(pages[0])
    assert first[0] == "Assembly instructions"
    assert {piece.name for piece in packing.pieces} <= set(first)
    assert not any(text.startswith("Step") for text in first)
    headings = [text for page in pages for text in _texts(page) if re.match("Step|Finished", text)]
    assert headings == [f"Step {number + 1} of {count}" for number in range(count)] + ["Finished"]
    for number, page in enumerate(pages, 1):
        assert (page.get("width"), page.get("height")) == ("210mm", "297mm")
        assert _texts(page)[-1] == f"{number} / {len(pages)}"
        assert _lowest_point(page) < 1188 - 48
    joined = ElementTree.fromstring(packsat.render(packing, "sheets"))
    assert _texts(joined) == [text for page in pages for text in _texts(page)]


def test_twins_share_a_frame_and_copies_are_counted():
    puzzle = packsat.load(
        {
            "board": {"box": [4, 4, 2], "gaps": True},
            "pieces": [
                {"name": "Lf", "cells": SCREW},
                {"name": "Bar", "cells": [(0, 0, 0), (1, 0, 0)], "count": 3},
                {"name": "Rt", "cells": [(x, y, 1 - z) for x, y, z in SCREW]},
                {"name": "Tri", "cells": [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]},
            ],
        }
    )
    page = _pages(packsat.solve(puzzle, backend="cpsat").packing)[0]
    (twins,) = _groups_with(page, "mirror twins")
    assert _texts(twins) == ["Lf", "Rt", "mirror twins"]
    assert {"Bar: 3 pieces", "Tri"} <= set(_texts(page))


@pytest.mark.parametrize(("pieces", "pairs"), [("one-sided-tetrominoes", 2), ("tetrominoes", 0)])
def test_flat_pieces_are_twins_only_if_they_cannot_be_flipped(pieces, pairs):
    puzzle = packsat.load(pieces=pieces, box="8x5", gaps=True)
    assert _texts(_pages(packsat.solve(puzzle, backend="cpsat").packing)[0]).count("mirror twins") == pairs


@pytest.mark.parametrize(
    ("box", "first", "second", "pairs"),
    [
        ([4, 4], ([(0, 0), (1, 0), (0, 1)], "none"), ([(0, 0), (1, 0), (1, 1)], "none"), 0),
        ([4, 4], (ELL, "upright"), (JAY, "any"), 0),
        ([4, 4], (ELL, "any"), (JAY, "upright"), 0),
        ([4, 4], (ELL, "none"), ([(y, x) for x, y in ELL], "none"), 1),
        ([4, 4, 2], (SCREW, "none"), ([(x, y, 1 - z) for x, y, z in SCREW], "none"), 1),
    ],
)
def test_twins_are_pieces_that_no_turn_in_the_hand_makes_alike(box, first, second, pairs):
    pieces = [{"cells": cells, "turn": turn} for cells, turn in (first, second)]
    puzzle = packsat.load({"board": {"box": box, "gaps": True}, "pieces": pieces})
    assert _texts(_pages(packsat.solve(puzzle, backend="cpsat").packing)[0]).count("mirror twins") == pairs


@pytest.mark.parametrize("title", ["WOODEN WONDER OF MOM AND MAMMA, MADE AT HOME", "立方体のパズル" * 6])
def test_a_title_of_wide_letters_stays_on_the_page(title):
    texts = _texts(_pages(packing_of({"A": [(0, 0, 0)]}, (1, 1), title=title))[0])
    lines = texts[: next(at for at, text in enumerate(texts) if text.startswith("1 piece"))]
    assert "".join(lines).replace(" ", "") == title.replace(" ", "")
    assert max(text_width(line, 28) for line in lines) <= WIDTH


@pytest.mark.parametrize(
    ("box", "first", "words"),
    [
        ([700, 300], [400, 300], "from the left edge is {}, and from the lower edge 0"),
        ([700, 300, 200], [400, 300, 200], "from the left is {}, from the front 0, and from the bottom 0"),
    ],
)
def test_a_step_gives_distances_where_cells_cannot_be_counted(box, first, words):
    pieces = [{"box": sides, "turn": "none"} for sides in (first, [300, *first[1:]])]
    packing = packsat.solve(packsat.load({"board": {"box": box}, "pieces": pieces})).packing
    text = " ".join(_texts(_pages(packing)[1]))
    assert all(words.format(piece.shape.origin[0]) in text for piece in packing.pieces)
    assert "distance" not in packsat.render(random_packing(1, (3, 2, 2)), "sheets")


@pytest.mark.slow
def test_a_step_with_many_cells_takes_half_a_page_so_that_they_can_be_counted():
    layers = {f"L{z}": [(x, y, z) for x in range(13) for y in range(13) if x or y] for z in range(10)}
    pages = _pages(packing_of(layers, (13, 13, 10)))
    assert max(sum(text.startswith("Step") for text in _texts(page)) for page in pages) == 2


def test_each_plan_has_the_new_piece_dark_in_its_layers_and_the_others_pale():
    packing = random_packing(2, (4, 3, 3), 4)
    root = ElementTree.fromstring(packsat.render(packing, "sheets"))
    order = [text.split()[1] for text in _texts(root) if text.startswith("Piece ")]
    layers = {piece.name: {z for _, _, z in piece.cells} for piece in packing.pieces}
    for z, name in enumerate(["bottom", "layer 2", "top"]):
        for step, plan in enumerate(_groups_with(root, name)[:-1]):
            pieces = [group for group in plan.iter(SVG + "g") if group.find(SVG + "title") is not None]
            fills = {group[0].text: _brightness(group[1].get("fill")) for group in pieces}
            assert set(fills) == {piece for piece in order[: step + 1] if z in layers[piece]}
            assert all(fill < 90 if piece == order[step] else fill > 200 for piece, fill in fills.items())
        assert step == len(order) - 1


def test_a_piece_with_a_hidden_cube_gets_a_plan_among_the_parts():
    block = [(x, y, z) for x in range(3) for y in range(3) for z in range(3) if (x, y, z) != (1, 1, 1)]
    assert "layer 2" in _texts(_pages(packing_of({"A": block}, (3, 3, 3)))[0])
    assert "bottom" not in _texts(_pages(packing_of({"A": SCREW}, (2, 2, 2)))[0])


def test_the_sheets_give_the_direction_and_obey_the_open_side():
    assert "Piece T goes in from the front" in _texts(_pages(clamp())[1])
    for packing, style in (clamp(), Style(open="top")), (chain_links(), Style()):
        with pytest.raises(NoAssemblyOrderError):
            instructions.draw(packing, style)
