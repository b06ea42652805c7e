"""The OPB format, as a solver of another make reads it, and shuffled formulas."""

import json
import re
import subprocess
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
import pytest
from random_puzzles import solved_puzzle, to_toml
from running import assert_refused, run
from sat_samples import SEVERAL_SHEETS, dominoes, installed, projected_models, read_dimacs

import packsat
from packsat.encoders.cover.literals import Constraint
from packsat.encoders.formulas.opb import write_opb
from packsat.encoders.formulas.shuffling import Shuffle
from packsat.formats.packings.sat_answers import models_in

pytestmark = pytest.mark.usefixtures("in_scratch")


def all_models_by_clasp(file="f.opb"):
    """Returns clasp's output, after checking the file against the competition's grammar."""
    header, *lines = Path(file).read_text().splitlines()
    constraints = [line for line in lines if not line.startswith("*")]
    assert re.fullmatch(rf"\* #variable= [1-9]\d* #constraint= {len(constraints)}", header)
    assert all(re.fullmatch(r"([+-]\d+ x\d+ )+>?= -?\d+ ;", line) for line in constraints)
    command = [installed("clasp"), "--models=0", "--quiet=0", file]
    answer = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False).stdout
    assert re.search(r"^s (UN)?SATISFIABLE", answer, re.MULTILINE), answer
    Path("answer").write_text(answer)
    return answer


def meanings_in(text):
    return {int(variable): json.loads(it) for variable, it in re.findall(r"^. var (\d+) (.*)", text, re.M)}


@pytest.mark.parametrize(
    "seed", [*range(6), *(pytest.param(it, marks=pytest.mark.slow) for it in range(6, 40))]
)
def test_clasp_finds_each_packing_once(seed):
    description, brute = solved_puzzle(seed, True)
    puzzle, shuffle = packsat.loads(to_toml(description)), seed if seed % 3 else None
    packsat.encode(puzzle, "opb", encoding=["linear", "channelled"][seed % 2], shuffle=shuffle).write("f.opb")
    has_models = "s SATISFIABLE" in all_models_by_clasp()
    packings = list(packsat.read_packings(puzzle, "answer", shuffle=shuffle)) if has_models else []
    assert len(packings) == len(brute.packings)
    assert {brute.read(json.loads(packsat.render(each, "json"))) for each in packings} == brute.packings


