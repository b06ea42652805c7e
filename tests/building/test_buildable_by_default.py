"""With no option, `solve` and `hint` lead to a packing that can be put together, or say that they do not."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from random_puzzles import seeds, to_toml
from running import run
from slide_brute_force import built_puzzle

import packsat
from packsat.assembly.stacking import can_be_lowered
from packsat.assembly.straight import has_order

pytestmark = pytest.mark.usefixtures("in_scratch")

BURR, BOX = "six-piece-burr-level-5", "soma-lidded-box"
RING = [(x, y, 0) for x in range(3) for y in range(3) if (x, y) != (1, 1)]
LINK = [(x + 1, 1, y - 1) for x, y, _ in RING]
CHAIN = {
    "board": {"cells": [(x, y, z + 1) for x, y, z in RING + LINK]},
    "pieces": [{"cells": RING, "count": 2}],
}


def loaded(seed):
    description, builder = built_puzzle(seed)
    return packsat.loads(to_toml(description)), builder


def is_buildable(builder, packing):
    return builder.read(json.loads(packsat.render(packing, "json"))) in builder.levels


def followed(puzzle, start=None, **options):
    hints = [packsat.hint(puzzle, start=start, **options)]
    while hints[-1].place or hints[-1].take_back:
        hints.append(packsat.hint(puzzle, start=hints[-1].position, **options))
        assert not hints[-1].take_back
    return hints


@seeds(range(6), 72, long=300)
def test_solve_against_the_brute_force(seed):
    puzzle, builder = loaded(seed)
    result = packsat.solve(puzzle, seed=seed)
    assert is_buildable(builder, result.packing) == bool(builder.levels) == (not result.reason)
    assert not packsat.check(puzzle, result.packing)


@seeds(range(6), 72, long=300)
def test_hints_against_the_brute_force(seed):
    """They start from an empty board, and from all but one piece of any packing."""
    puzzle, builder = loaded(seed)
    random = Random(seed)
    packing = random.choice(list(packsat.packings(puzzle, up_to="none")))
    loose = packing.pieces[len(puzzle.placed) :]
    for pieces in (), tuple(random.sample(loose, max(len(loose) - 1, 0))):
        first, *later = followed(puzzle, replace(packing, pieces=pieces), seed=seed)
        if later:
            assert is_buildable(builder, later[-1].position) == bool(builder.levels)
            assert ("No packing" in first.advice) == (not builder.levels)
        if later and builder.levels:
            laid = builder.read(json.loads(packsat.render(replace(packing, pieces=pieces), "json")))
            assert len(first.take_back) == min(len(laid - each) for each in builder.levels)


@pytest.mark.parametrize("puzzle", [BURR, BOX])
def test_every_format_gets_the_same_kind_of_packing(puzzle):
    result = run("solve", puzzle, "--backend", "bitset", "-o", "packing.json")
    assert (result.exit_code, result.stderr.count("\n")) == (0, 1)
    assert json.loads(Path("packing.json").read_text())["moves"]
    assert run("check", puzzle, "packing.json").exit_code == 0
    assert "Step 2 of" in run("solve", puzzle, "--backend", "bitset", "-f", "html").stdout


@pytest.mark.slow
@pytest.mark.parametrize(("puzzle", "seed"), [(BURR, 0), (BOX, 0), (BOX, 1), (BOX, 2)])
def test_hints_end_in_a_buildable_packing_and_tell_of_the_order(puzzle, seed):
    hints = followed(puzzle, seed=seed)
    assert "order" in str(hints[0])
    assert packsat.render(hints[-2].position, "steps")
    assert packsat.render(replace(hints[-1].position, given=()), "steps")


def test_a_position_that_only_fits_on_paper_is_a_dead_end():
    (buildable,) = packsat.packings(BURR, buildable=True)
    locked = next(each for each in packsat.packings(BURR) if each != buildable)
    hint = packsat.hint(BURR, start=replace(locked, pieces=locked.pieces[:5]))
    assert hint.completions > 0 < len(hint.take_back)
    assert "cannot be put together" in str(hint)


def test_solve_goes_on_from_a_hinted_position_to_the_buildable_packing():
    position = packsat.hint(BURR, start=packsat.hint(BURR).position).position
    result = packsat.solve(BURR, start=position, backend="bitset")
    assert "come out again" in result.reason
    assert set(position.pieces) <= set(result.packing.pieces)
    assert result.packing.level == (5,)
    packsat.render(position, output="position.json")
    command = ["solve", BURR, "--from", "position.json", "--backend", "bitset"]
    assert "Step 2 of" in run(*command, "-f", "steps").stdout
    held = run(*command, "--buildable")
    assert (held.exit_code, "held where they are" in held.stderr) == (1, True)


def test_a_position_that_is_locked_itself_is_said_to_be():
    locked = packsat.solve(CHAIN).packing
    assert "position cannot be put together" in packsat.solve(CHAIN, start=locked).reason
    assert "position cannot be put together" in str(packsat.hint(CHAIN, start=locked))


def test_ctrl_c_keeps_the_packing_in_hand(monkeypatch, caplog):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("packsat.search.buildable.building.straight_one", interrupted)
    monkeypatch.setattr("os._exit", sys.exit)
    result = run("solve", BURR, "--backend", "bitset", "-f", "code")
    assert (result.exit_code, bool(result.stdout), "not known" in caplog.text) == (130, True, True)
    with pytest.raises(KeyboardInterrupt):
        packsat.solve(BURR, backend="bitset")


@pytest.mark.parametrize(
    "mode", [[], ["-f", "html"], ["--unique"], ["--maximize", "cells"], ["--proof", "p.drat"]], ids=str
)
def test_a_packing_that_cannot_be_built_is_shown_with_that_statement(mode, caplog):
    Path("chain.toml").write_text(packsat.dumps(CHAIN))
    result = run("solve", "chain.toml", *mode)
    assert (result.exit_code, bool(result.stdout)) == (0, True)
    (statement,) = caplog.messages
    assert "cannot be put together" in statement


@pytest.mark.parametrize("limit", [{"seconds_to_find_buildable": 0}, {"most_state_bytes": 0}], ids=str)
def test_a_limit_leaves_it_not_known(tune, limit):
    tune(**limit)
    result = packsat.solve(BURR, backend="bitset")
    assert (result.status, "not known" in result.reason) == ("found", True)
    assert "not known" in packsat.hint(BURR).advice


def test_a_solver_that_cannot_list_still_gives_a_packing():
    shut_in = {
        "board": {"box": [2, 2, 2], "opening": [[0, 0, 2]]},
        "pieces": [{"box": [2, 2, 1], "count": 2}],
    }
    assert "not known" in packsat.solve(shut_in, encoding="intervals").reason


def test_a_straight_order_costs_no_second_search(monkeypatch):
    monkeypatch.setattr("packsat.search.buildable.building.find_packing", None)
    monkeypatch.setattr("packsat.search.buildable.building.Enumeration", None)
    result = packsat.solve("soma", backend="bitset")
    assert (has_order(result.packing), result.packing.moves, result.reason) == (True, None, "")


@pytest.mark.parametrize("puzzle", ["ct", "kanoodle-pyramid"])
def test_instructions_prefer_lowering_each_piece_from_above(puzzle):
    options = {"backend": "bitset"}
    seed = next(s for s in range(99) if not can_be_lowered(packsat.solve(puzzle, seed=s, **options).packing))
    steps = run("solve", puzzle, "--backend", "bitset", "--seed", seed, "-f", "steps").stdout
    assert steps.count("from above") >= 12
    assert "tilted" not in steps


def test_a_list_for_one_side_turns_a_packing_before_it_leaves_it_out():
    """A quarter turn of the square brings its front to the left."""
    puzzle = packsat.load(pieces="pentominoes", box="5x5", spare=True)
    classes = list(packsat.packings(puzzle))
    Path("square.toml").write_text(packsat.dumps(puzzle))
    run("solve", "square.toml", "--all", "--open", "left", "-o", "all.json")
    shown = list(packsat.read_packings(puzzle, "all.json"))
    assert all(has_order(each, "left") for each in shown)
    suiting = sum(has_order(each, "left") or has_order(each, "front") for each in classes)
    assert len(shown) == suiting > sum(has_order(each, "left") for each in classes)
