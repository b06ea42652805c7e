"""The state of a search that fills the cells in order: a window on the cells ahead, and the copies used.

A state is `cell_words` words with a bit for each covered cell, counted from the current one, followed by
words of counters, one for each kind with bounds. A counter starts so high that one copy too many
carries into its guard bit. A placement is a pattern of the same form, which is added to a state.
The model's tags, if it has any, are further words at the end, without guards.
"""

from typing import NamedTuple

import numpy as np

from packsat.encoders.cover.model import UNLIMITED, CoverModel, Ints, starts_of
from packsat.models import limits
from packsat.native.compiling import inlined
from packsat.native.words import Words, peek, poke, shift_in

_MOST_PATTERN_MEGABYTES = 540


class Windows(NamedTuple):
    cell_words: int
    firsts: Words  # the patterns that start at cell c are those from firsts[c] to firsts[c + 1]
    patterns: Words
    placements: Words  # of each pattern
    empty: Words  # the state before any placement
    guards: Words
    shortfall: Words  # added to a state, this sets the guard of each kind that has enough copies


def windows_of(model: CoverModel, order: Ints) -> Windows:
    cell_words = (model.span + 63) // 64
    counter_at, empty, guards, shortfall = _counters(model, cell_words)
    untagged, tags = len(empty), model.tags
    if tags.shape[1]:
        empty, guards, shortfall = (np.pad(each, (0, tags.shape[1])) for each in (empty, guards, shortfall))
    megabytes = model.placement_count * empty.nbytes // 10**6
    limits.require_within(megabytes, _MOST_PATTERN_MEGABYTES, "MB of placements in the bitset back end")
    first_cells = model.cells[model.starts[:-1]]
    offsets = (model.cells - first_cells[model.owners]).astype(np.int64)
    patterns = np.zeros((model.placement_count, len(empty)), np.int64)
    np.add.at(
        patterns.ravel(), model.owners.astype(np.int64) * len(empty) + (offsets >> 6), 1 << (offsets & 63)
    )
    counted = np.flatnonzero(counter_at[model.kind_of] >= 0)
    at = counter_at[model.kind_of[counted]]
    patterns[counted, at >> 6] = model.copies[counted].astype(np.int64) << (at & 63)
    patterns[:, untagged:] = tags
    usable = order[(model.copies <= model.most[model.kind_of])[order]]
    usable = usable[np.argsort(first_cells[usable], kind="stable")]
    firsts = starts_of(np.bincount(first_cells[usable], minlength=model.cell_count)).astype(np.int64)
    return Windows(
        cell_words, firsts, patterns[usable].ravel(), usable.astype(np.int64), empty, guards, shortfall
    )


def _counters(model: CoverModel, cell_words: int) -> tuple[Words, Words, Words, Words]:
    """Returns the bit at which each kind's counter starts, or -1; then `empty`, `guards` and `shortfall`."""
    counter_at = np.full(model.kind_count, -1)
    at = 64 * cell_words
    empty = guards = shortfall = 0
    for kind, (least, most) in enumerate(zip(model.least.tolist(), model.most.tolist(), strict=True)):
        if least or 0 < most < UNLIMITED:
            bits = most.bit_length()
            at = at if at % 64 + bits < 63 else (at + 63) // 64 * 64
            counter_at[kind] = at
            empty |= (2**bits - 1 - most) << at
            guards |= 2**bits << at
            shortfall |= (most - least + 1) << at
            at += bits + 1
    size = (at + 63) // 64 * 8
    a, b, c = (
        np.frombuffer(bytearray(n.to_bytes(size, "little")), "<i8") for n in (empty, guards, shortfall)
    )
    return counter_at, a, b, c


@inlined
def fits(windows: Windows, pattern: int, states: Words, state: int) -> bool:
    size = len(windows.empty)
    for word in range(windows.cell_words):
        if peek(states, state + word) & peek(windows.patterns, pattern * size + word):
            return False
    for word in range(windows.cell_words, size):
        counters = peek(states, state + word) + peek(windows.patterns, pattern * size + word)
        if counters & peek(windows.guards, word):
            return False
    return True


@inlined
def add_pattern(
    windows: Windows, pattern: int, states: Words, state: int, results: Words, result: int
) -> None:
    size = len(windows.empty)
    for word in range(size):
        total = peek(states, state + word) + peek(windows.patterns, pattern * size + word)
        poke(results, result + word, total)


@inlined
def move_on(windows: Windows, states: Words, state: int, cells: int) -> None:
    """Moves the window ahead by 1 to 63 cells."""
    for word in range(windows.cell_words):
        ahead = peek(states, state + word + 1) if word + 1 < windows.cell_words else 0
        poke(states, state + word, shift_in(ahead, peek(states, state + word), cells))


@inlined
def has_enough(windows: Windows, states: Words, state: int) -> bool:
    lacking = 0
    for word in range(windows.cell_words, len(windows.empty)):
        lacking |= ~(peek(states, state + word) + peek(windows.shortfall, word)) & peek(windows.guards, word)
    return lacking == 0
