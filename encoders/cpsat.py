"""The cover model as a CP-SAT model."""

from typing import TYPE_CHECKING

from packsat.encoders.cover import CoverModel

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, IntVar


def to_cpsat(model: CoverModel) -> tuple["CpModel", list["IntVar"]]:
    """Variable p is true when placement p is used. There is no other variable to multiply a count."""
    from ortools.sat.python import cp_model

    problem = cp_model.CpModel()
    used = [problem.new_bool_var("") for _ in range(model.placement_count)]
    for constraint in model.constraints():
        literals = [used[placement] for placement in constraint.placements.tolist()]
        if constraint.is_exactly_one:
            problem.add_exactly_one(literals)
        else:
            problem.add_linear_constraint(
                cp_model.LinearExpr.sum(literals), constraint.least, constraint.most
            )
    return problem, used
