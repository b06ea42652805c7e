"""The packings of the user's CP-SAT model: take each solution in a callback, and pass on the new classes."""

from ortools.sat.python import cp_model

from packsat.encoders.formulas.joining import Images, Solution
from packsat.models.budget import Budget
from packsat.models.errors import InputError
from packsat.search.live_model.candidates import send_satisfying
from packsat.search.running.job import Send
from packsat.solvers.backend import Settings
from packsat.solvers.cpsat.driver import branch_in_order, require_complete, solve
from packsat.solvers.cpsat.projection import each_packing_once
from packsat.solvers.cpsat.tactics import LEAN, TO_ENUMERATE, WITH_BOUNDS


def copy_to_enumerate(model: cp_model.CpModel) -> cp_model.CpModel:
    """Returns a copy with the same solutions, without the user's hints and search strategy."""
    if fault := model.validate():
        raise InputError(f"CP-SAT refuses the model: {fault.splitlines()[0]}")
    if model.proto.has_floating_point_objective():
        raise InputError("ties in a floating-point objective are not exact: give it whole coefficients")
    copy = model.clone()
    copy.proto.constraints.add().bool_and.literals.extend(list(model.proto.assumptions))
    copy.proto.assumptions.clear()
    copy.proto.clear_solution_hint()
    copy.proto.search_strategy.clear()
    return copy


def find_classes(
    problem: cp_model.CpModel,
    settings: Settings,
    images: Images,
    candidates: list[Solution] | None,
    budget: Budget,
    send: Send,
) -> None:
    """Sends one solution of each symmetry class. If there are `candidates`, it looks at no others."""
    problem = problem.clone()  # the search adds to it, and a count may search twice
    proto = problem.proto
    budget.record({"variables": len(proto.variables), "constraints": len(proto.constraints)})
    if proto.has_objective():
        _hold_to_optimum(problem, settings, budget)

    def enumerate_in(model: cp_model.CpModel, on_new: Send) -> None:
        each_packing_once(model, images.placement_count, settings, TO_ENUMERATE, budget, on_new, images.of)

    def satisfying(batch: list[Solution]) -> list[Solution]:
        found: list[Solution] = []
        enumerate_in(_held_to_one_of(batch, problem), found.append)
        return found

    if candidates is None:
        branch_in_order(problem, range(images.placement_count))
        enumerate_in(problem, send)
    else:
        send_satisfying(candidates, satisfying, images, send)


def _held_to_one_of(solutions: list[Solution], problem: cp_model.CpModel) -> cp_model.CpModel:
    """Returns a copy of the problem that allows only these solutions, with a boolean to pick each."""
    held = problem.clone()
    picks = [held.new_bool_var("") for _ in solutions]
    held.add_exactly_one(picks)
    for pick, solution in zip(picks, solutions, strict=True):
        implication = held.proto.constraints.add()
        implication.enforcement_literal.append(pick.index)
        implication.bool_and.literals.extend(solution)
    branch_in_order(held, [pick.index for pick in picks])
    return held


def _hold_to_optimum(problem: cp_model.CpModel, settings: Settings, budget: Budget) -> None:
    """Replaces the objective by the constraint that it has its best value."""
    parameters = {**LEAN, **WITH_BOUNDS, "cut_level": 0, "num_workers": 1}
    outcome = solve(problem, settings, parameters, budget)
    require_complete(outcome, budget)
    if outcome.values is None:
        problem.add_bool_or([])
    else:
        variables, weights = list(problem.proto.objective.vars), list(problem.proto.objective.coeffs)
        best = sum(outcome.values[each] * weight for each, weight in zip(variables, weights, strict=True))
        terms = [problem.get_int_var_from_proto_index(each) for each in variables]
        problem.add(cp_model.LinearExpr.weighted_sum(terms, weights) == best)
    problem.proto.clear_objective()
