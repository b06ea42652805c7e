"""Ways to say "at most one" and "at most k" in clauses.

Each encoding returns its clauses, and takes its auxiliary variables, here called helpers, from
`new_variable`. Each function named `..._size` returns about how many clauses that takes.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from math import isqrt

from packsat.encoders.cover.literals import Variables

Clause = list[int]
AtMostOne = Callable[[list[int], Variables], Iterable[Clause]]

_FEW = 6  # up to here, pairs take no more clauses than helpers would
_FEW_FOR_A_GRID = 24  # up to here, pairs propagate faster than a grid
_COMMANDED = 3
_SHORT_COUNTER = 16


def sequential(literals: list[int], new_variable: Variables) -> list[Clause]:
    """Helper i says that one of the first i literals is true (Sinz, 2005)."""
    return _from_pysat("seqcounter", literals, 1, new_variable)


def ladder(literals: list[int], new_variable: Variables) -> list[Clause]:
    """The helpers are true up to some rung, and a literal is true where they change (Gent et al., 2004)."""
    return _from_pysat("ladder", literals, 1, new_variable)


def bitwise(literals: list[int], new_variable: Variables) -> list[Clause]:
    """The helpers spell the position of the true literal in binary (Frisch et al., 2005)."""
    return _from_pysat("bitwise", literals, 1, new_variable)


def totalizer(literals: list[int], new_variable: Variables) -> list[Clause]:
    """A tree of unary sums (Bailleux and Boufkhad, 2003).

    CardEnc's counts all the way up, in quadratically many clauses. This one stops at two.
    """
    from pysat.card import ITotalizer

    with ITotalizer(literals, ubound=1, top_id=new_variable.count) as tree:
        new_variable.count = max(new_variable.count, tree.top_id)
        return [*tree.cnf.clauses, [-tree.rhs[1]]]


def commander(literals: list[int], new_variable: Variables) -> Iterator[Clause]:
    """A helper is true when one of its small group is, and so on upwards (Klieber and Kwon, 2007)."""
    while len(literals) > _FEW:
        groups = [literals[start : start + _COMMANDED] for start in range(0, len(literals), _COMMANDED)]
        literals = [new_variable() for _ in groups]
        for leader, group in zip(literals, groups, strict=True):
            yield from _pairs([*group, -leader])
            yield [*group, -leader]
    yield from _pairs(literals)


def product(literals: list[int], new_variable: Variables) -> Iterator[Clause]:
    """The literals fill a grid, of which at most one row and one column are in use (Chen, 2010)."""
    if len(literals) <= _FEW_FOR_A_GRID:
        yield from _pairs(literals)
        return
    columns = [new_variable() for _ in range(isqrt(len(literals)))]
    rows = [new_variable() for _ in range(0, len(literals), len(columns))]
    for position, literal in enumerate(literals):
        row, column = divmod(position, len(columns))
        yield [-literal, rows[row]]
        yield [-literal, columns[column]]
    yield from product(rows, new_variable)
    yield from product(columns, new_variable)


def at_most(literals: list[int], bound: int, new_variable: Variables) -> list[Clause]:
    """Returns clauses for "at most `bound`": a sequential counter if short, else a modulo totalizer."""
    name = "seqcounter" if _counter_is_short(len(literals), bound) else "kmtotalizer"
    return _from_pysat(name, literals, bound, new_variable)


def at_most_size(length: int, bound: int) -> int:
    if _counter_is_short(length, bound):
        return 2 * bound * (length - bound) + length
    return length * (6 + 2 * isqrt(bound))


def pairwise_size(length: int) -> int:
    return length * (length - 1) // 2


def product_size(length: int) -> int:
    return (
        pairwise_size(length) if length <= _FEW_FOR_A_GRID else 2 * (length + product_size(isqrt(length) + 2))
    )


def bitwise_size(length: int) -> int:
    return length * length.bit_length()


def linear_size(length: int) -> int:
    return 4 * length


def _counter_is_short(length: int, bound: int) -> bool:
    return min(bound, length - bound) <= _SHORT_COUNTER


def _pairs(literals: list[int]) -> Iterator[Clause]:
    return ([-one, -other] for one, other in combinations(literals, 2))


def _from_pysat(name: str, literals: list[int], bound: int, new_variable: Variables) -> list[Clause]:
    import pycard
    from pysat.card import CardEnc, EncType

    try:
        cnf = CardEnc.atmost(literals, bound, top_id=new_variable.count, encoding=getattr(EncType, name))
    except pycard.error:  # how PySAT reports Ctrl-C
        raise KeyboardInterrupt from None
    new_variable.count = max(new_variable.count, cnf.nv)
    clauses: list[Clause] = cnf.clauses
    return clauses
