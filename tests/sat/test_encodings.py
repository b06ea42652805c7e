"""Every encoding gives the packings that the brute force gives."""

from itertools import combinations, pairwise, product

import numpy as np
import pytest
from contract import assert_agrees_with_brute_force
from random_puzzles import seeds
from sat_samples import dominoes, projected_models

import packsat
from packsat.encoders.cover.literals import Variables
from packsat.encoders.formulas import cardinality
from packsat.encoders.formulas.encodings import ENCODINGS
from packsat.models import limits
from packsat.solvers.registry import BACKENDS

PAIRINGS = [
    (backend.name, name)
    for name, each in ENCODINGS.items()
    for backend in BACKENDS.values()
    if backend.format in each.formats and not each.only_finds
]
AT_MOST_ONE = [name for name, each in ENCODINGS.items() if callable(each.at_most_one)]


@pytest.fixture
def own_registry():
    before = dict(ENCODINGS)
    yield
    ENCODINGS.clear()
    ENCODINGS.update(before)


@pytest.mark.parametrize(("backend", "encoding"), PAIRINGS)
@seeds(range(3), 6)
def test_contract(backend, encoding, seed):
    assert_agrees_with_brute_force(seed, True, backend=backend, encoding=encoding, precheck=False, seed=seed)


@pytest.mark.slow
@pytest.mark.parametrize(("backend", "encoding"), PAIRINGS)
@pytest.mark.parametrize("seed", range(6, 16))
def test_contract_on_more_puzzles(backend, encoding, seed):
    assert_agrees_with_brute_force(seed, seed % 5 > 0, backend=backend, encoding=encoding, precheck=False)


@pytest.mark.parametrize("name", AT_MOST_ONE)
@pytest.mark.parametrize("length", [2, 3, 7, 24, 25, 50])
def test_at_most_one_allows_just_that(name, length):
    literals = [-variable if variable % 3 == 0 else variable for variable in range(1, length + 1)]
    clauses = list(ENCODINGS[name].at_most_one(literals, Variables(length)))
    models = projected_models(clauses, range(1, length + 1))
    assert sorted(len(set(model) & set(literals)) for model in models) == [0] + [1] * length
    assert len(clauses) <= ENCODINGS[name].size(length)


@pytest.mark.parametrize(("length", "bound"), [(9, 2), (9, 7), (40, 17), (300, 120), (300, 280)])
def test_at_most_k_stops_at_its_bound(length, bound):
    clauses = cardinality.at_most(list(range(1, length + 1)), bound, Variables(length))
    assert len(clauses) <= cardinality.at_most_size(length, bound)
    for seed, extra in product(range(3), (0, 1)):
        true = np.random.default_rng(seed).permutation(length)[: bound + extra] + 1
        assert len(projected_models(clauses + true[:, None].tolist(), [])) == 1 - extra


def test_pairwise_writes_each_clash_once():
    formula = packsat.encode("tetracubes-2x4x4", encoding="pairwise")
    pairs = [frozenset(clause) for clause in formula.cnf.clauses if max(clause) < 0]
    assert len(pairs) == len(set(pairs)) > 0


@pytest.mark.slow
@pytest.mark.parametrize(("backend", "encoding"), PAIRINGS)
def test_constraints_of_a_hundred_literals(backend, encoding):
    assert packsat.count("soma", backend=backend, encoding=encoding, threads=1).count == 240


def test_too_many_clauses_are_refused_before_they_are_built():
    with pytest.raises(limits.TooLargeError, match="clauses"):
        packsat.solve("pentacubes-10x5x3", encoding="pairwise")


def test_an_own_encoding_reaches_worker_processes(own_registry):
    def chain(literals, new_variable):
        seen = literals[0]
        for literal in literals[1:]:
            before, seen = seen, new_variable()
            yield from ([-before, -literal], [-before, seen], [-literal, seen])

    packsat.register_encoding("chain", chain)
    result = packsat.count(packsat.loads(dominoes(4, 6)), encoding="chain", up_to="none", time_limit=600)
    assert (result.count, result.backend) == (281, "pysat")


@pytest.mark.parametrize("backend", ["cpsat", "pysat"])
def test_free_helpers_do_not_multiply_a_count(own_registry, backend):
    def with_spare_variables(model, new_variable):
        yield [new_variable(), -new_variable()], 1, 2
        for each in model.constraints():
            yield each.placements + 1, each.least, each.most

    packsat.register_encoding("spare", formulation=with_spare_variables)
    assert (
        packsat.count(packsat.loads(dominoes(3, 4)), backend=backend, encoding="spare", up_to="none").count
        == 11
    )


@pytest.mark.parametrize("clauses", [[[0]], [[10**6]], [["x"]], [1, 2], None])
def test_a_bad_literal_is_reported(own_registry, clauses):
    with pytest.raises(packsat.InputError, match="the encoding 'bad' gave"):
        packsat.register_encoding("bad", lambda literals, new_variable: clauses)


def forbidding(pairs):
    return [[-one, -other] for one, other in pairs]


@pytest.mark.parametrize(
    ("clauses", "fault"),
    [
        (lambda some: forbidding(pairwise(some)), r"\[1, 2, 3\], it allows that just \[1, 3\] are true"),
        (lambda some: forbidding(combinations(some[:30], 2)), r"allows that just \[1, 31\]"),
        (lambda some: forbidding(combinations(map(abs, some), 2)), r"\[-2, -5, -6\], it forbids"),
        (lambda some: [*forbidding(combinations(some, 2)), [-some[-1]]], r"forbids that just \[2\]"),
        (lambda some: [*forbidding(combinations(some, 2)), some], "forbids that none is true"),
        (lambda some: [[]], "forbids that none is true"),
    ],
)
def test_a_wrong_at_most_one_is_refused(own_registry, clauses, fault):
    with pytest.raises(packsat.InputError, match=fault):
        packsat.register_encoding("wrong", lambda literals, new_variable: clauses(literals))
    assert "wrong" not in ENCODINGS


def with_bounds(change):
    def formulation(model, new_variable):
        for number, each in enumerate(model.constraints()):
            is_kind = number >= model.cell_count
            yield each.placements + 1, *(change(each.least, each.most) if is_kind else (1, 1))

    return formulation


@pytest.mark.parametrize(
    ("formulation", "fault"),
    [
        (with_bounds(lambda least, most: (0, 99)), "allows that just the placement variables"),
        (with_bounds(lambda least, most: (1, 1)), "forbids that just the placement variables"),
        (with_bounds(lambda least, most: (least, least)), "forbids"),
        (lambda model, new_variable: [], "allows"),
        (lambda model, new_variable: [([], 1, 1)], "forbids"),
        (lambda model, new_variable: [[1, 2]], "literals, least, most"),
    ],
)
def test_a_wrong_formulation_is_refused(own_registry, formulation, fault):
    with pytest.raises(packsat.InputError, match=fault):
        packsat.register_encoding("wrong", formulation=formulation)


def test_a_formulation_that_relies_on_the_volumes_is_taken_with_a_warning(own_registry, caplog):
    packsat.register_encoding("upper", formulation=with_bounds(lambda least, most: (0, most)))
    assert "may count too much" in caplog.text


def test_the_built_in_encodings_pass_as_own_ones(own_registry, caplog):
    for name in AT_MOST_ONE:
        packsat.register_encoding("own", ENCODINGS[name].at_most_one, formulation=ENCODINGS[name].formulation)
    assert not caplog.text


def test_a_built_in_encoding_cannot_be_replaced():
    with pytest.raises(packsat.InputError, match="built in"):
        packsat.register_encoding("pairwise", lambda literals, new_variable: [])
