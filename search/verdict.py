"""The answer of `solve`: a packing, one that can be built if that is asked for, or why there is none."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from packsat.decoders.drawing.captions import printable
from packsat.encoders.boxes.sheets import boards_for
from packsat.encoders.cover.sums import declared_uses, free_volume, most_volume
from packsat.models.board import Board
from packsat.models.budget import Budget
from packsat.models.errors import TimeLimitError
from packsat.models.limits import TooLargeError
from packsat.models.piece import Piece, Turn
from packsat.models.puzzle import Puzzle
from packsat.models.rules import rules_text
from packsat.models.words import counted, listed
from packsat.search.buildable.building import Found, built_as_asked
from packsat.search.context import Search
from packsat.search.one_packing import find_packing
from packsat.search.options import Options
from packsat.search.question import Question, Start
from packsat.search.reasons.precheck import quick_reason
from packsat.search.results import Result

# A no often comes from a slip of the pen, so variants of the puzzle are searched for a short time.
_SECONDS_FOR_ALL = 6.0  # variants together
_MOST_KINDS_TRIED_ALONE = 50
_SECONDS_FOR_ONE = 1.5  # at least, while time is left
_MOST_NAMED = 12
_LAYERS = ", which usually means that layers were typed in the wrong order (the bottom one comes first)"

Variant = tuple[str, tuple[Piece, ...]]


def verdict(search: Search) -> Result:
    """Returns a packing that suits the question, or why there is none, or why that is not known."""
    try:
        first = find_packing(search)
        if first.packing is None:
            reason = explain(replace(search, progress=None), was_searched="placements" in first.stats)
            return search.result("none", first.backend, reason=reason)
        return built_as_asked(search, Found(first.packing, first.backend))
    except TimeLimitError as error:
        return search.result("unknown", search.solver("find").backend.name, reason=str(error))


def explain(search: Search, was_searched: bool = False) -> str:
    """Returns the simplest cause of the no, as a sentence without capital and full stop.

    A board that `was_searched` has passed the quick tests, so they are not made again.
    """
    puzzle = search.puzzle
    if puzzle.rules:
        return _under_rules(search)
    if puzzle.board is None:
        return _no_sheet(puzzle, search.options)
    if search.question.given:
        return _dead_end(search, puzzle.board)
    if not search.options.precheck:
        return "there is no packing: the search was exhaustive"
    if not was_searched and (cause := quick_reason(puzzle, puzzle.board)) is not None:
        return f"there is no packing: {cause}{_advice(search, puzzle.board)}"
    condition = _slips(search)
    cause = f"it would be solvable if {condition}" if condition else "the search was exhaustive"
    return f"there is no packing: {cause}"


def _under_rules(search: Search) -> str:
    """Returns whether the rules are to blame, if a short search without them tells."""
    question, rules = search.question, search.puzzle.rules
    plain = replace(question.puzzle, rules=())
    start = question.start and Start(plain, question.start.position())
    outcome = _outcomes(search, {"plain": Question(plain, start)})["plain"]
    them = "it" if len(rules) == 1 else "them"
    if outcome is False:
        return f"with or without {rules_text(rules)}, {explain(search.but(Question(plain, start)))}"
    without = (
        f"without {them} there is one" if outcome else f"it is not known whether there is one without {them}"
    )
    where = " from this position" if question.given else ""
    return f"there is no packing{where} that keeps {rules_text(rules)}; {without}"


def _dead_end(search: Search, board: Board) -> str:
    """Returns why the position fails. That is no sign of a slip in the puzzle, so no variants are tried."""
    cause = quick_reason(search.puzzle, board) if search.options.precheck else None
    advice = "; `hint()` tells what to take back" if search.question.puzzle.board else ""
    return f"there is no packing from this position: {cause or 'the search was exhaustive'}{advice}"


def _advice(search: Search, board: Board) -> str:
    """Returns advice on removing a cause that was found before the search."""
    puzzle = search.puzzle
    *uses, gaps = declared_uses(puzzle, board)
    room = free_volume(puzzle, board)
    if sum(use.least * use.volume for use in uses) > room:
        return f"{_sizes(puzzle)}; to let any piece be left over, try `spare`"
    if most_volume(uses, room) + gaps.most < room:
        may_help = quick_reason(puzzle, replace(board, gaps=True)) is None
        by_label = ", or take cells out with `block`" if board.labels else ""
        return _sizes(puzzle) + (f"; to let any cell stay empty, try `gaps`{by_label}" if may_help else "")
    placed = [piece for piece in puzzle.pieces if piece.at is not None]
    roomy = replace(board, gaps=True)
    for kind in puzzle.kinds[:_MOST_KINDS_TRIED_ALONE]:
        alone = replace(puzzle, pieces=(*placed, replace(kind.pieces[0], least=1, most=1)), board=roomy)
        if kind.least and [*_turned(alone), *_mirrored(alone)] and quick_reason(alone, roomy):
            condition = _slips(search.but(Question(alone)))
            return f"; piece {kind.pieces[0].name!r} would fit if {condition}" if condition else ""
    condition = _slips(search)
    return f"; it would be solvable if {condition}" if condition else ""


def _sizes(puzzle: Puzzle) -> str:
    """Returns the pieces' names by their number of cells, so that a mistyped one stands out."""
    if puzzle.rectangles or len(puzzle.pieces) < 2:
        return ""
    names: dict[int, dict[str, None]] = {}
    for piece in sorted(puzzle.pieces, key=lambda piece: piece.shape.volume):
        names.setdefault(piece.shape.volume, {})[printable(piece.name)] = None
    sizes = [
        f"{counted(volume, 'cell')} in {listed(list(each), most=_MOST_NAMED)}"
        for volume, each in names.items()
    ]
    return f" ({'; '.join(sizes[:_MOST_NAMED])}{'; ...' if sizes[_MOST_NAMED:] else ''})"


