"""Checks what a program passes to the public functions, so that a slip gives one message with its name."""

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import wraps
from os import PathLike
from typing import Any, NamedTuple, ParamSpec, SupportsIndex, TypeVar

from packsat.models.errors import ArgumentError, shown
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
    """NumPy's numbers and booleans are numbers too."""
    return hasattr(value, "__float__") and not isinstance(value, str | type) and not getattr(value, "ndim", 0)


def _is_whole(value: Any) -> bool:
    return _is_number(value) and value % 1 == 0


def _is_nothing(value: object) -> bool:
    """None, False, 0 and what is empty all switch an option off."""
    return value is None or (isinstance(value, int | float | str | tuple | list | dict) and not value)


def _is_table(value: object) -> bool:
    if isinstance(value, Collection) and not isinstance(value, Mapping):
        return all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in value)
    return isinstance(value, Iterable)


_RULES_BY_NAMES = {
    "puzzle source": _one_of(
        "a puzzle, a mapping, a path or a name from the catalogue", Puzzle, Mapping, str, PathLike
    ),
    "puzzles": _one_of("a puzzle or several", Puzzle, PathLike, Iterable),
    "pieces board": _one_of("a path or a name", str, PathLike),
    "output checkpoint proof file": _one_of("a path", str, PathLike),
    "text": _one_of("text or bytes", str, bytes, bytearray),
    "start": _one_of("a packing, such as one from read_packings(puzzle, file, partial=True)", Packing),
    "packings": _one_of("one packing or a path", Packing, str, PathLike),
    "backend up_to encoding sat_solver format objective open name by": _one_of("a name", str),
    "backends encodings sat_solvers tasks": _one_of("a name or a list of names", Iterable),
    "block": _Rule("a list of cells or labels", lambda value: isinstance(value, Iterable) or not value),
    "threads seed width": _Rule("a whole number", _is_whole),
    "problem": _one_of("a whole number", SupportsIndex),
    "seeds": _Rule("a whole number or a list", lambda value: _is_whole(value) or isinstance(value, Iterable)),
    "time_limit unit clearance": _Rule("a number", _is_number),
    "symmetry cubes precheck solver_log buildable solid spare partial colour tunnels gzip": _Rule(
        "True or False", lambda value: _is_nothing(value) or _is_number(value)
    ),
    "cpsat_params": _Rule("a mapping of names to values", lambda it: _is_nothing(it) or _is_table(it)),
    "on_solution on_trial at_most_one formulation": _Rule("a function", callable),
    "progress": _Rule("a function", lambda value: callable(value) or _is_nothing(value)),
    "look_ahead": _Rule("True or False", lambda it: it is None or _is_number(it) or it == "both"),
    "client": _Rule("a Dask client or an address", lambda it: isinstance(it, str) or hasattr(it, "submit")),
}
# A name means the same in every function that takes it.
_RULES = {name: rule for names, rule in _RULES_BY_NAMES.items() for name in names.split()}
# Few formats read these, so a caller may well have no value for them.
_DEFAULT_IF_NONE = ("unit", "clearance")


def require_suitable(name: str, value: object, default: object = ...) -> None:
    """The default always suits. A name without a rule is checked where it is used."""
    if value is not default and name in _RULES and not _RULES[name].holds(value):
        is_plain = value is None or type(value) in (str, int, float)
        given = shown(value) if is_plain else f"of type {type(value).__name__}"
        raise ArgumentError(f"{name} must be {_RULES[name].expected}, not {given}")


def checked(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """Checks a public function's own arguments. `Options` checks the further keywords of a search."""
    parameters = inspect.signature(function).parameters
    positional = [name for name, each in parameters.items() if each.kind == each.POSITIONAL_OR_KEYWORD]

    @wraps(function)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Returned:
        for name in _DEFAULT_IF_NONE:
            if name in parameters and keywords.get(name) is None:
                keywords.pop(name, None)
        for name, value in [*zip(positional, arguments, strict=False), *keywords.items()]:
            if name in parameters:
                require_suitable(name, value, parameters[name].default)
        return function(*arguments, **keywords)

    return call
