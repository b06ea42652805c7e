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


class _Stack(NamedTuple):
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
    stack, completions, difficulty, depth = _root(rest, columns), list[list[int]](), 0, 0
    while depth >= 0:
        budget.check()
        depth, options, is_solved = _advance(columns, starts, lists, stack, depth)
        difficulty += options
        solution = stack.placements[: depth + 1].tolist()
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


def _root(model: CoverModel, columns: Words) -> _Stack:
    rows, once = model.depth + 1, np.ones(model.cell_count, np.int64)
    tops = np.bitwise_or.reduce(columns, axis=0), np.append(once, model.least), np.append(once, model.most)
    live, least, most = (np.tile(top, (rows, 1)) for top in tops)
    return _Stack(live, least, most, np.full(rows, _UNOPENED, np.int64), np.zeros(rows, np.int64))


@kernel
def _advance(columns: Words, starts: Words, lists: Words, stack: _Stack, depth: int) -> tuple[int, int, bool]:
    """Searches on, up to the next solution. Placement p has the items `lists[starts[p]:starts[p + 1]]`.

    Returns the depth, or -1 at the end; the options met that were not the only one; and whether the
    placements down to that depth are a solution.
    """
    options = 0
    for _ in range(_NODES_PER_CALL):
        if stack.items[depth] == _UNOPENED:
            item, count = _scarcest(columns, stack, depth)
            if item == _SOLVED:
                return depth - 1, options, True
            stack.items[depth], stack.placements[depth] = item, -1
            options += count if count > 1 else 0
        placement = _next_option(columns, stack, depth)
        if placement >= 0:
            stack.placements[depth] = placement
            _place(columns, lists[starts[placement] : starts[placement + 1]], stack, depth)
        depth += 1 if placement >= 0 else -1
        if depth < 0:
            break
    return depth, options, False


@inlined
def _scarcest(columns: Words, stack: _Stack, depth: int) -> tuple[int, int]:
    """Returns the first item with the fewest options among those that need just one, and their number."""
    best, fewest = _SOLVED, 0
    for item in range(len(columns)):
        if stack.least[depth, item] > 0:
            count = count_shared(columns[item], stack.live[depth])
            if count < stack.least[depth, item]:
                return _DEAD, 0
            if stack.most[depth, item] == 1 and (best == _SOLVED or count < fewest):
                best, fewest = item, count
    return best, fewest


@inlined
def _next_option(columns: Words, stack: _Stack, depth: int) -> int:
    """Returns the level's first option after the one that it has tried last, or -1."""
    item, first = stack.items[depth], stack.placements[depth] + 1
    for word in range(first // 64, columns.shape[1] if item != _DEAD else 0):
        bits = columns[item, word] & stack.live[depth, word] & -1 << max(first - 64 * word, 0)
        if bits:
            return int(64 * word + lowest_bit(bits))
    return -1


@inlined
def _place(columns: Words, items: Words, stack: _Stack, depth: int) -> None:
    """Writes the next level: this one, after a placement with these items."""
    below = depth + 1
    stack.items[below] = _UNOPENED
    for word in range(columns.shape[1]):
        stack.live[below, word] = stack.live[depth, word]
    for item in range(len(columns)):
        stack.least[below, item], stack.most[below, item] = (
            stack.least[depth, item],
            stack.most[depth, item],
        )
    for item in items:
        stack.least[below, item] -= 1
        stack.most[below, item] -= 1
        for word in range(columns.shape[1] if stack.most[below, item] == 0 else 0):
            stack.live[below, word] &= ~columns[item, word]
