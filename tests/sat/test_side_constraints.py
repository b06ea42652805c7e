"""`formula.packings()` and `formula.count()`, after the user has added to the formula."""

import json
from copy import deepcopy
from random import Random

import numpy as np
import pytest
from brute_force import BruteForce
from random_puzzles import solved_puzzle, to_toml
from sat_samples import SEVERAL_SHEETS, THREE_RECTANGLES, dominoes

import packsat
from packsat.search.live_model import candidates
from packsat.search.live_model.enumeration import ModelEnumeration

CONVENTIONS = ("none", "rotation", "mirror")
WAYS = {
    "clauses": ("dimacs", None),
    "native": ("dimacs", "native"),
    "cpsat": ("cpsat", None),
    "objective": ("cpsat", "channelled"),
}
# Two mirror twins in ranges that differ, so that a reflection maps only some packings to packings.
TWINS = {
    "board": {"cells": [(x, y) for x in range(4) for y in range(3)]},
    "pieces": [
        {"name": "L", "cells": [(0, 0), (1, 0), (0, 1), (0, 2)], "turn": "upright", "count": [0, 2]},
        {"name": "J", "cells": [(0, 0), (1, 0), (1, 1), (1, 2)], "turn": "upright", "count": [0, 1]},
        {"name": "D", "cells": [(0, 0), (1, 0)], "count": [2, 4]},
    ],
}


@pytest.fixture(params=["candidates", "searched"])
def both_paths(request, monkeypatch, tune):
    if request.param == "searched":
        monkeypatch.setattr(candidates, "MOST_NODES", -1)
    else:
        tune(seconds_for_tight_formulas=0)


def allow_one(formula, way, chosen):
    """At most one of the placements, or for an objective as few as can be. Helpers are left partly free."""
    literals = [placement.variable for placement in chosen]
    if way == "native":
        formula.cnf.append([literals, 1], is_atmost=True)
    elif way == "clauses":
        for at, literal in enumerate(literals):
            helper = 10**12 + at  # one of those up to here is true
            formula.cnf.extend([[-literal, helper], [-helper, helper + 1], [-literal, 1 - helper]])
    else:
        bound = formula.model.new_int_var(0, 1 if way == "cpsat" else 99, "bound")
        formula.model.add(sum(formula.variables[literal - 1] for literal in literals) <= bound)
        if way == "objective":
            formula.model.maximize(7 - 2 * bound)


def assert_agrees(description, brute, way, random, conventions):
    format, encoding = WAYS[way]
    formula = packsat.encode(packsat.loads(to_toml(description)), format, encoding=encoding)
    named = [each for each in formula.placements if each.piece is not None]
    outlines = {frozenset(each.cells) for each in named if random.random() < 0.35}
    allow_one(formula, way, [each for each in named if frozenset(each.cells) in outlines])
    uses = {
        packing: sum(frozenset(cell for cell, _ in cells) in outlines for _, cells in packing)
        for packing in brute.packings
    }
    most = min(uses.values(), default=0) if way == "objective" else 1
    for up_to in conventions:
        classes = brute.classes(up_to)
        expected = {classes[packing] for packing, used in uses.items() if used <= most}
        packings = formula.packings(up_to=up_to)
        listed = [brute.read(json.loads(packsat.render(each, "json"))) for each in packings]
        assert all(uses[packing] <= most for packing in listed)
        assert {classes[packing] for packing in listed} == expected
        assert (len(listed), packings.complete) == (len(expected), True)


@pytest.mark.parametrize("way", WAYS)
def test_random_puzzles_agree_with_the_brute_force(way, both_paths):
    for seed in range(6):
        conventions = dict.fromkeys(["mirror", CONVENTIONS[seed % 3]])
        assert_agrees(*solved_puzzle(seed, True), way, Random(seed), conventions)


@pytest.mark.parametrize("way", WAYS)
def test_mirror_twins_in_ranges(way, both_paths):
    assert_agrees(TWINS, BruteForce(TWINS), way, Random(1), ["mirror"])


@pytest.mark.parametrize("format", ["dimacs", "cpsat", "dlx"])
@pytest.mark.parametrize("text", [THREE_RECTANGLES, SEVERAL_SHEETS, "2 2  3 3"])
def test_without_additions_it_counts_all_sheets(text, format):
    puzzle = packsat.loads(text)
    formula = packsat.encode(puzzle, format)
    for up_to in CONVENTIONS:
        count = formula.count(up_to=up_to)
        assert (int(count), count.up_to) == (packsat.count(puzzle, up_to=up_to).count, up_to)
    assert len(list(formula.packings())) == formula.count().count == count.count


def test_a_constraint_on_one_of_several_sheets(both_paths):
    puzzle = packsat.loads(SEVERAL_SHEETS)
    formula = packsat.encode(puzzle)
    formula.cnf.append([p.variable for p in formula.placements if p.sheet == (4, 3)])
    expected = sum(packing.size == (4, 3) for packing in packsat.packings(puzzle))
    assert [packing.size for packing in formula.packings()] == [(4, 3)] * expected != []


def test_a_helper_with_a_billion_values_counts_once(both_paths):
    formula = packsat.encode(packsat.loads(dominoes(4, 3)), "cpsat")
    formula.model.add(formula.model.new_int_var(0, 10**9, "free") >= formula.variables[0])
    assert [formula.count(up_to=up_to).count for up_to in ("none", "mirror")] == [11, 5]


