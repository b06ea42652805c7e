"""Puzzles that differ from an unsolvable one by a likely slip of the pen."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from packsat.models.errors import TimeLimitError
from packsat.models.lattice import Motion
from packsat.models.limits import TooLargeError
from packsat.models.piece import Piece, Turn
from packsat.models.puzzle import Puzzle
from packsat.search.context import Effort
from packsat.search.finding import first_packing
from packsat.search.options import Options

SECONDS = 6.0  # for all variants together

_SECONDS_FOR_ONE = 1.5  # at least, while time is left
_LAYERS_REVERSED = Motion((0, 1, 2), (1, 1, -1))
_LAYERS_HINT = "which usually means that layers were typed in the wrong order (the bottom one comes first)"

Variant = tuple[str, tuple[Piece, ...]]


def solvable_variant(puzzle: Puzzle, options: Options) -> str | None:
    """What would give the puzzle a packing, if a short search finds that out."""
    limit = SECONDS if options.time_limit is None else min(SECONDS, options.time_limit)
    effort = Effort(replace(options, time_limit=limit, solver_log=False))
    variants = [*_turned(puzzle), *_mirrored(puzzle)]
    for number, (condition, pieces) in enumerate(variants):
        share = max(_SECONDS_FOR_ONE, (limit - effort.seconds) / (len(variants) - number))
        with suppress(TimeLimitError, TooLargeError):
            if first_packing(replace(puzzle, pieces=pieces), Effort(effort.options_left(share))) is not None:
                return f"it would be solvable if {condition}"
        if effort.seconds >= limit:
            break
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
    return (
        freer if piece.at is None and len(freer.orientations(flat)) > len(piece.orientations(flat)) else piece
    )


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
            tuple(twins.get(*each) for each in enumerate(pieces)),
        )


def _twin(piece: Piece) -> Piece | None:
    """Its mirror image, unless it can be turned into that."""
    shape = piece.shape.moved(_LAYERS_REVERSED)
    return (
        None
        if piece.at is not None or shape in piece.orientations(flat=False)
        else replace(piece, shape=shape)
    )
