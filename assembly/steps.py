"""The steps that build a packing, for every format that shows them.

They are the packing's moves played backwards. A straight order is the simplest list of moves.
Off the square grid there are no moves, and the pieces are stacked from the bottom up.
"""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from packsat.assembly.disassembler import with_straight_moves
from packsat.assembly.stacking import can_be_stacked, stacking_order
from packsat.assembly.straight import WAYS, Way, already_placed, walls_of, ways_through, why_no_order
from packsat.models.budget import NO_LIMIT
from packsat.models.errors import NoAssemblyOrderError
from packsat.models.lattice import ORIGIN, Cell, add, subtract
from packsat.models.packing import Move, Packing
from packsat.models.shape import Box, Shape, bounding_box

Shapes = Mapping[int, Shape]  # some pieces, by their positions in the packing's list, and where they are


@dataclass(frozen=True)
class Step:
    """`moving` and `resting` are the pieces as they lie after the step.

    Without a `way`, the moving pieces are those to start with. Without a `distance`, they come from afar.
    """

    moving: Shapes
    resting: Shapes
    way: Way | None
    distance: int | None = None
    sub_assembly: tuple[int, ...] = ()  # if the step is made apart from the rest, all that is built there
    walls: Shape | None = None
    under: tuple[int, ...] = ()  # in a pile of balls, the resting pieces that bar the way straight down

    @cached_property
    def before(self) -> Shapes:
        """Returns where the moving pieces were before a slide, or nothing for another step."""
        if self.way is None or self.distance is None:
            return {}
        x, y, z = (self.distance * part for part in self.way.outward)
        return {at: _shifted(shape, (x, y, z)) for at, shape in self.moving.items()}

    @cached_property
    def frame(self) -> Box:
        """Returns the space that the step takes."""
        shapes = [*self.moving.values(), *self.resting.values(), *self.before.values()]
        return bounding_box([*shapes, self.walls] if self.walls else shapes)


@dataclass(frozen=True)
class Assembly:
    already_in: Shapes
    steps: Sequence[Step]
    walls: Shape | None

    @cached_property
    def is_plain(self) -> bool:
        """Returns whether there is no box, and each step takes one piece straight to its place."""
        return self.walls is None and all(
            step.way and step.distance is None and len(step.moving) == 1 for step in self.steps
        )


def most_steps(packing: Packing) -> int:
    """Returns about how many steps there are, for the size limits, without working them out."""
    return max(len(packing.pieces), len(packing.moves or ()))


def assembly_of(packing: Packing, open: str | None, titles: Sequence[str] = ()) -> Assembly:
    """Returns the packing's moves played backwards. With none, or an `open` side, it finds a straight order.

    Where there is no such order, the error calls the pieces by their `titles`, or else by their names.
    """
    if not packing.puzzle.lattice.is_cubic:
        return _stacked(packing)
    moves: Sequence[Move] | None = packing.moves
    if moves is None or open is not None:
        moves = _straight_moves(packing, open, titles or [piece.name for piece in packing.pieces])
    fixed, walls = already_placed(packing), walls_of(packing.board)
    shapes = {at: packing.pieces[at].shape for at in [*fixed, *range(len(packing.pieces))]}
    whole = _Part(shapes, is_held=bool(fixed or walls))
    _take_apart(whole, moves)
    steps = list(_built_on(whole, (), walls))
    if whole.is_held or not whole.shapes:
        return Assembly(whole.shapes, steps, walls)
    # In a straight order, the first piece is put in as the others are.
    is_straight = len(whole.shapes) == 1 and all(move.remove and len(move.pieces) == 1 for move in moves)
    first = Step(whole.shapes, {}, ways_through(open)[0] if is_straight else None)
    return Assembly({}, [first, *steps], walls)


def _stacked(packing: Packing) -> Assembly:
    """Returns steps from the bottom up. A solid packing of prisms or of BurrTools' finer grids gets none."""
    shapes = [piece.shape for piece in packing.pieces]
    already_in = {at: shapes[at] for at in already_placed(packing)}
    built, steps = dict(already_in), []
    for at, under in stacking_order(shapes, already_in) if can_be_stacked(packing.puzzle) else ():
        steps.append(Step({at: shapes[at]}, dict(built), WAYS[0], under=under))
        built[at] = shapes[at]
    return Assembly(already_in, steps, None)


def _straight_moves(packing: Packing, open: str | None, titles: Sequence[str]) -> Sequence[Move]:
    built = with_straight_moves(packing, open, NO_LIMIT)
    if built is None or built.moves is None:
        advice = "`solve()` with `buildable`" + ("" if open is None else ", and without `open`,")
        raise NoAssemblyOrderError(
            f"{why_no_order(packing, open, titles)}. "
            f"So it cannot be built by one straight slide each; {advice} tries other slides"
        )
    return built.moves


_Building = Generator[Step, None, dict[int, Shape]]  # gives the steps, and returns what they have built


@dataclass
class _Part:
    """What is left of some pieces as they are taken apart. A part that `is_held` has the fixed body."""

    shapes: dict[int, Shape]
    is_held: bool = False
    history: list[tuple[Move, "_Part | None"]] = field(default_factory=list)  # each move, and what it removed


def _take_apart(whole: _Part, moves: Sequence[Move]) -> None:
    """Plays the moves, and records each in the history of the part that it changes."""
    part_of = dict.fromkeys(whole.shapes, whole)
    for listed in moves:
        part = part_of[listed.pieces[0]]
        move = _of_the_smaller_side(listed, part)
        removed = None
        if move.remove:
            removed = _Part({at: part.shapes.pop(at) for at in sorted(move.pieces)})
            part_of.update(dict.fromkeys(move.pieces, removed))
        else:
            part.shapes.update({at: _shifted(part.shapes[at], move.by) for at in move.pieces})
        part.history.append((move, removed))


def _of_the_smaller_side(move: Move, part: _Part) -> Move:
    """Returns the move, or the opposite move of the other pieces if they are fewer and nothing is fixed."""
    if part.is_held or 2 * len(move.pieces) <= len(part.shapes):
        return move
    others = tuple(part.shapes.keys() - move.pieces)
    return replace(move, pieces=others, by=subtract(ORIGIN, move.by))


def _built_on(part: _Part, sub_assembly: tuple[int, ...], walls: Shape | None) -> _Building:
    """Yields the steps that undo a part's history, and returns its pieces as they then lie."""
    built = dict(part.shapes)
    for move, removed in reversed(part.history):
        if removed is None:
            back = subtract(ORIGIN, move.by)
            moving = {at: _shifted(built.pop(at), back) for at in sorted(move.pieces)}
            distance = max(map(abs, move.by))
        else:
            moving = yield from _built_apart(removed, tuple(sorted(move.pieces)))
            distance = None
        yield Step(moving, dict(built), _way_back(move.by), distance, sub_assembly, walls)
        built.update(moving)
    return dict(sorted(built.items()))


def _built_apart(part: _Part, pieces: tuple[int, ...]) -> _Building:
    """Yields the steps that build a removed part, and returns its pieces. A rigid part needs no steps."""
    if part.history:
        yield Step(part.shapes, {}, None, sub_assembly=pieces)
    return (yield from _built_on(part, pieces, None))


def _way_back(by: Cell) -> Way:
    """Returns the way by which pieces come back after they have moved `by` so much."""
    return next(way for way in WAYS if by[way.axis] * way.sign > 0)


def _shifted(shape: Shape, by: Cell) -> Shape:
    return shape.at(add(shape.origin, by))
