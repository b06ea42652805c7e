"""The checker of moves must accept sound ones, and name each kind of wrong one."""

from collections import Counter
from dataclasses import replace
from itertools import product
from random import Random

import pytest
from move_samples import (
    BACK,
    DOWN,
    FORWARD,
    LEFT,
    RIGHT,
    UP,
    boxed,
    burr,
    drawer,
    grouped,
    hook_and_cage,
    moved,
    remove,
    slide,
)
from picture_samples import chain_links, large_boxes, packing_of, random_packing

import packsat
from packsat.assembly.disassembler import with_straight_moves
from packsat.assembly.sight import Sight
from packsat.assembly.straight import has_order, straight_moves, why_no_order
from packsat.models.budget import Budget
from packsat.models.checks import replay
from packsat.models.checks.replay import first_fault_in_moves as fault_of
from packsat.models.errors import TimeLimitError
from packsat.models.grids import DIRECTIONS, SIDES
from packsat.models.limits import TooLargeError
from packsat.models.shape import Box


def _row(placed=()):
    """Three cubes with room between them."""
    return packing_of({"A": [(0, 0, 0)], "B": [(3, 0, 0)], "C": [(6, 0, 0)]}, (7, 1, 1), placed)


@pytest.mark.parametrize("sample", [burr, drawer, hook_and_cage, chain_links])
def test_sound_moves_and_no_moves_pass(sample):
    assert fault_of(sample()) is None


@pytest.mark.parametrize(
    ("moves", "fault"),
    [
        ([slide((3, 0, 0), 0)], "move 1 runs piece 0 ('A') into piece 1 ('B') after 3 cells"),
        ([slide((4, 0, 0), 0)], "into piece 1 ('B') after 3 cells"),  # it would end in a free cell
        ([remove(RIGHT, 0)], "into piece 1 ('B') after 3 cells"),
        ([slide(UP, 1), slide((3, 0, 0), 0), slide(DOWN, 1)], "move 3 runs piece 1 ('B') into piece 0"),
        ([slide((1, 1, 0), 0)], "not along one axis"),
        ([remove((0, 0, 0), 0)], "not along one axis"),
        ([slide((True, 0, 0), 0)], "not three whole numbers"),
        ([slide((0.5, 0, 0), 0)], "not three whole numbers"),
        ([slide((0, 0, 10**12), 0)], "longer than any box"),
        ([slide(UP)], "names no piece"),
        ([slide(UP, 3)], "names piece 3, but the positions run from 0 to 2"),
        ([slide(UP, -1)], "names piece -1"),
        ([slide(UP, True)], "names piece true"),
        ([slide(UP, 0, 0)], "names a piece twice"),
        ([remove(UP, 0, 1, 2)], "leaves nothing behind"),
        (
            [remove(UP, 0), slide(UP, 0, 1)],
            "move 2 moves piece 1 ('B') with piece 0 ('A'), but they have come",
        ),
        ([remove(UP, 0)], "the moves end before piece 1 ('B') is apart from piece 2 ('C')"),
        ([remove(UP, 0, 1)], "the moves end before piece 0 ('A') is apart from piece 1 ('B')"),
        ([], "the moves end before"),
    ],
)
def test_each_wrong_move_is_named(moves, fault):
    assert fault in fault_of(moved(_row(), *moves))


def test_parts_that_have_come_apart_never_meet_again():
    assert fault_of(moved(_row(), remove(UP, 1), slide((5, 0, 0), 0), remove((0, 0, 10**12), 0))) is None


def test_placed_and_given_pieces_stay_and_stand_in_the_way():
    for packing in _row(placed=["B", "C"]), replace(_row(), given=(1, 2)):
        assert fault_of(moved(packing, remove(LEFT, 0))) is None
        assert "which is fixed" in fault_of(moved(packing, remove(UP, 1)))
        assert "into piece 1" in fault_of(moved(packing, remove(RIGHT, 0)))
        assert "the moves end before piece 0" in fault_of(moved(packing))
    assert '"given" names piece 7' in fault_of(replace(_row(), given=(7,)))


@pytest.mark.parametrize("side", SIDES)
def test_only_the_open_side_lets_a_piece_out(side):
    packing = boxed({"K": [(0, 0, 0)]}, (1, 1, 1), side)
    (way_out,) = straight_moves(packing)
    axis, sign = SIDES[side]
    assert way_out.by[axis] == sign
    for direction in DIRECTIONS:
        fault = fault_of(moved(packing, remove(direction, 0)))
        assert fault is None if direction == way_out.by else "into the walls after 1 cell" in fault


def test_a_lid_stops_a_straight_order_also_with_an_open_side():
    assert "into the walls" in fault_of(moved(drawer(), remove(UP, 0)))
    assert straight_moves(drawer()) is None
    assert why_no_order(drawer(), "top", ["K"]).endswith("K is blocked from above by the walls")
    assert not has_order(boxed({"K": [(0, 0, 0)]}, (1, 1, 1), "top"), "left")
    assert has_order(boxed({"K": [(0, 0, 0)]}, (1, 1), "left"))  # a flat piece may have to slide out


def test_only_a_group_may_stay_together():
    rings = moved(chain_links(), remove(DOWN, 2))
    assert fault_of(grouped(rings, A="cage", B="cage")) is None
    for groups in {}, {"A": "cage"}, {"A": "one", "B": "other"}, {"A": "cage", "C": "cage"}:
        assert "is apart from" in fault_of(grouped(rings, **groups))


