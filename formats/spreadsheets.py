"""Writing tables that people open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable

from packsat.models.words import digits


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    """Returns the value in a form that a spreadsheet shows as it is."""
    if isinstance(value, str) and value.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r", "\n")):
        return f"'{value}"  # or a spreadsheet would run it as a formula
    if type(value) is int:
        return value if value.bit_length() < 64 else digits(value)  # `digits` is slow, but has no limit
    return round(value, 4) if isinstance(value, float) else value
