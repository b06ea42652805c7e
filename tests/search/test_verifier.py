"""Each fault that the verifiers must find."""

import json

import numpy as np
import pytest
from random_puzzles import solved_puzzle, to_toml
from running import assert_refused, run

import packsat
from packsat.decoders.drawing.style import Style
from packsat.decoders.records.bulk import BulkLines
from packsat.decoders.rendering import Renderer
from packsat.listing import Listing
from packsat.models.board import Board
from packsat.models.checks import verifier
from packsat.models.packing import PlacedPiece
from packsat.models.shape import Box
from packsat.questions import question_of, search_for
from packsat.search.enumeration import Enumeration

PUZZLE = """
[board]
picture = "###+\\n####"
[[pieces]]
name = "V"
picture = "#.\\n##"
turn = "none"
[[pieces]]
name = "D"
box = [2, 1]
count = 2
"""
V = {"name": "V", "cells": [[0, 0], [1, 0], [0, 1]]}
TOP = {"name": "D", "cells": [[1, 1], [2, 1]]}
LOW = {"name": "D", "cells": [[2, 0], [3, 0]]}


def checked(tmp_path, pieces, size=(4, 2), puzzle=PUZZLE):
    (tmp_path / "puzzle.toml").write_text(puzzle)
    return run("check", tmp_path / "puzzle.toml", "-", stdin=json.dumps({"size": size, "pieces": pieces}))


def test_a_sound_packing(tmp_path):
    assert checked(tmp_path, [V, TOP, LOW]).exit_code == 0


@pytest.mark.parametrize(
    ("pieces", "fault"),
    [
        ([V, TOP], "needs 2"),
        ([V, TOP, LOW, LOW], "only 2"),
        ([V, TOP, TOP], "overlap"),
        ([V, TOP, {**LOW, "name": "E"}], "no piece 'E'"),
        ([V, TOP, {**LOW, "cells": [[3, 0], [4, 0]]}], "off the board"),
        ([V, TOP, {**LOW, "cells": [[3, 0], [3, 1]]}], "[2, 0] is empty"),
        ([V, TOP, {**LOW, "cells": [[2, 0], [3, 1]]}], "shape"),
        ([V, TOP, {**LOW, "cells": [[2, 0], [2, 0]]}], "shape"),
        ([V, TOP, {**LOW, "cells": [[2, 0, 0], [2, 0, 1]]}], "shape"),
        ([V, TOP, {**LOW, "colours": ["red", ""]}], "shape"),
        ([{**V, "cells": [[0, 0], [1, 1], [0, 1]]}, TOP, LOW], "shape"),
        ([{**V, "cells": [*V["cells"], [0, 0]]}, TOP, LOW], "overlap"),
    ],
)
def test_faults(tmp_path, pieces, fault):
    result = checked(tmp_path, pieces)
    assert (result.exit_code, fault in result.stdout) == (1, True), result.stdout


def test_a_wrong_size(tmp_path):
    assert "size" in checked(tmp_path, [V, TOP, LOW], size=(2, 4)).stdout


def test_a_solid_piece_is_never_mirrored():
    packing = json.loads(packsat.render(packsat.solve("soma", backend="bitset").packing, "json"))
    for piece in packing["pieces"]:
        piece["cells"] = [[2 - x, y, z] for x, y, z in piece["cells"]]
    assert "shape" in run("check", "soma", "-", stdin=json.dumps(packing)).stdout


@pytest.mark.parametrize(
    ("board", "piece", "cells", "fault"),
    [
        ("gaps = 1", "count = 'any'", None, "at most 1"),
        ("gaps = true", "at = [[1, 0], [2, 0]]", [[0, 0], [1, 0]], "not where"),
        ("gaps = true\ncolours = ['a', 'b', '']", "colours = ['b', '']", [[0, 0], [1, 0]], "'b' on 'a'"),
    ],
)
def test_faults_against_rules(tmp_path, board, piece, cells, fault):
    puzzle = f"[board]\ncells = [[0, 0], [1, 0], [2, 0]]\n{board}\n"
    puzzle += f"[[pieces]]\nname = 'D'\ncells = [[0, 0], [1, 0]]\n{piece}"
    colours = {"colours": ["b", ""]} if "colours" in piece else {}
    result = checked(tmp_path, [{"name": "D", "cells": cells, **colours}] if cells else [], (3, 1), puzzle)
    assert (result.exit_code, fault in result.stdout) == (1, True), result.stdout


@pytest.mark.parametrize(
    ("origin", "size", "fault"),
    [([1, 0], [9, 2], "overlap"), ([8, 0], [9, 2], "off"), ([2, 0], [10, 2], "empty")],
)
def test_faults_of_rectangles(tmp_path, origin, size, fault):
    pieces = [
        {"name": "2x2", "origin": [0, 0], "size": [2, 2]},
        {"name": "7x2", "origin": origin, "size": [7, 2]},
    ]
    assert fault in checked(tmp_path, pieces, size, "2 2 7 2").stdout


@pytest.mark.parametrize(
    "text",
    [
        "",
        "{",
        "[1]",
        '{"size": [3], "pieces": []}',
        '{"size": [3, 3, 3], "pieces": [{}]}',
        "1z",
        "9a",
        "[" * 10**5,
    ],
)
def test_unreadable_packings(text):
    assert_refused(run("check", "soma", "-", stdin=text), "standard input")


@pytest.mark.parametrize("axis", range(3))
def test_a_long_strip_is_swept_along_its_length(axis, monkeypatch):
    def cell(along, across):
        return tuple(along if each == axis else across for each in range(3))

    board = Board(Box(cell(100, 1)), False)
    pieces = [PlacedPiece(str(step), Box((1, 1, 1)).at(cell(step, 0))) for step in [*range(100), 50]]
    calls, shared = [], verifier._shared_volume
    monkeypatch.setattr(verifier, "_shared_volume", lambda *pair: calls.append(pair) or shared(*pair))
    assert list(verifier._box_faults(board, pieces)) == ["pieces '50' and '50' overlap"]
    assert len(calls) < 200


def test_the_batch_verifier_rejects_any_one_changed_placement():
    plan, rows = next(Enumeration(search_for(question_of(packsat.load("soma")), "list", {})).batches())
    bulk = BulkLines(plan.layout, "code")
    assert len(bulk.lines(rows)) == len(rows)
    for other in range(plan.layout.model.placement_count + 1):
        changed = rows[:1].copy()
        changed[0, 2] = other
        assert (bulk.lines(changed) is None) == (other != rows[0, 2])
    assert bulk.lines(np.vstack([rows, changed])) is None


@pytest.mark.parametrize("format", ["code", "json"])
@pytest.mark.parametrize("seed", range(32))
def test_lines_in_bulk_equal_single_ones_and_read_back(tmp_path, format, seed):
    description = solved_puzzle(seed, True)[0]
    nameless = [
        {key: value for key, value in piece.items() if key != "name" or seed % 4 == 0}
        for piece in description["pieces"]
    ]
    puzzle = packsat.loads(to_toml({**description, "pieces": nameless}))
    packings = list(packsat.packings(puzzle))
    listing = Listing(question_of(puzzle), {}, Renderer(format, Style(), gzip=False))
    lines = [line for batch in listing.pictures() for line in batch]
    assert lines == [packsat.render(packing, format) for packing in packings]
    (tmp_path / "saved").write_text("".join(lines))
    read = packsat.read_packings(puzzle, tmp_path / "saved") if lines else []
    assert [set(packing.pieces) for packing in read] == [set(packing.pieces) for packing in packings]
