"""Known puzzles, the special cases, the limits, and what the commands say."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import product
from pathlib import Path

import pytest
from random_puzzles import to_toml
from running import assert_refused, run

import packsat
from packsat.models.errors import UndecidedError
from packsat.search.enumeration import Enumeration

pytestmark = pytest.mark.usefixtures("in_scratch")

BURR = "six-piece-burr-level-5"
RING = [[x, y, 1] for x, y in product(range(3), repeat=2) if (x, y) != (1, 1)]
LINK = [[x + 1, 1, z] for x, z in product(range(3), repeat=2) if (x, z) != (1, 1)]
CUBES = {"name": "C", "box": [1, 1, 1]}


def puzzle_of(board, *pieces):
    Path("puzzle.toml").write_text(to_toml({"board": board, "pieces": pieces}))
    return packsat.load("puzzle.toml")


def rings(*groups):
    """Two linked rings, and a loose one for each further group."""
    loose = [[x, y, z + 3 + 2 * at] for at in range(len(groups) - 2) for x, y, z in RING]
    pieces = [{"name": f"R{at}", "cells": RING, "group": group} for at, group in enumerate(groups)]
    return puzzle_of({"cells": RING + LINK + loose}, *pieces)


def tunnel(length=3, **board):
    return puzzle_of({"box": [length, 1, 1], "opening": [[0, 0, 1]], **board}, CUBES | {"count": length})


def buildable(puzzle, **options):
    return int(packsat.count(puzzle, buildable=True, **options))


@pytest.mark.parametrize(
    ("name", "counts", "built"),
    [
        pytest.param("six-piece-burr", (24, 2, 1), (24, 2, 1), marks=pytest.mark.slow),
        (BURR, (180, 15, 15), (12, 1, 1)),
        pytest.param("soma-lidded-box", (11520, 11520, 5760), (2098, 2098, 1049), marks=pytest.mark.slow),
    ],
)
def test_the_catalogue(name, counts, built):
    known = next(entry.counts for entry in packsat.catalogue() if entry.name == name)
    assert tuple(known.values()) == counts == tuple(packsat.count(name, up_to=each).count for each in known)
    assert tuple(buildable(name, up_to=each) for each in known) == built


def test_the_verdict_gives_the_level():
    result = run("solve", BURR, "--buildable", "--unique", "-o", "burr.json")
    assert result.exit_code == 0
    assert "exactly one buildable packing up to rotation and reflection, of level 5" in result.stderr
    assert json.loads(Path("burr.json").read_text())["level"] == [5]
    assert run("check", BURR, "burr.json").exit_code == 0


def test_a_level_leaves_out_branches_of_ones():
    assert packsat.solve(tunnel(), buildable=True, backend="bitset").packing.level == (1, 2, 2)


def test_a_no_says_what_was_not_tried():
    rings("", "")
    for mode in ["--buildable"], ["--buildable", "--all"], ["--buildable", "--unique"], ["-f", "steps"]:
        result = run("solve", "puzzle.toml", "--backend", "bitset", *mode)
        first, second = result.stderr.splitlines()
        assert (result.exit_code, "by slides" in first, "Twists and turns" in second) == (1, True, True)
    result = run("solve", "puzzle.toml", "--backend", "bitset", "--open", "top")
    assert (result.exit_code, "one straight slide each" in result.stderr) == (1, True)
    assert "--buildable" in result.stderr
    assert "no packing:" in run("solve", "mutilated-chessboard", "--buildable", "--all").stderr


def test_an_empty_list_is_explained_without_a_second_search_unless_it_was_resumed(monkeypatch):
    rings("", "")
    command = ["solve", "puzzle.toml", "--backend", "bitset", "--buildable", "--all", "-o", "all.json"]
    for _ in range(2):
        assert "by slides" in run(*command, "--checkpoint", "list.db").stderr
    monkeypatch.setattr("packsat.listing.find_packing", None)
    assert "by slides" in run(*command).stderr


def test_steps_fall_back_on_slides_also_for_a_saved_packing():
    assert run("solve", "six-piece-burr", "--backend", "bitset", "-o", "plain.json").exit_code == 0
    assert "moves" not in Path("plain.json").read_text()
    assert run("draw", "six-piece-burr", "plain.json", "-f", "steps").exit_code == 0
    assert "Left out 14 packings" in run("solve", BURR, "--all", "-f", "steps").stderr
    with pytest.raises(packsat.NoAssemblyOrderError, match="Twists and turns"):
        packsat.render(packsat.solve(rings("", ""), backend="bitset").packing, "steps")


@pytest.mark.slow
def test_a_straight_order_needs_no_compiled_code():
    program = (
        "import sys, packsat; assert packsat.solve('soma', buildable=True, backend='pysat').packing.moves; "
        "assert packsat.count('slothouber-graatsma', buildable=True, backend='pysat').count == 1; "
        "assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True, timeout=300)


@pytest.mark.parametrize(
    ("groups", "count"),
    [(("", ""), 0), (("a", "a"), 1), (("a", "b"), 0), (("", "a", "a"), 1), (("a", "b", ""), 0)],
)
def test_groups(groups, count):
    puzzle = rings(*groups)
    assert (packsat.count(puzzle).count, buildable(puzzle)) == (1, count)
    for packing in packsat.packings(puzzle, buildable=True):
        linked = [piece.name for piece in packing.pieces if piece.cells[0][2] < 3]
        assert [groups[int(name[1])] for name in linked] == ["a", "a"]


@pytest.mark.parametrize("grouped", ["L", "R"])
def test_a_mirror_image_need_not_come_apart(grouped):
    """A plain ring links either of two mirror twins, and shares a group with only one of them."""
    left = [*RING, [0, 0, 0], [-1, 0, 0]]
    right, links = [[9 - x, y, z] for x, y, z in left], [*LINK, *([9 - x, y, z] for x, y, z in LINK)]
    puzzle = puzzle_of(
        {"cells": left + right + links, "optional": links},
        {"name": "X", "cells": LINK, "group": "a"},
        *(
            {"name": name, "cells": cells, "group": "a" * (name == grouped)}
            for name, cells in [("L", left), ("R", right)]
        ),
    )
    assert [packsat.count(puzzle, up_to=each).count for each in ("none", "mirror")] == [2, 1]
    assert [buildable(puzzle, up_to=each) for each in ("none", "rotation", "mirror")] == [1, 1, 1]
    assert len(list(packsat.packings(puzzle, buildable=True))) == 1


def test_given_pieces_stand_in_the_way_as_placed_ones_do():
    puzzle = tunnel()
    for x, status in (2, "found"), (0, "none"):
        Path("start.json").write_text(
            json.dumps({"size": [3, 1, 1], "pieces": [{"name": "C", "cells": [[x, 0, 0]]}]})
        )
        (start,) = packsat.read_packings(puzzle, "start.json", partial=True)
        result = packsat.solve(puzzle, start=start, buildable=True, backend="bitset")
        assert result.status == status
        assert not result or (
            result.packing.given == (0,) and all(0 not in m.pieces for m in result.packing.moves)
        )


def test_open_says_that_it_knows_no_walls(caplog):
    puzzle_of({"cells": [[0, 0, 0], [1, 0, 0], [0, 0, 1]]}, CUBES | {"count": 3})
    for side, is_noted in ("bottom", False), ("top", True):
        assert run("solve", "puzzle.toml", "--backend", "bitset", "--open", side).exit_code == 0
        assert ("knows no walls" in caplog.text) == is_noted


def test_one_piece_and_flat_boards():
    alone = packsat.solve(puzzle_of({"box": [1, 1, 1]}, CUBES), buildable=True, backend="bitset").packing
    assert (alone.moves, alone.level) == ((), ())
    assert buildable("dominoes-6x6") == 930
    dominoes = {"box": [2, 1], "count": 2}
    for opening, count in ("top", 2), ("left", 2), ([[-1, 0]], 1), ([[0, 0, 1]], 0), ([], 0):
        assert buildable(puzzle_of({"box": [2, 2], "opening": opening}, dominoes), up_to="none") == count


def test_boxes_of_billions_of_cells():
    puzzle = puzzle_of({"box": [4000, 2000, 2000]}, {"box": [2000, 2000, 2000], "count": 2})
    assert buildable(puzzle) == 1
    assert packsat.solve(puzzle, buildable=True, backend="bitset").packing.level == (1,)


@pytest.mark.slow
def test_more_than_64_pieces():
    (packing,) = packsat.packings(tunnel(70), buildable=True)
    assert (packing.level[:3], sum(move.remove for move in packing.moves)) == ((1, 2, 2), 70)


def rattling():
    """Cubes that move about in a closed box have many states, and never come out."""
    return puzzle_of({"box": [3, 2, 1], "gaps": True, "opening": []}, CUBES | {"count": 2})


def test_past_the_memory_bound_the_answer_is_not_known(tune):
    assert buildable(rattling()) == 0
    tune(most_state_bytes=0)
    counted = packsat.count(rattling(), buildable=True)
    assert (counted.complete, "more states" in counted.reason) == (False, True)
    assert packsat.solve(rattling(), buildable=True, backend="bitset").status == "unknown"
    for command in ["count"], ["solve", "--all"], ["solve", "--unique"]:
        result = run(*command, "puzzle.toml", "--buildable")
        assert (result.exit_code, result.stdout, "more states" in result.stderr) == (3, "", True)


def test_a_list_goes_on_after_a_packing_whose_level_takes_too_many_states(monkeypatch):
    tunnel(4, gaps=True, box=[5, 1, 1])
    with_moves, seen = Enumeration._with_moves, []

    def failing_once(enumeration, packing):
        seen.append(packing)
        if len(seen) == 1:
            raise UndecidedError(1)
        return with_moves(enumeration, packing)

    monkeypatch.setattr(Enumeration, "_with_moves", failing_once)
    command = ["solve", "puzzle.toml", "--buildable", "--all", "-o", "all.json", "--checkpoint", "list.db"]
    result = run(*command)
    assert (result.exit_code, "list of 4 buildable packings" in result.stderr) == (3, True)
    assert (run(*command).exit_code, len(Path("all.json").read_text().splitlines())) == (0, 5)


def test_the_time_limit_ends_a_search_for_slides():
    puzzle = puzzle_of({"box": [4, 4, 4], "gaps": True, "opening": []}, CUBES | {"count": 12})
    counted = packsat.count(puzzle, buildable=True, time_limit=0.3, threads=1)
    assert (counted.complete, "time limit" in counted.reason) == (False, True)


def test_a_checkpoint_leaves_undecided_cubes_open(tune):
    tune(most_state_bytes=0, nodes_per_cube=20)
    count = ["count", BURR, "--buildable", "--checkpoint", "count.db"]
    listing = ["solve", BURR, "--buildable", "--all", "-o", "all.json", "--checkpoint", "list.db"]
    assert (run(*count).exit_code, run(*listing).exit_code) == (3, 3)
    with closing(sqlite3.connect("count.db")) as database:
        assert {(True,), (False,)} == set(database.execute("SELECT share IS NULL FROM cubes"))
    tune(most_state_bytes=10**6)
    assert (run(*count).stdout, run(*listing).exit_code) == ("1\n", 0)
    assert len(Path("all.json").read_text().splitlines()) == 1


def test_a_checkpoint_belongs_to_the_question():
    packsat.count(rings("", ""), checkpoint="rings.db")
    packsat.count(tunnel(), checkpoint="tunnel.db")
    for puzzle, file, options in [
        (rings("", ""), "rings.db", {"buildable": True}),
        (rings("a", "a"), "rings.db", {}),
        (tunnel(opening=[[2, 0, 1]]), "tunnel.db", {}),
    ]:
        with pytest.raises(packsat.InputError, match="belongs to another"):
            packsat.count(puzzle, checkpoint=file, **options)


def test_a_stored_list_of_straight_orders_can_be_finished(monkeypatch):
    command = ["solve", BURR, "--all", "-o", "all.steps", "--checkpoint", "list.db"]
    with monkeypatch.context() as patch:  # as the first release, which tried no slides
        patch.setattr("packsat.questions.always_comes_apart", lambda puzzle: True)
        assert run(*command).exit_code == 1
    assert run(*command).exit_code == 1
    assert_refused(run(*command, "--buildable"), "belongs to another command")


def test_an_estimate_is_of_the_buildable_packings():
    assert packsat.estimate(BURR, buildable=True).exact == 1


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["bitset", "pysat"])
def test_threads_and_processes_give_the_same_list(backend, tune):
    tune(nodes_per_cube=20, fewest_nodes_for_processes=0)
    one, three = (
        [
            (p, p.moves)
            for p in packsat.packings(BURR, buildable=True, up_to="none", backend=backend, threads=n)
        ]
        for n in (1, 3)
    )
    assert (len(one), one) == (12, three)


@pytest.mark.slow
def test_a_cluster():
    from distributed import Client

    with Client(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as client:
        assert buildable("soma-lidded-box", client=client) == 1049
        assert [packing.level for packing in packsat.packings(BURR, buildable=True, client=client)] == [(5,)]


@pytest.mark.parametrize("other", [["--open", "top"], ["--maximize", "cells"], ["--proof", "no.drat"]])
def test_options_that_ask_something_else_are_refused(other):
    assert_refused(run("solve", "soma", "--buildable", *other), "--buildable cannot be combined", other[0])
