"""Replays printed assembly steps cube by cube. It reads only the text and shares no code with packsat.

As a script it checks standard input: packsat solve soma --format steps | python step_replay.py
"""

import re
import sys
from itertools import product
from typing import NamedTuple

MOVES = {
    "from above, moving down (-z)": (0, 0, -1),
    "from below, moving up (+z)": (0, 0, 1),
    "from the front, moving back (+y)": (0, 1, 0),
    "from the back, moving forward (-y)": (0, -1, 0),
    "from the left, moving right (+x)": (1, 0, 0),
    "from the right, moving left (-x)": (-1, 0, 0),
}
DOWN = (0, 0, -1)

_STEP = re.compile(r"^Step (\d+) of (\d+)\nPiece (.*) goes in (from .*)\nCells: (.*)$", re.MULTILINE)
_GIVEN = re.compile(r"^Already in place: .* at (.*)$", re.MULTILINE)


class Move(NamedTuple):
    piece: str
    direction: tuple[int, int, int]
    cells: frozenset


class ReplayError(AssertionError):
    pass


def replay(text):
    """The moves of the text. Raises ReplayError if a step is missing or cannot be done."""
    filled = {cell for place in _GIVEN.findall(text) for cell in cells_in(place)}
    found = _STEP.findall(text)
    headings = re.findall(r"^Step \d+ of \d+$", text, re.MULTILINE)
    if headings != [f"Step {number + 1} of {len(found)}" for number in range(len(found))]:
        raise ReplayError(f"{len(found)} steps can be read, under the headings {headings}")
    moves = [Move(piece, MOVES[way], cells_in(place)) for _, _, piece, way, place in found]
    for number, move in enumerate(moves, 1):
        if hit := collision(move.cells, move.direction, filled):
            raise ReplayError(f"step {number}: piece {move.piece} hits the cube at {hit}")
        filled |= move.cells
    return moves


def collision(cells, direction, filled):
    """A filled cell that a piece meets as it comes from far outside to its place, or None."""
    numbers = [number for cell in (*cells, *filled) for number in cell]
    for distance in range(max(numbers) - min(numbers) + 1, -1, -1):
        for cell in cells:
            moved = tuple(at - distance * step for at, step in zip(cell, direction, strict=True))
            if moved in filled:
                return moved
    return None


def cells_in(place):
    listed = [(*map(int, cell.split(",")), 0)[:3] for cell in re.findall(r"\(([-\d,]+)\)", place)]
    if " to " in place:
        return frozenset(product(*(range(low, high + 1) for low, high in zip(*listed, strict=True))))
    return frozenset(listed)


if __name__ == "__main__":
    done = replay(sys.stdin.read())
    if not done:
        sys.exit("no steps found")
    from_above = sum(move.direction == DOWN for move in done)
    print(f"{len(done)} steps, {from_above} from above, {sum(len(move.cells) for move in done)} cells")
