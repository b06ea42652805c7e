"""All that the web page's player shows of a packing or a puzzle, as plain data for JSON.

The keys are described in `player/data.js`.
"""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any

from packsat.assembly.stacking import can_be_stacked
from packsat.assembly.steps import Assembly, Step, assembly_of, most_steps
from packsat.assembly.straight import walls_of
from packsat.decoders.drawing import step_captions
from packsat.decoders.drawing.captions import board_heading, gap_notes, piece_titles, printable
from packsat.decoders.drawing.colours import paints_of
from packsat.decoders.drawing.limits import glazed_walls, refuse_above, refuse_large_meshes
from packsat.decoders.drawing.new_pieces import hint_notes, restart_notes
from packsat.decoders.drawing.piece_colours import colour_of_name, full_colours
from packsat.decoders.drawing.spread import Exhibit, exhibit_at, exhibits_of
from packsat.decoders.geometry.extents import Extent, extent_of, joined
from packsat.decoders.geometry.vectors import dot, plus, rounded, scaled
from packsat.decoders.geometry.viewpoints import USUAL_VIEW, View, views_of
from packsat.decoders.solid.web_bodies import (
    BodyData,
    board_body,
    centres_of,
    empty_board,
    glass_box,
    labels_of,
    piece_body,
)
from packsat.models.board import Board
from packsat.models.errors import NoAssemblyOrderError
from packsat.models.lattice import ORIGIN, Vector, subtract
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape
from packsat.models.words import counted, sentence

_MOST_PIECES = 1000
_MOST_CELLS = 20_000
_MOST_PIECES_OVER_ALL_STEPS = _MOST_PIECES**2
_MOST_PLANNED_CELLS = 2000  # the plan of a larger board would be too small to read
_LONGEST_NAME = 24  # in a sentence, so that the instruction after it stays in sight
_RUN_UP = 0.15  # a piece starts this share of the packing's longest side away from it
_FLAT_VIEW = View(0.15, 1.05)
_LABELLED_VIEW = View(0.1, 1.3)  # steep enough to read a label at the bottom of a gap
_LOOK_INSIDE = "Pull the pieces apart, or hide some, to see where they lie."
_RIM_KEY = "The opening has a blue rim."

Data = dict[str, Any]


def packing_data(packing: Packing, open: str | None = None) -> Data:
    """Returns the pieces as they lie, and the steps that put them in through the `open` side or any."""
    board, walls = packing.board, walls_of(packing.board)
    pieces = exhibits_of(packing, "html")
    _refuse_large([piece.shape for piece in pieces], board, walls)
    drawn = len(pieces) * most_steps(packing)
    refuse_above(_MOST_PIECES_OVER_ALL_STEPS, drawn, "pieces over all steps", "html", "use `format=json`")
    paints, (assembly, note) = paints_of(packing.puzzle), _assembly_and_note(packing, open)
    looks = zip(pieces, piece_titles(packing), full_colours(packing), strict=True)
    moved = (shape for step in assembly.steps for shape in step.moving.values())
    frame = joined(map(extent_of, [board.shape, *moved]))  # the space that holds every step
    facts = [] if packing.is_partial and assembly.steps else [f"{gaps}." for gaps in gap_notes(packing)]
    facts += [f"{step_captions.box_sentence(board)}."] if walls else []
    facts += [_RIM_KEY] if walls and board.opening else []
    data = {
        **_basics(packing.puzzle, frame, facts),
        "note": note,
        "pieces": [piece_body(*look, paints) for look in looks],
        # A burr is built in the hand, where no board stays in place.
        "board": {**empty_board(board, paints), "stays": assembly.is_plain or walls is not None},
        "labels": labels_of(board, (0, 0, -0.3) if board.flat else ORIGIN),
        "box": glass_box(board, walls) if walls else None,
        "takenBack": _named_bodies([Exhibit(it.name, it.shape) for it in packing.taken_back], packing.puzzle),
        "added": [len(pieces) - 1] if packing.is_hint else [],
        "hint": " ".join(f"{hint}." for hint in hint_notes(packing, _shortened)),
        "words": _words(packing, assembly),
    }
    data["steps"] = list(_steps(packing, assembly, frame, View(**data["view"])))
    if packing.taken_back and _has_layers(packing):
        data["takeBackView"] = views_of([piece.shape for piece in packing.taken_back])[0]._asdict()
    if assembly.steps and _has_layers(packing) and board.shape.volume <= _MOST_PLANNED_CELLS:
        cells = [centres_of(piece.shape) for piece in pieces]
        data["plan"] = {"board": centres_of(board.shape), "layers": board.shape.size[2], "pieces": cells}
    return data


