"""The user's parameters for CP-SAT: reading them, and naming what is wrong with one."""

from collections.abc import Mapping
from contextlib import suppress
from json import dumps

from google.protobuf import text_format
from ortools.sat.python import cp_model
from ortools.sat.sat_parameters_pb2 import SatParameters

from packsat.models.budget import Budget
from packsat.models.errors import InputError, TimeLimitError, nearest
from packsat.solvers.backend import Settings
from packsat.solvers.cpsat.driver import SolverThread, new_solver

_SECONDS_FOR_NOTHING = 10  # an empty model takes milliseconds, unless the machine stalls


def as_text(name: str, value: object) -> str:
    """Returns a parameter's value in the text format of protocol buffers. Raises InputError if invalid."""
    fields = SatParameters.DESCRIPTOR.fields_by_name
    if name not in fields:
        guess = nearest(name, fields)
        raise InputError(
            f"unknown CP-SAT parameter {name!r}" + (f": did you mean {guess!r}?" if guess else "")
        )
    text, read = _value_text(name, value), SatParameters()
    try:
        text_format.Parse(f"{name}: {text}", read)
    except (text_format.ParseError, ValueError):
        read.Clear()
    if [field.name for field, _ in read.ListFields()] != [name]:
        names = fields[name].enum_type.values_by_name if fields[name].enum_type else ()
        hint = f": choose from {', '.join(names)}" if names else ""
        raise InputError(f"the CP-SAT parameter {name} cannot be {value!r}{hint}")
    return text


def require_accepted(texts: Mapping[str, str]) -> None:
    """Raises InputError if CP-SAT refuses the parameters. It checks only in a solve, so one is run."""
    quiet = {"log_search_progress": False}
    solver = new_solver(Settings(cpsat_params={**texts, **quiet}), {"num_workers": 1})
    budget = Budget(_SECONDS_FOR_NOTHING)
    with suppress(TimeLimitError):
        status = SolverThread(solver, cp_model.CpModel(), None).status(budget)
    if budget.is_spent:
        raise InputError("with these parameters, CP-SAT does not finish even an empty model")
    if status == cp_model.MODEL_INVALID:
        raise InputError(f"CP-SAT refuses its parameters: {solver.solution_info()}")


def _value_text(name: str, value: object) -> str:
    field = SatParameters.DESCRIPTOR.fields_by_name[name]
    if field.is_repeated and isinstance(value, str) and field.message_type is None:
        value = value.split(",")
    values = value if isinstance(value, list | tuple) else [value]
    texts = [str(getattr(each, "name", each)) for each in values]
    if field.type == field.TYPE_STRING:
        texts = [dumps(text, ensure_ascii=False) for text in texts]
    return f"[{', '.join(texts)}]" if field.is_repeated else ", ".join(texts)
