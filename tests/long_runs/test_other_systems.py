"""What differs on Windows and macOS, simulated."""

import ctypes
import errno
import io
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from packaging.requirements import Requirement
from running import assert_refused, run

from packsat.models.budget import Budget
from packsat.models.errors import InternalError, TimeLimitError
from packsat.search.comparison import memory
from packsat.search.comparison.set_ups import set_ups_of
from packsat.search.options import Options
from packsat.search.running import process
from packsat.search.running.process import Child
from packsat.solvers.pysat import abilities

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the simulations need a POSIX system")


@pytest.fixture
def launcher(tmp_path, monkeypatch):
    """Like a virtual environment's python.exe, it starts the interpreter as another process and waits."""
    script = tmp_path / "python"
    script.write_text(f'#!/bin/sh\n"{sys.executable}" "$@"\nexit $?\n')
    script.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(script))


@pytest.fixture
def stubborn(tmp_path):
    """It keeps the interpreter lock as a SAT solver does, so its process cannot notice a closed input."""
    survived = tmp_path / "survived"

    def answer(request, budget, send):
        send((os.getpid(), process.is_child()))
        ctypes.PyDLL(None).sleep(60)
        survived.touch()

    yield answer
    assert not survived.exists()


def test_the_interpreter_behind_a_launcher_is_killed_and_knows_that_it_is_a_child(launcher, stubborn):
    with Child(stubborn) as child:
        interpreter, is_child = next(child.ask(None, Budget()))
        assert psutil.Process(interpreter).ppid() != os.getpid()
    assert not psutil.pid_exists(interpreter)
    assert is_child  # or `compare` would solve in a further process, whose time it does not see


def test_an_interpreter_that_is_still_starting_gets_no_work(launcher, stubborn):
    with Child(stubborn) as child:
        with pytest.raises(TimeLimitError):
            next(child.ask(None, Budget(0)))
        while not psutil.Process(child._process.pid).children():
            pass


def test_a_death_behind_a_launcher_is_reported_with_its_status(launcher):
    with Child(lambda *_: os._exit(7)) as child, pytest.raises(InternalError, match="status 7"):
        next(child.ask(None, Budget()))


def test_a_pipe_that_raises_einval_means_a_dead_worker(monkeypatch):
    class ClosedPipe(io.BytesIO):
        def write(self, *_):
            raise OSError(errno.EINVAL, "Invalid argument")

        def close(self):
            if not self.closed:
                super().close()
                self.write()

    interpreter = process._start_interpreter()
    with interpreter.stdin:
        interpreter.stdin = ClosedPipe()
        monkeypatch.setattr(process, "_start_interpreter", lambda: interpreter)
        with Child(print) as child, pytest.raises(InternalError, match="worker process died"):
            next(child.ask(None, Budget()))


def test_a_child_is_kept_from_ctrl_c_on_windows(monkeypatch):
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 512, raising=False)
    monkeypatch.setattr(subprocess, "Popen", lambda _, **options: options)
    assert process._start_interpreter()["creationflags"] == 512


def test_the_standard_streams_of_a_child_are_not_its_pipes_even_if_the_parent_has_none(monkeypatch):
    def answer(request, budget, send):
        send([os.path.samestat(os.fstat(stream), Path(os.devnull).stat()) for stream in range(3)])

    monkeypatch.setattr(sys, "__stderr__", None)
    with Child(answer) as child:
        assert list(child.ask(None, Budget())) == [[True, True, True]]


def test_windows_has_no_ergo(monkeypatch):
    def all_solvers():
        return {solver for _, _, solver in set_ups_of(["pysat"], [], ["all"], Options(), untuned=False)}

    elsewhere = all_solvers()
    monkeypatch.setattr(abilities, "sys", SimpleNamespace(platform="win32"))
    assert elsewhere - all_solvers() == {"ergo"}
    for command in ("solve", "compare"):
        assert_refused(run(command, "soma", "--sat-solver", "ergo"), "no ergo on Windows")
    assert "ergo" not in run("solve", "soma", "--sat-solver", "nonsense").stderr


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_peak_memory_is_in_megabytes(platform, monkeypatch):
    def fill_in(_, counters, size):
        assert size == 72
        ctypes.cast(counters, ctypes.POINTER(ctypes.c_uint64))[1] = 5 * 2**30
        return 1

    kernel32 = SimpleNamespace(K32GetProcessMemoryInfo=fill_in)
    monkeypatch.setattr(ctypes, "WinDLL", lambda _: kernel32, raising=False)
    monkeypatch.setattr("resource.getrusage", lambda _: SimpleNamespace(ru_maxrss=5 * 2**30))
    monkeypatch.setattr(memory, "sys", SimpleNamespace(platform=platform))
    assert memory.peak_megabytes() == 5120


@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
@pytest.mark.parametrize(("system", "folder"), [("Windows_NT", "Scripts"), ("", "bin")])
def test_make_finds_the_programs_of_the_environment(system, folder):
    command = ["make", "--dry-run", "test", f"OS={system}", "VENV=unmade"]
    planned = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert f"unmade/{folder}/pip" in planned
    assert f"unmade/{folder}/pytest" in planned


@pytest.mark.parametrize(
    ("platform", "machine", "name", "version", "allowed"),
    [
        ("darwin", "x86_64", "numba", "0.62.1", True),
        ("darwin", "x86_64", "numba", "0.63.0", False),
        ("darwin", "arm64", "numba", "0.63.0", True),
        ("linux", "x86_64", "numba", "0.63.0", True),
        ("linux", "x86_64", "python-sat", "1.9.dev15", False),
        ("linux", "x86_64", "python-sat", "1.9.dev24", True),
    ],
)
def test_only_versions_that_work_are_allowed(platform, machine, name, version, allowed):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    system = {"sys_platform": platform, "platform_machine": machine}
    bounds = [
        each.specifier
        for each in map(Requirement, project["dependencies"])
        if each.name == name and (each.marker is None or each.marker.evaluate(system))
    ]
    assert all(bound.contains(version, prereleases=True) for bound in bounds) == allowed
