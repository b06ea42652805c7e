"""Rules between pieces, such as "no four pieces meet", which a puzzle may have beside its pieces and board.

`encoders/rules/` turns them into constraints, and `checks/rules.py` tests a packing against them.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from packsat.models.board import Board
from packsat.models.errors import InputError
from packsat.models.shape import Shape
from packsat.models.words import listed


@dataclass(frozen=True)
class NamedRule:
    """A built-in rule. Its arguments are names of pieces, or for "colourable" a number."""

    name: str
    arguments: tuple[str, ...] = ()

    def __str__(self) -> str:
        """Returns the rule as it is typed."""
        quoted = (
            json.dumps(it, ensure_ascii=False) if re.search('[ ,"]', it) else it for it in self.arguments
        )
        return " ".join([self.name, *quoted])


class Statement(NamedTuple):
    """What a function has yielded for one board. Variable v is `placements[v - 1]`, and helpers follow."""

    placements: Sequence[tuple[str | None, Shape]]  # a piece's name, or None for an empty cell
    constraints: Sequence[tuple[Sequence[int], int, int]]  # from so many to so many literals are true


class OwnRule(Protocol):
    """A rule that the user has given as a function. Its `str` is the function's name."""

    def statement(self, puzzle: Any, board: Board) -> Statement:
        """Returns the function's constraints for the `Puzzle` on this board."""


Rule = NamedRule | OwnRule


def rules_text(rules: Sequence[object]) -> str:
    """Returns "the rule 'border'" or "the rules 'border' and 'touch F X'"."""
    return f"the rule{'s' * (len(rules) > 1)} {listed([repr(str(rule)) for rule in rules], most=5)}"


def require_no_rules(rules: Sequence[object], what: str) -> None:
    if rules:
        raise InputError(f"{what} cannot honour {rules_text(rules)}")
