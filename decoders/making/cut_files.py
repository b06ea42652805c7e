"""The formats `cut` and `dxf`: the parts of a flat puzzle on sheets, at true size in mm, as SVG or DXF.

Cutters' programs tell operations apart by colour. Black is engraved, and red is cut. The engraving comes
first, and a part's holes before its rim, because a part may shift once it is loose.
"""

from collections.abc import Sequence
from io import StringIO
from xml.etree.ElementTree import Element, tostring

import numpy as np
import shapely

from packsat.decoders.drawing.spread import Exhibit
from packsat.decoders.drawing.style import Style
from packsat.decoders.making import contents
from packsat.decoders.making.beds import Bed, spin, with_copies
from packsat.decoders.making.cut_parts import CutPart, cut_parts
from packsat.decoders.making.engraving import Engraver
from packsat.decoders.making.measures import check_measures, millimetres
from packsat.decoders.making.nesting import BedPlace, Size
from packsat.decoders.making.outlines import Area, rings_of
from packsat.decoders.registry import OutputFile
from packsat.decoders.svg.figure import element
from packsat.models.board import Board
from packsat.models.errors import InputError, import_extra
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle

_MARGIN = 5.0  # in mm
_DIGITS = 4
_HAIRLINE = 0.07  # in mm; some drivers engrave a wider line instead of cutting it
_DXF_COLOURS = {"engrave": 7, "cut": 1}  # black and red


def draw(subject: Packing | Puzzle, style: Style) -> list[OutputFile]:
    """Returns a file for each sheet. Without a `bed` there is one, as large as the parts need."""
    puzzle, bed = contents.puzzle_of(subject), Bed("sheet", _MARGIN, style.bed)
    pieces, board = contents.pieces_of(subject, style.format), contents.board_to_box(subject, style)
    parts, files = _fitted_parts(puzzle, pieces, board, style), []
    for places in bed.places((part.size for part in parts), style.format):
        sheet, size = _sheet(parts, places, style.bed)
        content = _dxf(sheet, size) if style.format == "dxf" else _svg(sheet, size, puzzle.title)
        names = with_copies(part.name for part in sheet)
        files.append(OutputFile(content, f"has {names}, on a sheet of {millimetres(size, 1)}."))
    contents.tell_of_unlimited_copies(subject)
    return files


def check_style(style: Style, puzzle: Puzzle) -> None:
    """Refuses what cannot be cut, so that no long search is wasted, and tells what will be engraved."""
    if reason := contents.why_not_flat(puzzle):
        raise InputError(
            f"the {style.format} format is for flat puzzles of squares, hexagons or triangles, and "
            f"{contents.named([puzzle.title or 'this one'])} {reason}; use `format=3mf` to print it"
        )
    check_measures(style, puzzle)
    if style.bed and len(style.bed) > 2:
        raise InputError("a sheet has only two sides: give `bed` without a height")
    board = puzzle.board if style.with_box else None
    _fitted_parts(puzzle, contents.needed_pieces(puzzle, style.format), board, style)
    Engraver(puzzle, style).tell_user()


def advice(subject: Packing | Puzzle, style: Style) -> str:
    """Returns the sentences that tell how to cut the files."""
    kerf = f" The lines allow for a kerf of {style.kerf:g} mm, so add no offset in the cutter's program."
    glue = " Glue the frame onto the floor." if style.with_box else ""
    return f"Red lines are to be cut, after any black areas are engraved.{kerf if style.kerf else ''}{glue}"


def _fitted_parts(
    puzzle: Puzzle, pieces: Sequence[Exhibit], board: Board | None, style: Style
) -> list[CutPart]:
    """Returns the parts, turned to take little room on a sheet. Any too large are refused."""
    bed, parts = Bed("sheet", _MARGIN, style.bed), cut_parts(puzzle, pieces, board, style)
    turns = [(part, bed.best_spin(shapely.get_coordinates(part.cut), puzzle.lattice)) for part in parts]
    bed.refuse([(part.name, part.size) for part, turn in turns if turn is None], style.unit)
    return [part.placed(turn) for part, turn in turns if turn is not None]


