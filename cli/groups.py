"""Lets commands share a group of options, which Typer would have each of them spell out."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

Command = Callable[..., None]


def taking(**groups: Callable[..., object]) -> Callable[[Command], Command]:
    """Replaces each named parameter by the options of its group, and passes what the group returns."""

    def decorate(command: Command) -> Command:
        options = {name: inspect.signature(group).parameters for name, group in groups.items()}

        @wraps(command)
        def run(**values: Any) -> None:
            made = {name: groups[name](**{key: values.pop(key) for key in options[name]}) for name in groups}
            command(**made, **values)

        parameters = [
            parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
            for name, own in inspect.signature(command).parameters.items()
            for parameter in (options[name].values() if name in groups else [own])
        ]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate
