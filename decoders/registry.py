"""The output formats. Their modules are imported on first use."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, cast

from packsat.decoders.style import Style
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
    "dots": Format("dots", (".dots",), "\n", flat_only=True),
    "grid": Format("grid", (".grid",), "\n"),
    "iso": Format("iso", (".iso",), "\n"),
    "steps": Format("steps", (".steps",), "\n", puzzle_function=None, needs_order=True),
    "json": Format("json_lines", (".json", ".jsonl"), "", puzzle_function=None),
    "code": Format("code", (".code",), "", puzzle_function=None),
    "vrml": Format("vrml", (".wrl", ".wrz", ".vrml")),
    "svg": Format("svg", (".svg",)),
    "sheets": Format("svg", packing_function="draw_steps", puzzle_function=None, needs_order=True),
    "html": Format("html", (".html", ".htm"), extra="html", library="plotly"),
    "stl": Format(
        "mesh", (".stl",), None, "draw_stl", "draw_stl", binary=True, extra="mesh", library="trimesh"
    ),
    "3mf": Format(
        "mesh", (".3mf",), None, "draw_3mf", "draw_3mf", binary=True, extra="mesh", library="trimesh"
    ),
}