def _sheet(
    parts: Sequence[CutPart], places: Sequence[BedPlace], bed: Sequence[float] | None
) -> tuple[list[CutPart], Size]:
    """Returns the parts in their places and the sheet's size. They start at the top left, as cutters do."""
    turned = [(parts[place.index].placed(spin(90 * place.is_turned)), place) for place in places]
    width, depth = (
        bed or np.max([np.add(part.size, (at.x, at.y)) for part, at in turned], axis=0) + 2 * _MARGIN
    )
    placed = [
        part.placed(spin(0), _MARGIN + at.x, depth - _MARGIN - at.y - part.size[1]) for part, at in turned
    ]
    return placed, (float(width), float(depth))


def _svg(parts: Sequence[CutPart], size: Size, title: str) -> str:
    """Returns an SVG file with a layer for each operation, in which each part is one path."""

    def path(name: str, area: Area, **paint: str | float) -> Element:
        rings = ((ring * (1, -1) + (0, size[1])).round(_DIGITS) for ring in rings_of(area))
        data = "".join("M" + "L".join(f"{x:.12g} {y:.12g}" for x, y in ring) + "Z" for ring in rings)
        return element("path", element("title", text=name), text=None, d=data, **paint)

    def layer(name: str, paths: Sequence[Element]) -> Element:
        return element("g", *paths, id=name, **{"inkscape:groupmode": "layer", "inkscape:label": name})

    engraved = [
        path(part.name, part.engraved, fill="#000000", fill_rule="evenodd", stroke="none")
        for part in parts
        if not part.engraved.is_empty
    ]
    cut = [path(part.name, part.cut, fill="none", stroke="#ff0000", stroke_width=_HAIRLINE) for part in parts]
    width, depth = (f"{round(side, _DIGITS):.12g}" for side in size)
    root = element(
        "svg",
        element("title", text=title or "packsat"),
        *(layer(name, paths) for name, paths in (("engrave", engraved), ("cut", cut)) if paths),
        xmlns="http://www.w3.org/2000/svg",
        width=f"{width}mm",
        height=f"{depth}mm",
        viewBox=f"0 0 {width} {depth}",
    )
    root.set("xmlns:inkscape", "http://www.inkscape.org/namespaces/inkscape")
    return tostring(root, encoding="unicode") + "\n"


def _dxf(parts: Sequence[CutPart], size: Size) -> str:
    """Returns a DXF file with a layer for each operation, and nothing but closed polylines."""
    ezdxf = import_extra("ezdxf", "cut", "the dxf format")
    # Without this option, each file would have the time and a random identifier in it.
    options, was_fixed = ezdxf.options, ezdxf.options.write_fixed_meta_data_for_testing
    options.write_fixed_meta_data_for_testing = True
    try:
        drawing = ezdxf.new("R2000", units=ezdxf.units.MM)  # the oldest version that states its unit
        space, text = drawing.modelspace(), StringIO()
        for layer, areas in ("engrave", [it.engraved for it in parts]), ("cut", [it.cut for it in parts]):
            drawing.layers.add(layer, color=_DXF_COLOURS[layer])
            for ring in (ring for area in areas for ring in rings_of(area)):
                attributes = {"layer": layer, "color": _DXF_COLOURS[layer]}
                space.add_lwpolyline(ring.round(_DIGITS).tolist(), close=True, dxfattribs=attributes)
        space.reset_extents((0, 0, 0), (*size, 0))
        drawing.set_modelspace_vport(max(size), center=(size[0] / 2, size[1] / 2))
        drawing.write(text)
    finally:
        options.write_fixed_meta_data_for_testing = was_fixed
    return text.getvalue()
