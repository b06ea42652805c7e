"""Compiled loops over constraints. Each says that from `least` to `most` of its literals are true."""

import numpy as np
from numpy.typing import NDArray

from packsat.native.compiling import kernel

_Numbers = NDArray[np.integer]


@kernel
def propagate(
    starts: _Numbers, literals: _Numbers, least: _Numbers, most: _Numbers, values: _Numbers
) -> bool:
    """Sets each variable that one constraint forces, until none is left. Returns False at a conflict.

    A variable's value is 1 for true, -1 for false and 0 for open.
    """
    has_changed = True
    while has_changed:
        has_changed = False
        for constraint in range(len(least)):
            first, end = starts[constraint], starts[constraint + 1]
            true = unset = 0
            for at in range(first, end):
                value = values[abs(literals[at])]
                true += value * literals[at] > 0
                unset += value == 0
            if true > most[constraint] or true + unset < least[constraint]:
                return False
            if unset and (true == most[constraint] or true + unset == least[constraint]):
                has_changed, forced = True, -1 if true == most[constraint] else 1
                for at in range(first, end):
                    if values[abs(literals[at])] == 0:
                        values[abs(literals[at])] = forced if literals[at] > 0 else -forced
    return True


@kernel
def flag_rows(
    rows: _Numbers,
    starts: _Numbers,
    uses: _Numbers,
    bounds: _Numbers,
    sums: _Numbers,
    holds: NDArray[np.bool_],
) -> None:
    """Flags each row of placements in which every constraint's sum lies within its `bounds`.

    Each column of `uses[:, starts[p]:starts[p + 1]]` has a constraint, and what placement p adds to its sum.
    """
    for row in range(len(rows)):
        for constraint in range(len(sums)):
            sums[constraint] = 0
        for column in range(rows.shape[1]):
            placement = rows[row, column]
            for at in range(np.uint64(starts[placement]), np.uint64(starts[placement + 1])):
                sums[np.uint64(uses[0, at])] += uses[1, at]  # Numba skips a test if an index has no sign
        broken = 0
        for constraint in range(len(sums)):
            broken |= (sums[constraint] < bounds[0, constraint]) | (sums[constraint] > bounds[1, constraint])
        holds[row] = not broken