def puzzle_data(puzzle: Puzzle) -> Data:
    """Returns the pieces laid out apart, with the board behind them."""
    pieces, board = exhibits_of(puzzle, "html"), puzzle.board
    shapes = [piece.shape for piece in pieces]
    refuse_large_meshes([*shapes, board.shape] if board else shapes, "html")
    _refuse_large(shapes, board)
    bodies = _named_bodies(pieces, puzzle)
    facts, frame = [f"{board_heading(puzzle)}."], joined(piece.extent for piece in pieces)
    if board is None:
        return {**_basics(puzzle, frame, facts), "pieces": bodies}
    moved = exhibit_at((0, ceil(frame.size[1]) + 2, 0), "Board", board.shape)
    shift = subtract(moved.shape.origin, board.shape.origin)
    walls = glazed_walls(board)
    facts += [_RIM_KEY] if walls and board.opening else []
    facts += ["Cells that may stay empty are drawn lighter."] if board.optional else []
    return {
        **_basics(puzzle, joined(each.extent for each in [*pieces, moved]), facts),
        "pieces": [*bodies, {**board_body(board, moved, paints_of(puzzle)), "isBoard": True}],
        "labels": labels_of(board, plus(plus(shift, moved.shift), (0, 0, 0.5) if board.flat else ORIGIN)),
        "box": glass_box(board, walls, shift) if walls else None,
    }


def _basics(puzzle: Puzzle, frame: Extent, facts: Sequence[str]) -> Data:
    """Returns the data of a page that shows nothing yet."""
    has_labels = puzzle.board and any(label for label, _ in (*puzzle.board.labels, *puzzle.board.blocked))
    view = USUAL_VIEW if not puzzle.flat else _LABELLED_VIEW if has_labels else _FLAT_VIEW
    return {
        "title": printable(puzzle.title or "packsat"),
        "facts": " ".join(facts),
        "middle": frame.middle,
        "size": frame.size,
        "isFlat": puzzle.flat,
        "view": view._asdict(),
        **dict.fromkeys(("hint", "note"), ""),
        **{key: [] for key in ("steps", "added", "takenBack", "labels")},
        **dict.fromkeys(("board", "box", "plan", "words", "takeBackView")),
    }


def _assembly_and_note(packing: Packing, open: str | None) -> tuple[Assembly, str]:
    """Returns the steps, and why they are missing or hard. A hint's piece gets a step in any case."""
    why = "it is not known how solid pieces on this grid go in"
    if packing.puzzle.lattice.is_cubic or can_be_stacked(packing.puzzle):
        try:
            assembly = assembly_of(packing, open)
            return assembly, " ".join([*restart_notes(packing), *step_captions.tilting_notes(assembly)])
        except NoAssemblyOrderError:
            why = _why_no_steps(packing, open)
    walls = walls_of(packing.board)
    if not packing.is_hint:
        return Assembly({}, [], walls), f"There are no steps, since {why}. {_LOOK_INSIDE}"
    *lying, new = enumerate(piece.shape for piece in packing.pieces)
    return Assembly(dict(lying), [Step(dict([new]), dict(lying), None)], walls), sentence(why)


def _why_no_steps(packing: Packing, open: str | None) -> str:
    """Returns a clause that claims only what was proved, for a packing that has no straight order."""
    held = " while those of the position stay where they are" if packing.given else ""
    if open or not packing.no_moves:
        side = f" through the {open}" if open else ""
        return f"the pieces cannot go in{side} by one straight slide each{held}"
    if packing.no_moves == "impossible":
        return f"the pieces cannot be put together by slides along the axes{held}"
    return f"it is not known whether the pieces can be put together{held}"


