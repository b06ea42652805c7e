"""The output options, and writing pictures to the terminal, a file or numbered files."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from packsat.cli.exits import say
from packsat.cli.streams import reader_has_left
from packsat.decoders.drawing.style import Style, bed_sides, paper_name
from packsat.formats.files import numbered, replacing, require_writable, write_set
from packsat.models.budget import Budget
from packsat.models.compression import compressing
from packsat.models.errors import InputError, notify
from packsat.models.limits import TooLargeError
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle

if TYPE_CHECKING:
    from packsat.decoders.rendering import Renderer

MOST_FILES = 1000

LimitOption = Annotated[int | None, typer.Option(min=1, metavar="N", help="Stop after so many packings.")]
PaperOption = Annotated[str, typer.Option(metavar="a4|letter", help="The size of the pages to print.")]


@dataclass(frozen=True)
class Output:
    format: str | None
    path: Path | None
    gzip: bool
    style: dict[str, Any]

    def writer(
        self,
        puzzle: Puzzle,
        shows_packing: bool = True,
        search_reads_open: bool = False,
        default_format: str | None = None,
    ) -> "Writer":
        """Returns the writer, after refusing whatever is wrong with the options or the file."""
        from packsat.decoders.rendering import Renderer
        from packsat.pictures import warn_of_walls

        terminal = self.path is None and sys.stdout.isatty()
        colour = terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        renderer = Renderer.choose(
            puzzle,
            self.format,
            self.path,
            self.gzip,
            Style(colour, **self.style),
            default_format,
            shows_packing,
        )
        if terminal and (renderer.gzip or renderer.format.binary):
            raise InputError("this output is not text: name a file with --output")
        if self.path is not None:
            require_writable(self.path)
        renderer.warn_of_idle_options(shows_packing, search_reads_open)
        if shows_packing:
            warn_of_walls(puzzle, renderer.style.open)
        return Writer(renderer, self.path, may_change_format=self.format is None and self.path is None)


def output_options(
    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            "-f",
            metavar="FORMAT",
            help="dots, grid, iso, steps, json, code, vrml, svg, sheets, pdf, png, html, stl, 3mf, "
            "cut (SVG for a laser cutter) or dxf. "
            "Default: by the extension of --output, else by the puzzle.",
        ),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here.")] = None,
    open: Annotated[
        str | None,
        typer.Option(metavar="SIDE", help="Each piece slides straight in from the top, front, left..."),
    ] = None,
    paper: PaperOption = Style.paper,
    tunnels: Annotated[bool, typer.Option(help="VRML: square tunnels through each cube.")] = True,
    gzip: Annotated[bool, typer.Option("--gzip", help="Compress the output.")] = False,
    unit: Annotated[float, typer.Option(metavar="MM", help="A cell's size.")] = 18.0,
    clearance: Annotated[float, typer.Option(metavar="MM", help="The gap between pieces.")] = 0.3,
    bed: Annotated[
        str | None,
        typer.Option(metavar="WxD[xH]", help="Lay the pieces out on beds or sheets of this size, in mm."),
    ] = None,
    with_box: Annotated[
        bool, typer.Option("--with-box", help="Also make the box, or the tray's frame and floor.")
    ] = False,
    slack: Annotated[
        float, typer.Option(metavar="MM", help="Room between the pieces and each wall.")
    ] = Style.slack,
    wall: Annotated[
        float | None, typer.Option(metavar="MM", help="The walls' thickness. Default: 2 printed, 8 cut.")
    ] = None,
    thickness: Annotated[
        float, typer.Option(metavar="MM", help="Printing: the height of a flat puzzle's pieces.")
    ] = Style.thickness,
    kerf: Annotated[
        float, typer.Option(metavar="MM", help="Cutting: the width that the beam burns away.")
    ] = Style.kerf,
) -> Output:
    style: dict[str, Any] = {"open": open, "tunnels": tunnels, "unit": unit, "clearance": clearance}
    style |= {"bed": bed_sides(bed), "with_box": with_box, "slack": slack, "wall": wall}
    style |= {"kerf": kerf, "thickness": thickness, "paper": paper_name(paper)}
    return Output(format, file_or_none(output), gzip, style)


def file_or_none(output: Path | None) -> Path | None:
    """Returns None for standard output, which can also be named as -."""
    return None if output == Path("-") else output


class Writer:
    def __init__(self, renderer: "Renderer", path: Path | None, may_change_format: bool = False) -> None:
        self._may_change_format = may_change_format
        self.renderer = renderer
        self.path = path
        self.written = 0
        self.budget = Budget()  # for finding the slides of a packing that comes without them

    def with_steps(self, packing: Packing) -> Packing:
        from packsat.pictures import with_steps

        return with_steps(packing, self.renderer, self.budget)

    def write_one(self, subject: Packing | Puzzle) -> None:
        self._write_files(subject, self.path)

    def _write_files(self, subject: Packing | Puzzle, path: Path | None) -> None:
        files = self.renderer.files(self.with_steps(subject) if isinstance(subject, Packing) else subject)
        contents, notes = zip(*files, strict=True)
        if path is not None:
            names = list(map(str, write_set(path, contents)))
        elif len(files) > 1:
            raise InputError(f"this takes {len(files)} files: name them with --output")
        else:
            names = ["The output"]
            sys.stdout.buffer.write(_as_bytes(contents[0]))
            sys.stdout.buffer.flush()
        for name, note in zip(names, notes, strict=True):
            if note:
                notify(f"{name} {note}")
        self._note(subject)

    def write_found(self, packing: Packing) -> None:
        """A packing that took a search is not thrown away because the default picture would be too big."""
        try:
            self.write_one(packing)
        except TooLargeError as error:
            if not self._may_change_format:
                raise
            say(f"Writing JSON instead of a picture. {error}")
            self.renderer = replace(self.renderer, name="json")
            self.write_one(packing)

    def write_many(self, packings: Iterable[Packing], limited: bool) -> None:
        """A file is replaced once there is something to put in it and the packings have ended."""
        if self.renderer.format.separator is None:
            self._write_numbered(iter(packings), limited)
        else:
            draw = replace(self.renderer, gzip=False)
            self.write_stream([str(draw(self.with_steps(packing)))] for packing in packings)

    def write_stream(self, batches: Iterable[Sequence[str]]) -> None:
        separator = self.renderer.format.separator or ""
        batches = iter(batches)
        first = list(islice(batches, 1))
        if not first:
            return
        with ExitStack() as stack:
            file = sys.stdout.buffer if self.path is None else stack.enter_context(replacing(self.path))
            file = stack.enter_context(compressing(file, self.renderer.gzip))
            for pictures in chain(first, batches):
                lead = separator if self.written else ""
                file.write((lead + separator.join(pictures)).encode())
                self.written += len(pictures)
                if self.path is None and not self.renderer.gzip:
                    file.flush()
                if reader_has_left():
                    return

    def _write_numbered(self, packings: Iterator[Packing], limited: bool) -> None:
        if self.path is None:
            raise InputError(
                f"each {self.renderer.name} packing needs a file of its own: name them with --output"
            )
        if not limited:
            gathered = list(islice(packings, MOST_FILES + 1))
            if len(gathered) > MOST_FILES:
                raise InputError(
                    f"this would write more than {MOST_FILES} files: say how many with --limit N"
                )
            packings = iter(gathered)
        for number, packing in enumerate(packings, 1):
            self._write_files(packing, numbered(self.path, number))

    def _note(self, subject: Packing | Puzzle) -> None:
        if not self.written and (advice := self.renderer.advice(subject)):
            notify(advice.rstrip())
        self.written += 1


def _as_bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content
