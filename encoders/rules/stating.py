"""From a puzzle's rules to constraints of its cover model.

A rule is always stated for the whole puzzle, so it means the same from every position. The position's pieces
are then set to true in its constraints.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from traceback import extract_tb

import numpy as np

from packsat.encoders.cover.layout import Layout, lay_out
from packsat.encoders.cover.literals import Constraint, checked_constraints
from packsat.encoders.cover.model import Ints
from packsat.encoders.cover.side_constraints import SideConstraints
from packsat.encoders.rules.named import FUNCTIONS, SYMMETRIC_WITH_HELPERS
from packsat.encoders.rules.view import View
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.budget import NO_LIMIT, Budget
from packsat.models.errors import InputError
from packsat.models.packing import PlacedPiece
from packsat.models.puzzle import Puzzle
from packsat.models.rules import NamedRule, Rule, Statement


def with_rules(layout: Layout, whole: Puzzle, given: Sequence[PlacedPiece], budget: Budget) -> Layout:
    """Returns the layout with the `whole` puzzle's rules. The layout has what the `given` pieces leave."""
    whole_layout = layout if layout.puzzle is whole else lay_out(whole, layout.board, budget)
    view = View(whole_layout, budget)
    parts = [SideConstraints.of(_stated(rule, view, budget), len(view.placements)) for rule in whole.rules]
    true = [whole_layout.placement_of(piece) for piece in given]
    if -1 in true:  # sums alone show that no packing has that piece
        return layout.only(np.empty(0, np.int32))
    true += range(whole_layout.model.placement_count, len(view.placements))  # the pieces with `at`
    numbers = np.pad(_numbers_in(layout, whole_layout), (0, len(whole.placed)), constant_values=-1)
    rules = SideConstraints.joined(parts).renumbered(numbers, true, layout.model.placement_count)
    doubtful = (part for rule, part in zip(whole.rules, parts, strict=True) if not _is_known_symmetric(rule))
    return constrained(layout, rules, has_opaque_helpers=any(part.helper_count for part in doubtful))


def constrained(layout: Layout, rules: SideConstraints | None, has_opaque_helpers: bool) -> Layout:
    """Returns the layout with these rules too, and without the placements that they forbid."""
    parts = [each for each in (layout.model.rules, rules) if each is not None]
    model = replace(layout.model, rules=SideConstraints.joined(parts) if parts else None)
    layout = replace(layout, model=model, has_opaque_helpers=layout.has_opaque_helpers or has_opaque_helpers)
    while (rules := layout.model.rules) is not None and layout.model.placement_count:
        stays = np.full(layout.model.placement_count, not rules.is_contradictory)
        stays[rules.banned()] = False
        if stays.all():
            break
        layout = layout.only(np.flatnonzero(stays).astype(np.int32))
    return layout


def _is_known_symmetric(rule: Rule) -> bool:
    return isinstance(rule, NamedRule) and rule.name in SYMMETRIC_WITH_HELPERS


def _numbers_in(layout: Layout, whole: Layout) -> Ints:
    """Returns, for each placement of the `whole` layout, its number in the other, or -1 if it has none."""

    def keys(of: Layout) -> list[tuple[int, ...]]:
        ways = {way: at for at, way in enumerate(whole.orientations)}
        orientations = np.array([ways.get(way, -1) for way in of.orientations], np.int64)[of.orientation_of]
        return list(map(tuple, np.column_stack([orientations, of.origins]).tolist()))

    found = {key: at for at, key in enumerate(keys(layout))}
    return np.array([found.get(key, -1) for key in keys(whole)], np.int32)


def _stated(rule: Rule, view: View, budget: Budget) -> list[Constraint]:
    if isinstance(rule, NamedRule):
        return _gathered(rule, FUNCTIONS[rule.name](view, *rule.arguments), view, budget)
    constraints = rule.statement(view.puzzle, view.board).constraints
    return [Constraint(np.array(literals, np.int32), least, most) for literals, least, most in constraints]


def _gathered(rule: Rule, given: object, view: View, budget: Budget) -> list[Constraint]:
    """Returns the constraints, checked. They are sorted, as the order of a set can differ from run to run."""
    constraints, size = [], 0
    for literals, least, most in budget.each(checked_constraints("it", given, view.new_variable)):
        size += 10 + len(literals)  # a constraint takes the time and memory of several literals
        limits.require_within(size, limits.RULE_LITERALS, f"literals or more in the rule {str(rule)!r}")
        constraints.append(Constraint(np.sort(literals), least, most))
    return sorted(constraints, key=lambda each: (each.literals.tobytes(), each.least, each.most))


class FunctionRule:
    """A user's function as a rule. It is called once for a puzzle, and what it yields is kept."""

    def __init__(self, function: Callable[[View], object]) -> None:
        self._function = function
        self._statements: dict[object, Statement] = {}

    def __str__(self) -> str:
        function = getattr(self._function, "func", self._function)  # of a `partial`
        return str(getattr(function, "__name__", type(function).__name__))

    def __repr__(self) -> str:
        return f"<rule {self}>"

    def statement(self, puzzle: Puzzle, board: Board) -> Statement:
        if (key := (puzzle.pieces, board)) not in self._statements:
            view = View(lay_out(puzzle, board), NO_LIMIT)
            placements = [(each.piece, each.shape) for each in view.placements]
            constraints = [(literals.tolist(), least, most) for literals, least, most in self._called(view)]
            self._statements[key] = Statement(placements, constraints)
        return self._statements[key]

    def _called(self, view: View) -> list[Constraint]:
        place = f"the rule {str(self)!r}"
        try:
            return _gathered(self, self._function(view), view, NO_LIMIT)
        except limits.TooLargeError:
            raise
        except InputError as error:
            raise InputError(error.cause, place) from None
        except Exception as error:
            lines = [it.lineno for it in extract_tb(error.__traceback__) if it.name == str(self)]
            where = f" in line {lines[-1]}" if lines else ""
            raise InputError(f"it raised {type(error).__name__}{where}: {error}", place) from error
