import logging

import pytest

pytest.register_assert_rewrite("contract", "running")


@pytest.fixture(autouse=True)
def notices_on():
    """A command with --quiet, run in this process, turns them off."""
    logging.getLogger("packsat").setLevel(logging.NOTSET)


@pytest.fixture
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path
