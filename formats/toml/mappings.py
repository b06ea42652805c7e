"""Turns Python data with the keys of a TOML file into what the parser would have given for that file."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from packsat.formats.text import tidy
from packsat.formats.toml.tables import MOST_KEYS, plain_key
from packsat.models import limits
from packsat.models.errors import InputError, shown, within

# The keys whose entries may come in any order, and so in a set.
_UNORDERED = ("cells", "at", "optional", "opening", "fits", "without", "rules")
_PICTURES = ("picture", "letters", "colours", "labels")
# In the list of one of these keys, None stands for this word.
_WORD_FOR_NONE = {"count": "any", "colours": "", "labels": ""}


def as_parsed(content: Mapping[str, object]) -> dict[str, object]:
    """Returns a copy made of dictionaries, lists, text and numbers. Other values are left to the readers."""
    return _Copier().section(content, is_top=True)


class _Copier:
    """Counts what it copies against the limits of a file, since an iterator may never end."""

    def __init__(self) -> None:
        self._keys = self._values = self._characters = 0

    def section(self, content: Mapping[str, object], is_top: bool = False) -> dict[str, object]:
        self._keys += len(content)
        limits.require_within(self._keys, MOST_KEYS, "keys")
        _require_ordered_cells({plain_key(written): value for written, value in content.items()})
        copy = self._copy_top_value if is_top else self._copy_value
        return {written: copy(plain_key(written), value) for written, value in content.items()}

    def _copy_top_value(self, key: str, value: object) -> object:
        if key == "pieces" and _is_list_like(value):
            with within(key):
                entries = self._listed(value)
            return [self._copy_entry(f"piece {number}", entry) for number, entry in enumerate(entries, 1)]
        return self._copy_entry(key, value) if isinstance(value, Mapping) else self._copy_value(key, value)

    def _copy_entry(self, place: str, entry: object) -> object:
        with within(place):
            return self.section(entry) if isinstance(entry, Mapping) else entry

    def _copy_value(self, key: str, value: object) -> object:
        with within(key):
            if key == "count" and isinstance(value, range):
                return _ends_of(value)
            if key in _UNORDERED and isinstance(value, set | frozenset):
                value = iter(value)
            if key == "at" and isinstance(value, Mapping):
                return {name: self._plain(each, depth=2) for name, each in value.items()}
            value = self._plain(value, depth=1)
            if key in _WORD_FOR_NONE and isinstance(value, list):
                return [_WORD_FOR_NONE[key] if each is None else each for each in value]
            if key == "picture" and isinstance(value, list):
                return list(map(_picture_row, value))
            return tidy(value) if key in _PICTURES and isinstance(value, str) else value

    def _plain(self, value: Any, depth: int) -> object:
        """Returns the value with all arrays, tuples and iterators in it made into lists."""
        if type(value) is int:  # nearly all values are coordinates, so they skip the other tests
            return value
        if hasattr(value, "ndim") and hasattr(value, "tolist"):  # NumPy's arrays and numbers
            limits.require_within(getattr(value, "size", 0), limits.CELLS, "values in lists")
            value = value.tolist()
        if isinstance(value, str):
            self._characters += len(value)
            limits.require_within(self._characters, limits.FILE_BYTES, "characters")
        if not _is_list_like(value):
            return value
        limits.require_within(depth, limits.NESTING, "levels of nesting")
        return [self._plain(each, depth + 1) for each in self._listed(value)]

    def _listed(self, value: Any) -> list[object]:
        if isinstance(value, set | frozenset):
            raise InputError("a set has no order, and here the order matters; give a list or a tuple")
        entries = list(islice(value, limits.CELLS - self._values + 2))
        self._values += max(len(entries) - 1, 0)  # in a file, it is the commas that are counted
        limits.require_within(self._values, limits.CELLS, "or more values in lists")
        return entries


def _is_list_like(value: object) -> bool:
    is_single = isinstance(value, str | bytes | bytearray | Mapping) or getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not is_single


def _require_ordered_cells(section: Mapping[str, object]) -> None:
    for key in "colours", "labels":
        if isinstance(section.get("cells"), set | frozenset) and _is_list_like(section.get(key)):
            raise InputError(f"a list of {key} follows the order of 'cells', and a set has none; give a list")


def _ends_of(copies: range) -> list[int]:
    """Returns the first and the last number of the range, as the list in a file has them."""
    if not copies or copies.step != 1:
        raise InputError(f"expected a range that is not empty and rises by 1, not {shown(copies)}")
    return [copies[0], copies[-1]]


def _picture_row(row: object) -> object:
    """Returns a row of a mask, such as [1, 0] or [True, False], as marks, and any other row as it is."""
    if isinstance(row, list) and all(isinstance(each, int | float) and each in (0, 1) for each in row):
        return "".join("#" if each else "." for each in row)
    return tidy(row) if isinstance(row, str) else row
