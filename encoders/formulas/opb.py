"""Constraints in OPB, the format of the pseudo-Boolean competition: "+1 x1 +1 x2 = 1 ;".

Its linear form has only the relations >= and =, no negated variable, and no empty sum.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import BinaryIO

from packsat.encoders.cover.literals import Constraint

_CONTRADICTION = "+1 x1 >= 2 ;\n"
_FIRST_IS_FALSE = "-1 x1 >= 0 ;\n"


def write_opb(
    file: BinaryIO, comments: Iterable[str], constraints: Sequence[Constraint], variable_count: int
) -> None:
    lines = [line for constraint in constraints for line in _lines(constraint)]
    if not variable_count:  # the format needs a variable, and one with a fixed value changes no count
        lines.append(_FIRST_IS_FALSE)
    file.write(f"* #variable= {max(variable_count, 1)} #constraint= {len(lines)}\n".encode())
    file.writelines(f"* {comment}\n".encode() for comment in comments)
    file.writelines(line.encode() for line in lines)


def _lines(constraint: Constraint) -> Iterator[str]:
    """Yields an equation, or an inequality for each bound that rules something out."""
    literals: list[int] = constraint.literals.tolist()
    weights: Counter[int] = Counter()
    for literal in literals:
        weights[abs(literal)] += 1 if literal > 0 else -1
    # A negated variable x adds 1 - x to the sum, so its 1 moves into the bounds.
    negated = sum(literal < 0 for literal in literals)
    least, most = constraint.least - negated, constraint.most - negated
    lowest, highest = -(-weights).total(), (+weights).total()  # that the sum can be
    if max(least, lowest) > min(most, highest):
        yield _CONTRADICTION
    elif least == most and lowest < highest:
        yield f"{_sum_text(weights, 1)} = {least} ;\n"
    else:
        if least > lowest:
            yield f"{_sum_text(weights, 1)} >= {least} ;\n"
        if most < highest:
            yield f"{_sum_text(weights, -1)} >= {-most} ;\n"


def _sum_text(weights: Mapping[int, int], sign: int) -> str:
    return " ".join(f"{sign * weight:+} x{variable}" for variable, weight in weights.items() if weight)
