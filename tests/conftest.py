import pytest

pytest.register_assert_rewrite("contract", "running")


@pytest.fixture
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path
