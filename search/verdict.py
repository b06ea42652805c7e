"""The answer of `solve`: a packing, one that can be built if that is asked for, or why there is none."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from packsat.assembly.bodies import require_slides
from packsat.assembly.disassembler import with_straight_moves
from packsat.assembly.straight import has_order
from packsat.encoders.boxes.sheets import boards_for
from packsat.encoders.cover.sums import declared_uses, free_volume, most_volume
from packsat.models.board import Board
from packsat.models.budget import Budget
from packsat.models.errors import TimeLimitError
from packsat.models.limits import TooLargeError
from packsat.models.piece import Piece, Turn
from packsat.models.puzzle import Puzzle
from packsat.search.building import by_slides, through_one_side
from packsat.search.context import Search
from packsat.search.one_packing import find_packing
from packsat.search.options import Options
from packsat.search.reasons.precheck import quick_reason
from packsat.search.results import Result

# A no often comes from a slip of the pen, so variants of the puzzle are searched for a short time.
_SECONDS_FOR_ALL = 6.0  # variants together
_MOST_KINDS_TRIED_ALONE = 50
_SECONDS_FOR_ONE = 1.5  # at least, while time is left
_LAYERS_HINT = ", which usually means that layers were typed in the wrong order (the bottom one comes first)"

Variant = tuple[str, tuple[Piece, ...]]


def verdict(search: Search, buildable: bool = False, open: str | None = None) -> Result:
    if buildable or open is not None:
        require_slides(search.puzzle, "--buildable" if buildable else "--open")
    try:
        packing = find_packing(search)
        if packing is None:
            return search.result("none", reason=explain(search))
        if (buildable or open is not None) and not has_order(packing, open):
            result = by_slides(search, packing) if open is None else through_one_side(search, packing, open)
        else:
            result = search.result("found", packing)
        if buildable and result.packing is not None and result.packing.moves is None:
            built = with_straight_moves(result.packing, open, search.budget)
            result = replace(result, packing=built, seconds=search.budget.seconds_used)
    except TimeLimitError as error:
        return search.result("unknown", reason=str(error))
    return result


def explain(search: Search) -> str:
    """The simplest cause of the no, as a sentence without capital and full stop."""
    puzzle = search.puzzle
    if puzzle.board is None:
        return _no_sheet(puzzle, search.options)
    if search.completion is not None and search.completion.given:
        return _dead_end(search, puzzle.board)
    if not search.options.precheck:
        return "there is no packing: the search was exhaustive"
    if (cause := quick_reason(puzzle, puzzle.board)) is not None:
        return f"there is no packing: {cause}{_advice(search, puzzle.board)}"
    condition = _solvable_variant(search, [*_turned(puzzle), *_mirrored(puzzle)])
    cause = f"it would be solvable if {condition}" if condition else "the search was exhaustive"
    return f"there is no packing: {cause}"


def _dead_end(search: Search, board: Board) -> str:
    """Only the position has failed. That is no sign of a slip in the puzzle, so no variants are tried."""
    cause = quick_reason(search.puzzle, board) if search.options.precheck else None
    advice = "; 'packsat hint' tells what to take back" if search.asked.board else ""
    return f"there is no packing from this position: {cause or 'the search was exhaustive'}{advice}"


def _advice(search: Search, board: Board) -> str:
    """What may remove a cause that was found before the search."""
    puzzle = search.puzzle
    *uses, gaps = declared_uses(puzzle, board)
    room = free_volume(puzzle, board)
    if sum(use.least * use.volume for use in uses) > room:
        return "; to let any piece be left over, try --spare"
    if most_volume(uses, room) + gaps.most < room:
        may_help = quick_reason(puzzle, replace(board, gaps=True)) is None
        by_label = ", or take cells out with --block" if board.labels else ""
        return f"; to let any cell stay empty, try --gaps{by_label}" if may_help else ""
    placed = [piece for piece in puzzle.pieces if piece.at is not None]
    roomy = replace(board, gaps=True)
    for kind in puzzle.kinds[:_MOST_KINDS_TRIED_ALONE]:
        alone = replace(puzzle, pieces=(*placed, replace(kind.pieces[0], least=1, most=1)), board=roomy)
        variants = [*_turned(alone), *_mirrored(alone)] if kind.least else []
        if variants and quick_reason(alone, roomy):
            condition = _solvable_variant(search.for_puzzle(alone), variants)
            return f"; piece {kind.pieces[0].name!r} would fit if {condition}" if condition else ""
    condition = _solvable_variant(search, list(_turned(puzzle)))
    return f"; it would be solvable if {condition}" if condition else ""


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


def _solvable_variant(search: Search, variants: Sequence[Variant]) -> str | None:
    """What would give the puzzle a packing, if a short search finds that out."""
    # Not a part of the search's own budget, whose statistics should describe the user's puzzle alone.
    budget = Budget(min(_SECONDS_FOR_ALL, search.budget.seconds_left))
    silent = search.with_options("find", solver_log=False)
    for number, (condition, pieces) in enumerate(variants):
        if budget.is_spent:
            break
        seconds = max(_SECONDS_FOR_ONE, budget.seconds_left / (len(variants) - number))
        with suppress(TimeLimitError, TooLargeError):
            if find_packing(silent.for_puzzle(replace(search.puzzle, pieces=pieces), budget.part(seconds))):
                return condition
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
    hint = "" if puzzle.lattice.has_balls else _LAYERS_HINT  # reversed layers of balls are no mirror image
    for at, twin in twins.items():
        piece, before, after = pieces[at], pieces[:at], pieces[at + 1 :]
        yield f"piece {piece.name!r} were mirrored{hint}", (*before, twin, *after)
        if piece.least > 1:
            others = replace(piece, least=piece.least - 1, most=piece.most and piece.most - 1)
            mixed = (*before, others, replace(twin, least=1, most=1), *after)
            yield f"one copy of piece {piece.name!r} were mirrored", mixed
    if len(twins) > 1:
        yield (
            f"all pieces were mirrored{hint}",
            tuple(twins.get(at, piece) for at, piece in enumerate(pieces)),
        )


def _twin(piece: Piece) -> Piece | None:
    """Its mirror image, unless it can be turned into that."""
    shape = piece.shape.moved(piece.shape.lattice.mirror)
    if piece.at is not None or shape in piece.orientations(flat=False):
        return None
    return replace(piece, shape=shape)
