"""Numbers as lists of rectangles hold them: 1 400, 2,0, 4E+02 or 23 1/2."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm

from packsat.formats import values
from packsat.models import limits
from packsat.models.errors import InputError, notify, shown

USE_HEADER = "name the columns in a header, such as 'name,width,height,quantity'"

_GROUPED = re.compile(r"[1-9]\d{0,2}(?P<mark>[ '\u2019.,])\d{3}((?P=mark)\d{3})*((?!(?P=mark))[.,]\d+)?")
_GROUPED_OR_DECIMAL = re.compile(r"([1-9]\d{0,2})[.,](\d{3})")
_DECIMAL = re.compile(r"\d{0,30}\.?\d{1,30}(e[+-]?\d{1,2})?", re.IGNORECASE)
_FRACTION = re.compile(r"(?:\d+[ -]?)??(\d{1,2}/[1-9]\d?|[¼-¾⅐-⅞])")


def side(written: str, all_sides: Iterable[str]) -> int:
    """Returns the side as a whole number. `all_sides` is read only to advise a factor if it is not whole."""
    if _denominator(written) == 1:
        return values.side(_whole_or_text(written))
    advice = scaling_advice(all_sides)
    if match := _GROUPED_OR_DECIMAL.fullmatch(written):
        advice = f"write {match[1]}{match[2]} if the mark separates thousands, or else {advice}"
    raise InputError(f"a side must be a whole number, not {shown(written)}; {advice}")


def quantity(written: str) -> int:
    return values.whole(_whole_or_text(written), "a quantity", 0, limits.COPIES)


def require_plain_cuboid(parts: Sequence[str]) -> None:
    """Refuses '2x 4x2', whose odd x may mean 'times'. `parts` are three numbers and the signs between."""
    first, left, middle, right, last = parts
    written, left, right = shown("".join(parts)), left.lower(), right.lower()
    if left.replace("×", "x") != right.replace("×", "x"):
        leads = left[1:] == " " or right in ("x", "×")
        copies, size = (first, f"{middle}x{last}") if leads else (last, f"{first}x{middle}")
        raise InputError(
            f"{written} can be read in two ways: as {copies[:20]} copies of {size[:40]} "
            f"or as a cuboid; for a quantity, {USE_HEADER}; write a cuboid as 1x2x3"
        )
    if left != right:
        notify(f"{written} is read as a cuboid. For a quantity, {USE_HEADER}.")


def is_grouped(written: str) -> bool:
    """Returns whether it is one number with its thousands set apart."""
    return bool(_GROUPED.fullmatch(written))


def scaling_advice(all_sides: Iterable[str]) -> str:
    return f"multiply all sides by {lcm(*map(_denominator, all_sides))} to make them whole"


def _whole_or_text(written: str) -> int | str:
    number = _decimal(written)
    if number is None or number.denominator > 1:
        return written
    if match := _GROUPED_OR_DECIMAL.fullmatch(written):
        raise InputError(f"{written} can be read as {match[1]} or as {match[1]}000; write one of those")
    return int(number)


def _decimal(written: str) -> Fraction | None:
    """Returns the number, or None if it is none. A lone point or comma is taken as decimal."""
    if (match := _GROUPED.fullmatch(written)) and not _GROUPED_OR_DECIMAL.fullmatch(written):
        written = written.replace(match["mark"], "")
    written = written.replace(",", ".")
    return Fraction(written) if _DECIMAL.fullmatch(written) else None


def _denominator(written: str) -> int:
    if match := _FRACTION.fullmatch(written):
        fraction = unicodedata.normalize("NFKC", match[1]).replace("\N{FRACTION SLASH}", "/")
        return Fraction(fraction).denominator
    return (_decimal(written) or 1).denominator
