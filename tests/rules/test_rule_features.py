"""Rules in files, commands and functions, and with everything else that packsat does."""

import json
from pathlib import Path

import dratify
import pytest
from interrupting import half_done
from pysat.solvers import Solver
from running import assert_refused, run

import packsat
from packsat.models import limits
from packsat.solvers.registry import BACKENDS

pytestmark = pytest.mark.usefixtures("in_scratch")

SIX_BY_TEN, APART = "pentominoes-6x10", ["--rule", "apart L4 T4"]


def dominoes(width, height, *rules):
    return packsat.load(
        {"board": {"box": [width, height]}, "pieces": [{"name": "D", "box": [2, 1], "count": "any"}]},
        rules=rules,
    )


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("puzzle", "rules", "up_to", "expected"),
    [
        (SIX_BY_TEN, ["no-crossroads"], "mirror", 563),
        slow(SIX_BY_TEN, ["no-crossroads"], "none", 2252),
        (SIX_BY_TEN, ["border"], "mirror", 2),
        slow(SIX_BY_TEN, ["inside I"], "mirror", 11),
        slow(SIX_BY_TEN, ["fault-free"], "mirror", 2323),
        slow(SIX_BY_TEN, ["touch F X"], "mirror", 1299),
        slow(SIX_BY_TEN, ["apart I L Y N"], "mirror", 120),
        slow(SIX_BY_TEN, ["colourable 3"], "mirror", 1022),
        slow(SIX_BY_TEN, ["no-crossroads", "colourable 3"], "mirror", 94),
        slow(SIX_BY_TEN, ["no-crossroads", "colourable 3"], "none", 376),
        slow("pentominoes-8x8-hole", ["border"], "mirror", 62),
        slow("pentominoes-3x4x5", ["apart F X"], "mirror", 1358),
        ("soma", ["apart L4 T4"], "mirror", 113),
        ("soma", ["apart L4 T4"], "none", 5424),
        slow("kanoodle", ["no-crossroads"], "mirror", 24455),
    ],
)
def test_known_counts(puzzle, rules, up_to, expected):
    assert int(packsat.count(packsat.load(puzzle, rules=rules), up_to=up_to)) == expected


@pytest.mark.parametrize("backend", BACKENDS)
def test_dominoes_free_of_faults(backend):
    boards = (dominoes(*size, "fault-free") for size in [(5, 6), (6, 6), (5, 8)])
    assert [int(packsat.count(each, up_to="none", backend=backend)) for each in boards] == [6, 0, 108]


@pytest.mark.parametrize("backend", ["auto", slow("pysat")])
@pytest.mark.parametrize(("size", "expected"), [((7, 10), 0), slow((7, 42), 42), ((16, 16), 2)])
def test_a_tight_rule_is_propagated(size, expected, backend):
    puzzle = dominoes(*size, "no-crossroads")
    count = packsat.count(puzzle, up_to="none", backend=backend)
    assert (int(count), BACKENDS[count.backend].filters_rules) == (expected, False)
    assert bool(packsat.solve(puzzle, backend=backend)) == bool(expected)
    assert packsat.hint(puzzle, backend=backend).completions == expected


def test_a_loose_rule_is_tested_on_each_packing():
    assert packsat.count(packsat.load(SIX_BY_TEN, rules=["fault-free"])).backend == "bitset"


@pytest.mark.parametrize("backend", ["cpsat", "pysat"])
def test_countless_colourings_of_a_packing_count_once(backend):
    assert int(packsat.count(dominoes(4, 4, "colourable 40"), up_to="none", backend=backend)) == 36


def on_the_rim(view):
    for placement in view.placements_of():
        if view.rim.isdisjoint(placement.cells):
            yield [placement.variable], 0, 0


def no_four_meet(view):
    for corner in view.corners:
        yield view.covering(corner, least=2), 1, None


