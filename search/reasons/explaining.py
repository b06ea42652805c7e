"""Putting a proved "no" into words, and looking for a slip of the pen that would explain it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from packsat.encoders.boxes.sheets import boards_for
from packsat.models.budget import Budget
from packsat.models.errors import TimeLimitError
from packsat.models.lattice import Motion
from packsat.models.limits import TooLargeError
from packsat.models.piece import Piece, Turn
from packsat.models.puzzle import Puzzle
from packsat.search.context import Search
from packsat.search.one_packing import find_packing
from packsat.search.options import Options
from packsat.search.reasons.precheck import quick_reason

_SECONDS_FOR_ALL = 6.0  # variants together
_SECONDS_FOR_ONE = 1.5  # at least, while time is left
_LAYERS_REVERSED = Motion((0, 1, 2), (1, 1, -1))
_LAYERS_HINT = "which usually means that layers were typed in the wrong order (the bottom one comes first)"

Variant = tuple[str, tuple[Piece, ...]]


def explain(search: Search) -> str:
    """The simplest cause of the no, as a sentence without capital and full stop."""
    puzzle = search.puzzle
    if puzzle.board is None:
        return _no_sheet(puzzle, search.options)
    cause = None
    if search.options.precheck:
        cause = quick_reason(puzzle, puzzle.board) or _solvable_variant(search)
    return f"there is no packing: {cause or 'the search was exhaustive'}"


def _no_sheet(puzzle: Puzzle, options: Options) -> str:
    shape, measure = ("rectangle", "area") if puzzle.flat else ("box", "volume")
    volume = sum(kind.least * kind.volume for kind in puzzle.kinds)
    boards = boards_for(puzzle)
    if not boards:
        cause = f"no {shape} of their {measure}, {volume}, has sides that suit every piece"
    elif len(boards) == 1:
        reason = quick_reason(puzzle, boards[0]) if options.precheck else None
        sides = "x".join(map(str, boards[0].size))
        cause = (
            f"only {sides} has their {measure} and room for each, and {reason or 'the search was exhaustive'}"
        )
    else:
        cause = f"the search of all {len(boards)} with their {measure}, {volume}, was exhaustive"
    return f"these pieces form no {shape}: {cause}"


def _solvable_variant(search: Search) -> str | None:
    """What would give the puzzle a packing, if a short search finds that out."""
    # Not a part of the search's own budget, whose statistics should describe the user's puzzle alone.
    budget = Budget(min(_SECONDS_FOR_ALL, search.budget.seconds_left))
    silent = search.with_options("find", solver_log=False)
    variants = [*_turned(search.puzzle), *_mirrored(search.puzzle)]
    for number, (condition, pieces) in enumerate(variants):
        if budget.is_spent:
            break
        seconds = max(_SECONDS_FOR_ONE, budget.seconds_left / (len(variants) - number))
        with suppress(TimeLimitError, TooLargeError):
            if find_packing(silent.about(replace(search.puzzle, pieces=pieces), budget.part(seconds))):
                return f"it would be solvable if {condition}"
    return None


def _turned(puzzle: Puzzle) -> Iterator[Variant]:
    steps: dict[Turn, str] = {"upright": "pieces could be turned", "any": "pieces could be turned over"}
    pieces = puzzle.pieces
    for turn, condition in steps.items():
        freer = tuple(_freed(piece, turn, puzzle.flat) for piece in pieces)
        if freer != pieces:
            yield condition, freer
        pieces = freer


def _freed(piece: Piece, turn: Turn, flat: bool) -> Piece:
    freer = replace(piece, turn=turn)
    gains = len(freer.orientations(flat)) > len(piece.orientations(flat))
    return freer if piece.at is None and gains else piece


def _mirrored(puzzle: Puzzle) -> Iterator[Variant]:
    pieces = puzzle.pieces
    twins = {} if puzzle.flat else {at: twin for at, piece in enumerate(pieces) if (twin := _twin(piece))}
    for at, twin in twins.items():
        piece, before, after = pieces[at], pieces[:at], pieces[at + 1 :]
        yield f"piece {piece.name!r} were mirrored, {_LAYERS_HINT}", (*before, twin, *after)
        if piece.least > 1:
            others = replace(piece, least=piece.least - 1, most=piece.most and piece.most - 1)
            mixed = (*before, others, replace(twin, least=1, most=1), *after)
            yield f"one copy of piece {piece.name!r} were mirrored", mixed
    if len(twins) > 1:
        yield (
            f"all pieces were mirrored, {_LAYERS_HINT}",
            tuple(twins.get(at, piece) for at, piece in enumerate(pieces)),
        )


def _twin(piece: Piece) -> Piece | None:
    """Its mirror image, unless it can be turned into that."""
    shape = piece.shape.moved(_LAYERS_REVERSED)
    if piece.at is not None or shape in piece.orientations(flat=False):
        return None
    return replace(piece, shape=shape)
