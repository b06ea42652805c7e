"""Two checkpointed lists that are given the same output."""

import random
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
from interrupting import half_done
from running import assert_refused, run, tuned_program

from packsat.search.running.checkpoints import partial_file
from packsat.search.running.checkpoints.partial_file import PartialFile

pytestmark = pytest.mark.usefixtures("in_scratch", "small_cubes")

SOMA = ["solve", "soma", "--all", "-o", "all.code"]
OTHER = ["solve", "pentominoes-3x20", "--all", "-o", "all.code"]
PARTIAL = Path("all.code.partial")


def assert_soma_finishes(checkpoint):
    assert run(*SOMA, "--checkpoint", checkpoint).exit_code == 0
    assert Path("all.code").read_text() == run(*SOMA[:3], "-f", "code").stdout
    assert not list(Path().glob("all.code.*"))


@pytest.mark.parametrize("second", [SOMA, OTHER])
def test_an_unfinished_list_is_not_taken_over(monkeypatch, second):
    half_done(monkeypatch, *SOMA, checkpoint="a.db")
    saved = PARTIAL.read_bytes()
    assert_refused(run(*second, "--checkpoint", "b.db"), "all.code.partial", "a.db")
    assert PARTIAL.read_bytes() == saved
    assert_soma_finishes("a.db")


def test_a_list_that_is_being_written_is_not_joined(monkeypatch):
    append, refusals = PartialFile.append, []

    def try_too(self, *content):
        if not refusals:
            refusals.append(None)
            refusals.append(run(*OTHER, "--checkpoint", "b.db"))
        append(self, *content)

    monkeypatch.setattr(PartialFile, "append", try_too)
    assert_soma_finishes("a.db")
    assert_refused(refusals[1], "another run", "all.code.partial")


@pytest.mark.parametrize("cubes", [0, 3])
def test_an_abandoned_checkpoint_does_not_cut_the_list_of_a_later_one(monkeypatch, cubes):
    half_done(monkeypatch, *SOMA, checkpoint="a.db", cubes=cubes)
    PARTIAL.unlink(missing_ok=True)
    half_done(monkeypatch, *SOMA, checkpoint="b.db")
    saved = PARTIAL.read_bytes()
    assert_refused(run(*SOMA, "--checkpoint", "a.db"), "all.code.partial", "b.db")
    assert PARTIAL.read_bytes() == saved
    assert_soma_finishes("b.db")


def test_a_finished_checkpoint_leaves_a_later_list_alone(monkeypatch):
    assert run(*OTHER, "--checkpoint", "a.db").exit_code == 0
    half_done(monkeypatch, *SOMA, checkpoint="b.db")
    assert run(*OTHER, "--checkpoint", "a.db").exit_code == 0
    assert_soma_finishes("b.db")


@pytest.mark.parametrize("keeps_owner", [True, False])
def test_a_checkpoint_may_be_renamed_and_its_list_copied_alone(monkeypatch, keeps_owner):
    half_done(monkeypatch, *SOMA, checkpoint="a.db")
    Path("a.db").rename("c.db")
    if not keeps_owner:
        Path("all.code.partial.owner").unlink()
    assert_refused(run(*SOMA, "--checkpoint", "a.db"), "all.code.partial")
    assert_soma_finishes("c.db")


def test_a_list_that_another_program_changes_does_not_get_its_name(monkeypatch):
    publish = PartialFile.publish

    def meddle(self):
        PARTIAL.write_bytes(PARTIAL.read_bytes().replace(b"1", b"2", 1))
        publish(self)

    monkeypatch.setattr(PartialFile, "publish", meddle)
    assert_refused(run(*SOMA, "--checkpoint", "a.db"), "all.code.partial", "no longer holds")
    assert not Path("all.code").exists()


def test_the_lock_on_windows(monkeypatch):
    def locking(*_):
        if is_taken:
            raise PermissionError

    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(locking=locking, LK_NBLCK=2))
    monkeypatch.setattr(partial_file, "sys", SimpleNamespace(platform="win32"))
    is_taken = True
    assert_refused(run(*SOMA, "--checkpoint", "a.db"), "another run")
    is_taken = False
    assert_soma_finishes("a.db")


def saved_packings(checkpoint):
    with suppress(sqlite3.Error), closing(sqlite3.connect(checkpoint)) as database:
        return int(dict(database.execute("SELECT key, value FROM meta"))["mark"].split()[-1])
    return 0


@pytest.mark.slow
def test_two_lists_are_killed_and_restarted_at_random():
    puzzles = {"a.db": "pentominoes-6x10", "b.db": "pentominoes-5x12"}
    whole = {
        name: subprocess.check_output(
            [*tuned_program(nodes_per_cube=2000), "solve", puzzle, "--all", "-f", "code"]
        )
        for name, puzzle in puzzles.items()
    }
    program = tuned_program(nodes_per_cube=2000, seconds_between_saves=0.002)
    chance, saved, output = random.Random(1), dict.fromkeys(puzzles, 0), Path("all.code")
    unfinished, kills = set(puzzles), 0
    while unfinished:
        with ExitStack() as stack:
            processes = {}
            for name in chance.sample(sorted(unfinished), chance.randint(1, len(unfinished))):
                command = [*program, "solve", puzzles[name], "--all", "-o", output, "--checkpoint", name]
                processes[name] = stack.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE))
            size = PARTIAL.exists() and PARTIAL.stat().st_size
            with suppress(FileNotFoundError):
                while any(each.poll() is None for each in processes.values()):
                    if (PARTIAL.exists() and PARTIAL.stat().st_size) > size:
                        break
                    time.sleep(0.002)
            for name, process in processes.items():
                time.sleep(chance.uniform(0, 0.05 * (1 + kills)))
                process.kill()
                message = process.communicate()[1]
                assert process.returncode != 2 or b"unfinished list" in message or b"another run" in message
                kills += process.returncode not in (0, 2)
                if process.returncode == 0:
                    unfinished.remove(name)
        assert not output.exists() or output.read_bytes() in whole.values()
        for name, before in saved.items():
            saved[name] = saved_packings(name)
            assert saved[name] >= before
        for name in unfinished:
            lines = whole[name].splitlines(keepends=True)
            if 0 < saved[name] < len(lines):
                assert PARTIAL.read_bytes().startswith(b"".join(lines[: saved[name]]))
    assert kills
    assert saved == {name: len(text.splitlines()) for name, text in whole.items()}


def test_two_checkpoints_without_ids_are_told_apart(monkeypatch):
    """Earlier releases stored no id, and wrote no owner file."""
    for name, cubes in ("a.db", 0), ("b.db", 9):
        PARTIAL.unlink(missing_ok=True)
        half_done(monkeypatch, *SOMA, checkpoint=name, cubes=cubes)
        with closing(sqlite3.connect(name)) as database, database:
            database.execute("DELETE FROM meta WHERE key = 'id'")
    Path("all.code.partial.owner").unlink()
    half_done(monkeypatch, *SOMA, checkpoint="b.db")
    assert_refused(run(*SOMA, "--checkpoint", "a.db"), "b.db")
    assert_soma_finishes("b.db")
