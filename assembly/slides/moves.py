"""Takes one packing apart as far as it goes, and reports the moves and the level."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress, pairwise

import numpy as np
from numpy.typing import NDArray

from packsat.assembly.bodies import Body
from packsat.assembly.slides import splitting
from packsat.assembly.slides.pairs import FIELD
from packsat.assembly.slides.workspace import ShapeTable, Workspace, places_of
from packsat.assembly.straight import WAYS, Way
from packsat.models.budget import Budget
from packsat.models.packing import Move
from packsat.models.shape import bounding_box
from packsat.native.words import Words

Part = list[int]  # positions in the list of bodies

_MOST_STATES_FOR_LATER_SPLITS = 30_000


@dataclass
class Disassembly:
    """A `stuck` part is a group, or no slides split it. `undecided` means that a part was too large."""

    moves: list[Move] = field(default_factory=list)
    level: tuple[int, ...] = ()
    stuck: list[list[Body]] = field(default_factory=list)
    undecided: bool = False


def take_apart(bodies: Sequence[Body], table: ShapeTable, budget: Budget) -> Disassembly:
    """Returns the disassembly, depth first: a split, then the part that stayed, then the part that left."""
    shapes = np.array([table.number(body.shape) for body in bodies], np.int64)
    is_far_flung = max(bounding_box(body.shape for body in bodies).size) >= 1 << FIELD - 1
    if is_far_flung or not table.can_search(shapes, np.array([len(bodies)]))[0]:
        return Disassembly(undecided=True)
    space = Workspace(table, len(bodies), budget)
    space.lay(shapes, places_of([body.shape.origin for body in bodies]))
    result, splits, waiting = Disassembly(), [], [list(range(len(bodies)))]
    while waiting:
        part = waiting.pop()
        members = [bodies[at] for at in part]
        if len(part) == 1:
            continue
        if _is_one_group(members):
            result.stuck.append(members)
        elif (outcome := _find_split(space, part, is_first=len(part) == len(bodies))) == splitting.SPLIT:
            path = space.path(part)
            result.moves += (_slide(members, after - before) for before, after in pairwise(path))
            leaves, way = _best_removal(members, space.blocking(part))
            result.moves.append(Move(_pieces(members, leaves), way.outward, remove=True))
            splits.append((set(part), len(path)))
            waiting += [list(compress(part, leaves)), list(compress(part, ~leaves))]
        elif outcome == splitting.STUCK:
            result.stuck.append(members)
        else:
            result.undecided = True
    result.level = _level(splits)
    return result


def _find_split(space: Workspace, part: Part, is_first: bool) -> int:
    """Returns SPLIT, STUCK, or another outcome if undecided. Only a first split must be shortest."""
    if is_first:
        return space.find_split(part, shortest=True)
    outcome = space.find_split(part, shortest=True, most_states=_MOST_STATES_FOR_LATER_SPLITS)
    return space.find_split(part, shortest=False) if outcome == splitting.FULL else outcome


def _is_one_group(members: Sequence[Body]) -> bool:
    return bool(members[0].group) and all(body.group == members[0].group for body in members)


def _pieces(members: Sequence[Body], chosen: NDArray[np.bool_]) -> tuple[int, ...]:
    return tuple(sorted(piece for body in compress(members, chosen) for piece in body.pieces))


def _weight(members: Sequence[Body], chosen: NDArray[np.bool_]) -> tuple[bool, int, int]:
    """Returns a sort key for one side of a move. The side with the greater key stands still."""
    side = list(compress(members, chosen))
    return any(body.is_fixed for body in side), len(side), sum(body.shape.volume for body in side)


def _slide(members: Sequence[Body], shifts: Words) -> Move:
    """Returns the move that shifts each member so. The shifts that are not zero are all equal."""
    moved = shifts != 0
    step = int(shifts[moved][0])
    if _weight(members, moved) > _weight(members, ~moved):
        moved, step = ~moved, -step
    along = (abs(step).bit_length() - 1) // FIELD
    x, y, z = (step >> FIELD * axis if axis == along else 0 for axis in range(3))
    return Move(_pieces(members, moved), (x, y, z))


def _best_removal(members: Sequence[Body], blocking: NDArray[np.uint8]) -> tuple[NDArray[np.bool_], Way]:
    """Returns a flag for each of the fewest loose bodies that can leave, and their most convenient way."""
    loose = np.array([not body.is_fixed for body in members])
    if not (choices := _removals(blocking, loose, most=1)):
        for via in range(len(members)):  # a body takes along whatever those in its way take along
            blocking = blocking | blocking[:, via, None] & blocking[via]
        choices = _removals(blocking, loose, most=len(members) - 1)
    return min(choices, key=lambda choice: _weight(members, choice[0])[1])


def _removals(
    takes_along: NDArray[np.uint8], loose: NDArray[np.bool_], most: int
) -> list[tuple[NDArray[np.bool_], Way]]:
    """Returns, for each way that has one, the smallest set of at most `most` loose bodies free to leave."""
    removals = []
    for way in WAYS:
        sets = takes_along & (1 << way.axis + (0 if way.sign > 0 else 3)) != 0
        sizes = np.where((sets & ~loose).any(axis=1), most + 1, sets.sum(axis=1))
        if sizes.min() <= most:
            removals.append((sets[sizes.argmin()], way))
    return removals


def _level(splits: Sequence[tuple[set[int], int]]) -> tuple[int, ...]:
    """Returns each split's number of moves. As in BurrTools, a branch of one-move splits is left out."""
    hard = [part for part, moves in splits if moves > 1]
    return tuple(
        moves for at, (part, moves) in enumerate(splits) if at == 0 or any(each <= part for each in hard)
    )
