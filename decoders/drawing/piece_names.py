"""Which piece a label in a picture names. The `grid` format and the reader of positions must agree on it."""

from collections.abc import Mapping
from string import digits

from packsat.models.puzzle import Puzzle


class PieceNames:
    """Looks up labels among the names of the pieces, and in a `legend` that gives the names of some."""

    def __init__(self, puzzle: Puzzle, legend: Mapping[str, str] | None = None) -> None:
        names = {name: name for name in puzzle.numbers}
        self._labels, self._stems = _in_any_case(names | dict(legend or {})), _in_any_case(names)

    def of(self, label: str) -> str | None:
        """Returns the name of the piece that the label stands for, or None if there is none or it is unclear.

        A label is a name in any letter case, with a number after it for a copy.
        """
        for names, word in (self._labels, label), (self._stems, label.rstrip(digits)):
            spellings = names.get(word.casefold(), {})
            if word in spellings or len(spellings) == 1:
                return spellings.get(word) or min(spellings.values())
        return None


def _in_any_case(names: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """Returns the entries of `names`, grouped by their labels in lower case."""
    spellings: dict[str, dict[str, str]] = {}
    for label, name in names.items():
        spellings.setdefault(label.casefold(), {})[label] = name
    return spellings
