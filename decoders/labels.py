"""Short labels that tell the pieces of a packing apart in a picture."""

from collections import Counter
from collections.abc import Sequence

from packsat.models.naming import letters

_WIDEST = 3  # what fits on a cube's face in the isometric picture


def labels_for(names: Sequence[str]) -> list[str]:
    """A different label for each piece: its name, its name and a number for a copy, or a letter."""
    totals = Counter(names)
    taken = {name for name in names if totals[name] == 1 and _is_label(name)}
    own = frozenset(taken)
    spare = (letter for letter in letters() if letter not in taken and letter not in totals)
    seen: Counter[str] = Counter()
    labels = []
    for name in names:
        seen[name] += 1
        numbered = f"{name}{seen[name]}"
        if name in own:
            label = name
        elif name.isalpha() and _is_label(f"{name}{totals[name]}") and numbered not in taken:
            label = numbered
        else:
            label = next(spare)
        taken.add(label)
        labels.append(label)
    return labels


def legend(names: Sequence[str], labels: Sequence[str]) -> list[str]:
    """Lines such as "A B = 2x3" for the labels that do not show their piece's name."""
    hidden: dict[str, list[str]] = {}
    for name, label in zip(names, labels, strict=True):
        if label != name and label.rstrip("0123456789") != name:
            hidden.setdefault(name, []).append(label)
    if len(set(names)) == 1:
        return []
    return [f"{' '.join(same)} = {printable(name)}" for name, same in hidden.items()]


def printable(text: str) -> str:
    """Users' text without the control characters that would act on a terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def _is_label(text: str) -> bool:
    return len(text) <= _WIDEST and text.isascii() and text.rstrip("'").isalnum()
