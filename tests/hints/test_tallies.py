"""Tallies against the brute force, and as the command prints them."""

import csv
import sqlite3
from collections import Counter
from contextlib import closing
from functools import cache
from random import Random

import pytest
from contract import CONVENTIONS, puzzle_of
from random_puzzles import seeds, solved_puzzle
from random_rules import ruled_puzzle, with_twins
from running import assert_refused, run

import packsat
from packsat.search.running.checkpoints.checkpoint import Checkpoint

pytestmark = pytest.mark.usefixtures("in_scratch")

GRIDS = ["square", "square", "square", "hexagon", "triangle", "sphere"]
SPARES = """
[board]
box = [4, 3]
gaps = 1

[[pieces]]
set = "tetrominoes"
count = [0, 2]

[[pieces]]
set = "trominoes"
count = [0, 1]
"""


@cache
def expected_tallies(seed, has_rules):
    """A puzzle in which each kind has one name, and its rows for each tally and convention."""
    grid = GRIDS[seed % 6]
    description, brute = with_twins(Random(seed)) if seed % 6 == 0 else solved_puzzle(seed, True, grid)
    rules = []
    if has_rules:
        description, rules, brute = ruled_puzzle(seed, grid)
    name_of = {kind: name for name, kind in brute.kind_named.items()}
    pieces = [
        {**p, "name": name_of.get(brute.kind_named.get(p["name"]), p["name"])} for p in description["pieces"]
    ]
    placed = [piece["name"] for piece in pieces if "at" in piece]
    free = set(brute.colour).difference(*brute.outlines)

    def used(packing):
        names = [*placed, *(name_of[kind] for kind, _ in packing)]
        return " ".join(sorted(names, key=lambda name: (int(name.strip("pt")), name)))

    def gaps(packing):
        empty = free.difference(cell for _, cells in packing for cell, _ in cells)
        ordered = sorted(empty, key=lambda cell: [(each < 0, abs(each)) for each in cell])
        return " ".join(":".join(map(str, cell[: 2 if brute.flat else 3])) for cell in ordered)

    # A rule may name any copy, so each name stays known as that of a piece that is never used.
    unused = [{**p, "count": [0, 0]} for p in description["pieces"] if rules and "at" not in p]
    pieces += [p for p in unused if p["name"] not in name_of.values()]
    return packsat.load(puzzle_of({**description, "pieces": pieces}, grid), rules=rules), {
        (by, up_to): Counter(min(map(key, same)) for same in set(brute.classes(up_to).values()))
        for by, key in [("pieces", used), ("gaps", gaps)]
        for up_to in CONVENTIONS
    }


def assert_tallies_agree(seed, has_rules=False, **options):
    puzzle, tallies = expected_tallies(seed, has_rules)
    for (by, up_to), expected in tallies.items():
        result = packsat.tally(puzzle, by, up_to=up_to, **options)
        assert (result.rows, result.count, result.complete) == (expected, expected.total(), True), (by, up_to)
        assert list(result.rows.values()) == sorted(expected.values())


@seeds([0, 2, 6, 9, 10, 26], 64, long=240)
def test_against_the_brute_force(seed):
    assert_tallies_agree(seed)


@seeds([1, 25], 32, long=96)
def test_under_rules(seed):
    assert_tallies_agree(seed, has_rules=True, backend="cpsat" if seed % 8 == 7 else "auto")


@seeds([0], 16, long=48)
@pytest.mark.parametrize(
    "options", [{"backend": "cpsat"}, {"backend": "pysat"}, {"cubes": False}, {"symmetry": False}]
)
def test_other_searches(seed, options):
    assert_tallies_agree(seed, **options)


@seeds([0, 2], 24, long=96)
@pytest.mark.parametrize("way", [{"frontier_rows": 1e9}, {"nodes_per_cube": 2}])
def test_on_a_frontier_and_in_tiny_cubes(seed, way, tune):
    tune(**way)
    assert_tallies_agree(seed, threads=2)


def test_the_random_puzzles_have_classes_with_several_keys():
    tallies = [expected_tallies(seed, False)[1] for seed in [0, 2, 6, 9, 10, 26]]
    for by in "pieces", "gaps":
        assert any(len(each[by, "none"]) > len(each[by, "mirror"]) for each in tallies), by


