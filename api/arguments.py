"""Checks what a program passes to the public functions, so that a slip gives one message with its name."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from os import PathLike
from threading import Event
from types import NoneType
from typing import Any, NamedTuple, ParamSpec, SupportsIndex, TypeVar, get_args, get_type_hints

from packsat.models.errors import InputError, require_choice, shown
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")


class _Rule(NamedTuple):
    expected: str
    holds: Callable[[Any], bool]


def _one_of(expected: str, *types: type) -> _Rule:
    return _Rule(expected, lambda value: isinstance(value, types))


def _is_number(value: object) -> bool:
    """Returns True also for booleans and for NumPy's numbers."""
    return hasattr(value, "__float__") and not isinstance(value, str | type) and not getattr(value, "ndim", 0)


def _is_whole(value: Any) -> bool:
    return _is_number(value) and value % 1 == 0


def _is_file(value: object) -> bool:
    return isinstance(value, str | PathLike) or hasattr(value, "read")


_RULES_BY_NAMES = {
    "puzzle source": _one_of(
        "a puzzle, a mapping, a path or a name from the catalogue", Puzzle, Mapping, str, PathLike
    ),
    "puzzles": _one_of("a puzzle or several", Puzzle, PathLike, Iterable),
    "pieces board": _one_of("a path or a name", str, PathLike),
    "output checkpoint proof": _one_of("a path", str, PathLike),
    "file": _Rule("a path or an open file", _is_file),
    "text": _one_of("text or bytes", str, bytes, bytearray),
    "start": _one_of("a packing, a position as text, a mapping or a path", Packing, str, Mapping, PathLike),
    "packings": _Rule(
        "one packing, a path or an open file", lambda it: isinstance(it, Packing) or _is_file(it)
    ),
    "backend up_to encoding sat_solver format objective open name by paper": _one_of("a name", str),
    "backends encodings sat_solvers tasks": _one_of("a name or a list of names", Iterable),
    "block": _one_of("a list of cells or labels", Iterable),
    "threads seed width number shuffle parts holes": _Rule("a whole number", _is_whole),
    "given": _Rule('a whole number or "fewest"', lambda it: _is_whole(it) or it == "fewest"),
    "level": _Rule('a whole number or "max"', lambda it: _is_whole(it) or str(it) == "max"),
    "problem": _one_of("a whole number", SupportsIndex),
    "seeds": _Rule("a whole number or a list", lambda value: _is_whole(value) or isinstance(value, Iterable)),
    "time_limit unit clearance": _Rule("a number", _is_number),
    "symmetry cubes precheck solver_log buildable solid spare partial colour tunnels gzip": _Rule(
        "True or False", _is_number
    ),
    "cpsat_params": _one_of("a mapping of names to values", Mapping),
    "on_solution on_trial progress at_most_one formulation": _Rule("a function", callable),
    "cancel": _one_of("a threading.Event", Event),
    "look_ahead untuned": _Rule("True or False", lambda it: _is_number(it) or it == "both"),
    "client": _Rule("a Dask client or an address", lambda it: isinstance(it, str) or hasattr(it, "submit")),
}
# A name means the same in every function that takes it.
_RULES = {name: rule for names, rule in _RULES_BY_NAMES.items() for name in names.split()}


def require_suitable(name: str, value: object, default: object = ...) -> None:
    """Raises InputError unless the value suits the name, or is the default. Other names are checked later."""
    if value is not default and name in _RULES and not _RULES[name].holds(value):
        is_plain = value is None or type(value) in (str, int, float)
        given = shown(value) if is_plain else f"of type {type(value).__name__}"
        raise InputError(f"{name} must be {_RULES[name].expected}, not {given}")


def checked(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """Returns the function with a check of its arguments, and of the search keywords if it takes those."""
    parameters = inspect.signature(function).parameters
    positional = [name for name, each in parameters.items() if each.kind == each.POSITIONAL_OR_KEYWORD]
    defaults = {name: each.default for name, each in parameters.items() if each.kind != each.VAR_KEYWORD}
    if is_search := len(defaults) < len(parameters):
        keywords = get_type_hints(get_args(parameters["options"].annotation)[0])
        defaults |= {name: None if NoneType in get_args(hint) else ... for name, hint in keywords.items()}

    @wraps(function)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Returned:
        for name, value in [*zip(positional, arguments, strict=False), *keywords.items()]:
            if is_search:
                require_choice("argument", name, defaults)
            require_suitable(name, value, defaults.get(name, value))
        return function(*arguments, **keywords)

    return call
