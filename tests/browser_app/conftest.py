import pytest
from serving import served


@pytest.fixture
def client(tmp_path):
    """A server with an empty folder."""
    with served(tmp_path / "puzzles") as started:
        yield started


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """A server for tests that save nothing."""
    with served(tmp_path_factory.mktemp("puzzles")) as started:
        yield started
