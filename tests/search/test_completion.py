"""Completing partial packings, and judging packings that come from another puzzle."""

from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from random_puzzles import solved_puzzle, to_toml
from running import run

import packsat


def test_a_square_keeps_its_name_when_its_twin_is_given(in_scratch):
    Path("squares.txt").write_text("2 2\n2 2")
    Path("start.json").write_text('{"size":[4,2],"pieces":[{"name":"2x2","origin":[0,0],"size":[2,2]}]}')
    result = run("solve", "squares.txt", "--from", "start.json", "-f", "json", "--backend", "bitset")
    assert (result.exit_code, result.stdout.count('"2x2"')) == (0, 2)


def test_twins_keep_the_names_that_stored_packings_have():
    puzzle = packsat.loads(
        '[board]\nbox = [4, 2]\n[[pieces]]\nbox = [2, 2]\n[[pieces]]\nname = "2x2"\nbox = [2, 2]'
    )
    assert [piece.name for piece in puzzle.pieces] == ["2x2_2", "2x2_2"]


def cut_sheet(random):
    parts = [(random.randint(2, 4), random.randint(2, 3))]
    for _ in range(3):
        long, short = sorted(parts.pop(parts.index(max(parts, key=max))), reverse=True)
        cut = random.randrange(1, long)
        parts += [(cut, short), (long - cut, short)]
    return "\n".join(f"{width} {height}" for width, height in parts)


def lying(packing):
    """Copies may swap their names, so only the shapes say whether two packings agree."""
    return {piece.shape for piece in packing.pieces}


@pytest.mark.parametrize("seed", range(30))
def test_the_completions_are_the_packings_that_hold_the_start(seed):
    random = Random(seed)
    puzzle = packsat.loads(cut_sheet(random) if seed % 2 else to_toml(solved_puzzle(seed, True)[0]))
    options = {"backend": "bitset", "up_to": "none", "threads": 1}
    every = list(packsat.packings(puzzle, **options))
    for whole in random.sample(every, min(2, len(every))):
        start = replace(whole, pieces=tuple(piece for piece in whole.pieces if random.random() < 0.5))
        completed = list(packsat.packings(puzzle, start=start, **options))
        assert all(set(start.pieces) <= set(each.pieces) and each.size == start.size for each in completed)
        holding = [each for each in every if each.size == start.size and lying(start) <= lying(each)]
        assert lying(whole) in map(lying, completed)
        if not any(piece.distinct for piece in puzzle.pieces):
            assert len(completed) == len(holding)


def test_a_packing_cannot_bring_its_own_rules():
    puzzle = packsat.loads("2 2  3 3")
    with_gaps = packsat.fit(puzzle).packing
    assert "empty" in packsat.check(puzzle, with_gaps)[0]
    for search in packsat.solve, packsat.packings:
        with pytest.raises(packsat.InputError, match="has 15 cells, but the pieces have 13"):
            search(puzzle, start=with_gaps)


def test_a_packing_from_a_looser_puzzle_is_judged_by_this_one():
    sheet = packsat.loads("1 2  1 2")
    strict, loose = (packsat.load(sheet, box="2x2", gaps=gaps) for gaps in (None, True))
    packing = packsat.solve(loose, backend="bitset").packing
    assert packsat.check(strict, packing) == packsat.check(sheet, packing) == []
    assert packsat.solve(sheet, start=packing, backend="bitset").packing.board == strict.board
    assert "off the board" in packsat.check(packsat.load(strict, block=["0,0"]), packing)[0]


def test_any_gaps_and_one_gap_are_different_puzzles():
    any_gaps, one_gap = (packsat.load(pieces="tetrominoes", box="4x6", gaps=gaps) for gaps in (True, 1))
    assert len({any_gaps, one_gap}) == 2
    assert (packsat.count(any_gaps).count, packsat.count(one_gap).count) == (1014, 0)
