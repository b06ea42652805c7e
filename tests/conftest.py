import logging
import signal

import pytest

from packsat.models.tuning import TUNING

pytest.register_assert_rewrite("contract", "running")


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
