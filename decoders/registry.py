"""The output formats. Their modules are imported on first use."""

from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

_FOR_CUBES_ALONE = ("open", "tunnels")


@dataclass(frozen=True)
class Format:
    """The fields that end in `_function` name functions of `module`."""

    module: str
    extensions: tuple[str, ...] = ()
    separator: str | None = None  # between packings in one stream; None: each needs a file of its own
    packing_function: str = "draw_packing"  # takes a packing and a style, and returns text or bytes
    puzzle_function: str | None = "draw_puzzle"  # the same for a puzzle
    check_function: str | None = None  # takes a style and a puzzle, and refuses what it cannot use
    advice_function: str | None = None  # takes what is drawn and a style, and returns a sentence for the user
    beds_function: str | None = None  # takes those and the format's name; returns what `Renderer.files` does
    pages_function: str | None = None  # like the packing's function, but returns an SVG for each page
    conversion: str = ""  # "pdf" or "png", if the functions' SVG is turned into that
    options: tuple[str, ...] = ()  # which fields of the style it reads, apart from the colour
    flat_only: bool = False
    needs_order: bool = False  # draws only packings that have an assembly order
    binary: bool = False
    library: str = ""  # an optional library that the format needs
    extra: str = ""  # the extra that installs that library
    cubes_only: bool = False
    module_off_cubes: str = ""  # if another module draws the other grids

    def off_cubes(self) -> "Format":
        """The format on the other grids. There every packing has steps, so the search need not find any."""
        options = tuple(option for option in self.options if option not in _FOR_CUBES_ALONE)
        return replace(self, module=self.module_off_cubes or self.module, options=options, needs_order=False)

    def converted_to(self, name: str) -> "Format":
        """For a format in SVG. The name is pdf or png."""
        return replace(
            self, extensions=(f".{name}",), conversion=name, binary=True, library="typst", extra="print"
        )

    def call(self, function: str, *arguments: object) -> Any:
        return getattr(import_module(f"packsat.decoders.{self.module}"), function)(*arguments)


_MESH = Format(
    "solid.mesh",
    check_function="check_style",
    advice_function="box_sentence",
    beds_function="draw_beds",
    options=("unit", "clearance", "bed", "with_box", "slack", "wall"),
    binary=True,
    library="trimesh",
    extra="mesh",
)

_SVG = Format("svg.picture", (".svg", ".svgz"))

FORMATS = {
    "dots": Format("text.dots", (".dots",), "\n", flat_only=True, cubes_only=True),
    "grid": Format("text.grid", (".grid",), "\n"),
    "iso": Format("text.iso", (".iso",), "\n", cubes_only=True),
    "steps": Format(
        "text.steps",
        (".steps",),
        "\n",
        puzzle_function=None,
        options=("open",),
        needs_order=True,
        module_off_cubes="text.layer_steps",
    ),
    "json": Format("records.json_lines", (".json", ".jsonl"), "", puzzle_function=None),
    "code": Format("records.code", (".code",), "", puzzle_function=None),
    "vrml": Format("solid.vrml", (".wrl", ".wrz", ".vrml"), options=("tunnels",)),
    "svg": _SVG,
    "sheets": Format(
        "svg.sheets.instructions",
        puzzle_function=None,
        pages_function="draw_pages",
        options=("open",),
        needs_order=True,
    ),
    "pdf": _SVG.converted_to("pdf"),
    "png": _SVG.converted_to("png"),
    "html": Format("solid.web_page", (".html", ".htm"), options=("open",)),
    "stl": replace(_MESH, extensions=(".stl",), packing_function="draw_stl", puzzle_function="draw_stl"),
    "3mf": replace(_MESH, extensions=(".3mf",), packing_function="draw_3mf", puzzle_function="draw_3mf"),
}