def test_assumptions_hold_and_the_model_stays_as_it_was():
    formula = packsat.encode(packsat.loads(dominoes(4, 2)), "cpsat")
    upright = next(p for p in formula.placements if p.cells == ((0, 0, 0), (0, 1, 0)))
    formula.model.add_assumption(formula.variables[upright.variable - 1])
    formula.model.add_hint(formula.variables[-1], True)
    formula.model.minimize(sum(formula.variables))
    before = formula.text()
    assert formula.count(up_to="none").count == 3
    assert formula.text() == before


def test_a_list_is_of_the_clauses_at_the_call_and_leaves_them_alone():
    formula = packsat.encode(packsat.loads(dominoes(4, 2)))
    packings = formula.packings(up_to="none")
    formula.cnf.append([np.int64(1)])
    before = deepcopy(formula.cnf.clauses)
    assert len(list(packings)) == 5 > formula.count(up_to="none").count > 0
    assert formula.cnf.clauses == before
    formula.cnf.append([])
    assert int(formula.count()) == 0


@pytest.mark.parametrize(("bound", "count"), [(-5, 0), (0, 2), (1, 2), (2, 5), (2**40, 5)])
def test_a_native_constraint_with_a_literal_twice(bound, count):
    formula = packsat.encode(packsat.loads(dominoes(4, 2)), encoding="native")
    upright = next(p.variable for p in formula.placements if p.cells == ((0, 0, 0), (0, 1, 0)))
    formula.cnf.append([[upright, upright], bound], is_atmost=True)
    assert formula.count(up_to="none").count == count


@pytest.mark.parametrize("format", ["dimacs", "cpsat", "dlx"])
def test_stopping_early(format, both_paths):
    formula = packsat.encode(packsat.loads(dominoes(4, 4)), format)
    assert not formula.count(time_limit=0).complete
    with pytest.raises(packsat.TimeLimitError):
        list(formula.packings(time_limit=0))
    with formula.packings() as packings:
        next(packings)
    assert (packings.found, packings.complete) == (1, False)


def test_added_clauses_are_searched_as_rules_are():
    formula, named = packsat.encode("soma"), packsat.load("soma", rules=["touch L4 T4"])
    near = packsat.encode(named).cnf.clauses
    formula.cnf.extend(near)
    assert formula.count().stats["nodes"] == packsat.count(named).stats["nodes"]  # so with all the symmetry
    assert int(formula.count()) == int(packsat.count(named)) == 240 - 113


def test_a_clause_on_a_helper_of_the_encoding():
    formula = packsat.encode(packsat.loads(dominoes(4, 3)), encoding="channelled")
    formula.cnf.append(
        [-formula.cnf.nv, -(len(formula.placements) + 1)]
    )  # each says that its cell is covered
    assert int(formula.count()) == 0


def test_clauses_on_huge_rectangles_keep_the_compressed_cells():
    formula = packsat.encode(packsat.loads("2000 2000  2000 3000  4000 2000"))
    formula.cnf.extend([-each.variable] for each in formula.placements if each.shape.origin[0] == 2000)
    plain = packsat.packings(formula.puzzle, up_to="none")
    kept = [all(piece.shape.origin[0] != 2000 for piece in packing.pieces) for packing in plain]
    assert 0 < int(formula.count(up_to="none")) == sum(kept) < len(kept)


def test_refusals():
    puzzle = packsat.loads(dominoes(4, 2))
    with pytest.raises(packsat.InputError, match="symmetry=True"):
        packsat.encode(puzzle, symmetry=True).count()
    with pytest.raises(packsat.InputError, match="did you mean 'mirror'"):
        packsat.encode(puzzle).packings(up_to="miror")
    formula = packsat.encode(puzzle, "cpsat")
    formula.model.minimize(0.1 * formula.variables[0])
    with pytest.raises(packsat.InputError, match="whole coefficients"):
        formula.count()
    formula.model.new_int_var(1, 0, "empty")
    with pytest.raises(packsat.InputError, match="CP-SAT refuses"):
        formula.count()
    formula = packsat.encode(puzzle)
    formula.cnf.append([0])
    with pytest.raises(packsat.InputError, match="no literal"):
        formula.count()


def test_a_tight_formula_is_counted_without_listing_the_whole_puzzle(monkeypatch, tune):
    tune(seconds_for_tight_formulas=100)
    monkeypatch.setattr("packsat.search.live_model.enumeration.candidates_for", None)
    formula = packsat.encode("soma", "cpsat")
    pinned = {(piece.name, piece.cells) for piece in packsat.solve("soma", backend="pysat").packing.pieces}
    pairs = zip(formula.variables, formula.placements, strict=True)
    formula.model.add_bool_and([used for used, each in pairs if (each.piece, each.cells) in pinned])
    assert int(formula.count()) == 1


def test_a_count_keeps_the_constraints_after_its_direct_try_runs_out(monkeypatch, tune):
    def run_out_once(*_, **__):
        monkeypatch.undo()
        raise packsat.TimeLimitError

    formula = packsat.encode(packsat.loads(dominoes(4, 2)), "cpsat")
    (upright,) = [each for each in formula.placements if each.cells == ((0, 0, 0), (0, 1, 0))]
    formula.model.add(formula.variables[upright.variable - 1] == 1)
    formula.model.new_int_var(0, 10**6, "free")  # makes the search block what it has listed
    tune(seconds_for_tight_formulas=100)
    monkeypatch.setattr(ModelEnumeration, "counted", run_out_once)
    assert int(formula.count(up_to="none")) == 3