def _named_bodies(pieces: Sequence[Exhibit], puzzle: Puzzle) -> list[BodyData]:
    paints = paints_of(puzzle)
    return [piece_body(it, printable(it.name), colour_of_name(puzzle, it.name), paints) for it in pieces]


def _words(packing: Packing, assembly: Assembly) -> dict[str, str]:
    """Returns the captions before and after the steps, and the name of what the steps build."""
    steps = f"{'is' if len(assembly.steps) == 1 else 'are'} {counted(len(assembly.steps), 'step')}"
    start = f"There {steps}. Press Next for the first, or Play to watch."
    if packing.taken_back:
        start = "This is a dead end. Take back what is shown in full colour, and press Next."
    elif packing.is_hint:
        start = "This is your position. Press Next for the hint."
    finish = step_captions.last_heading(packing)
    finish = ": ".join([finish, *gap_notes(packing)]) if packing.is_partial else finish
    return {"start": start, "finish": f"{finish}.", "whole": "position" if packing.is_partial else "solution"}


def _shortened(name: str) -> str:
    return printable(name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…")


def _has_layers(packing: Packing) -> bool:
    """Returns whether it is a solid of cubes or balls, in which one cell can hide another."""
    lattice = packing.puzzle.lattice
    return packing.board.shape.size[2] > 1 and (lattice.is_cubic or lattice.has_balls)


def _steps(packing: Packing, assembly: Assembly, frame: Extent, view: View) -> Iterator[Data]:
    titles, homes = piece_titles(packing, _shortened), [piece.shape.origin for piece in packing.pieces]
    parts: dict[tuple[int, ...], int] = {(): 0}
    steps, new = list(enumerate(assembly.steps, 1)), len(homes) - 1
    if packing.is_hint and len(assembly.already_in) < new:  # it is shown in place before all is built anew
        steps.insert(0, (0, Step({new: packing.pieces[new].shape}, {}, None)))
    for number, step in steps:
        words = step_captions.sentence(step, titles)
        if packing.is_hint and step.way is None and (not number or len(steps) == 1):
            words = f"Piece {titles[new]} belongs where it is shown"
        heading = step_captions.heading(number, assembly, titles) if number else "Before you start again"
        travel, second = _travel(step, frame), None
        if _has_layers(packing) and step.distance is None:  # the picture does not turn for a slide
            view, second = views_of(list(step.moving.values()))
        drops_in = assembly.is_plain and step.way is not None and step.way.side == "top"
        yield {
            "pieces": list(step.moving),
            "shifts": [subtract(shape.origin, homes[at]) for at, shape in step.moving.items()],
            "part": parts.setdefault(step.sub_assembly, len(parts)),
            "isPreview": not number,
            "travel": travel,
            "isSlide": step.distance is not None,
            "hasArrow": travel is not None and not drops_in,
            "view": view._asdict(),
            "secondView": second and second._asdict(),
            "text": f"{heading}: {words[0].lower()}{words[1:]}",
        }


def _travel(step: Step, frame: Extent) -> Vector | None:
    """Returns the way from where the step leaves its pieces to where they start, if it is a straight one."""
    if step.way is None or step.under:
        return None
    outward = step.way.outward
    if step.distance is not None:
        return scaled(outward, step.distance)
    moving = joined(map(extent_of, step.moving.values()))
    to_clear = max(_span(frame, outward)) - min(_span(moving, outward))
    return rounded(scaled(outward, to_clear + _RUN_UP * max(frame.size)), 4)


def _span(extent: Extent, direction: Vector) -> tuple[float, float]:
    return dot(extent.origin, direction), dot(plus(extent.origin, extent.size), direction)


def _refuse_large(shapes: Sequence[Shape], board: Board | None, walls: Shape | None = None) -> None:
    refuse_above(_MOST_PIECES, len(shapes), "pieces", "html", "use `format=svg`")
    cells = sum(it.volume for it in shapes if not isinstance(it, Box)) + (walls.volume if walls else 0)
    if board and (board.optional or not isinstance(board.shape, Box)):
        cells += board.shape.volume
    refuse_above(_MOST_CELLS, cells, "cells", "html")
