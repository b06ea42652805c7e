"""Pictures and files of packings and puzzles."""

import gzip
from dataclasses import dataclass
from pathlib import Path

from packsat.assembly.straight import has_order, ways_through
from packsat.decoders.drawing.sight import visible_order
from packsat.decoders.drawing.style import Style as Style
from packsat.decoders.registry import FORMATS, Format
from packsat.models.errors import InputError, NoAssemblyOrderError, import_extra, require_choice
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle


@dataclass(frozen=True)
class Renderer:
    """A format with its options, checked against the puzzle before any search."""

    name: str
    style: Style
    gzip: bool

    @classmethod
    def choose(
        cls, puzzle: Puzzle, name: str | None, output: Path | None, gzip: bool, style: Style
    ) -> "Renderer":
        suffixes = [suffix.lower() for suffix in output.suffixes] if output else []
        gzip = gzip or suffixes[-1:] in ([".gz"], [".wrz"])
        extension = next((suffix for suffix in reversed(suffixes) if suffix != ".gz"), "")
        by_extension = (name for name, format in FORMATS.items() if extension in format.extensions)
        renderer = cls(name or next(by_extension, default_format(puzzle)), style, gzip)
        renderer._check(puzzle)
        return renderer

    @property
    def format(self) -> Format:
        return FORMATS[self.name]

    @property
    def wants_order(self) -> bool:
        return self.format.needs_order or self.style.open is not None

    def __call__(self, subject: Packing | Puzzle) -> str | bytes:
        draw = self.format.drawer(subject)
        if draw is None:
            fitting = ", ".join(name for name, format in FORMATS.items() if format.puzzle_function)
            raise InputError(f"the {self.name} format is for packings; a puzzle can be shown as {fitting}")
        content = draw(subject, self.style)
        return compressed(content) if self.gzip else content

    def can_build(self, packing: Packing) -> bool:
        """False if an assembly order is asked for and the packing has none."""
        return not self.wants_order or has_order(packing, self.style.open)

    def advice(self, subject: Packing | Puzzle) -> str | None:
        """What a user should know beside the file."""
        if self.format.module != "solid.mesh":
            return None
        from packsat.decoders.solid.mesh import box_sentence

        return box_sentence(subject, self.style)

    def _check(self, puzzle: Puzzle) -> None:
        require_choice("format", self.name, FORMATS)
        ways_through(self.style.open)
        if self.format.flat_only and not puzzle.flat:
            raise InputError(f"the {self.name} format is for flat puzzles; use iso or grid")
        if self.format.extra:
            import_extra(self.format.library, self.format.extra, f"the {self.name} format")
        if self.format.module == "solid.mesh":
            from packsat.decoders.solid.mesh import check_style

            check_style(self.style)


def blockers_text(packing: Packing, open: str | None) -> str:
    """Why the packing has no assembly order; empty if it has one."""
    try:
        visible_order(packing, open)
    except NoAssemblyOrderError as error:
        return str(error)
    return ""


def default_format(puzzle: Puzzle) -> str:
    return "iso" if not puzzle.flat else "dots" if puzzle.rectangles else "grid"


def compressed(content: str | bytes) -> bytes:
    return gzip.compress(content.encode() if isinstance(content, str) else content, mtime=0)
