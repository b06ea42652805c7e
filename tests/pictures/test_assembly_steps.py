from functools import cache

import pytest
from picture_samples import chain_links, clamp, large_boxes, packing_of, random_packing
from step_replay import DOWN, MOVES, ReplayError, collision, replay

from packsat import render
from packsat.assembly.straight import has_order, straight_moves
from packsat.decoders.drawing.style import Style
from packsat.decoders.text import steps
from packsat.models.errors import InputError, InternalError, NoAssemblyOrderError
from packsat.models.shape import Box

INWARDS = {
    "top": (0, 0, -1),
    "bottom": (0, 0, 1),
    "front": (0, 1, 0),
    "back": (0, -1, 0),
    "left": (1, 0, 0),
    "right": (-1, 0, 0),
}


def _can_be_built(packing, directions):
    """Tries every order."""
    pieces = frozenset(frozenset(piece.cells) for piece in packing.pieces)

    @cache
    def finishes(built):
        filled = set().union(*built)
        fitting = (p for p in pieces - built if any(not collision(p, way, filled) for way in directions))
        return built == pieces or any(finishes(built | {piece}) for piece in fitting)

    return finishes(frozenset())


def _straight_steps(packing, side=None):
    """Unlike `render`, this tries no other slides."""
    return steps.draw(packing, Style(open=side))[0].content


def _replayed(packing, side=None):
    return replay(_straight_steps(packing, side))


@pytest.mark.parametrize("side", [None, *INWARDS])
def test_an_order_is_found_exactly_when_one_exists_and_it_replays(side):
    directions = [INWARDS[side]] if side else list(MOVES.values())
    outcomes = set()
    for seed in range(40):
        packing = random_packing(seed, (3, 3, 3), 5 + seed % 3, connected=seed % 4 > 0, gaps=seed % 5)
        possible = _can_be_built(packing, directions)
        outcomes.add(possible)
        assert has_order(packing, side) == possible
        if possible:
            moves = _replayed(packing, side)
            assert {move.cells for move in moves} == {frozenset(piece.cells) for piece in packing.pieces}
            assert {move.direction for move in moves} <= set(directions)
        else:
            with pytest.raises(NoAssemblyOrderError, match="is blocked"):
                _replayed(packing, side)
    assert outcomes == {True, False}


def test_pieces_go_in_from_above_when_they_all_can():
    packings = [random_packing(seed, (5, 3, 3), 4) for seed in range(20)]
    from_above = [packing for packing in packings if has_order(packing, "top")]
    assert from_above
    for packing in from_above:
        assert {move.direction for move in _replayed(packing)} == {DOWN}


def test_only_a_piece_that_must_goes_in_sideways():
    lifted = {piece.name: [(x, y + 1, z + 1) for x, y, z in piece.cells] for piece in clamp().pieces}
    packing = packing_of(lifted | {"F": Box((3, 2, 1))}, (3, 2, 4))
    sideways = [move.piece for move in _replayed(packing) if move.direction != DOWN]
    assert sideways in (["C"], ["T"])


def test_a_place_is_filled_before_it_is_hidden():
    # The wall stands lower than the cube, so an order by height would put it in first.
    shapes = {"W": Box((3, 1, 4)), "B": [(0, 1, 0)], "C": [(0, 1, 1)]}
    assert [move.piece for move in _replayed(packing_of(shapes, (3, 2, 4)))] == ["B", "C", "W"]


def test_low_comes_before_high_and_back_before_front():
    cubes = {f"{x}{y}{z}": [(x, y, z)] for x in range(2) for y in range(2) for z in range(2)}
    order = [move.piece for move in _replayed(packing_of(cubes, (2, 2, 2)))]
    assert order == ["010", "110", "000", "100", "011", "111", "001", "101"]


def test_an_interlocked_packing_names_only_the_pieces_that_block():
    with pytest.raises(NoAssemblyOrderError) as caught:
        _straight_steps(chain_links())
    expected = "no assembly order: A is blocked on every side by B; B is blocked on every side by A"
    assert str(caught.value).startswith(f"{expected}. ")
    assert "by one straight slide each" in str(caught.value)
    assert "`buildable`" in str(caught.value)


def test_a_box_that_is_open_at_the_top_forbids_a_sideways_slide():
    assert len(_replayed(clamp())) == 2
    with pytest.raises(NoAssemblyOrderError, match="through the top: C is blocked from above by T"):
        _replayed(clamp(), "top")


def test_placed_pieces_are_obstacles_and_get_no_step():
    packing = packing_of({"A": [(0, 0, 0)], "P": [(0, 0, 2)]}, (1, 1, 3), placed=["P"])
    assert [(move.piece, move.direction) for move in _replayed(packing)] == [("A", INWARDS["front"])]
    with pytest.raises(NoAssemblyOrderError, match="A is blocked from above by the placed P"):
        _replayed(packing, "top")


def test_flat_pieces_are_laid_in_from_above_even_inside_a_ring():
    ring = [(x, y, 0) for x in range(3) for y in range(3) if (x, y) != (1, 1)]
    packing = packing_of({"O": ring, "I": [(1, 1, 0)]}, (3, 3))
    assert [move.direction for move in _replayed(packing)] == [DOWN, DOWN]
    assert not has_order(packing, "left")


def test_large_boxes_are_ordered_without_their_cells():
    moves = straight_moves(large_boxes(), "top")
    assert sorted(move.pieces for move in moves) == [(1,), (2,), (3,)]  # the bottom slab is left


def test_a_straight_order_is_replayed_before_it_is_shown(monkeypatch):
    monkeypatch.setattr("packsat.assembly.straight.blockers", lambda shapes, axis: {1: [0, 0], -1: [0, 0]})
    with pytest.raises(InternalError, match="runs piece"):
        render(clamp(), "steps")


def test_an_unknown_side_is_refused():
    with pytest.raises(InputError, match="`open` must be one of"):
        has_order(clamp(), "lid")


def test_a_step_shows_the_piece_above_its_shaded_place_and_the_whole_comes_last():
    packing = packing_of({"A": [(0, 0, 0)], "B": [(1, 0, 0)]}, (2, 1, 1))
    second = r"""
Step 2 of 2
Piece B goes in from above, moving down (-z)
Cells: (1,0,0)

       +----+
      /    /|
     +----+ |
     |    | |
     |    | +
     |    |/
     +----+

  +----+----+
 / A  /\\\\/|
+----+----+\|
|    |\\\\|\|
| A  |\\\\|\+
|    |\\\\|/
+----+----+

Finished

"""
    assert render(packing, "steps").endswith(second + render(packing, "iso"))


def test_the_replay_notices_a_collision_and_a_missing_step():
    text = render(packing_of({"A": [(0, 0, 0)], "B": [(0, 0, 2)]}, (1, 1, 3)), "steps")
    with pytest.raises(ReplayError, match="step 2: piece B hits"):
        replay(text.replace("from above, moving down (-z)", "from below, moving up (+z)"))
    with pytest.raises(ReplayError, match="headings"):
        replay(text.partition("Step 2")[0])
