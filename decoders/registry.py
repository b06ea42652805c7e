"""The output formats. Their modules are imported on first use."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, cast

from packsat.decoders.drawing.style import Style
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle


@dataclass(frozen=True)
class Format:
    module: str
    extensions: tuple[str, ...] = ()
    separator: str | None = None  # between packings in one stream; None: each needs a file of its own
    packing_function: str = "draw_packing"
    puzzle_function: str | None = "draw_puzzle"
    flat_only: bool = False
    needs_order: bool = False  # draws only packings that have an assembly order
    binary: bool = False
    extra: str = ""  # the extra that installs
    library: str = ""  # the library that it needs

    def drawer(self, subject: Packing | Puzzle) -> Callable[[Any, Style], str | bytes] | None:
        name = self.packing_function if isinstance(subject, Packing) else self.puzzle_function
        module = import_module(f"packsat.decoders.{self.module}")
        return None if name is None else cast(Callable[[Any, Style], str | bytes], getattr(module, name))


FORMATS = {
    "dots": Format("text.dots", (".dots",), "\n", flat_only=True),
    "grid": Format("text.grid", (".grid",), "\n"),
    "iso": Format("text.iso", (".iso",), "\n"),
    "steps": Format("text.steps", (".steps",), "\n", puzzle_function=None, needs_order=True),
    "json": Format("records.json_lines", (".json", ".jsonl"), "", puzzle_function=None),
    "code": Format("records.code", (".code",), "", puzzle_function=None),
    "vrml": Format("solid.vrml", (".wrl", ".wrz", ".vrml")),
    "svg": Format("svg.picture", (".svg",)),
    "sheets": Format("svg.picture", packing_function="draw_steps", puzzle_function=None, needs_order=True),
    "html": Format("solid.web_page", (".html", ".htm"), extra="html", library="plotly"),
    "stl": Format(
        "solid.mesh", (".stl",), None, "draw_stl", "draw_stl", binary=True, extra="mesh", library="trimesh"
    ),
    "3mf": Format(
        "solid.mesh", (".3mf",), None, "draw_3mf", "draw_3mf", binary=True, extra="mesh", library="trimesh"
    ),
}
