"""Groups: sets of pieces that need not come apart from each other.

Copies of one kind are interchangeable, even if their entries name different groups. So a group is only an
allowance: it holds a number of copies of each kind, and it does not matter which copies those are.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

from packsat.models.budget import Budget
from packsat.models.limits import COPIES
from packsat.models.packing import Packing
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import without_colours

Copies = Counter[Hashable]  # the key is a kind's number, or the cells of a placed piece


def groups_by_kind(puzzle: Puzzle) -> list[set[str]]:
    """Returns the groups that each kind's copies are in, with "" for no group or a group of one piece."""
    sizes = {group: copies.total() for group, copies in _allowances(puzzle).items()}
    return [
        {each.group if sizes.get(each.group, 0) > 1 else "" for each in kind.pieces} for kind in puzzle.kinds
    ]


def kind_marks(puzzle: Puzzle) -> list[str | int]:
    """Returns each kind's group ("" for none), or the kind's number if its copies are in several.

    A mirror image comes apart as the packing does if each piece turns into one with the same mark.
    """
    return [min(groups) if len(groups) == 1 else at for at, groups in enumerate(groups_by_kind(puzzle))]


def sure_groups(puzzle: Puzzle) -> dict[str, str]:
    """Returns, by the name of each loose piece, the group that all copies of its kind are in, or ""."""
    marked = zip(puzzle.kinds, kind_marks(puzzle), strict=True)
    return {
        piece.name: mark if isinstance(mark, str) else "" for kind, mark in marked for piece in kind.pieces
    }


def sharing_out(packing: Packing, parts: Sequence[Sequence[int]], budget: Budget) -> list[str] | None:
    """Returns a group for each stuck part, or None if the groups do not hold enough copies for all."""
    kinds = _kinds_in(packing)
    needs = [Counter(kinds[at] for at in part) for part in parts]
    attempts: list[tuple[list[str], dict[str, Copies]]] = [([], _allowances(packing.puzzle))]
    while attempts:
        budget.check()
        chosen, left = attempts.pop()
        if len(chosen) == len(needs):
            return chosen
        need = needs[len(chosen)]
        # Of groups that have the same copies left, one is as good as another.
        able = {frozenset(copies.items()): group for group, copies in left.items() if need <= copies}
        attempts += [([*chosen, group], {**left, group: left[group] - need}) for group in able.values()]
    return None


def named_for_groups(packing: Packing, parts: Sequence[Sequence[int]], groups: Sequence[str]) -> Packing:
    """Returns the packing with copies renamed, so that each stuck part has the names of its group."""
    kinds, names = _kinds_in(packing), [piece.name for piece in packing.pieces]
    settled = set(packing.given)
    for part, group in zip(parts, groups, strict=True):
        own = {piece.name for piece in packing.puzzle.pieces if piece.group == group}
        for at in sorted(set(part) - settled, key=lambda at: names[at] not in own):
            twins = (other for other in [at, *range(len(names))] if kinds[other] == kinds[at])
            twin = next((other for other in twins if other not in settled and names[other] in own), at)
            names[at], names[twin] = names[twin], names[at]
            settled.add(at)
    pieces = (replace(piece, name=name) for piece, name in zip(packing.pieces, names, strict=True))
    return replace(packing, pieces=tuple(pieces))


def _entries(puzzle: Puzzle) -> Iterable[tuple[Hashable, Piece]]:
    """Yields each entry of the puzzle with its key in `Copies`."""
    yield from ((at, piece) for at, kind in enumerate(puzzle.kinds) for piece in kind.pieces)
    yield from ((piece.place, piece) for piece in puzzle.pieces if piece.at is not None)


def _allowances(puzzle: Puzzle) -> dict[str, Copies]:
    allowances: dict[str, Copies] = {}
    for kind, piece in _entries(puzzle):
        if piece.group:
            allowances.setdefault(piece.group, Counter())[kind] += (
                COPIES if piece.most is None else piece.most
            )
    return allowances


def _kinds_in(packing: Packing) -> list[Hashable]:
    """Returns the key in `Copies` of each piece of the packing."""
    numbers = {piece.name: kind for kind, piece in _entries(packing.puzzle) if piece.at is None}
    places = {piece.place for piece in packing.puzzle.pieces}
    cells = [without_colours(piece.shape) for piece in packing.pieces]
    return [
        own if own in places else numbers[piece.name]
        for piece, own in zip(packing.pieces, cells, strict=True)
    ]
