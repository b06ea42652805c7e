"""Choosing an output format, checking its options, and drawing a packing or a puzzle in it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from packsat.assembly.stacking import can_be_stacked
from packsat.assembly.straight import has_order, ways_through, why_no_order
from packsat.decoders.drawing.captions import piece_titles
from packsat.decoders.drawing.style import Style
from packsat.decoders.endings import TAKEN_ENDINGS, picture_by_ending
from packsat.decoders.registry import FORMATS, Format, OutputFile
from packsat.models.checks.replay import first_fault_in_moves
from packsat.models.compression import compressed
from packsat.models.errors import InputError, import_extra, notify, require_choice, warn_of_idle
from packsat.models.grids import SQUARE, require_cubes
from packsat.models.lattice import Lattice
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle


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
        """Returns the checked renderer of the format with this name.

        Without a name, the output's ending decides, then the `default`, then the kind of puzzle.
        With the ending .pdf or .png, the name says only which picture goes into that file.
        With the ending .dxf, `cut` is written as DXF.
        """
        suffixes = [suffix.lower() for suffix in output.suffixes] if output else []
        gzip = gzip or suffixes[-1:] in ([".gz"], [".wrz"], [".svgz"])
        ending = next((suffix for suffix in reversed(suffixes) if suffix != ".gz"), "")
        by_ending = picture_by_ending(ending, is_format_named=name is not None)
        has_steps = shows_packing and (puzzle.lattice.is_cubic or can_be_stacked(puzzle))
        has_sheets = has_steps and (name or by_ending) == "pdf"
        if by_ending and FORMATS[by_ending].is_converted and name not in (None, by_ending):
            if name not in ("svg", "sheets"):
                require_choice("format", name or "", FORMATS)
                raise InputError(f"the {name} format cannot go into a {ending} file; svg and sheets can")
            name, has_sheets = by_ending, name == "sheets"
        if (name, by_ending) == ("cut", "dxf"):
            name = "dxf"
        name = name or by_ending or default or _default_format(puzzle)
        renderer = cls(name, style, gzip, puzzle.lattice, has_sheets)
        renderer._check(puzzle)
        is_svg_too = by_ending == "svg" and name in ("sheets", "cut")
        if ending in TAKEN_ENDINGS and by_ending != name and not is_svg_too:
            notify(f"The format is {name}, although the file's name ends in {ending}.")
        return renderer

    @cached_property
    def format(self) -> Format:
        return self._format_on_cubes if self.lattice.is_cubic else self._format_on_cubes.off_cubes()

    @property
    def _format_on_cubes(self) -> Format:
        """Returns the registry's format, or converted sheets, before any change for another grid."""
        return replace(FORMATS["sheets"], is_converted=True) if self.has_sheets else FORMATS[self.name]

    @property
    def _picture(self) -> str:
        """Returns the format's name for messages, which is "sheets" for a PDF or PNG of those."""
        return "sheets" if self.has_sheets else self.name

    @property
    def shows_steps(self) -> bool:
        """Returns whether the format shows how to build a packing, as `steps`, `sheets` and `html` do."""
        return "open" in self._format_on_cubes.options

    @property
    def wants_order(self) -> bool:
        """Returns whether only packings with an assembly order may be drawn."""
        return self.format.needs_order or self.style.open is not None

    def __call__(self, subject: Packing | Puzzle) -> str | bytes:
        """Returns the content of the first file. Only parts that are laid out on beds can take more."""
        return self.files(subject)[0].content

    def files(self, subject: Packing | Puzzle) -> list[OutputFile]:
        """Returns the files that show the subject, converted and compressed as was asked."""
        if isinstance(subject, Puzzle):
            self._require_showing_puzzles()
        elif fault := first_fault_in_moves(subject):
            raise InputError(f"the packing's moves are wrong: {fault}")
        if self.format.is_converted:
            from packsat.decoders.svg.converting import converted

            files = [converted(partial(self._draw, subject), self.name)]
        else:
            files = self._draw(subject)
        return [OutputFile(compressed(content), note) for content, note in files] if self.gzip else files

    @cached_property
    def _draw(self) -> Callable[[Packing | Puzzle], list[OutputFile]]:
        """Returns the format's `draw` function, with the style filled in."""
        return partial(self.format.load().draw, style=replace(self.style, format=self.name))

    def _require_showing_puzzles(self) -> None:
        if not self.format.shows_puzzles:
            usable = (name for name, it in FORMATS.items() if self.lattice.is_cubic or not it.cubes_only)
            fitting = ", ".join(name for name in usable if FORMATS[name].shows_puzzles)
            raise InputError(
                f"the {self._picture} format is for packings; a puzzle can be shown as {fitting}"
            )

    def can_build(self, packing: Packing) -> bool:
        """Returns False if steps are asked for and there are none. `open` allows only a straight order."""
        if packing.moves is not None and self.style.open is None:
            return True
        return not self.wants_order or has_order(packing, self.style.open)

    def advice(self, subject: Packing | Puzzle) -> str | None:
        """Returns what the maker of the parts should know, such as the size of their box."""
        return self.format.load().advice(subject, self.style) if self.format.makes_parts else None

    def warn_of_idle_options(self, shows_packing: bool = True, search_reads_open: bool = False) -> None:
        for option in self.style.changed_options():
            if option == "open" and search_reads_open:
                continue
            named = "`tunnels=False`" if option == "tunnels" else f"`{option}`"
            if option == "open" and not shows_packing:
                warn_of_idle(named, "it is for packings")
            elif option == "tunnels" and not self.lattice.is_cubic:
                warn_of_idle(named, "only cubes have tunnels")
            elif option not in self.format.options:
                readers = ", ".join(name for name, format in FORMATS.items() if option in format.options)
                warn_of_idle(named, f"the format is {self.name}, and it is for {readers}")
            elif option in ("slack", "wall") and not self.style.with_box:
                warn_of_idle(named, "it is for `with_box`")

    def _check(self, puzzle: Puzzle) -> None:
        require_choice("format", self.name, FORMATS)
        ways_through(self.style.open)  # refuses an unknown side
        if not self.lattice.is_cubic:
            self._check_off_cubes(puzzle)
        if self.format.flat_only and not puzzle.flat:
            raise InputError(f"the {self.name} format is for flat puzzles; use iso or grid")
        if self.format.is_converted:
            import_extra("typst", "print", f"the {self.name} format")
        for library in self.format.libraries:
            import_extra(library, self.format.extra, f"the {self.name} format")
        if self.format.makes_parts:
            self.format.load().check_style(replace(self.style, format=self.name), puzzle)

    def _check_off_cubes(self, puzzle: Puzzle) -> None:
        if self.format.cubes_only:
            require_cubes(self.lattice, f"the {self.name} format", "use `format=grid` or svg")
        if self._format_on_cubes.needs_order and not can_be_stacked(puzzle):
            raise InputError(
                f"the {self._picture} format is for cubes, balls and flat puzzles, not for a solid puzzle "
                f"on the {self.lattice.name} grid; use `format=svg` for its layers, or html to pull it apart"
            )
        if self.style.open is not None:
            stacks = can_be_stacked(puzzle)
            instead = "`format=steps` to build from above" if stacks else "`format=html` to pull it apart"
            require_cubes(self.lattice, "`open`", f"leave it out, and use {instead}")


def blockers_text(packing: Packing, open: str | None) -> str:
    """Returns why the packing has no straight order, or "" if it has one."""
    return why_no_order(packing, open, piece_titles(packing))


def _default_format(puzzle: Puzzle) -> str:
    if not puzzle.lattice.is_cubic:
        return "grid"
    if not puzzle.flat:
        return "iso"
    return "dots" if puzzle.rectangles else "grid"
