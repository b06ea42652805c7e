"""Constraints as a CP-SAT model, whose variable p is true when placement p is used.

They go straight into the model's proto, which is several times faster than an object for each variable.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from packsat.encoders.cover.model import CoverModel
from packsat.encoders.formulas.constraints import Constraint, Variables
from packsat.encoders.formulas.encodings import Encoding

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel

_VARIABLES_AT_ONCE = 50_000


def to_cpsat(model: CoverModel, encoding: Encoding, banned: Sequence[int] = ()) -> "CpModel":
    from ortools.sat.python import cp_model

    problem = cp_model.CpModel()
    for _ in filling(problem, model, encoding):
        pass
    if banned:
        _post(problem, Constraint(np.array(banned, np.int32) + 1, 0, 0), linear=True)
    return problem


def filling(problem: "CpModel", model: CoverModel, encoding: Encoding) -> Iterator[int]:
    """Fills an empty problem bit by bit, and says after each bit how many literals it wrote."""
    variables = Variables(model.placement_count)
    for constraint in encoding.formulation(model, variables):
        _post(problem, constraint, encoding.linear)
        yield len(constraint.literals)
    for start in range(0, variables.count, _VARIABLES_AT_ONCE):
        count = min(_VARIABLES_AT_ONCE, variables.count - start)
        problem.proto.merge_text_format("variables { domain: [0, 1] }" * count)
        yield count


def _post(problem: "CpModel", constraint: Constraint, linear: bool) -> None:
    literals, least, most = constraint
    target = problem.proto.constraints.add()
    references = (literals - (literals > 0)).tolist()  # CP-SAT counts from 0, and negates i as -i - 1
    if least > min(most, len(literals)):
        target.bool_or.literals.extend([])
    elif not linear and least == most == 1:
        target.exactly_one.literals.extend(references)
    elif not linear and (least, most) == (0, 1):
        target.at_most_one.literals.extend(references)
    else:
        negated = int((literals < 0).sum())
        target.linear.vars.extend((abs(literals) - 1).tolist())
        target.linear.coeffs.extend(np.sign(literals).tolist())
        target.linear.domain.extend([least - negated, most - negated])
