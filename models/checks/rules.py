"""Tests a packing against its puzzle's rules. Each test looks at the pieces, and knows of no constraint.

Only a rule that is a function has no other meaning than its constraints, so those are evaluated here.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from packsat.models.board import Board
from packsat.models.checks.verifier_grids import Grid, Point
from packsat.models.packing import PlacedPiece
from packsat.models.puzzle import Puzzle
from packsat.models.rules import NamedRule, Rule, Statement

Cardinality = tuple[Sequence[int], int, int]  # from so many to so many of these literals are true


class BrokenRule(str):
    """The fault of a packing that is sound but for a rule."""


class RuleChecker:
    """For packings on one board that have no other fault. `kind_of` is equal for the names of one kind."""

    def __init__(self, puzzle: Puzzle, board: Board, grid: Grid, kind_of: Mapping[str, object]) -> None:
        self.kind_of, self.cells = kind_of, frozenset(board.shape.cells)
        around = {
            cell: [other for other in grid.neighbours(cell) if not board.flat or other[2] == cell[2]]
            for cell in board.shape.cells
        }
        self.rim = {cell for cell, others in around.items() if not self.cells.issuperset(others)}
        self.pairs = [(a, b) for a, others in around.items() for b in others if a < b and b in self.cells]
        self._rules = puzzle.rules
        own = (rule for rule in puzzle.rules if not isinstance(rule, NamedRule))
        self._evaluators = {rule: _Evaluator(rule.statement(puzzle, board), kind_of) for rule in own}

    def first_fault(self, pieces: Sequence[PlacedPiece]) -> str | None:
        scene = _Scene(self, pieces)
        for rule in self._rules:
            for fault in self._faults(rule, scene):
                return BrokenRule(f"it breaks the rule {str(rule)!r}: {fault}")
        return None

    def _faults(self, rule: Rule, scene: "_Scene") -> Iterable[str]:
        if isinstance(rule, NamedRule):
            return _TESTS[rule.name](scene, *rule.arguments)
        return [] if self._evaluators[rule].holds_for(scene) else ["not all of its constraints hold"]


class _Scene:
    """One packing. Pieces are known by their position in it, since copies share a name."""

    def __init__(self, checker: RuleChecker, pieces: Sequence[PlacedPiece]) -> None:
        self.checker, self.pieces = checker, pieces
        self.owners: dict[Point, int] = {cell: at for at, each in enumerate(pieces) for cell in each.cells}

    def named(self, *names: str) -> list[int]:
        """Returns the pieces that are of the same kind as one of the names, or with no name all."""
        kind_of = self.checker.kind_of
        kinds = {kind_of[name] for name in names}
        return [at for at, each in enumerate(self.pieces) if not names or kind_of[each.name] in kinds]

    @cached_property
    def touching(self) -> set[tuple[int, int]]:
        """Each pair of pieces that touch, in both orders."""
        sides = {(self.owners.get(a, -1), self.owners.get(b, -1)) for a, b in self.checker.pairs}
        return {pair for a, b in sides if a != b and min(a, b) >= 0 for pair in ((a, b), (b, a))}


def _border(scene: _Scene, *names: str) -> Iterator[str]:
    for piece in (scene.pieces[at] for at in scene.named(*names)):
        if scene.checker.rim.isdisjoint(piece.cells):
            yield f"piece {piece.name!r} does not reach the rim"


def _inside(scene: _Scene, *names: str) -> Iterator[str]:
    for piece in (scene.pieces[at] for at in scene.named(*names)):
        if not scene.checker.rim.isdisjoint(piece.cells):
            yield f"piece {piece.name!r} lies on the rim"


def _touch(scene: _Scene, first: str, second: str) -> Iterator[str]:
    seconds = set(scene.named(second))
    content = {one for one, other in scene.touching if other in seconds}
    for at in scene.named(first):
        if at not in content:
            yield f"piece {scene.pieces[at].name!r} touches no {second!r}"


def _apart(scene: _Scene, *names: str) -> Iterator[str]:
    named = set(scene.named(*names))
    for one, other in sorted(scene.touching):
        if one in named and other in named:
            yield f"pieces {scene.pieces[one].name!r} and {scene.pieces[other].name!r} touch"


def _no_crossroads(scene: _Scene) -> Iterator[str]:
    owner = scene.owners.get
    for (x, y, z), first in scene.owners.items():
        four = {first, owner((x + 1, y, z)), owner((x, y + 1, z)), owner((x + 1, y + 1, z))}
        if len(four) == 4 and None not in four:
            yield f"four pieces meet between the cells {[x, y]} and {[x + 1, y + 1]}"


def _fault_free(scene: _Scene) -> Iterator[str]:
    for axis, letter in enumerate("xyz"):
        cut: set[int] = set()
        for piece in scene.pieces:
            levels = [cell[axis] for cell in piece.cells]
            cut.update(range(min(levels), max(levels)))
        levels = [cell[axis] for cell in scene.checker.cells]
        for level in range(min(levels), max(levels)):
            if level not in cut:
                yield f"no piece lies across the line between {letter} = {level} and {letter} = {level + 1}"


def _colourable(scene: _Scene, number: str) -> Iterator[str]:
    colours = int(number)
    has = [range(1 + at * colours, 1 + (at + 1) * colours) for at in range(len(scene.pieces))]
    pairs = ((has[one], has[other]) for one, other in scene.touching if one < other)
    differ = [([-a, -b], 1, 2) for one, other in pairs for a, b in zip(one, other, strict=True)]
    if not _can_hold([*((each, 1, colours) for each in has), *differ]):
        yield "touching pieces need more colours"


_TESTS: dict[str, Callable[..., Iterator[str]]] = {
    "border": _border,
    "inside": _inside,
    "touch": _touch,
    "apart": _apart,
    "no-crossroads": _no_crossroads,
    "fault-free": _fault_free,
    "colourable": _colourable,
}


class _Evaluator:
    """Sets each placement's variable as a packing has it, and looks for values of the helpers."""

    def __init__(self, statement: Statement, kind_of: Mapping[str, object]) -> None:
        self._kind_of, count = kind_of, len(statement.placements)
        self._variables = {
            (None if name is None else kind_of[name], shape.cells, shape.colours): variable
            for variable, (name, shape) in enumerate(statement.placements, 1)
        }
        self._constraints = [
            (
                {literal for literal in literals if 0 < literal <= count},
                {-literal for literal in literals if 0 < -literal <= count},
                [literal for literal in literals if abs(literal) > count],
                least,
                most,
            )
            for literals, least, most in statement.constraints
        ]

    def holds_for(self, scene: _Scene) -> bool:
        true = {self._variables[self._kind_of[it.name], it.cells, it.shape.colours] for it in scene.pieces}
        true |= {self._variables[None, (it,), ()] for it in scene.checker.cells if it not in scene.owners}
        left = []
        for plain, negated, helpers, least, most in self._constraints:
            so_far = len(plain & true) + len(negated) - len(negated & true)
            if max(least - so_far, 0) > min(most - so_far, len(helpers)):
                return False
            if helpers:
                left.append((helpers, least - so_far, most - so_far))
        return not left or _can_hold(left)


def _can_hold(constraints: Iterable[Cardinality]) -> bool:
    """Returns whether all the constraints can hold at once. Each of them must be able to by itself."""
    from pysat.solvers import Solver

    with Solver("minicard") as solver:
        for literals, least, most in constraints:
            if least == 1:
                solver.add_clause(list(literals))
            elif least > 1:
                solver.add_atmost([-literal for literal in literals], len(literals) - least)
            if most < len(literals):
                solver.add_atmost(list(literals), most)
        return bool(solver.solve())
