"""What every way of searching must do: agree with the brute force."""

import json
from functools import cache

from brute_force import point
from random_puzzles import solved_puzzle, to_toml
from random_rules import ruled_puzzle

import packsat
from packsat.models.board import Board
from packsat.models.grids import RHOMBIC, TETRA_OCTA
from packsat.models.piece import Piece
from packsat.models.shape import shape_of

CONVENTIONS = ("none", "rotation", "mirror")
_FINE_GRIDS = {"rhombic": RHOMBIC, "tetra-octa": TETRA_OCTA}


@cache
def loaded(seed, with_features, grid):
    """All ways of searching meet the same puzzles and packings, so each is read only once."""
    return puzzle_of(solved_puzzle(seed, with_features, grid)[0], grid)


def puzzle_of(description, grid):
    if grid in _FINE_GRIDS:
        return _built(description, _FINE_GRIDS[grid])
    return packsat.loads(to_toml(description, grid))


def _built(description, lattice):
    """Only BurrTools files have these grids, and they lack some of the features."""

    def shape(entry):
        return shape_of(map(point, entry["cells"]), entry.get("colours", ()), lattice)

    def piece(entry):
        count = entry.get("count", 1)
        least, most = (0, None) if count == "any" else count if isinstance(count, list) else (count, count)
        at = frozenset(map(point, entry["at"])) if "at" in entry else None
        return Piece(
            shape(entry).at((0, 0, 0)),
            entry["name"],
            least,
            most,
            entry.get("turn", "any"),
            at,
            entry.get("distinct", False),
        )

    board = description["board"]
    fits = frozenset(map(tuple, board["fits"])) if "fits" in board else None
    optional = frozenset(map(point, board.get("optional", ())))
    return packsat.Puzzle(
        tuple(map(piece, description["pieces"])),
        Board(shape(board), len(board["cells"][0]) == 2, optional, board.get("gaps"), fits),
    )


def assert_agrees_with_brute_force(seed, with_features, grid="square", /, **options):
    description, brute = solved_puzzle(seed, with_features, grid)
    _assert_agrees(loaded(seed, with_features, grid), brute, to_toml(description, grid), options)


@cache
def loaded_with_rules(seed, grid="square"):
    description, rules, _ = ruled_puzzle(seed, grid)
    return packsat.load(puzzle_of(description, grid), rules=rules)


def assert_keeps_rules_as_the_brute_force(seed, grid="square", /, **options):
    description, rules, brute = ruled_puzzle(seed, grid)
    _assert_agrees(loaded_with_rules(seed, grid), brute, f"{rules}\n{to_toml(description, grid)}", options)


def _assert_agrees(puzzle, brute, text, options):
    for up_to in CONVENTIONS:
        classes = brute.classes(up_to)
        expected = set(classes.values())
        counted = packsat.count(puzzle, up_to=up_to, **options)
        assert (counted.count, counted.complete) == (len(expected), True), f"{up_to}\n{text}"
        listed = [classes[_read(brute, each)] for each in packsat.packings(puzzle, up_to=up_to, **options)]
        assert len(listed) == len(expected), f"{up_to}\n{text}"
        assert set(listed) == expected, f"{up_to}\n{text}"
    result = packsat.solve(puzzle, **options)
    assert result.status == ("found" if brute.packings else "none"), text
    assert result.packing is None or _read(brute, result.packing) in brute.packings, text


@cache
def _read(brute, packing):
    return brute.read(json.loads(packsat.render(packing, "json")))
