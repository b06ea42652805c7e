"""Hints from seeded random positions, against the brute force."""

import json
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

import pytest
from contract import loaded, loaded_with_rules
from random_puzzles import seeds, solved_puzzle
from random_rules import ruled_puzzle
from running import assert_refused, run

import packsat
from packsat.assembly.stacking import can_be_lowered
from packsat.models.shape import shape_of
from packsat.search.buildable.building import may_be_unbuildable

pytestmark = pytest.mark.usefixtures("in_scratch")

GRIDS = ["square", "square", "hexagon", "square", "triangle", "sphere"]


@cache
def random_position(seed, has_rules=False):
    """Pieces are laid at random, whether or not they lead anywhere."""
    key, random = (seed, seed % 4 > 0, GRIDS[seed % 6]), Random(seed)
    puzzle, brute = loaded(*key), solved_puzzle(*key)[1]
    if has_rules:
        puzzle, brute = loaded_with_rules(seed, key[2]), ruled_puzzle(seed, key[2])[2]
    name_of = {kind: name for name, kind in brute.kind_named.items()}
    free = set(brute.colour).difference(*brute.outlines)
    placements = sorted(
        (name_of[kind], sorted(painted)) for cell in free for kind, _, painted in brute._placements_from(cell)
    )
    pieces, used = [], Counter()
    for name, painted in random.sample(placements, len(placements))[: random.choice([2, 8, 1000, 1000])]:
        cells, colours = zip(*painted, strict=True)
        kind = brute.kind_named[name]
        if free.issuperset(cells) and used[kind] < brute.bounds[kind][1]:
            pieces.append(packsat.PlacedPiece(name, shape_of(cells, colours, puzzle.lattice)))
            free.difference_update(cells)
            used[kind] += 1
    return puzzle, brute, packsat.Packing(puzzle, puzzle.board, tuple(pieces))


def read(brute, position):
    return brute.read(json.loads(packsat.render(position, "json")))


def completions(brute, pieces):
    return [packing for packing in brute.packings if packing.issuperset(pieces)]


def assert_hints_lead_to_a_packing(seed, counts=True, has_rules=False, **options):
    puzzle, brute, position = random_position(seed, has_rules)
    laid = read(brute, position)
    hint = packsat.hint(puzzle, start=position, **options)
    if not brute.packings:
        assert (hint.status, hint.completions, hint.position) == ("none", 0, None)
        return
    most_kept = max(len(packing & laid) for packing in brute.packings)
    assert len(hint.take_back) == len(laid) - most_kept
    while True:
        assert hint.completions == len(completions(brute, laid)) or not (counts or hint.completions == 0)
        kept = laid - read(brute, replace(position, pieces=hint.take_back))
        laid, ways = read(brute, hint.position), completions(brute, kept)
        assert (hint.place is None) == (kept in brute.packings)
        assert laid - kept == read(brute, replace(position, pieces=(hint.place,) if hint.place else ()))
        assert laid >= kept
        if hint.place is None:
            break
        if counts:
            most = max(Counter(piece for way in ways for piece in way - kept).values())
            assert hint.remaining == len(completions(brute, laid))
            is_pile = puzzle.lattice.has_balls and puzzle.board.shape.size[2] > 1
            assert hint.remaining == most or may_be_unbuildable(puzzle) or is_pile  # it must also go in now
            assert hint.is_forced == (hint.remaining == len(ways))
        hint = packsat.hint(puzzle, start=hint.position, **options)
        assert not hint.take_back
    assert packsat.check(puzzle, hint.position) == []


@seeds([1, 2, 3], 32, long=72)
def test_under_rules(seed):
    assert_hints_lead_to_a_packing(seed, has_rules=True, backend=["auto", "cpsat", "auto", "pysat"][seed % 4])


@seeds([1, 3, 7], 32, long=72)
def test_completions_under_rules(seed):
    puzzle, brute, position = random_position(seed, has_rules=True)
    position = replace(position, pieces=position.pieces[:2])
    expected = completions(brute, read(brute, position))
    assert packsat.count(puzzle, start=position, up_to="none").count == len(expected)
    assert bool(packsat.solve(puzzle, start=position)) == bool(expected)


@seeds([*range(6), 16, 28, 65], 80, long=300)
def test_following_hints(seed):
    assert_hints_lead_to_a_packing(seed)


