"""Counts as text. `str` and `int` refuse more than 4,300 digits, and a library must not lift that limit."""

from dataclasses import fields
from typing import Any


def digits(number: int, grouped: bool = False) -> str:
    from decimal import Decimal

    return format(Decimal(number), ",f" if grouped else "f")


def from_digits(text: str) -> int:
    from decimal import Decimal

    return int(Decimal(text))


def repr_in_full(self: Any) -> str:
    """The `__repr__` of a dataclass that holds a count."""
    values = {field.name: getattr(self, field.name) for field in fields(self) if field.repr}
    texts = (f"{name}={digits(each) if type(each) is int else repr(each)}" for name, each in values.items())
    return f"{type(self).__name__}({', '.join(texts)})"
