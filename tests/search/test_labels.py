"""Packings that leave different labels showing are different, however symmetric the board is."""

import json
from collections import Counter
from dataclasses import replace
from functools import cache
from random import Random

import pytest
from contract import CONVENTIONS, loaded
from interrupting import half_done
from pysat.solvers import Solver
from random_puzzles import seeds, solved_puzzle
from running import assert_refused, run

import packsat

CALENDAR = {
    "board": {
        "picture": ".#####.\n#######\n#######\n#######\n#######\n.#####.\n.#####.",
        "labels": """
            . Jan Feb Mar Apr May .
            Jun Jul Aug Sep Oct Nov Dec
            1 2 3 4 5 6 7
            8 9 10 11 12 13 14
            15 16 17 18 19 20 21
            . 22 23 24 25 26 .
            . 27 28 29 30 31 .""",
        "gaps": 2,
    },
    "pieces": [{"set": "a-puzzle-a-day"}],
}


def test_each_date_of_a_symmetric_calendar_has_its_row():
    rows = packsat.tally(CALENDAR, "gaps").rows
    assert rows["May 1"] == rows["Jan 7"] == 57
    for showing in ("May 1", "Mar 4", "Jan May"):  # the last two are their own mirror images
        assert rows[showing] == int(packsat.count(packsat.load(CALENDAR, block=showing)))


@cache
def labelled(seed):
    """Some cells have no label, and some share one. It also gives the labels showing in each packing."""
    key, random = (
        (8 * seed + 2, True, ["square", "square", "hexagon", "triangle", "sphere"][seed % 5]),
        Random(seed),
    )
    puzzle, brute = loaded(*key), solved_puzzle(*key)[1]
    words = random.choice(["a", "ab", "abcdefghijklmnopqrstuvwxyz"])
    labels = {cell: random.choice(words) for cell in sorted(brute.colour) if random.random() < 0.7}
    board = replace(puzzle.board, labels=tuple((word, cell) for cell, word in labels.items()))

    def showing(packing):
        covered = {cell for _, cells in packing for cell, _ in cells}.union(*brute.outlines)
        return tuple(sorted(word for cell, word in labels.items() if cell not in covered))

    return replace(puzzle, board=board), brute, showing


@seeds(range(6), 40, long=150)
@pytest.mark.parametrize("frontier_rows", [0, 1e9])
def test_against_the_brute_force(seed, frontier_rows, tune):
    tune(frontier_rows=frontier_rows)
    puzzle, brute, showing = labelled(seed)
    for up_to in CONVENTIONS:
        class_of = {packing: (same, showing(packing)) for packing, same in brute.classes(up_to).items()}
        expected = Counter(set(class_of.values()))
        listed = (json.loads(packsat.render(each, "json")) for each in packsat.packings(puzzle, up_to=up_to))
        assert Counter(class_of[brute.read(each)] for each in listed) == expected
        assert int(packsat.count(puzzle, up_to=up_to)) == len(expected)
        by_labels = Counter()
        for key, count in packsat.tally(puzzle, "gaps", up_to=up_to).rows.items():
            by_labels[tuple(word for word in key.split() if word.isalpha())] += count
        assert by_labels == Counter(words for _, words in expected)
    formula = packsat.encode(puzzle)
    formula.cnf.append([1, -1])  # an added clause makes it search the formula itself
    assert int(formula.count()) == len(expected)


@pytest.mark.slow
def test_labels_do_not_make_a_count_visit_every_packing(tune):
    tune(frontier_rows=1e9)
    labels = "\n".join(" ".join(f"{row}{column}" for column in range(6)) for row in "abcdef")
    board = {"box": [6, 6], "gaps": 2, "labels": labels}
    puzzle = packsat.load({"board": board, "pieces": [{"box": [2, 1], "count": 17}]})
    rows = packsat.tally(puzzle, "gaps")
    counted = packsat.count(puzzle)
    assert ("states" in rows.stats, "states" in counted.stats, rows.count) == (True, True, counted.count)
    tune(frontier_rows=0)
    assert packsat.tally(puzzle, "gaps").rows == rows.rows
    for showing in ("a0 a1", "a2 a3", "a0 a5"):
        assert rows.rows[showing] == int(packsat.count(packsat.load(puzzle, block=showing)))


def test_a_formula_with_symmetry_breaking_keeps_a_packing_for_each_label():
    board = {"box": [3, 1], "gaps": 1, "labels": "a b c"}
    formula = packsat.encode({"board": board, "pieces": [{"box": [2, 1]}]}, symmetry=True)
    with Solver(bootstrap_with=formula.cnf) as solver:
        assert len({formula.decode(model) for model in solver.enum_models()}) == 2


def test_the_seeds_have_labels_that_matter():
    def matters(puzzle, brute, showing):
        return any(len(set(map(showing, same))) > 1 for same in brute.classes("mirror").values())

    assert sum(matters(*labelled(seed)) for seed in range(6)) >= 2


@pytest.mark.usefixtures("small_cubes")
def test_a_checkpoint_belongs_to_its_labels(in_scratch, monkeypatch):
    plain = packsat.load(pieces="tetrominoes", box="4x6", gaps=True)
    marked = replace(plain, board=replace(plain.board, labels=(("a", (0, 0, 0)),)))
    for name, puzzle in {"plain.toml": plain, "marked.toml": marked}.items():
        (in_scratch / name).write_text(packsat.dumps(puzzle))
        half_done(monkeypatch, "count", name, checkpoint=f"{name}.db", cubes=1)
    assert_refused(run("count", "plain.toml", "--checkpoint", "marked.toml.db"), "another puzzle")
    assert_refused(run("count", "marked.toml", "--checkpoint", "plain.toml.db"), "another puzzle")
    assert int(packsat.count(marked, checkpoint="marked.toml.db")) == int(packsat.count(marked))
