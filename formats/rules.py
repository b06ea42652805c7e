"""Reads a puzzle's rules, each a text such as "touch F X" or a function, and checks that they suit it."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from math import inf
from typing import Any

from packsat.formats import values
from packsat.models import limits
from packsat.models.errors import InputError, shown, unknown, within
from packsat.models.puzzle import Puzzle
from packsat.models.rules import NamedRule, Rule

# For each rule: its fewest and most arguments, and what it takes in words.
FORMS = {
    "border": (0, inf, "names of pieces, or nothing"),
    "inside": (1, inf, "names of pieces, as in 'inside I X'"),
    "touch": (2, 2, "two names of pieces, as in 'touch F X'"),
    "apart": (1, inf, "names of pieces, as in 'apart F X'"),
    "no-crossroads": (0, 0, "nothing after it"),
    "fault-free": (0, 0, "nothing after it"),
    "colourable": (1, 1, "a number of colours, as in 'colourable 3'"),
}
_SPELLINGS = {"colorable": "colourable"}
_NAME = re.compile(r"(?:no |fault )?[^ ,:]*", re.IGNORECASE)
_QUOTED = re.compile(r'"(?:[^"\\]|\\["\\])*"')
_ARGUMENT = re.compile(rf"{_QUOTED.pattern}|[^ ,]+")
_MOST_COLOURS = 100


def rules_in(value: object) -> tuple[object, ...]:
    """Returns the entries of the key `rules`, not yet checked. A single rule need not be in a list."""
    if isinstance(value, str) or callable(value):
        return (value,)
    if not isinstance(value, Iterable) or isinstance(value, dict | bytes):
        raise InputError(f'expected a list of rules, such as ["border", "touch F X"], not {shown(value)}')
    return tuple(value)


def read_rules(puzzle: Puzzle, written: tuple[object, ...]) -> Puzzle:
    """Returns the puzzle with these rules, each once.

    A function is called now, so its faults show early, and later changes to what it reads have no effect.
    """
    limits.require_within(len(written), limits.RULES, "rules")
    puzzle = replace(puzzle, rules=tuple(dict.fromkeys(_rule(each, puzzle) for each in written)))
    for rule in puzzle.rules:
        if not isinstance(rule, NamedRule):
            if (
                puzzle.board is None
            ):  # only one of two turned sheets is searched, and it might tell them apart
                raise InputError("a function needs a board: give `box`", f"the rule {str(rule)!r}")
            rule.statement(puzzle, puzzle.board)
    return puzzle


def _rule(written: Any, puzzle: Puzzle) -> Rule:
    if isinstance(written, str | NamedRule):  # a puzzle's own rule is read again, as its pieces may be new
        return _named_rule(values.name(str(written)), puzzle)
    from packsat.encoders.rules.stating import FunctionRule

    if isinstance(written, FunctionRule):
        return written
    if not callable(written):
        raise InputError(f"a rule must be a text such as 'border', or a function, not {shown(written)}")
    return FunctionRule(written)


def unchecked_rule(text: str) -> NamedRule:
    """Returns the rule that the text names. Its arguments may not suit it, nor any puzzle."""
    word = _NAME.findall(text)[0]
    name = _SPELLINGS.get(values.folded(word), values.folded(word))
    if name not in FORMS:
        raise unknown("rule", word, FORMS)
    words = _ARGUMENT.findall(text[len(word) :].removeprefix(":"))
    # A name with a space or a comma stands in double quotes.
    return NamedRule(name, tuple(json.loads(each) if _QUOTED.fullmatch(each) else each for each in words))


def _named_rule(text: str, puzzle: Puzzle) -> NamedRule:
    rule = unchecked_rule(text)
    name, words = rule.name, rule.arguments
    fewest, most, expected = FORMS[name]
    with within(f"the rule {shown(text)}"):
        if rules := [each for each in words if values.folded(each) in FORMS and each not in puzzle.numbers]:
            raise InputError(f"{rules[0]!r} is another rule, so give it by itself")
        if not fewest <= len(words) <= most:
            raise InputError(f"{name} takes {expected}")
        _require_suitable_grid(name, puzzle)
        if name == "colourable":
            return NamedRule(name, (str(values.whole(words[0], "the number of colours", 1, _MOST_COLOURS)),))
        return NamedRule(name, tuple(_piece_named(each, puzzle) for each in words))


def _require_suitable_grid(name: str, puzzle: Puzzle) -> None:
    lattice = puzzle.lattice
    if name == "no-crossroads" and not (lattice.is_cubic and puzzle.flat):
        raise InputError(f"it is for flat boards of squares alone, not for {lattice.noun}")
    if name == "fault-free" and not lattice.is_cubic:
        raise InputError(f"it is for squares and cubes alone, not for {lattice.noun}")


def _piece_named(word: str, puzzle: Puzzle) -> str:
    """Returns the name as the puzzle has it."""
    name = puzzle.own_spelling(word)
    if name in puzzle.numbers:
        return name
    if longer := [each for each in puzzle.numbers if " " in each and name in each.split()]:
        raise InputError(f'a name with a space needs double quotes, as in "{longer[0]}"')
    raise unknown("piece", name, puzzle.numbers)
