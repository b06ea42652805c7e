"""The parameters that packsat gives CP-SAT for each sort of model."""

from collections.abc import Mapping

Parameters = Mapping[str, object]

# For placements. On exact cover, these features cost far more than they save.
LEAN: Parameters = {
    "cp_model_presolve": False,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
    "linearization_level": 0,
    "use_sat_inprocessing": False,
}
IN_ORDER: Parameters = {**LEAN, "search_branching": "FIXED_SEARCH"}
# One worker only: with several, CP-SAT loses solutions and still reports success.
ALL_SOLUTIONS: Parameters = {"enumerate_all_solutions": True, "num_workers": 1}
TO_ENUMERATE: Parameters = {**IN_ORDER, **ALL_SOLUTIONS}

# For the best partial packing by placements. The linear relaxation gives good bounds, but slows the search
# for a packing that meets one.
WITH_BOUNDS: Parameters = {"linearization_level": 2}
AS_EXACT_COVER: Parameters = {"cp_model_probing_level": 0, "linearization_level": 0}

# For intervals. The linear relaxation stays off in every worker: it doubles the time, and with its cuts
# OR-Tools 9.15 has called a box the smallest that was not.
WITHOUT_RELAXATION: Parameters = {
    "linearization_level": 0,
    "cut_level": 0,
    "subsolvers": ["no_lp", "fixed", "quick_restart_no_lp"],
    "use_disjunctive_constraint_in_cumulative": False,
}


def to_find_intervals(threads: int) -> Parameters:
    """Returns parameters that give all threads to complete searches: local search finds no tight packing."""
    return {**WITHOUT_RELAXATION, "num_full_subsolvers": threads, "use_feasibility_jump": False}