@pytest.mark.parametrize(("function", "name"), [(on_the_rim, "border"), (no_four_meet, "no-crossroads")])
def test_a_function_does_what_the_built_in_rule_does(function, name):
    own, named = (packsat.load("pentominoes-4x15", rules=[rule]) for rule in (function, name))
    assert list(packsat.packings(own)) == list(packsat.packings(named))
    assert packsat.count(own).stats["nodes"] == packsat.count(named).stats["nodes"]  # the same symmetry


def test_a_function_is_called_when_it_is_loaded():
    def upright(view):
        yield [each for each in view.placements if each.shape.size == (1, 2, 1)], wanted, wanted

    puzzles = []
    for wanted in range(5):  # noqa: B007 (the function reads it)
        puzzles.append(dominoes(4, 2, upright))
    assert [int(packsat.count(each, up_to="none")) for each in puzzles] == [1, 0, 3, 0, 1]


def test_a_function_is_called_again_for_another_board():
    puzzle = packsat.load(dominoes(2, 2, no_four_meet), box="4x4")
    assert int(packsat.count(puzzle, up_to="none")) == 2


def test_a_function_needs_a_board():
    with pytest.raises(packsat.InputError, match="a function needs a board"):
        packsat.load(packsat.loads("3 1  1 1"), rules=[on_the_rim])


def test_a_placed_copy_has_the_name_of_its_kind():
    pieces = [{"name": "E", "box": [2, 1], "at": [[0, 0], [1, 0]]}, {"name": "D", "box": [2, 1], "count": 3}]
    rules = [lambda view: [([p for p in view.placements if p.piece == "D"], 4, 4), ([1, -1], 1, None)]]
    assert (
        packsat.count({"board": {"box": [4, 2]}, "pieces": pieces, "rules": rules}, up_to="none").count == 2
    )


def test_hard_helpers_heed_the_time_limit():
    def pigeons(view):
        holes = [[view.new_variable() for _ in range(16)] for _ in range(15)]
        yield from ((hole, 0, 1) for hole in holes)
        yield from ((pigeon, 1, None) for pigeon in zip(*holes, strict=True))

    assert not packsat.count(dominoes(2, 2, pigeons), backend="bitset", time_limit=0.3).complete


def raising(view):
    yield view.placements[10**6], 0, 0


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (raising, "the rule 'raising': it raised IndexError in line"),
        (list, "it raised TypeError"),
        (lambda view: None, "gave None where a list of constraints belongs"),
        (lambda view: True, "gave true where a list of constraints belongs"),
        (lambda view: [[1, 2]], "not (literals, least, most)"),
        (lambda view: [(1, 2, 3)], "gave 1 where a list of literals belongs"),
        (lambda view: [([0], 1, 1)], "gave 0, which is no literal"),
        (lambda view: [([10**6], 1, 1)], "which is no literal"),
        (lambda view: [([True], 1, 1)], "which is no literal"),
        (lambda view: [([1, 2], "one", 1)], "the bound 'one', which is no whole number"),
        (lambda view: [([1, 2], 0.5, 1)], "the bound 0.5"),
        (lambda view: [([1, 1, 2], 0, 1)], "a variable twice"),
        (lambda view: [(view.placements_of("E"), 0, 0)], "unknown piece 'E'"),
        (lambda view: [(view.placements_on((9, 9)), 0, 0)], "(9, 9) is not on the board"),
        (lambda view: [(view.covering((0, 0)), 0, 0)], "0 is no cell"),
        (lambda view: [(view.placements_of(["D"]), 0, 0)], "unknown piece ['D']"),
        (7, "a rule must be a text such as 'border', or a function, not 7"),
    ],
)
def test_a_bad_function_gets_one_message(rule, words):
    with pytest.raises(packsat.InputError) as refusal:
        dominoes(4, 2, rule)
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("puzzle", "rule", "words"),
    [
        ("soma", "boarder", "unknown rule 'boarder'; did you mean 'border'?"),
        ("soma", "", "unknown rule ''"),
        ("soma", "touch L4 t4", "unknown piece 't4'; did you mean 'T4'?"),
        ("soma", "touch L4", "touch takes two names"),
        ("soma", "inside", "inside takes names"),
        ("soma", "border, fault-free", "'fault-free' is another rule"),
        ("soma", "colourable three", "must be a whole number"),
        ("soma", "colourable 0", "must be at least 1"),
        ("soma", "colourable 1000000000", "too large"),
        ("soma", "no-crossroads", "for flat boards of squares alone, not for cubes"),
        (
            "--pieces=hexiamonds --board=hexagon 4",
            "fault-free",
            "for squares and cubes alone, not for triangles",
        ),
    ],
)
def test_a_bad_rule_gets_one_message(puzzle, rule, words):
    assert_refused(run("count", *puzzle.replace(" --", "\n--").split("\n"), "--rule", rule), words)


