"""Comparisons: what they run, and how they report it."""

import csv
from pathlib import Path

import pytest
from running import assert_refused, run
from sat_samples import dominoes

import packsat
from packsat.encoders.formulas.encodings import ENCODINGS
from packsat.search.comparison.table import Comparison
from packsat.search.comparison.trial import Trial


def test_each_pairing_that_works_gets_a_row(in_scratch):
    Path("=p.toml").write_text(dominoes(4, 4))
    options = "--encoding linear,native,ladder --sat-solver minicard --seeds 1 --up-to none -o out.csv"
    assert run("compare", "=p.toml", *options.split()).exit_code == 0
    rows = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    assert [row["encoding"] for row in rows] == ["linear", "native", "ladder"]
    assert {(row["puzzle"], row["count"], row["first_status"]) for row in rows} == {
        ("'=p.toml", "36", "found")
    }
    assert [row["variables"] == "24" for row in rows] == [True, True, False]
    assert all(float(row["peak_mb"]) > 10 and int(row["conflicts"]) >= 0 for row in rows)


def test_a_time_out_has_no_time_and_no_count(tune):
    tune(seconds_of_grace=0.5)
    comparison = packsat.compare("ct", sat_solvers="kissat", seeds=1, tasks="count", time_limit=0.5)
    (trial,) = comparison.trials
    assert (trial.count_status, trial.count_seconds, trial.count) == ("time-out", None, None)
    assert "time-out" in comparison.table()
    assert comparison.dataframe()["count_seconds"].isna().all()


def test_counts_that_disagree_are_an_error(monkeypatch):
    def never_the_first(model, new_variable):
        if model.cell_count > 6:  # the warm-up puzzle may stay as it is
            yield [1], 0, 0
        for each in model.constraints():
            yield each.placements + 1, each.least, each.most

    monkeypatch.setitem(ENCODINGS, "lossy", None)  # so that it is removed afterwards
    packsat.register_encoding("lossy", formulation=never_the_first)
    options = {"backends": "pysat", "encodings": ["pairwise", "lossy"], "up_to": "none", "symmetry": False}
    with pytest.raises(packsat.InternalError, match=r"pairwise .* counted 36, but pysat lossy .* counted 18"):
        packsat.compare(packsat.loads(dominoes(4, 4)), seeds=1, **options)


def trial(seed=0, **fields):
    return Trial("p", "pysat", "ladder", "cadical195", seed, **fields)


@pytest.mark.parametrize(
    ("one", "other", "agree"),
    [
        ({"count": 5}, {"at_least": 5}, True),
        ({"count": 5}, {"at_least": 6}, False),
        ({"count": 0}, {"first_status": "found"}, False),
        ({"count": 0}, {"first_status": "time-out"}, True),
        ({"at_least": 1}, {"first_status": "none"}, False),
    ],
)
def test_partial_answers_can_disagree_too(one, other, agree):
    assert (not Comparison([trial(**one), trial(1, **other)]).disagreements()) == agree


def test_the_median_does_not_hide_time_outs():
    done, late = trial(count_seconds=1.0, count_status="done", count=2**70), trial(count_status="time-out")
    assert "1.00 (time-out: 1 of 3)" in Comparison([done, done, late]).table()
    assert "time-out (2 of 3)" in Comparison([done, late, late]).table()
    assert Comparison([done, late]).dataframe()["count"][0] == 2**70


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--backend bitset --encoding ladder", "ladder goes with none"),
        ("--encoding native --sat-solver cadical195", "native goes with none"),
        ("--backend auto", "unknown back end"),
        ("--task list", "unknown task"),
        ("--time-limit -1", "time limit"),
        ("--format xml", "unknown format"),
        ("no-such-puzzle", "no-such-puzzle"),
    ],
)
def test_bad_options_are_refused_before_any_run(arguments, words):
    assert_refused(run("compare", "soma", *arguments.split()), words)
