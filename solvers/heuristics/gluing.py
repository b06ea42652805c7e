"""Looks for a solid block of all the boxes by gluing blocks that have a whole face in common.

That finds the tilings that a saw can take apart with straight cuts. Long sides seldom agree by chance,
so few blocks arise just where a search over positions is hopeless. Finding none proves nothing.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from packsat.encoders.boxes.problem import BoxProblem, Spot, with_side
from packsat.models.budget import Budget
from packsat.models.lattice import ORIGIN, Cell
from packsat.models.shape import Box

_MOST_KINDS = 300
_MOST_BLOCKS = 30_000
_MOST_TRIALS = 600_000


@dataclass(frozen=True, slots=True)
class _Block:
    """One piece of a kind, or two blocks in a row along an axis."""

    size: Cell
    copies: int  # a field of bits for each kind
    parts: "int | tuple[int, _Block, _Block]"


def glued(problem: BoxProblem, budget: Budget) -> Iterator[list[Spot]]:
    """Yields solid blocks that fit the board, each made of exactly the pieces that are needed."""
    stocks = problem.stocks
    if problem.fixed or len(stocks) > _MOST_KINDS:
        return
    # Each field has a spare top bit, which a subtraction clears if a kind is used too often.
    shifts = [0, *accumulate(stock.least.bit_length() + 1 for stock in stocks)]
    guards = sum(1 << shift - 1 for shift in shifts[1:])
    whole = sum(stock.least << shift for stock, shift in zip(stocks, shifts, strict=False))
    blocks = [
        _Block(size, 1 << shifts[kind], kind)
        for kind, stock in enumerate(stocks)
        if stock.least
        for size in stock.sizes
    ]
    seen = {(block.size, block.copies) for block in blocks}
    by_face: defaultdict[Cell, list[_Block]] = defaultdict(list)
    trials = 0
    for block in blocks:  # the list grows during the loop
        budget.check()
        if block.copies == whole:
            yield _spots(block)
        if len(blocks) >= _MOST_BLOCKS or trials >= _MOST_TRIALS:
            continue
        left = (whole | guards) - block.copies
        for axis in range(3):
            partners = by_face[with_side(block.size, axis, 0)]
            partners.append(block)
            trials += len(partners)
            for other in partners:
                length = block.size[axis] + other.size[axis]
                if length <= problem.size[axis] and (left - other.copies) & guards == guards:
                    key = with_side(block.size, axis, length), block.copies + other.copies
                    if key not in seen:
                        seen.add(key)
                        blocks.append(_Block(*key, (axis, other, block)))


def _spots(whole: _Block) -> list[Spot]:
    spots, waiting = [], [(whole, ORIGIN)]
    while waiting:
        block, origin = waiting.pop()
        if isinstance(block.parts, int):
            spots.append((block.parts, Box(block.size, origin)))
        else:
            axis, first, second = block.parts
            waiting += [(first, origin), (second, with_side(origin, axis, origin[axis] + first.size[axis]))]
    return spots