def test_a_group_is_an_allowance_of_copies():
    cubes = packing_of({name: [(x, 0, 0)] for x, name in enumerate("ABCD")}, (4, 1, 1))
    pairs = moved(cubes, remove(UP, 0, 1))
    assert fault_of(grouped(pairs, A="one", C="one", B="other", D="other")) is None
    assert "than the groups hold" in fault_of(grouped(pairs, A="one", B="one", C="one"))


def test_a_piece_may_stay_in_the_fixed_body_only_with_its_own_group_and_no_walls():
    shapes = {"A": [(0, 0, 0)], "P": [(1, 0, 0)]}
    free, walled = packing_of(shapes, (2, 1, 1), ["P"]), boxed(shapes, (2, 1, 1), "top", ["P"])
    assert fault_of(moved(grouped(free, A="cage", P="cage"))) is None
    assert fault_of(moved(grouped(free, A="cage", P="other")))
    assert "apart from the walls" in fault_of(moved(grouped(walled, A="cage", P="cage")))


@pytest.mark.parametrize(
    ("level", "is_sound"),
    [
        ((2,), True),
        ((2, 1), True),
        ((2, 3), True),
        ((1,), False),
        ((), False),
        ((2, 4), False),
        ((2, 0), False),
    ],
)
def test_the_level_must_count_the_moves(level, is_sound):
    moves = slide(UP, 0), remove(UP, 0), slide(BACK, 1), slide(UP, 1), remove(FORWARD, 1)
    assert (fault_of(moved(_row(), *moves, level=level)) is None) == is_sound
    assert fault_of(replace(_row(), level=level)) == "it has a level, but no moves"


def test_huge_boxes_are_replayed_without_their_cells():
    packing = large_boxes()
    assert fault_of(moved(packing, *straight_moves(packing))) is None
    assert "after 1 cell" in fault_of(moved(packing, remove(UP, 0)))
    hook = packing_of(
        {"A": Box((10**6,) * 3), "L": [(0, 0, 10**7), (1, 0, 10**7), (0, 1, 10**7)]}, (10**8,) * 3
    )
    for move in remove(UP, 0), remove(DOWN, 1):
        assert "after 9000001 cells" in fault_of(moved(hook, move))
    with pytest.raises(TooLargeError, match="a box with an opening"):
        fault_of(moved(boxed({"A": Box((10**6,) * 3)}, (10**6,) * 3, "top")))


def _overlaps(packing, places, move):
    """By single steps, on sets of cells."""
    others = packing.board.walls.union(*(cells for at, cells in enumerate(places) if at not in move.pieces))
    distance = max(map(abs, move.by))
    unit = [part // distance for part in move.by]
    for _, at in product(range(distance), move.pieces):
        places[at] = {tuple(a + b for a, b in zip(cell, unit, strict=True)) for cell in places[at]}
        if places[at] & others:
            return True
    return False


def test_collisions_agree_with_single_steps_on_random_slides():
    outcomes = set()
    for seed in range(60):
        random, packing = Random(seed), random_packing(seed, (3, 3, 3), 1 + seed % 4, gaps=16)
        packing = replace(packing, board=replace(packing.board, opening=[None, "top"][seed % 2]))
        places, moves = [set(piece.cells) for piece in packing.pieces], []
        for _ in range(8):
            by = tuple(part * random.randint(1, 3) for part in random.choice(DIRECTIONS))
            move, after = slide(by, *random.sample(range(len(places)), random.randint(1, 2))), list(places)
            overlaps = _overlaps(packing, after, move)
            assert (" runs " in fault_of(moved(packing, *moves, move))) == overlaps
            outcomes.add(overlaps)
            if not overlaps:
                places, moves = after, [*moves, move]
    assert outcomes == {True, False}


def test_check_replays_the_moves_of_a_packing_in_the_puzzle_that_it_is_given():
    packing = drawer()
    assert packsat.check(packing.puzzle, packing) == []
    (fault,) = packsat.check(packing.puzzle, moved(packing, remove(UP, 0)))
    assert "into the walls" in fault
    open_box = moved(boxed({"K": [(1, 0, 0)]}, (2, 1, 1), "top"), remove(UP, 0))
    assert (packsat.check(open_box.puzzle, open_box), packsat.check(packing.puzzle, open_box)) == (
        [],
        [fault],
    )


def _stack_of_cubes(side):
    cells = product(range(side), repeat=3)
    return packing_of({str(at): Box((1, 1, 1), cell) for at, cell in enumerate(cells)}, (side,) * 3)


def test_the_work_on_a_straight_order_grows_in_step_with_the_pieces(monkeypatch):
    calls = Counter()

    def count_calls(owner, name):
        function = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *values: calls.update([name]) or function(*values))

    count_calls(Sight, "hidden_share")
    count_calls(replay, "steps_to_overlap")
    packing = _stack_of_cubes(9)
    built = with_straight_moves(packing, None, Budget())
    assert len(built.moves) == 728
    assert max(calls.values()) < 10 * 729
    # With so many pieces, the replay looks up their neighbours in runs.
    for at in 0, 363, 727:
        assert f"into piece {at + 1} " in fault_of(moved(packing, remove(UP, at)))


def test_the_time_limit_ends_a_straight_order_and_a_replay():
    spent = Budget()
    spent.stop()
    with pytest.raises(TimeLimitError):
        straight_moves(_row(), None, spent)
    with pytest.raises(TimeLimitError):
        fault_of(burr(), spent)
