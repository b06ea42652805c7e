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
    extra: str = ""  # which installs the libraries
    libraries: tuple[str, ...] = ()  # that it cannot do without

    @property
    def binary(self) -> bool:
        return self.is_converted or self.is_mesh

    @property
    def makes_parts(self) -> bool:
        """Returns whether it is for a printer or a cutter. Its module then has `check_style` and `advice`."""
        return "bed" in self.options

    def load(self) -> ModuleType:
        return import_module(f"packsat.decoders.{self.module}")

    def off_cubes(self) -> "Format":
        """Returns the format as it is on the other grids, where steps need no search for an order."""
        options = tuple(option for option in self.options if option not in _FOR_CUBES_ALONE)
        return replace(self, options=options, needs_order=False)


_MEASURES = ("unit", "clearance", "bed", "with_box", "slack", "wall")
_MESH = Format(
    "solid.mesh",
    options=(*_MEASURES, "thickness"),
    is_mesh=True,
    extra="mesh",
    libraries=("trimesh", "manifold3d", "shapely"),
)
_CUT = Format("making.cut_files", options=(*_MEASURES, "kerf"), extra="cut", libraries=("shapely",))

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
    "sheets": Format(
        "svg.sheets.instructions", options=("open", "paper"), shows_puzzles=False, needs_order=True
    ),
    "pdf": Format("svg.picture", (".pdf",), is_converted=True),
    "png": Format("svg.picture", (".png",), is_converted=True),
    "html": Format("solid.web_page", (".html", ".htm"), options=("open",)),
    "stl": replace(_MESH, endings=(".stl",)),
    "3mf": replace(_MESH, endings=(".3mf",)),
    "cut": _CUT,
    "dxf": replace(_CUT, endings=(".dxf",), libraries=("shapely", "ezdxf")),
}
