"""Signals, dying workers, and what a long run says meanwhile."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest
from running import PACKSAT, run, tuned_program

import packsat
from packsat.search import estimation
from packsat.search.running.process import Child
from packsat.solvers.bitset import backend as bitset
from packsat.solvers.registry import BACKENDS


@contextmanager
def searching(backend):
    """A long count that is well under way, and its child processes."""
    if sys.platform == "win32":
        pytest.skip("these tests need POSIX signals")
    packsat.count("soma")  # the compile is not what is tested
    arguments = ["count", "one-sided-9x10", "--threads", "2", "--backend", backend]
    command = [*tuned_program(seconds_before_log_line=2), *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            while "done" not in process.stderr.readline():
                assert process.poll() is None
            deadline = time.monotonic() + 60
            while BACKENDS[backend].holds_gil and len(psutil.Process(process.pid).children()) < 2:
                assert time.monotonic() < deadline
                time.sleep(0.05)
            yield process, psutil.Process(process.pid).children()
        finally:
            process.kill()


def assert_ended(children):
    deadline = time.monotonic() + 60
    while any(child.is_running() and child.status() != psutil.STATUS_ZOMBIE for child in children):
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.slow
@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_stops_everything_and_the_count_is_called_partial(backend, sent, code):
    with searching(backend) as (process, children):
        process.send_signal(sent)
        output, errors = process.communicate(timeout=60)
    assert (process.returncode, output, "partial" in errors, "Traceback" in errors) == (code, "", True, False)
    assert_ended(children)


@pytest.mark.slow
def test_a_worker_that_dies_is_a_clear_error():
    with searching("pysat") as (process, children):
        children[0].kill()
        output, errors = process.communicate(timeout=60)
    assert (process.returncode, output, "worker process died" in errors) == (4, "", True)
    assert_ended(children)


@pytest.mark.slow
def test_workers_do_not_outlive_a_killed_parent():
    with searching("pysat") as (_, children):
        assert len(children) == 2
    assert_ended(children)


@pytest.mark.parametrize("backend", BACKENDS)
def test_an_interrupt_leaves_the_interpreter_usable(backend):
    with pytest.raises(KeyboardInterrupt):
        packsat.count("ct", backend=backend, progress=lambda _: signal.raise_signal(signal.SIGINT))
    assert int(packsat.count("slothouber-graatsma", backend=backend)) == 1


def test_a_slow_choice_of_back_end_is_pointed_out(caplog, tune):
    tune(seconds_before_advice=0)
    with pytest.raises(ZeroDivisionError):
        packsat.count("ct", backend="cpsat", progress=lambda _: 1 / 0)
    assert "`backend=bitset`" in caplog.text
    caplog.clear()
    packsat.count("soma-bathtub", backend="cpsat")
    assert "bitset" not in caplog.text


def test_a_log_gets_plain_lines(tune):
    tune(seconds_before_log_line=0, seconds_between_updates=0)
    errors = run("count", "pentominoes-6x10").stderr
    assert "packings so far" in errors
    assert "\x1b" not in errors
    assert run("count", "pentominoes-6x10", "--quiet").stderr == ""


@pytest.mark.slow
def test_a_terminal_gets_a_bar():
    ours, theirs = pytest.importorskip("pty").openpty()
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "120"}
    with subprocess.Popen([*PACKSAT, "count", "one-sided-9x10"], stderr=theirs, env=environment) as process:
        os.close(theirs)
        seen = b""
        while b"so far" not in seen:
            seen += os.read(ours, 4096)
        process.kill()
    assert b"\x1b[" in seen


def test_an_estimate_does_not_time_the_start_of_processes(monkeypatch):
    monkeypatch.setattr(Child, "__init__", None)
    assert packsat.estimate("soma-bathtub", backend="pysat", time_limit=0.1).seconds.value > 0


@pytest.mark.parametrize("puzzle", ["ct", "bedlam"])
def test_an_estimate_loads_its_search_before_the_clock_starts(puzzle, monkeypatch):
    events, choose = [], bitset._search
    monkeypatch.setattr(bitset, "_search", lambda *given: events.append(choose(*given)) or events[-1])
    monkeypatch.setattr(estimation, "_round", lambda *_: events.append("timed") or (1, 1))
    packsat.estimate(puzzle, time_limit=0)
    assert events[0].__module__.endswith("sliced.kernel")


@pytest.mark.parametrize("search", [packsat.count, packsat.solve])
def test_planning_heeds_the_time_limit(search, monkeypatch):
    monkeypatch.setattr("packsat.encoders.cover.layout._assembled", None)
    result = search("soma", time_limit=0, precheck=False)
    assert "placements" not in result.stats


def test_an_estimate_of_a_plain_no_probes_nothing(monkeypatch):
    monkeypatch.setattr("packsat.search.estimation._probe", None)
    assert packsat.estimate(packsat.load(pieces="pentominoes", box="5x5"), backend="cpsat").exact == 0


def test_a_search_that_cp_sat_never_ends_is_refused():
    with pytest.raises(packsat.InputError, match="use_probing_search"):
        packsat.count("soma", cpsat_params={"use_probing_search": True})


@pytest.mark.slow
def test_a_solver_that_will_not_stop_does_not_hold_the_program():
    code = """
import sys, threading
from unittest.mock import patch
from packsat.cli.main import main
patch("ortools.sat.python.cp_model.CpSolver.solve", lambda *_: threading.Event().wait()).start()
sys.argv[1:] = "count soma --backend cpsat --time-limit 1".split()
main()"""
    ended = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, timeout=100, check=False
    )
    assert (ended.returncode, "partial" in ended.stderr) == (3, True)
