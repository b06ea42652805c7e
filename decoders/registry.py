"""The output formats. Each has a module, imported on first use, with one `draw(subject, style)`."""

from dataclasses import dataclass, replace
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

_FOR_CUBES_ALONE = ("open", "tunnels")


class OutputFile(NamedTuple):
    content: str | bytes
    note: str = ""  # what to tell the user, after the file's name


@dataclass(frozen=True)
class Format:
    module: str
    endings: tuple[str, ...] = ()  # of the names of its files
    separator: str | None = None  # between packings in one stream; None: each needs a file of its own
    options: tuple[str, ...] = ()  # which fields of the style it reads, apart from the colour
    shows_puzzles: bool = True  # every format shows packings
    flat_only: bool = False
    cubes_only: bool = False
    needs_order: bool = False  # draws only packings that have an assembly order
    is_converted: bool = False  # the module's SVG is turned into PDF or PNG
    is_mesh: bool = False

    @property
    def binary(self) -> bool:
        return self.is_converted or self.is_mesh

    def load(self) -> ModuleType:
        return import_module(f"packsat.decoders.{self.module}")

    def off_cubes(self) -> "Format":
        """Returns the format as it is on the other grids, where steps need no search for an order."""
        options = tuple(option for option in self.options if option not in _FOR_CUBES_ALONE)
        return replace(self, options=options, needs_order=False)


_MESH_OPTIONS = ("unit", "clearance", "bed", "with_box", "slack", "wall")

FORMATS = {
    "dots": Format("text.dots", (".dots",), "\n", flat_only=True, cubes_only=True),
    "grid": Format("text.grid", (".grid",), "\n"),
    "iso": Format("text.iso", (".iso",), "\n", cubes_only=True),
    "steps": Format(
        "text.steps", (".steps",), "\n", options=("open",), shows_puzzles=False, needs_order=True
    ),
    "json": Format("records.json_lines", (".json", ".jsonl"), "", shows_puzzles=False),
    "code": Format("records.code", (".code",), "", shows_puzzles=False),
    "vrml": Format("solid.vrml", (".wrl", ".wrz", ".vrml"), options=("tunnels",)),
    "svg": Format("svg.picture", (".svg", ".svgz")),
    "sheets": Format("svg.sheets.instructions", options=("open",), shows_puzzles=False, needs_order=True),
    "pdf": Format("svg.picture", (".pdf",), is_converted=True),
    "png": Format("svg.picture", (".png",), is_converted=True),
    "html": Format("solid.web_page", (".html", ".htm"), options=("open",)),
    "stl": Format("solid.mesh", (".stl",), options=_MESH_OPTIONS, is_mesh=True),
    "3mf": Format("solid.mesh", (".3mf",), options=_MESH_OPTIONS, is_mesh=True),
}
