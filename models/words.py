"""Numbers and lists of names as text."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any


def counted(amount: int, noun: str) -> str:
    """Returns "1 piece" or "3 pieces"."""
    return f"1 {noun}" if amount == 1 else f"{digits(amount)} {noun}s"


def listed(words: Sequence[str], conjunction: str = "and", most: int | None = None) -> str:
    """Returns "A, B and C". Beyond `most` words, it ends like "and 5 more"."""
    if most is not None and len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most} more"]
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else "".join(words)


def sentence(clause: str) -> str:
    """Returns the clause with a capital letter and a full stop."""
    return f"{clause[:1].upper()}{clause[1:]}."


def digits(number: int, grouped: bool = False) -> str:
    """Returns the number as text. `str` refuses more than 4,300 digits, and a library must not lift that."""
    from decimal import Decimal

    return format(Decimal(number), ",f" if grouped else "f")


def from_digits(text: str) -> int:
    from decimal import Decimal

    return int(Decimal(text))


def repr_in_full(self: Any) -> str:
    """Returns the `__repr__` of a dataclass, even if it holds a count of thousands of digits."""
    values = {field.name: getattr(self, field.name) for field in fields(self) if field.repr}
    texts = (f"{name}={digits(each) if type(each) is int else repr(each)}" for name, each in values.items())
    return f"{type(self).__name__}({', '.join(texts)})"
