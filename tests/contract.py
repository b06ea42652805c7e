"""What every way of searching must do: agree with the brute force."""

import json
from functools import cache

from random_puzzles import solved_puzzle, to_toml

import packsat

CONVENTIONS = ("none", "rotation", "mirror")

# All ways of searching meet the same puzzles and packings, so each is read only once.
_loads = cache(packsat.loads)


def assert_agrees_with_brute_force(seed, with_rules, /, **options):
    description, brute = solved_puzzle(seed, with_rules)
    text = to_toml(description)
    puzzle = _loads(text)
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
