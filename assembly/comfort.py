"""Makes an assembly order easier to follow: low before high, back before front, and no piece hidden.

These aims conflict, so each has a cost. A local search moves one piece at a time to its cheapest place in the
order, until no move lowers the cost. No piece is moved past one that would then be in its way.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from operator import or_

from packsat.assembly.sight import Sight
from packsat.models.shape import Shape, bounding_box, middle_of

_MOST_PIECES = 200  # a round takes time in the square of their number
_BACK_WEIGHT, _LEFT_WEIGHT = 0.2, 0.1  # a piece at the far back, or left, counts as lower by this share
_DISORDER_COST = 0.5  # of a piece that comes after all higher ones; one that is fully hidden costs 1


def most_comfortable(
    order: Sequence[int], must_precede: Mapping[int, int], fixed: int, shapes: Sequence[Shape], sight: Sight
) -> list[int]:
    """Returns the improved order. `must_precede[p]` is a bit mask of the pieces that must come after p."""
    better = list(order)
    if not 1 < len(order) <= _MOST_PIECES:
        return better
    costs = _Costs(order, must_precede, shapes, sight)
    has_gained = True
    while has_gained:
        has_gained = False
        for piece in order:
            place = better.index(piece)
            del better[place]
            before = list(accumulate((1 << other for other in better), or_, initial=fixed))
            change, best = min(costs.of_moves(piece, place, better, before))
            is_gain = change < -1e-9  # so that rounding cannot keep the rounds going
            better.insert(best if is_gain else place, piece)
            has_gained |= is_gain
    return better


class _Costs:
    def __init__(
        self, pieces: Sequence[int], must_precede: Mapping[int, int], shapes: Sequence[Shape], sight: Sight
    ) -> None:
        width, depth, height = bounding_box(shapes).size
        self._must_precede, self._sight, self._height = must_precede, sight, {}
        for piece in pieces:
            x, y, z = middle_of(shapes[piece])
            self._height[piece] = z / height - _BACK_WEIGHT * y / depth + _LEFT_WEIGHT * x / width

    def of_moves(
        self, piece: int, place: int, others: list[int], before: list[int]
    ) -> Iterator[tuple[float, int]]:
        """Yields (change in cost, place) for each place among the `others` that the piece can move to."""
        yield 0, place
        change = 0.0
        for at in range(place, len(others)):
            if self._must_precede[piece] >> others[at] & 1:
                break
            change += self._of_swap(piece, others[at], before[at])
            yield change, at + 1
        change = 0.0
        for at in reversed(range(place)):
            if self._must_precede[others[at]] >> piece & 1:
                break
            change += self._of_swap(others[at], piece, before[at])
            yield change, at

    def _of_swap(self, first: int, second: int, present: int) -> float:
        """Returns the rise in cost if two pieces that go in right after those `present` change places."""
        rise = self._height[second] - self._height[first]
        disorder = _DISORDER_COST / len(self._height) * ((rise > 1e-9) - (rise < -1e-9))
        return disorder + self._of_hiding(first, second, present) - self._of_hiding(second, first, present)

    def _of_hiding(self, piece: int, other: int, present: int) -> float:
        """Returns the cost of `other` hiding `piece`. It is quadratic: half a piece is still recognised."""
        if not self._sight.hidden_by(other) >> piece & 1:
            return 0
        share = self._sight.hidden_share
        return share(piece, present | 1 << other) ** 2 - share(piece, present) ** 2
