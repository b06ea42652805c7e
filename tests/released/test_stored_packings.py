"""JSON packings and codes that a release wrote must be read whole, and a packing must keep its code.

packings.toml describes the stored files. They must never be written again.
"""

import json
import shutil
import tomllib
from itertools import product
from pathlib import Path

import pytest

import packsat

HERE = Path(__file__).parent
STORED = tomllib.loads((HERE / "packings.toml").read_text())

pytestmark = pytest.mark.parametrize("name", STORED)


@pytest.fixture
def puzzle(name, in_scratch):
    shutil.copytree(HERE / "puzzles", ".", dirs_exist_ok=True)
    return packsat.load(**STORED[name]["puzzle"])


def records(name):
    return [json.loads(line) for line in (HERE / f"packings/{name}.json").read_text().splitlines()]


def cells_in(piece):
    """Returns the cells of a JSON piece, with three coordinates each."""
    if "cells" in piece:
        cells = piece["cells"]
    else:
        cells = product(
            *(range(low, low + side) for low, side in zip(piece["origin"], piece["size"], strict=True))
        )
    return sorted((*cell, 0)[:3] for cell in cells)


def stored_pieces(record):
    return [(piece["name"], cells_in(piece)) for piece in record["pieces"]]


def read_pieces(packing):
    return [(piece.name, sorted(piece.cells)) for piece in packing.pieces]


def test_json_is_read_whole(name, puzzle):
    packings = packsat.read_packings(puzzle, HERE / f"packings/{name}.json")
    for packing, record in zip(packings, records(name), strict=True):
        assert (list(packing.size), read_pieces(packing)) == (record["size"], stored_pieces(record))
        assert ("moves" in record) == ("--buildable" in STORED[name].get("options", ""))
        assert [(list(move.pieces), list(move.by), move.remove) for move in packing.moves or ()] == [
            (move["pieces"], move["by"], move.get("remove", False)) for move in record.get("moves", ())
        ]
        assert packing.level == (tuple(record["level"]) if "level" in record else None)
        assert list(packing.given) == record.get("given", [])
        assert record.items() <= json.loads(packsat.render(packing, "json")).items()


def test_codes_are_read_whole(name, puzzle):
    packings = packsat.read_packings(puzzle, HERE / f"packings/{name}.code")
    for packing, record in zip(packings, records(name), strict=True):
        assert list(packing.size) == record["size"]
        assert sorted(read_pieces(packing)) == sorted(stored_pieces(record))


def test_a_packing_keeps_its_code(name, puzzle):
    packings = packsat.read_packings(puzzle, HERE / f"packings/{name}.json")
    codes = "".join(packsat.render(packing, "code") for packing in packings)
    assert codes == (HERE / f"packings/{name}.code").read_text()
