"""Choosing an output format, checking its options, and drawing a packing or a puzzle in it."""

import gzip
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from packsat.assembly.stacking import can_be_stacked
from packsat.assembly.straight import has_order, ways_through, why_no_order
from packsat.decoders.drawing.captions import piece_titles
from packsat.decoders.drawing.style import Style
from packsat.decoders.endings import picture_by_ending
from packsat.decoders.registry import FORMATS, Format
from packsat.models.cubic import require_cubes
from packsat.models.errors import InputError, import_extra, notify, require_choice, warn_of_idle
from packsat.models.grids import SQUARE
from packsat.models.lattice import Lattice
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.replay import first_fault_in_moves

_FLAGS = {
    "open": "--open",
    "tunnels": "--no-tunnels",
    "unit": "--unit",
    "clearance": "--clearance",
    "bed": "--bed",
    "with_box": "--with-box",
    "slack": "--slack",
    "wall": "--wall",
}


@dataclass(frozen=True)
class Renderer:
    """A format with its options, checked against the puzzle before any search."""

    name: str
    style: Style
    gzip: bool
    lattice: Lattice = SQUARE
    has_sheets: bool = False  # whether a pdf or png holds the `sheets`, and not the `svg` drawing

    @classmethod
    def choose(
        cls,
        puzzle: Puzzle,
        name: str | None,
        output: Path | None,
        gzip: bool,
        style: Style,
        default: str | None = None,
        shows_packing: bool = True,
    ) -> "Renderer":
        """Without a name, the output's extension decides, then the `default`, then the kind of puzzle.

        With the extension .pdf or .png, the name says only which picture goes into that file.
        """
        suffixes = [suffix.lower() for suffix in output.suffixes] if output else []
        gzip = gzip or suffixes[-1:] in ([".gz"], [".wrz"], [".svgz"])
        extension = next((suffix for suffix in reversed(suffixes) if suffix != ".gz"), "")
        by_extension = picture_by_ending(extension, is_format_named=name is not None)
        has_steps = shows_packing and (puzzle.lattice.is_cubic or can_be_stacked(puzzle))
        has_sheets = has_steps and (name or by_extension) == "pdf"
        if by_extension and FORMATS[by_extension].conversion and name not in (None, by_extension):
            if name not in ("svg", "sheets"):
                require_choice("format", name or "", FORMATS)
                raise InputError(f"the {name} format cannot go into a {extension} file; svg and sheets can")
            name, has_sheets = by_extension, name == "sheets"
        name = name or by_extension or default or _default_format(puzzle)
        renderer = cls(name, style, gzip, puzzle.lattice, has_sheets)
        renderer._check(puzzle)
        if by_extension not in (None, name) and (name, by_extension) != ("sheets", "svg"):
            notify(f"The format is {name}, although the file's name ends in {extension}.")
        return renderer

    @cached_property
    def format(self) -> Format:
        return self._format_on_cubes if self.lattice.is_cubic else self._format_on_cubes.off_cubes()

    @property
    def _format_on_cubes(self) -> Format:
        return FORMATS["sheets"].converted_to(self.name) if self.has_sheets else FORMATS[self.name]

    @property
    def _picture(self) -> str:
        return "sheets" if self.has_sheets else self.name

    @property
    def shows_steps(self) -> bool:
        return "open" in self._format_on_cubes.options

    @property
    def wants_order(self) -> bool:
        return self.format.needs_order or self.style.open is not None

    def __call__(self, subject: Packing | Puzzle) -> str | bytes:
        is_packing = isinstance(subject, Packing)
        function = self.format.packing_function if is_packing else self.format.puzzle_function
        if function is None:
            usable = (
                name for name, format in FORMATS.items() if self.lattice.is_cubic or not format.cubes_only
            )
            fitting = ", ".join(name for name in usable if FORMATS[name].puzzle_function)
            raise InputError(
                f"the {self._picture} format is for packings; a puzzle can be shown as {fitting}"
            )
        _require_sound_moves(subject)
        draw = self._converted if self.format.conversion else self.format.call
        content: str | bytes = draw(function, subject, self.style)
        return compressed(content) if self.gzip else content

    def _converted(self, function: str, *arguments: object) -> bytes:
        from packsat.decoders.svg.converting import as_pdf, as_png, legible

        if self.format.conversion == "png":
            return as_png(*legible(lambda: [self.format.call(function, *arguments)]))
        if pages_function := self.format.pages_function:
            return as_pdf(legible(lambda: self.format.call(pages_function, *arguments)))
        return as_pdf(legible(lambda: [self.format.call(function, *arguments)]))

    def files(self, subject: Packing | Puzzle) -> list[tuple[str | bytes, str]]:
        """The content of each file, with what to say of it, if anything. Each printer's bed is one file."""
        if not (self.format.beds_function and self.style.is_for_printer):
            return [(self(subject), "")]
        _require_sound_moves(subject)
        beds = self.format.call(self.format.beds_function, subject, self.style, self.name)
        return [(compressed(content) if self.gzip else content, note) for content, note in beds]

    def can_build(self, packing: Packing) -> bool:
        """False if steps are asked for and cannot be given. `--open` allows only a straight order."""
        if packing.moves is not None and self.style.open is None:
            return True
        return not self.wants_order or has_order(packing, self.style.open)

    def advice(self, subject: Packing | Puzzle) -> str | None:
        """What a user should know beside the file."""
        function = self.format.advice_function
        return self.format.call(function, subject, self.style) if function else None

    def warn_of_idle_options(self, shows_packing: bool = True, search_reads_open: bool = False) -> None:
        for option, flag in _FLAGS.items():
            if getattr(self.style, option) == getattr(Style, option) or (
                option == "open" and search_reads_open
            ):
                continue
            if option == "open" and not shows_packing:
                warn_of_idle(flag, "it is for packings")
            elif option == "tunnels" and not self.lattice.is_cubic:
                warn_of_idle(flag, "only cubes have tunnels")
            elif option not in self.format.options:
                readers = ", ".join(name for name, format in FORMATS.items() if option in format.options)
                warn_of_idle(flag, f"the format is {self.name}, and it is for {readers}")
            elif option in ("slack", "wall") and not self.style.with_box:
                warn_of_idle(flag, "it is for --with-box")

    def _check(self, puzzle: Puzzle) -> None:
        require_choice("format", self.name, FORMATS)
        ways_through(self.style.open)  # refuses an unknown side
        if not self.lattice.is_cubic:
            self._check_off_cubes(puzzle)
        if self.format.flat_only and not puzzle.flat:
            raise InputError(f"the {self.name} format is for flat puzzles; use iso or grid")
        if self.format.extra:
            import_extra(self.format.library, self.format.extra, f"the {self.name} format")
        if self.format.check_function:
            self.format.call(self.format.check_function, self.style, puzzle)

    def _check_off_cubes(self, puzzle: Puzzle) -> None:
        if self.format.cubes_only:
            require_cubes(self.lattice, f"the {self.name} format", "use --format grid or svg")
        if self._format_on_cubes.needs_order and not can_be_stacked(puzzle):
            raise InputError(
                f"the {self._picture} format is for cubes, balls and flat puzzles, not for a solid puzzle "
                f"on the {self.lattice.name} grid; use --format svg for its layers, or html to pull it apart"
            )
        if self.style.open is not None:
            instead = "steps to build from above" if can_be_stacked(puzzle) else "html to pull it apart"
            require_cubes(self.lattice, "--open", f"leave it out, and use --format {instead}")


def blockers_text(packing: Packing, open: str | None) -> str:
    """Why the packing has no straight order; empty if it has one."""
    return why_no_order(packing, open, piece_titles(packing))


def _require_sound_moves(subject: Packing | Puzzle) -> None:
    if isinstance(subject, Packing) and (fault := first_fault_in_moves(subject)):
        raise InputError(f"the packing's moves are wrong: {fault}")


def _default_format(puzzle: Puzzle) -> str:
    if not puzzle.lattice.is_cubic:
        return "grid"
    if not puzzle.flat:
        return "iso"
    return "dots" if puzzle.rectangles else "grid"


def compressed(content: str | bytes) -> bytes:
    """There is no time stamp, so that equal content gives equal files."""
    return gzip.compress(content.encode() if isinstance(content, str) else content, mtime=0)
