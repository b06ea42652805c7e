"""Stopping and resuming."""

import gzip
import random
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from interrupting import half_done
from running import assert_refused, run, run_program, tuned_program

import packsat
from packsat.encoders.tree.tree import Tree
from packsat.models.progress import progress_text
from packsat.solvers.registry import BACKENDS

pytestmark = pytest.mark.usefixtures("in_scratch")


@pytest.mark.usefixtures("small_cubes")
@pytest.mark.parametrize("backend", BACKENDS)
def test_a_count_resumes_on_any_back_end_and_threads(monkeypatch, backend):
    whole = packsat.count("soma").stats["cubes"]
    half_done(monkeypatch, "count", "soma", "--threads", 2)
    resumed = packsat.count("soma", checkpoint="run.db", backend=backend, threads=1)
    assert (int(resumed), resumed.stats["cubes"]) == (240, whole - 9)
    again = packsat.count("soma", checkpoint="run.db")
    assert (int(again), again.stats["cubes"]) == (240, 0)


@pytest.mark.usefixtures("small_cubes")
@pytest.mark.parametrize("name", ["all.json", "all.grid", "all.code.gz"])
def test_a_list_resumes_with_nothing_lost_or_doubled(monkeypatch, name):
    command = ["solve", "soma", "--all", "--output", name]
    read = gzip.decompress if name.endswith(".gz") else bytes
    run(*command)
    expected = read(Path(name).read_bytes())
    Path(name).write_text("older")
    for _ in range(2):
        half_done(monkeypatch, *command)
        assert Path(name).read_text() == "older"
    for _ in range(2):
        result = run(*command, "--checkpoint", "run.db", "--threads", 3)
        assert (result.exit_code, "240 packings" in result.stderr) == (0, True)
        assert read(Path(name).read_bytes()) == expected
    assert {path.name for path in Path().iterdir()} == {name, "run.db"}


@pytest.mark.usefixtures("small_cubes")
def test_a_list_whose_file_was_changed_is_refused(monkeypatch):
    command = ["solve", "soma", "--all", "--output", "all.json"]
    half_done(monkeypatch, *command)
    partial = Path("all.json.partial")
    partial.write_text(partial.read_text().replace("V3", "V4", 1))
    assert_refused(run(*command, "--checkpoint", "run.db"), "all.json.partial")


def test_counts_beyond_64_bits_are_kept():
    counts = [packsat.count("dominoes-16x16", up_to="none", checkpoint="run.db") for _ in range(2)]
    assert counts[0].count == counts[1].count > 2**64
    assert "states" not in counts[1].stats


@pytest.mark.slow
def test_counts_of_more_digits_than_python_prints(request):
    request.addfinalizer(partial(sys.set_int_max_str_digits, sys.get_int_max_str_digits()))
    strip = packsat.loads('[board]\nbox = [3200, 2]\n[[pieces]]\nbox = [2, 1]\ncount = "any"')
    before, fibonacci = 1, 1
    for _ in range(3199):
        before, fibonacci = fibonacci, before + fibonacci
    text, updates = str(fibonacci), []
    sys.set_int_max_str_digits(640)  # the lowest limit there is, which a small board exceeds
    for _ in range(2):
        result = packsat.count(strip, up_to="none", checkpoint="run.db", progress=updates.append)
        assert repr(result).startswith(f"Count(count={text}, up_to='none', complete=True, ")
    assert text in repr(updates[-1])
    assert text in progress_text(updates[-1]).replace(",", "")
    assert text in repr(packsat.Estimate(None, None, "none", "bitset", 1, exact=fibonacci))
    with pytest.raises(ValueError, match=text):
        int(replace(result, complete=False))
    assert sys.get_int_max_str_digits() == 640


def changed_in_sql(statement):
    def change():
        with closing(sqlite3.connect("run.db")) as database, database:
            database.execute(statement)

    return change