@pytest.mark.parametrize("seed", range(25))
def test_any_constraints_keep_their_meaning(seed):
    random, literals = Random(seed), [1, 2, 3, 4, -1, -2, -3, -4]
    triples = [
        (random.choices(literals, k=size), random.randint(-1, 1 + size // 2), random.randint(size // 2, size))
        for size in (random.randint(0, 5), random.randint(2, 5))
    ]
    with Path("f.opb").open("wb") as file:
        write_opb(file, [], [Constraint(np.array(each, np.int32), *bounds) for each, *bounds in triples], 4)
    answer = all_models_by_clasp()
    found = [] if "UNSAT" in answer else [tuple(model) for _, model in models_in(answer.splitlines())]
    assert sorted(found) == [
        model
        for model in product(*[(-variable, variable) for variable in range(1, 5)])
        if all(least <= sum(it in model for it in each) <= most for each, least, most in triples)
    ]


def test_the_commands_write_opb_and_read_its_answers():
    Path("p.toml").write_text('title = "a\\n+1 x1 >= 2 ;"\n' + dominoes(4, 4))
    assert run("encode", "p.toml", "-o", "f.opb", "--shuffle", 0).exit_code == 0
    answer = all_models_by_clasp()
    assert run("check", "p.toml", "answer", "--shuffle", 0).stdout == "OK: 36 packings, no fault.\n"
    assert "read with its formula's rules and shuffle" in run("check", "p.toml", "answer").stdout
    drawn = run("draw", "p.toml", "answer", "--shuffle", 0, "--limit", 1, "-f", "json").stdout
    decoded = packsat.encode("p.toml", "opb", shuffle=0).decode(answer)
    assert json.loads(drawn) == json.loads(packsat.render(decoded, "json"))
    assert_refused(run("draw", "p.toml", "answer"), "rules and shuffle")
    assert_refused(run("check", "p.toml", "f.opb"), "this is a formula")


@pytest.mark.parametrize(("text", "count"), [("2 2  3 3", 0), (dominoes(1, 1), 0), (dominoes(2, 1), 1)])
def test_opb_without_variables_or_choice(text, count):
    packsat.encode(packsat.loads(text), "opb").write("f.opb")
    assert all_models_by_clasp().count("c Answer") == count


@pytest.mark.parametrize(
    ("text", "rule"),
    [(dominoes(5, 6), "fault-free"), (dominoes(4, 3), "colourable 3"), (SEVERAL_SHEETS, "no-crossroads")],
)
def test_opb_holds_the_rules(text, rule):
    puzzle = packsat.load(packsat.loads(text), rules=[rule])
    packsat.encode(puzzle, "opb", shuffle=2).write("f.opb")
    all_models_by_clasp()
    expected = set(packsat.packings(puzzle, up_to="none", backend="pysat"))
    assert set(packsat.read_packings(puzzle, "answer", shuffle=2)) == expected != set()


def test_opb_with_symmetry_broken_keeps_every_class():
    puzzle = packsat.loads(dominoes(4, 4))
    packsat.encode(puzzle, "opb", symmetry=True, shuffle=1).write("f.opb")
    assert packsat.count(puzzle, backend="pysat").count <= all_models_by_clasp().count("c Answer") < 36


@pytest.mark.parametrize("encoding", ["pairwise", "sequential"])
@pytest.mark.parametrize("text", [SEVERAL_SHEETS, dominoes(3, 4)])
def test_a_shuffled_formula_has_the_same_models_with_the_same_meanings(text, encoding):
    def meanings_and_packings(formula):
        meanings, found = meanings_in(formula.text()), {}
        for model in projected_models(*read_dimacs(formula.text())):
            packing = formula.decode(model)
            shapes = {each.shape for each in formula.placements if each.variable in model}
            assert shapes == {piece.shape for piece in packing.pieces}
            found[frozenset(str(meanings[each]) for each in model if each > 0)] = packing
        return found

    plain, shuffled = (packsat.encode(packsat.loads(text), encoding=encoding, shuffle=it) for it in (None, 7))
    assert meanings_and_packings(shuffled) == meanings_and_packings(plain) != {}
    assert meanings_in(shuffled.text()) != meanings_in(plain.text())
    lengths = [list(map(len, read_dimacs(each.text())[0])) for each in (plain, shuffled)]
    assert lengths[0] != lengths[1]
    assert sorted(lengths[0]) == sorted(lengths[1])
    assert read_dimacs(shuffled.text())[0] == shuffled.cnf.clauses


@pytest.mark.parametrize("encoding", ["ladder", "native"])
def test_a_clause_added_to_a_shuffled_formula_means_what_its_placements_say(encoding):
    formula = packsat.encode(packsat.loads(dominoes(4, 2)), encoding=encoding, shuffle=3)
    (left_end,) = [each for each in formula.placements if each.cells == ((0, 0, 0), (0, 1, 0))]
    formula.cnf.append([left_end.variable])
    packings = list(formula.packings(up_to="none"))
    assert len(packings) == formula.count(up_to="none").count == 3
    assert all(left_end.shape in [piece.shape for piece in each.pieces] for each in packings)


def test_a_seed_keeps_its_permutation_so_that_old_answers_can_be_read():
    assert Shuffle(1, 8).variables.tolist() == [8, 5, 6, 2, 7, 3, 1, 4]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("encode soma -f cpsat --shuffle 1", "--shuffle is for the formats dimacs and opb"),
        ("encode soma -f dlx --shuffle 0", "--shuffle is for the formats dimacs and opb"),
        ("encode soma --shuffle -1", "0 or more"),
        ("encode soma -f opb --encoding ladder", "for the format dimacs, not opb"),
        ("check soma saved.json --shuffle 1", "this file holds none"),
    ],
)
def test_refusals(arguments, words):
    Path("saved.json").write_text("{}")
    assert_refused(run(*arguments.split()), words)
