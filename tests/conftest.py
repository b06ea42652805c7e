import gc
import logging
import signal
from contextlib import suppress

import pytest

import packsat
from packsat.models.tuning import TUNING

pytest.register_assert_rewrite("contract", "running")

# The collected tests and the brute force's caches are many objects that are never garbage.
gc.set_threshold(50_000)

# Each call needs one of the kernels that take about ten seconds to compile.
_FIRST_CALLS = [
    lambda: packsat.count("soma"),
    lambda: packsat.estimate("ct", time_limit=0),
    lambda: packsat.solve("six-piece-burr-level-5", buildable=True),
    lambda: packsat.solve(packsat.load(pieces="heptominoes", box="9x85", gaps=True)),
    lambda: packsat.design(box="3x3x3", parts=3, time_limit=600),
]


@pytest.fixture(autouse=True, scope="session")
def share_the_compiles(pytestconfig):
    """In a fresh clone, parallel workers would otherwise often compile the same kernel at the same time."""
    if worker := getattr(pytestconfig, "workerinput", None):
        for call in _FIRST_CALLS[int(worker["workerid"].removeprefix("gw")) :: worker["workercount"]]:
            with suppress(Exception):  # a fault should fail the tests of its subject, not all tests
                call()


@pytest.fixture(autouse=True, scope="session")
def heed_ctrl_c():
    """A test run in the background inherits a SIGINT that is ignored, and so would its programs."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def notices_on():
    """A command with --quiet, run in this process, turns them off."""
    logging.getLogger("packsat").setLevel(logging.NOTSET)


@pytest.fixture
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def tune(monkeypatch):
    """Changes tuning constants for one test, so that a small puzzle takes the path of a large one."""

    def change(**values):
        for name, value in values.items():
            monkeypatch.setattr(TUNING, name, value)

    return change


@pytest.fixture
def small_cubes(tune):
    tune(nodes_per_cube=100, fewest_nodes_for_processes=100)
