"""Seeded small puzzles with openings, groups, ranges and placed pieces, against a plain search."""

import json
from collections import Counter

import pytest
from random_puzzles import seeds, to_toml
from slide_brute_force import built_puzzle, first_split, stuck_parts

import packsat
from packsat.assembly.straight import has_order

BURR = "six-piece-burr-level-5"
CONVENTIONS = ("none", "rotation", "mirror")


def loaded(seed):
    puzzle, builder = built_puzzle(seed)
    return packsat.loads(to_toml(puzzle)), builder


@seeds(range(6), 72, long=300)
def test_counts(seed):
    puzzle, builder = loaded(seed)
    for up_to in CONVENTIONS:
        assert int(packsat.count(puzzle, buildable=True, up_to=up_to)) == builder.count(up_to, True), up_to
    assert int(packsat.count(puzzle)) == builder.count("mirror", False)


@seeds(range(6), 72, long=300)
def test_first_numbers(seed):
    puzzle, builder = loaded(seed)
    levels = {
        builder.read(json.loads(packsat.render(packing, "json"))): (*packing.level, 0)[0]
        for packing in packsat.packings(puzzle, buildable=True, up_to="none")
    }
    assert levels.keys() == builder.levels.keys()
    # Pieces that are all in one group need no move, whether or not they could be split.
    is_grouped = any(piece.group for piece in puzzle.pieces)
    assert all(level == builder.levels[key] or (is_grouped and not level) for key, level in levels.items())


@seeds([0, 1, 11], 72, long=300)
def test_tallies_by_level(seed):
    puzzle, _ = loaded(seed)
    for up_to in CONVENTIONS:
        listed = Counter(
            str((*each.level, 0)[0]) for each in packsat.packings(puzzle, buildable=True, up_to=up_to)
        )
        assert packsat.tally(puzzle, "level", up_to=up_to).rows == listed, up_to


@pytest.mark.slow
def test_a_burr_of_a_higher_level():
    def bodies(packing):
        return tuple(frozenset(piece.cells) for piece in packing.pieces)

    free = [each for each in packsat.packings(BURR) if not stuck_parts(bodies(each), each.pieces)]
    (built,) = packsat.packings(BURR, buildable=True)
    assert (free, built.level[0]) == ([built], first_split(bodies(built))[0])


@seeds(range(2), 48, long=120)
def test_solve(seed):
    puzzle, builder = loaded(seed)
    result = packsat.solve(puzzle, buildable=True, backend="bitset")
    assert result.status == ("found" if builder.levels else "none")
    assert not result or (result.packing.moves is not None and not packsat.check(puzzle, result.packing))
    if any(map(has_order, packsat.packings(puzzle))):
        assert has_order(result.packing), "a straight order is preferred"


@seeds(range(1), 16, long=40)
@pytest.mark.parametrize(
    "options",
    [{"backend": "cpsat"}, {"backend": "pysat"}, {"symmetry": False}, {"cubes": False}, {"threads": 3}],
    ids=str,
)
def test_every_way_to_search(seed, options, tune):
    tune(nodes_per_cube=2, words_per_call=50)
    puzzle, builder = loaded(seed)
    up_to = CONVENTIONS[seed % 3]
    assert int(packsat.count(puzzle, buildable=True, up_to=up_to, **options)) == builder.count(up_to, True)
    listed = packsat.packings(puzzle, buildable=True, up_to=up_to, **options)
    assert len(list(listed)) == builder.count(up_to, True)
