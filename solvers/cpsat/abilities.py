"""What the CP-SAT back end can do, and which parameters it cannot take. This imports no solver."""

from dataclasses import replace

from packsat.encoders.cover.model import CoverModel
from packsat.models.errors import InputError
from packsat.models.tuning import TUNING
from packsat.solvers.backend import Backend, Settings, Task

LIMITS = ("max_time_in_seconds", "max_deterministic_time", "max_number_of_conflicts", "max_memory_in_mb")

_NEVER = {
    "catch_sigint_signal": "Ctrl-C would abort the process",
    "log_to_stdout": "the log would mix with the results; use `solver_log`",
    "stop_after_presolve": "there would be no search",
    "stop_after_root_propagation": "there would be no search",
    "enumerate_all_solutions": "packsat sets it for a count or a list",
}
# With these, CP-SAT can lose solutions or repeat them, often while it reports success.
ONLY_TO_FIND = {
    **dict.fromkeys(LIMITS, "each cube would stop on its own; use `time_limit`"),
    **dict.fromkeys(
        ["num_workers", "num_search_workers", "interleave_search", "shared_tree_num_workers"],
        "several workers lose solutions; use `threads`",
    ),
    **dict.fromkeys(
        ["subsolvers", "extra_subsolvers", "subsolver_params", "use_lns_only", "use_ls_only"],
        "other subsolvers do not meet every solution",
    ),
    "keep_all_feasible_solutions_in_presolve": "the presolve would drop solutions",
    "instantiate_all_variables": "solutions would be left incomplete",
    "stop_after_first_solution": "the search would stop early",
    "use_optional_variables": "solutions would be merged",
}


class CpSat(Backend):
    def checked(self, settings: Settings, task: Task) -> Settings:
        if not settings.cpsat_params:
            return settings
        from packsat.solvers.cpsat.parameters import as_text, require_accepted

        texts = {}
        for name, value in settings.cpsat_params.items():
            texts[name] = as_text(name, value)
            _require_harmless(name, texts[name], task)
        require_accepted(texts)
        return replace(settings, cpsat_params=texts)

    def needs_process(self, settings: Settings, model: CoverModel) -> bool:
        """Returns True if a cancelled search could leave a thread: CP-SAT loads a model without a pause."""
        return settings.may_be_cancelled and len(model.cells) > TUNING.most_coverings_in_a_thread


def _require_harmless(name: str, value: str, task: Task) -> None:
    if name in _NEVER or name.startswith("debug_"):
        raise InputError(f"the CP-SAT parameter {name} cannot be set: {_NEVER.get(name, 'it may crash')}")
    if name == "use_probing_search" and value.lower() not in ("false", "f", "0"):
        raise InputError(f"the CP-SAT parameter {name} cannot be set: that search may never end")
    is_one_worker = name in ("num_workers", "num_search_workers") and value == "1"
    if task != "find" and name in ONLY_TO_FIND and not is_one_worker:
        raise InputError(f"the CP-SAT parameter {name} would falsify a count or a list: {ONLY_TO_FIND[name]}")