@pytest.mark.usefixtures("small_cubes")
@pytest.mark.parametrize(
    ("change", "arguments", "cause"),
    [
        (None, ["count", "soma-crystal"], "another puzzle"),
        (None, ["count", "soma", "--up-to", "none"], "another convention"),
        (None, ["solve", "soma", "--all", "-o", "out.json"], "another command"),
        (changed_in_sql("UPDATE cubes SET share = '7' WHERE id = 1"), None, "damaged"),
        (changed_in_sql("DELETE FROM cubes WHERE id = 12"), None, "damaged"),
        (changed_in_sql("DROP TABLE meta"), None, "damaged"),
        (changed_in_sql("PRAGMA user_version = 99"), None, "format 99"),
        (changed_in_sql("PRAGMA application_id = 0"), None, "another program"),
        (lambda: Path("run.db").write_bytes(Path("run.db").read_bytes()[:6000]), None, "damaged"),
        (lambda: Path("run.db").write_text("x"), None, "not a checkpoint"),
        (lambda: Path("run.db").write_text("my thesis\n" * 999), None, "not a checkpoint"),
    ],
)
def test_a_wrong_checkpoint_is_refused_and_left_untouched(monkeypatch, change, arguments, cause):
    half_done(monkeypatch, "count", "soma")
    if change:
        change()
    before = Path("run.db").read_bytes()
    assert_refused(run(*(arguments or ["count", "soma"]), "--checkpoint", "run.db"), "run.db", cause)
    assert (Path("run.db").read_bytes(), len(list(Path().iterdir()))) == (before, 1)


def test_a_checkpoint_in_use_is_refused():
    refusals = []

    def try_too(progress):
        refusals.append(run_program("count", "soma", "--checkpoint", "run.db"))

    assert int(packsat.count("soma", checkpoint="run.db", progress=lambda p: refusals or try_too(p))) == 240
    assert (refusals[0].returncode, "another run" in refusals[0].stderr) == (2, True)


@pytest.mark.slow
@pytest.mark.parametrize("room", [2_000, 200_000])
def test_a_full_disk_is_a_clear_error_and_the_run_resumes(room):
    packsat.count("soma")  # so that the compiled code is on the disk already
    command = ["solve", "pentominoes-6x10", "--all", "-o", "all.json", "--checkpoint", "run.db"]
    resource = pytest.importorskip("resource")
    full = run_program(*command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert (full.returncode, "cannot be written" in full.stderr, "Traceback" in full.stderr) == (
        2,
        True,
        False,
    )
    assert run(*command).exit_code == 0
    lines = Path("all.json").read_text().splitlines()
    assert len(lines) == len(set(lines)) == 2339


def is_being_saved():
    """SQLite fills in the header of its journal before it changes the file, and clears it afterwards."""
    with suppress(OSError), Path("run.db-journal").open("rb") as journal:
        return any(journal.read(8))
    return False


@pytest.mark.slow
@pytest.mark.parametrize("listing", [False, True])
def test_twenty_kills_at_random_moments(listing):
    """Every other kill waits for a save to be under way, so that it leaves half a transaction."""
    arguments = ["solve", "bedlam", "--all", "-o", "all.code"] if listing else ["count", "bedlam"]
    arguments += ["--checkpoint", "run.db"]
    chance, file, cut_saves = random.Random(1), Path("run.db"), 0
    file.touch()
    for kill in range(20):
        before = file.stat().st_mtime_ns, file.stat().st_size
        program = tuned_program(seconds_between_saves=0.002)
        with subprocess.Popen([*program, *arguments, "--threads", str(chance.randint(1, 2))]) as process:
            while (file.stat().st_mtime_ns, file.stat().st_size) == before and process.poll() is None:
                time.sleep(0.002)
            time.sleep(chance.uniform(0, 0.03))
            while kill % 2 and not is_being_saved() and process.poll() is None:
                pass
            process.kill()
        assert process.returncode in (0, 1 if sys.platform == "win32" else -signal.SIGKILL)
        cut_saves += is_being_saved()
    assert cut_saves
    result = run(*arguments)
    if listing:
        assert Path("all.code").read_text() == run("solve", "bedlam", "--all", "-f", "code").stdout
    else:
        assert result.stdout == "19186\n"


def test_a_program_cannot_be_tuned_by_a_name_that_does_not_exist():
    ended = subprocess.run(tuned_program(seconds_between_saving=1), capture_output=True, check=False)
    assert (ended.returncode, b"AttributeError" in ended.stderr) == (1, True)


def test_a_finished_checkpoint_needs_no_planning(monkeypatch):
    assert packsat.count("soma", checkpoint="run.db").count == 240
    monkeypatch.setattr(Tree, "after", None)
    assert int(packsat.count("soma", checkpoint="run.db")) == 240