@seeds([16], 24, long=60)
@pytest.mark.parametrize("backend", ["cpsat", "pysat"])
def test_on_the_other_back_ends(seed, backend):
    assert_hints_lead_to_a_packing(seed, backend=backend)


@seeds([1, 28], 60)
def test_where_searches_would_be_long(seed, tune):
    tune(seconds_to_count_completions=-1, short_search_seconds=-1)
    assert_hints_lead_to_a_packing(seed, counts=False)


def test_the_positions_reach_the_hard_cases():
    shortfalls = set()
    for _, brute, position in map(random_position, [*range(6), 16, 28]):
        laid = read(brute, position)
        shortfalls |= {min(len(laid - packing) for packing in brute.packings)} if brute.packings else set()
    assert {0, 1, 2} <= shortfalls


def position_file(size, **pieces):
    entries = [{"name": name.rstrip("_"), "cells": cells} for name, cells in pieces.items()]
    Path("position.json").write_text(json.dumps({"size": size, "pieces": entries}))
    return "position.json"


def test_a_dead_end_in_words_and_in_json():
    file = position_file([3, 20], X=[[1, 0], [0, 1], [1, 1], [2, 1], [1, 2]])
    result = run("hint", "pentominoes-3x20", "--from", file)
    assert result.exit_code == 0
    assert result.stderr.startswith("This is a dead end. Take back X.\nThen place ")
    picture, new = result.stdout.partition("Hint: take back X, then ")[0], result.stdout.split("New: ")[1]
    assert set(picture.split()) == {".", f"{new.strip()}*"}
    answer = json.loads(run("hint", "pentominoes-3x20", "--from", file, "--json").stdout)
    assert (answer["completions"], answer["take_back"], len(answer["place"]["cells"])) == (0, ["X"], 5)


@pytest.mark.slow
def test_copies_are_told_apart_and_many_completions_are_counted():
    dominoes = packsat.load("dominoes-8x8")
    name = dominoes.pieces[0].name
    file = position_file([8, 8], **{name: [[1, 0], [2, 0]], f"{name}_": [[0, 1], [0, 2]]})
    assert f"Take back the {name} on (" in run("hint", "dominoes-8x8", "--from", file).stderr
    hint = packsat.hint(dominoes)
    assert (hint.completions, hint.remaining) == (12_988_816, 12_988_816 // 2)


def test_exits():
    Path("solved.json").write_text(run("solve", "soma", "-f", "json").stdout)
    solved = run("hint", "soma", "--from", "solved.json", "--json")
    assert (solved.exit_code, json.loads(solved.stdout)["place"]) == (0, None)
    assert run("hint", "mutilated-chessboard").exit_code == 1
    stopped = run("hint", "soma", "--time-limit", 0)
    assert (stopped.exit_code, stopped.stdout) == (3, "")
    assert_refused(run("hint", "soma", "--json", "--gzip"), "--output")
    assert_refused(run("hint", "-", stdin="2 2  2 2"), "needs a board")


@pytest.mark.parametrize(
    "name", ["kanoodle-pyramid", pytest.param("iq-puzzler-pro-pyramid", marks=pytest.mark.slow)]
)
def test_the_hints_for_a_pyramid_can_each_be_lowered_onto_what_is_there(name):
    position, puzzle = None, packsat.load(name)
    while (hint := packsat.hint(puzzle, start=position)).place:
        position = hint.position
        filled = {cell for piece in position.pieces for cell in piece.cells}
        under = {it for cell in filled for it in puzzle.lattice.neighbours(cell) if it[2] < cell[2]}
        assert under & set(puzzle.board.cells) <= filled
        assert hint.advice == ""
    assert len(position.pieces) == 12
    assert can_be_lowered(replace(position, given=()))


def test_a_hint_for_a_pile_says_if_pieces_must_be_tilted_in():
    solution = next(each for each in packsat.packings("kanoodle-pyramid") if can_be_lowered(each))
    top = max(solution.pieces, key=lambda piece: max(z for _, _, z in piece.cells))
    hint = packsat.hint("kanoodle-pyramid", start={top.name: top.cells})
    assert (hint.take_back, hint.place.shape.origin[2]) == ((), 0)
    assert "tilted in" in hint.advice
