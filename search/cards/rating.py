"""How hard a position is, and whether it has just one completion. One search tells both.

The search always branches on the cell or piece with the fewest options, as a careful person would. The
difficulty is the number of options in its whole tree that were not the only one.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from packsat.encoders.cover.model import CoverModel
from packsat.encoders.rules.filtering import RuleFilter
from packsat.models.budget import Budget
from packsat.native.compiling import inlined, kernel
from packsat.native.words import Words, count_shared, lowest_bit

_NODES_PER_CALL = 1000
_UNOPENED, _DEAD, _SOLVED = -1, -2, -3  # in place of the item that a level branches on


class Rating(NamedTuple):
    difficulty: int
    completion: list[int]  # its placements, those of the position included


class _Levels(NamedTuple):
    """The state of the search, with a row for each level."""

    live: Words  # a bitset of the placements that still fit
    least: Words  # how many more placements each item needs
    most: Words  # and can take
    items: Words  # the item that is branched on
    placements: Words  # its option that is being tried


def rated(model: CoverModel, position: Sequence[int], hardest: float, budget: Budget) -> Rating | None:
    """Returns None unless these placements have exactly one completion, and at most this difficulty."""
    rest, kept = model.assuming(position)
    columns, keep_rules = _columns(rest), RuleFilter(rest) if rest.rules else None
    starts = rest.starts + np.arange(len(rest.starts))
    lists = np.insert(rest.cells.astype(np.int64), rest.starts[1:], rest.kind_of + rest.cell_count)
    levels, completions, difficulty, depth = _root(rest, columns), list[list[int]](), 0, 0
    while depth >= 0:
        budget.check()
        depth, options, is_solved = _advance(columns, starts, lists, levels, depth)
        difficulty += options
        solution = levels.placements[: depth + 1].tolist()
        if is_solved and (keep_rules is None or keep_rules(rest.rows([solution]), budget)[0]):
            completions.append([*position, *kept[solution].tolist()])
        if len(completions) > 1 or difficulty > hardest:
            return None
    return Rating(difficulty, completions[0]) if completions else None


def _columns(model: CoverModel) -> Words:
    """Returns, for each cell and then each kind, a bitset of its placements."""
    count = model.placement_count
    flags = np.zeros((model.cell_count + model.kind_count, count // 64 * 64 + 64), np.bool_)
    flags[model.cells, model.owners] = True
    flags[model.kind_of + model.cell_count, np.arange(count)] = True
    return np.packbits(flags, axis=1, bitorder="little").view(np.int64)


def _root(model: CoverModel, columns: Words) -> _Levels:
    rows, once = model.depth + 1, np.ones(model.cell_count, np.int64)
    tops = np.bitwise_or.reduce(columns, axis=0), np.append(once, model.least), np.append(once, model.most)
    live, least, most = (np.tile(top, (rows, 1)) for top in tops)
    return _Levels(live, least, most, np.full(rows, _UNOPENED, np.int64), np.zeros(rows, np.int64))


@kernel
def _advance(
    columns: Words, starts: Words, lists: Words, levels: _Levels, depth: int
) -> tuple[int, int, bool]:
    """Searches on, up to the next solution. Placement p has the items `lists[starts[p]:starts[p + 1]]`.

    Returns the depth, or -1 at the end; the options met that were not the only one; and whether the
    placements down to that depth are a solution.
    """
    options = 0
    for _ in range(_NODES_PER_CALL):
        if levels.items[depth] == _UNOPENED:
            item, count = _scarcest(columns, levels, depth)
            if item == _SOLVED:
                return depth - 1, options, True
            levels.items[depth], levels.placements[depth] = item, -1
            options += count if count > 1 else 0
        placement = _next_option(columns, levels, depth)
        if placement >= 0:
            levels.placements[depth] = placement
            _place(columns, lists[starts[placement] : starts[placement + 1]], levels, depth)
        depth += 1 if placement >= 0 else -1
        if depth < 0:
            break
    return depth, options, False


@inlined
def _scarcest(columns: Words, levels: _Levels, depth: int) -> tuple[int, int]:
    """Returns the first item with the fewest options among those that need just one, and their number."""
    best, fewest = _SOLVED, 0
    for item in range(len(columns)):
        if levels.least[depth, item] > 0:
            count = count_shared(columns[item], levels.live[depth])
            if count < levels.least[depth, item]:
                return _DEAD, 0
            if levels.most[depth, item] == 1 and (best == _SOLVED or count < fewest):
                best, fewest = item, count
    return best, fewest


@inlined
def _next_option(columns: Words, levels: _Levels, depth: int) -> int:
    """Returns the level's first option after the one that it has tried last, or -1."""
    item, first = levels.items[depth], levels.placements[depth] + 1
    for word in range(first // 64, columns.shape[1] if item != _DEAD else 0):
        bits = columns[item, word] & levels.live[depth, word] & -1 << max(first - 64 * word, 0)
        if bits:
            return int(64 * word + lowest_bit(bits))
    return -1


@inlined
def _place(columns: Words, items: Words, levels: _Levels, depth: int) -> None:
    """Writes the next level: this one, after a placement with these items."""
    below = depth + 1
    levels.items[below] = _UNOPENED
    for word in range(columns.shape[1]):
        levels.live[below, word] = levels.live[depth, word]
    for item in range(len(columns)):
        levels.least[below, item], levels.most[below, item] = (
            levels.least[depth, item],
            levels.most[depth, item],
        )
    for item in items:
        levels.least[below, item] -= 1
        levels.most[below, item] -= 1
        for word in range(columns.shape[1] if levels.most[below, item] == 0 else 0):
            levels.live[below, word] &= ~columns[item, word]
