"""How CP-SAT is set up for the interval model."""

from collections.abc import Mapping
from dataclasses import dataclass

from packsat.encoders.boxes.problem import BoxProblem

# The linear relaxation stays off in every worker. On intervals it doubles the time, and with its cuts
# OR-Tools 9.15 has called a box the smallest that was not.
WITHOUT_RELAXATION: Mapping[str, object] = {
    "linearization_level": 0,
    "cut_level": 0,
    "subsolvers": ["no_lp", "fixed", "quick_restart_no_lp"],
    "use_disjunctive_constraint_in_cumulative": False,
}


@dataclass(frozen=True)
class Tactic:
    tiling: bool  # whether the model has the walls and the search order of an exact tiling
    parameters: Mapping[str, object]


def finding_parameters(threads: int) -> Mapping[str, object]:
    """Local search finds no tight packing, so all threads go to complete searches."""
    return {**WITHOUT_RELAXATION, "num_full_subsolvers": threads, "use_feasibility_jump": False}


def tactics_for(problem: BoxProblem, threads: int) -> list[Tactic]:
    """Each is far the fastest on some tilings. Several threads run the last two as one."""
    free = finding_parameters(threads)
    if not problem.is_exact:
        return [Tactic(False, free)]
    in_order = [Tactic(True, {**free, "search_branching": "FIXED_SEARCH"})] if threads == 1 else []
    return [Tactic(False, free), Tactic(True, free), *in_order]
