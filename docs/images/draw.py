"""Draws the manual's pictures again: python docs/images/draw.py"""

import re
from dataclasses import replace
from itertools import islice
from pathlib import Path

import packsat
from packsat.assembly.steps import assembly_of
from packsat.decoders.svg.corner_view import corner_view
from packsat.decoders.svg.figure import Figure, caption, document, in_rows, padded, shrunk, stacked
from packsat.decoders.svg.scene import packing_scene
from packsat.decoders.svg.sheets.solid_panels import solid_panels
from packsat.decoders.svg.top_view import from_above

FOLDER = Path(__file__).parent
RANGE = {
    "six-piece-burr": "A burr",
    "kanoodle-pyramid": "The Kanoodle pyramid",
    "polyhexes-34-hexagon": "Hexagons",
}


def solved(name: str, backend: str = "bitset") -> packsat.Packing:
    packing = packsat.solve(name, backend=backend).packing
    assert packing is not None
    return packing


def exhibit(name: str, title: str) -> Figure:
    packing = solved(name)
    scene = packing_scene(packing, 48)
    scene = replace(scene, items=[replace(item, label="") for item in scene.items], board=None)
    view = shrunk(from_above(scene, 0) if packing.board.flat else corner_view(scene), 260, 200)
    return stacked([replace(view, height=200), caption(title, 15)])


def one_step(name: str, number: int) -> Figure:
    packing = solved(name)
    return next(islice(solid_panels(packing, assembly_of(packing, None)), number, None))


def calendar_to_cut() -> str:
    """Returns the cut file on white, with lines that are wide enough for a screen."""
    svg = str(packsat.render(packsat.load("a-puzzle-a-day"), "cut", with_box=True))
    bolder = re.sub(r'stroke-width="[^"]*"', 'stroke-width="0.4"', svg)
    return bolder.replace("<svg ", '<svg style="background: white" ')


def write(name: str, svg: str | bytes | list[str | bytes]) -> None:
    (FOLDER / name).write_text(str(svg), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    exhibits = in_rows(map(exhibit, RANGE, RANGE.values()), 900, 40)
    write("range.svg", document(padded(exhibits), "Three solved puzzles"))
    write("step.svg", document(padded(one_step("pentacubes-10x5x3", 12)), "One step of the instructions"))
    write("heptominoes.svg", packsat.render(solved("heptominoes-23x33", "auto"), "svg"))
    write("calendar-cut.svg", calendar_to_cut())
    write("soma.svg", packsat.render(solved("soma"), "svg"))
