"""Depth-first search that always fills the first empty cell.

A step costs the same on a board of any size, so this suits large boards and large pieces.
"""

from collections.abc import Iterator

import numpy as np

from packsat.encoders.cover.model import CoverModel, Ints
from packsat.models.tuning import TUNING
from packsat.native.compiling import kernel
from packsat.native.words import Words, lowest_bit, peek, poke
from packsat.solvers.bitset.row_buffer import RowBuffer
from packsat.solvers.bitset.window import Windows, add_pattern, fits, has_enough, move_on, windows_of

# A level's frame: its first empty cell, the next pattern to try there, and its state.
_CELL, _CURSOR, _STATE = range(3)
_WORDS_PER_TEST = 4  # what trying a pattern costs, as a number of words read


def search(model: CoverModel, order: Ints, buffer: RowBuffer) -> Iterator[tuple[int, int]]:
    """Yields the numbers of solutions and nodes after each call of the kernel. `buffer` has the rows."""
    windows = windows_of(model, order)
    frames = np.zeros((buffer.width, _STATE + len(windows.empty)), np.int64)
    frames[0, _STATE:] = windows.empty
    depth = 0
    while depth >= 0:
        depth, found, nodes = _advance(
            windows, frames.ravel(), depth, buffer.entries, TUNING.words_per_call // _WORDS_PER_TEST
        )
        yield found, nodes


@kernel
def _advance(
    windows: Windows, frames: Words, depth: int, rows: Words, tests_left: int
) -> tuple[int, int, int]:
    """Searches on for a while. Returns the depth, or -1 at the end, and the solutions and nodes met."""
    size = _STATE + len(windows.empty)
    row_size, cell_count = len(frames) // size, len(windows.firsts) - 1
    found = nodes = 0
    while depth >= 0 and tests_left > 0 and (found * row_size < len(rows) or not len(rows)):
        frame = depth * size
        cell, pattern = peek(frames, frame + _CELL), peek(frames, frame + _CURSOR)
        end = peek(windows.firsts, cell + 1)
        first = pattern
        while pattern < end and not fits(windows, pattern, frames, frame + _STATE):
            pattern += 1
        tests_left -= 1 + pattern - first
        if pattern == end:
            depth -= 1
            continue
        nodes += 1
        poke(frames, frame + _CURSOR, pattern + 1)
        state = frame + size + _STATE
        add_pattern(windows, pattern, frames, frame + _STATE, frames, state)
        while peek(frames, state) & 1:
            covered = min(lowest_bit(~peek(frames, state)), 63)
            move_on(windows, frames, state, covered)
            cell += covered
        if cell < cell_count:
            poke(frames, frame + size + _CELL, cell)
            poke(frames, frame + size + _CURSOR, peek(windows.firsts, cell))
            depth += 1
        elif has_enough(windows, frames, state):
            for level in range(depth + 1 if len(rows) else 0):
                placement = peek(windows.placements, peek(frames, level * size + _CURSOR) - 1)
                poke(rows, found * row_size + level, placement)
            found += 1
    return depth, found, nodes