def _no_sheet(puzzle: Puzzle, options: Options) -> str:
    """Returns the reason why pieces without a board fill no rectangle or box."""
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


def _slips(search: Search) -> str:
    """Returns every small change that a short search finds to give the puzzle a packing, as one condition.

    Mirroring either of two pieces often does, and only one of them is mistyped, so none may be left out.
    """
    puzzle = search.puzzle
    turned, mirrored = list(_turned(puzzle)), list(_mirrored(puzzle))
    variants = {name: Question(replace(puzzle, pieces=pieces)) for name, pieces in [*turned, *mirrored]}
    outcomes = _outcomes(search, variants)
    conditions = [condition for condition, _ in turned if outcomes[condition]][:1]  # the later allow more
    which = [pieces for pieces, _ in mirrored if outcomes[pieces]]
    text = ", or if ".join([*conditions, *(f"{pieces} were mirrored" for pieces in which)])
    if which and not puzzle.lattice.has_balls:  # reversed layers of balls are no mirror image
        text += _LAYERS
    if len(which) > 1:
        text += "; compare each of these with the real piece"
    if which and (untried := [pieces for pieces, _ in mirrored if outcomes[pieces] is None]):
        text += f"; it is not known whether mirroring {listed(untried, 'or', _MOST_NAMED)} would do so too"
    return text


def _outcomes(search: Search, variants: Mapping[str, Question]) -> dict[str, bool | None]:
    """Returns whether each variant has a packing, or None where a short search cannot tell."""
    # Not a part of the search's own budget, whose statistics should describe the user's puzzle alone.
    budget = Budget(min(_SECONDS_FOR_ALL, search.budget.seconds_left), search.budget.cancel)
    outcomes: dict[str, bool | None] = dict.fromkeys(variants)
    for number, (name, variant) in enumerate(variants.items()):
        if budget.is_spent:
            break
        seconds = max(_SECONDS_FOR_ONE, budget.seconds_left / (len(variants) - number))
        with suppress(TimeLimitError, TooLargeError):
            outcomes[name] = bool(find_packing(search.but(variant, budget.part(seconds), solver_log=False)))
    return outcomes


def _turned(puzzle: Puzzle) -> Iterator[Variant]:
    """Yields the puzzle's pieces with ever more freedom to turn, each with the words for that."""
    steps: dict[Turn, str] = {"upright": "pieces could be turned", "any": "pieces could be turned over"}
    pieces = puzzle.pieces
    for turn, condition in steps.items():
        freer = tuple(_freed(piece, turn, puzzle.flat) for piece in pieces)
        if freer != pieces:
            yield condition, freer
        pieces = freer


def _freed(piece: Piece, turn: Turn, flat: bool) -> Piece:
    """Returns the piece with this freedom to turn, or as it is if it would gain no orientation."""
    freer = replace(piece, turn=turn)
    gains = len(freer.orientations(flat)) > len(piece.orientations(flat))
    return freer if piece.at is None and gains else piece


def _mirrored(puzzle: Puzzle) -> Iterator[Variant]:
    """Yields the puzzle's pieces with one or all mirrored, each with the words for which."""
    pieces = puzzle.pieces
    twins = {} if puzzle.flat else {at: twin for at, piece in enumerate(pieces) if (twin := _twin(piece))}
    for at, twin in twins.items():
        piece, before, after = pieces[at], pieces[:at], pieces[at + 1 :]
        yield f"piece {piece.name!r}", (*before, twin, *after)
        if piece.least > 1:
            others = replace(piece, least=piece.least - 1, most=piece.most and piece.most - 1)
            mixed = (*before, others, replace(twin, least=1, most=1), *after)
            yield f"one copy of piece {piece.name!r}", mixed
    if len(twins) > 1:
        yield "all pieces", tuple(twins.get(at, piece) for at, piece in enumerate(pieces))


def _twin(piece: Piece) -> Piece | None:
    """Returns the piece's mirror image, or None if it can be turned into that."""
    shape = piece.shape.moved(piece.shape.lattice.mirror)
    if piece.at is not None or shape in piece.orientations(flat=False):
        return None
    return replace(piece, shape=shape)
