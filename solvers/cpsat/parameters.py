"""The user's parameters for CP-SAT: reading them, and which of them a search cannot take."""

from collections.abc import Mapping
from difflib import get_close_matches
from json import dumps

from google.protobuf import text_format
from ortools.sat.python import cp_model
from ortools.sat.sat_parameters_pb2 import SatParameters

from packsat.models.errors import InputError

LIMITS = ("max_time_in_seconds", "max_deterministic_time", "max_number_of_conflicts", "max_memory_in_mb")

_NEVER = {
    "catch_sigint_signal": "Ctrl-C would abort the process",
    "log_to_stdout": "the log would mix with the results; use --solver-log",
    "stop_after_presolve": "there would be no search",
    "stop_after_root_propagation": "there would be no search",
    "enumerate_all_solutions": "packsat sets it for a count or a list",
}
# With these, CP-SAT can lose solutions or repeat them, often while it reports success.
_ONLY_TO_FIND = {
    **dict.fromkeys(LIMITS, "each cube would stop on its own; use --time-limit"),
    **dict.fromkeys(
        ["num_workers", "num_search_workers", "interleave_search", "shared_tree_num_workers"],
        "several workers lose solutions; use --threads",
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


def as_text(parameters: Mapping[str, object]) -> str:
    """In the text format of protocol buffers. A value may be a Python value or its text."""
    return "\n".join(f"{name}: {_value_text(name, value)}" for name, value in parameters.items())


def safe_for_enumeration(parameters: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in parameters.items() if name not in _ONLY_TO_FIND}


def require_usable(parameters: Mapping[str, object], enumerating: bool) -> None:
    for name, value in parameters.items():
        _require_readable(name, value)
        if name in _NEVER or name.startswith("debug_"):
            raise InputError(f"the CP-SAT parameter {name} cannot be set: {_NEVER.get(name, 'it may crash')}")
        harmless = name in ("num_workers", "num_search_workers") and str(value) == "1"
        if enumerating and name in _ONLY_TO_FIND and not harmless:
            raise InputError(
                f"the CP-SAT parameter {name} would falsify a count or a list: {_ONLY_TO_FIND[name]}"
            )
    solver = cp_model.CpSolver()
    solver.parameters.merge_text_format(as_text({"num_workers": 1, **parameters}))
    solver.parameters.catch_sigint_signal = solver.parameters.log_search_progress = False
    if solver.solve(cp_model.CpModel()) == cp_model.MODEL_INVALID:
        raise InputError(f"CP-SAT refuses its parameters: {solver.solution_info()}")


def _require_readable(name: str, value: object) -> None:
    fields = SatParameters.DESCRIPTOR.fields_by_name
    if name not in fields:
        hint = "".join(f": did you mean {close!r}?" for close in get_close_matches(name, list(fields), n=1))
        raise InputError(f"unknown CP-SAT parameter {name!r}{hint}")
    read = SatParameters()
    try:
        text_format.Parse(as_text({name: value}), read)
    except (text_format.ParseError, ValueError):
        read.Clear()
    if [field.name for field, _ in read.ListFields()] != [name]:
        names = fields[name].enum_type.values_by_name if fields[name].enum_type else ()
        hint = f": choose from {', '.join(names)}" if names else ""
        raise InputError(f"the CP-SAT parameter {name} cannot be {value!r}{hint}")


def _value_text(name: str, value: object) -> str:
    field = SatParameters.DESCRIPTOR.fields_by_name[name]
    if field.is_repeated and isinstance(value, str) and field.message_type is None:
        value = value.split(",")
    values = value if isinstance(value, list | tuple) else [value]
    texts = [str(getattr(each, "name", each)) for each in values]
    if field.type == field.TYPE_STRING:
        texts = [dumps(text, ensure_ascii=False) for text in texts]
    return f"[{', '.join(texts)}]" if field.is_repeated else ", ".join(texts)
