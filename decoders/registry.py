"""The output formats. Their modules are imported on first use."""

from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any


@dataclass(frozen=True)
class Format:
    """The fields that end in `_function` name functions of `module`."""

    module: str
    extensions: tuple[str, ...] = ()
    separator: str | None = None  # between packings in one stream; None: each needs a file of its own
    packing_function: str = "draw_packing"  # takes a packing and a style, and returns text or bytes
    puzzle_function: str | None = "draw_puzzle"  # the same for a puzzle
    check_function: str | None = None  # takes a style, and refuses it if the format cannot use it
    advice_function: str | None = None  # takes what is drawn and a style, and returns a sentence for the user
    options: tuple[str, ...] = ()  # which of open, tunnels, unit and clearance it reads
    flat_only: bool = False
    needs_order: bool = False  # draws only packings that have an assembly order
    binary: bool = False
    library: str = ""  # an optional library that the format needs
    extra: str = ""  # the extra that installs that library

    def call(self, function: str, *arguments: object) -> Any:
        return getattr(import_module(f"packsat.decoders.{self.module}"), function)(*arguments)


_MESH = Format(
    "solid.mesh",
    check_function="check_style",
    advice_function="box_sentence",
    options=("unit", "clearance"),
    binary=True,
    library="trimesh",
    extra="mesh",
)

FORMATS = {
    "dots": Format("text.dots", (".dots",), "\n", flat_only=True),
    "grid": Format("text.grid", (".grid",), "\n"),
    "iso": Format("text.iso", (".iso",), "\n"),
    "steps": Format(
        "text.steps", (".steps",), "\n", puzzle_function=None, options=("open",), needs_order=True
    ),
    "json": Format("records.json_lines", (".json", ".jsonl"), "", puzzle_function=None),
    "code": Format("records.code", (".code",), "", puzzle_function=None),
    "vrml": Format("solid.vrml", (".wrl", ".wrz", ".vrml"), options=("tunnels",)),
    "svg": Format("svg.picture", (".svg",)),
    "sheets": Format("svg.instructions", puzzle_function=None, options=("open",), needs_order=True),
    "html": Format("solid.web_page", (".html", ".htm"), options=("open",), extra="html", library="plotly"),
    "stl": replace(_MESH, extensions=(".stl",), packing_function="draw_stl", puzzle_function="draw_stl"),
    "3mf": replace(_MESH, extensions=(".3mf",), packing_function="draw_3mf", puzzle_function="draw_3mf"),
}