def test_too_many_packings_to_list():
    dominoes = packsat.loads("[board]\nbox = [8, 8]\ngaps = 2\n[[pieces]]\nbox = [2, 1]\ncount = [31, 32]")
    rows = packsat.tally(dominoes, "gaps", up_to="none").rows
    assert (len(rows), rows[""], rows["0:0 0:1"]) == (32 * 32 + 1, 12_988_816, 12_988_816 // 2)


def test_the_command():
    lines = run("count", "calendar", "--gaps", "--by", "gaps").stdout.splitlines()
    assert lines[0] == "gaps,count"
    assert "Oct 6,7" in lines
    assert sum(int(count) for _, count in csv.reader(lines[1:])) == 59_787


def test_names_stay_text():
    text = "[board]\nbox = [2, 1]\n" + "".join(
        f"[[pieces]]\nname = '{name}'\nbox = [2, 1]\ncount = [0, 1]\ndistinct = true\n"
        for name in ("=1+1", '<b>,"')
    )
    assert run("count", "-", "--by", "pieces", stdin=text).stdout == 'pieces,count\n"<b>,""",1\n\'=1+1,1\n'
    assert "<b>," not in packsat.tally(packsat.loads(text), "pieces")._repr_html_()


def test_the_data_frame():
    frame = packsat.tally("six-piece-burr-level-5", "level").dataframe()
    assert frame.to_dict("list") == {"level": [5], "count": [1]}
    assert packsat.tally("mutilated-chessboard", "gaps").dataframe().columns.tolist() == ["gaps", "count"]


def test_from_a_position():
    puzzle = packsat.loads(SPARES)
    start = packsat.hint(puzzle).position
    rows = packsat.tally(puzzle, "pieces", start=start, up_to="none").rows
    completions = packsat.packings(puzzle, start=start, up_to="none")
    assert rows == Counter(" ".join(sorted(piece.name for piece in each.pieces)) for each in completions)


def test_a_tally_that_is_stopped_prints_no_rows():
    result = run("count", "one-sided-9x10", "--by", "pieces", "--time-limit", 0)
    assert (result.exit_code, result.stdout) == (3, "")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["soma", "--by", "piece"], "did you mean 'pieces'"),
        (["soma", "--by", "gaps", "--estimate"], "cannot be combined"),
        (["tetrahexes-coin", "--by", "level"], "--by level is for squares and cubes alone"),
    ],
)
def test_refusals(arguments, words):
    assert_refused(run("count", *arguments), words)


@pytest.fixture
def half_tallied(monkeypatch, tune):
    tune(nodes_per_cube=20)
    finish, left = Checkpoint.finish, iter(range(9, -1, -1))

    def finish_or_stop(self, *result):
        if next(left, None) == 0:
            raise KeyboardInterrupt
        finish(self, *result)

    monkeypatch.setattr(Checkpoint, "finish", finish_or_stop)
    puzzle = packsat.loads(SPARES)
    with pytest.raises(KeyboardInterrupt):
        packsat.tally(puzzle, "pieces", checkpoint="run.db", threads=1)
    return puzzle


def test_a_tally_resumes(half_tallied):
    whole = packsat.tally(half_tallied, "pieces")
    resumed, again = (packsat.tally(half_tallied, "pieces", checkpoint="run.db") for _ in range(2))
    assert resumed.rows == again.rows == whole.rows
    assert (resumed.stats["cubes"], again.stats["cubes"]) == (whole.stats["cubes"] - 9, 0)


def test_a_checkpoint_belongs_to_one_tally(half_tallied):
    with pytest.raises(packsat.InputError, match="another command"):
        packsat.tally(half_tallied, "gaps", checkpoint="run.db")
    with pytest.raises(packsat.InputError, match="belongs to another"):
        packsat.count(half_tallied, checkpoint="run.db")


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM totals WHERE id = (SELECT min(id) FROM totals)",
        "UPDATE totals SET totals = '{}'",
        "DROP TABLE totals",
    ],
)
def test_damaged_rows_are_noticed(half_tallied, damage):
    with closing(sqlite3.connect("run.db")) as database, database:
        database.execute(damage)
    with pytest.raises(packsat.InputError, match="damaged"):
        packsat.tally(half_tallied, "pieces", checkpoint="run.db")