@pytest.mark.parametrize("typed", ["No Crossroads", " no_crossroads ", "NO-CROSSROADS"])
def test_a_rule_as_people_type_it(typed):
    assert dominoes(4, 4, typed) == dominoes(4, 4, "no-crossroads", "no-crossroads")


def test_rules_go_through_toml_with_odd_names():
    pieces = [{"name": name, "box": [side, 1]} for side, name in enumerate(["big, red", "L'", 'a"b'], 1)]
    rules = ['touch "big, red",L\'', 'Apart: a"b', "colorable 02"]
    puzzle = packsat.load({"board": {"box": [6, 1]}, "pieces": pieces, "rules": rules})
    assert packsat.loads(packsat.dumps(puzzle)) == puzzle
    assert [rule.arguments for rule in puzzle.rules] == [("big, red", "L'"), ('a"b',), ("2",)]
    assert int(packsat.count(puzzle, up_to="none")) == 4


def test_a_file_keeps_its_rules_under_other_options(caplog):
    assert run("convert", "soma", "ruled.toml", *APART).exit_code == 0
    assert run("count", "ruled.toml").stdout == run("count", "ruled.toml", "--box", "3x3x3").stdout == "113\n"
    assert run("count", "--pieces", "ruled.toml", "--box", "3x3x3").stdout == "113\n"
    assert run("count", "soma", "--board", "ruled.toml").stdout == "240\n"
    assert "and not its rules" in caplog.text
    assert_refused(run("fit", "--pieces", "ruled.toml"), "cannot honour the rule 'apart L4 T4'")


def test_what_cannot_keep_a_rule_says_so():
    assert "does not keep the rule 'apart L4 T4'" in run("convert", "soma", "a.xmpuzzle", *APART).stderr
    (loss,) = packsat.convert(dominoes(4, 2, no_four_meet), "a.toml")
    assert "the rule 'no_four_meet'" in loss
    with pytest.raises(packsat.InputError, match="TOML cannot honour the rule 'no_four_meet'"):
        packsat.dumps(dominoes(4, 2, no_four_meet))


@pytest.mark.parametrize(
    "command", [["fit"], ["solve", "--maximize", "cells"], ["encode", "--format", "dlx"]]
)
def test_what_cannot_honour_a_rule_refuses_it(command):
    assert_refused(run(*command, "soma", *APART), "cannot honour the rule 'apart L4 T4'")


def test_boxes_under_rules_get_placements():
    Path("boxes.txt").write_text("4 4  4 4  4 8")
    assert (
        run("count", "boxes.txt").stdout != run("count", "boxes.txt", "--rule", "fault-free").stdout == "0\n"
    )
    assert_refused(run("solve", "boxes.txt", "--rule", "border", "--encoding", "intervals"), "cannot honour")
    Path("boxes.txt").write_text("4000 4000  4000 4001")
    assert_refused(run("solve", "boxes.txt", "--rule", "border"), "too large")


def test_a_rule_that_is_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "RULE_LITERALS", 1000)
    assert_refused(run("count", "soma", "--rule", "touch L4 T4"), "too large", "the rule 'touch L4 T4'")


