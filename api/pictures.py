"""Drawing packings and puzzles, and reading and checking saved packings."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from threading import Event

from packsat.arguments import checked
from packsat.assembly.bodies import always_comes_apart, has_overhang
from packsat.assembly.disassembler import NOT_TRIED, Disassembler
from packsat.assembly.straight import has_order
from packsat.decoders.drawing.style import Style, bed_sides, paper_name
from packsat.decoders.rendering import Renderer
from packsat.formats.files import write_set
from packsat.formats.loading import Source
from packsat.formats.packings.reading import sound, with_faults
from packsat.formats.packings.repeats import Repeats
from packsat.formats.text import File
from packsat.models.budget import Budget
from packsat.models.card import Card
from packsat.models.checks.replay import first_fault_in_moves
from packsat.models.checks.verifier import Verifier
from packsat.models.errors import InputError, NoAssemblyOrderError, notify, warn_of_idle
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.puzzles import load


@checked
def render(
    subject: Packing | Puzzle | Sequence[Card],
    format: str | None = None,
    *,
    output: str | os.PathLike[str] | None = None,
    colour: bool = False,
    open: str | None = None,
    tunnels: bool = True,
    unit: float = 18.0,
    clearance: float = 0.3,
    gzip: bool = False,
    bed: str | Sequence[float] | None = None,
    with_box: bool = False,
    slack: float = Style.slack,
    wall: float | None = None,
    kerf: float = Style.kerf,
    thickness: float = Style.thickness,
    paper: str = Style.paper,
    cancel: Event | None = None,
) -> str | bytes | list[str | bytes]:
    """Returns the picture of a packing, or of a puzzle's pieces and board, and writes it to any `output`.
    Cards give a booklet, in the formats grid, json, svg and pdf.

    The result is text, except for pdf, png, stl, 3mf and anything compressed. For stl, 3mf, cut and dxf
    with a `bed`, such as (220, 220), it is a list with one file for each bed.
    Several go to set-1.stl, set-2.stl...

    >>> import packsat
    >>> print(packsat.render(packsat.solve(packsat.loads("3 1")).packing), end="")
    . . . .
    . . . .
    """
    path = None if output is None else Path(output)
    style = Style(
        colour=colour,
        open=open,
        tunnels=tunnels,
        unit=unit,
        clearance=clearance,
        bed=bed_sides(bed),
        with_box=with_box,
        slack=slack,
        wall=wall,
        kerf=kerf,
        thickness=thickness,
        paper=paper_name(paper),
    )
    if not isinstance(subject, Packing | Puzzle):
        if gzip:
            warn_of_idle("`gzip`", "it is not for cards")
        return _rendered_cards(subject, format, path, style)
    puzzle = subject.puzzle if isinstance(subject, Packing) else subject
    draw = Renderer.choose(puzzle, format, path, gzip, style, shows_packing=isinstance(subject, Packing))
    draw.warn_of_idle_options(shows_packing=isinstance(subject, Packing))
    if isinstance(subject, Packing):
        warn_of_walls(puzzle, open)
        subject = with_steps(subject, draw, Budget(cancel=cancel))
    contents = [content for content, _ in draw.files(subject)]
    if path is not None:
        write_set(path, contents)
    return contents if bed is not None and draw.format.makes_parts else contents[0]


def _rendered_cards(
    cards: Sequence[Card], format: str | None, path: Path | None, style: Style
) -> str | bytes:
    from packsat.decoders.cards import booklet, booklet_format

    if isinstance(cards, Sequence) and not cards and not isinstance(cards, str):
        raise InputError("there is no card to render")
    if not (isinstance(cards, Sequence) and cards and all(isinstance(each, Card) for each in cards)):
        raise InputError(f"render needs a packing, a puzzle or cards, not {type(cards).__name__}")
    content = booklet(cards, booklet_format(format, path), style)
    if path is not None:
        write_set(path, [content])
    return content


def with_steps(packing: Packing, renderer: Renderer, budget: Budget) -> Packing:
    """Returns the packing with its slides, if the format shows how to build it and it needs them."""
    if not renderer.shows_steps or renderer.style.open is not None or packing.moves is not None:
        return packing
    if not renderer.format.needs_order:  # the web page can do without steps
        return packing if packing.no_moves else with_building_checked(packing, budget)
    if (always_comes_apart(packing.puzzle) and not packing.given) or has_order(packing):
        return packing
    if (built := Disassembler().with_slides(packing, budget)) is None:
        raise NoAssemblyOrderError(f"this packing cannot be built by slides along the axes.\n{NOT_TRIED}")
    return built


def with_building_checked(packing: Packing, budget: Budget) -> Packing:
    """Returns the packing with any slides that it needs. A notice tells if none will do."""
    from packsat.search.buildable.building import with_moves_if_needed

    return with_moves_if_needed(packing, budget)


def warn_of_walls(puzzle: Puzzle, open: str | None) -> None:
    board = puzzle.board
    if open is not None and board is not None and board.opening is None and has_overhang(board, open):
        notify(
            "`open` knows no walls, so pieces may pass through them. "
            "For a real box, give the board an 'opening' instead."
        )


@checked
def read_packings(
    puzzle: Source, file: File, *, partial: bool = False, shuffle: int | None = None
) -> Iterator[Packing]:
    """Yields the packings in a file of JSON, codes, grids or a SAT solver's answers.

    The file is a path, "-" for standard input, or open. A faulty packing raises InputError. With `partial`,
    they may lack pieces. The answers to a shuffled formula need its seed as `shuffle`.
    """
    yield from sound(with_faults(load(puzzle), file, partial, shuffle=shuffle))


def packings_to_draw(puzzle: Puzzle, file: File, shuffle: int | None = None) -> Iterator[Packing]:
    """Yields the positions and the whole packings in a file, with their moves."""
    return sound(with_faults(puzzle, file, partial=True, keep_moves=True, shuffle=shuffle))


@checked
def check(puzzle: Source, packings: Packing | File, *, shuffle: int | None = None) -> list[str]:
    """Returns the first fault of a packing, or of each faulty packing in a file; nothing if all is sound.

    Packings that repeat an earlier one are no fault, but a notice counts them.
    """
    if isinstance(packings, Packing):
        if shuffle is not None:
            raise InputError("`shuffle` is for a solver's answer to a formula, not for a packing")
        loaded = load(puzzle)
        verifier = Verifier(loaded)
        # The packing may come from another puzzle, whose walls and groups must not count.
        packing = replace(packings, puzzle=loaded, board=verifier.board_for(packings))
        fault = verifier.first_fault(packings) or first_fault_in_moves(packing)
        return [fault] if fault else []
    loaded = load(puzzle)
    faults, repeats = [], Repeats(loaded)
    for packing, error in with_faults(loaded, packings, shuffle=shuffle):
        if error:
            faults.append(str(error))
        else:
            repeats.add(packing)
    if sentence := repeats.sentence():
        notify(f"Of the packings, {sentence}")
    return faults
