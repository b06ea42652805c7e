"""Numbers of things and lists of names, as they stand in sentences."""

from collections.abc import Sequence

from packsat.models.digits import digits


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