def test_a_no_tells_whether_the_rules_are_to_blame():
    blamed = "there is no packing that keeps the rule 'fault-free'; without it there is one"
    assert packsat.solve(dominoes(6, 6, "fault-free")).reason == blamed
    assert blamed in str(packsat.hint(dominoes(6, 6, "fault-free")))
    reason = packsat.solve(packsat.load("mutilated-chessboard", rules=["fault-free"])).reason
    assert reason.startswith("with or without the rule 'fault-free', there is no packing: a colouring")


def test_check_names_the_broken_rule(caplog):
    run("solve", "soma", "--all", "--output", "plain.json")
    run("solve", "soma", "--all", "--output", "ruled.json", *APART)
    assert run("check", "soma", "ruled.json", *APART).exit_code == 0
    assert len(list(map(json.loads, Path("ruled.json").read_text().splitlines()))) == 113
    result = run("check", "soma", "plain.json", *APART)
    assert result.exit_code == 1
    assert "it breaks the rule 'apart L4 T4': pieces 'L4' and 'T4' touch" in result.output
    run("draw", "soma", "plain.json", "-f", "code", *APART)
    assert "As it lies, it breaks the rule" in caplog.text


@pytest.mark.usefixtures("small_cubes")
def test_a_checkpoint_tells_rules_apart(monkeypatch):
    half_done(monkeypatch, "count", "soma", *APART)
    for other in [], ["--rule", "apart L4 V3"], [*APART, "--rule", "touch L4 V3"]:
        assert_refused(run("count", "soma", "--checkpoint", "run.db", *other), "another puzzle")
    assert run("count", "soma", "--checkpoint", "run.db", "--backend", "cpsat", *APART).stdout == "113\n"


def test_a_checkpoint_tells_functions_of_one_name_apart():
    first, second = (dominoes(4, 4, lambda view, at=at: [([1, at], 1, 2)]) for at in (5, 6))
    packsat.count(first, checkpoint="run.db")
    with pytest.raises(packsat.InputError, match="another puzzle"):
        packsat.count(second, checkpoint="run.db")


def test_a_checker_accepts_that_six_by_six_has_a_fault():
    result = run("solve", "dominoes-6x6", "--rule", "fault-free", "--proof", "p.drat")
    assert "keeps the rule 'fault-free'; without it there is one" in result.stderr
    assert 'keep the rules ["fault-free"]' in Path("p.cnf").read_text()
    formula, proof = dratify.parse_dimacs(Path("p.cnf").read_text()), Path("p.drat").read_text()
    assert dratify.check_proof(formula, proof).ok
    plain = dratify.parse_dimacs(packsat.encode("dominoes-6x6").text())
    assert not dratify.check_proof(plain, proof).ok


@pytest.mark.parametrize(
    "rule", ["no-crossroads", "apart 1x2", "colourable 3", "inside 1x1", "touch 1x2 2x2"]
)
def test_the_formula_of_several_sheets(rule):
    puzzle = packsat.load(packsat.loads("1 2  1 2  2 2  1 3  1 1"), rules=[rule])
    formula, models = packsat.encode(puzzle), 0
    with Solver("minisat22", formula.cnf.clauses) as solver:
        while solver.solve():
            formula.decode(solver.get_model())
            solver.add_clause([-it for it in solver.get_model() if it in formula.projection])
            models += 1
    plain = packsat.packings(packsat.loads("1 2  1 2  2 2  1 3  1 1"), up_to="none")
    assert models == sum(not packsat.check(puzzle, each) for each in plain) > 0
    assert models == int(packsat.count(puzzle, up_to="none"))


@pytest.mark.slow
def test_a_function_goes_to_other_processes(tune):
    tune(nodes_per_cube=100, fewest_nodes_for_processes=100)
    puzzle = dominoes(6, 5, no_four_meet, "colourable 4")
    expected = int(packsat.count(puzzle))
    assert int(packsat.count(puzzle, backend="pysat", threads=2)) == expected > 0
    assert packsat.prove(puzzle, "p.drat").status == "found"
    comparison = packsat.compare([puzzle], encodings=["pairwise"], seeds=1)
    assert {trial.count for trial in comparison.trials} == {expected}
