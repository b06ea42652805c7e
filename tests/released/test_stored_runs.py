"""Counts, tallies and lists that a release stopped part of the way must finish as that release finishes them.

runs.toml describes the stored files. They must never be written again.
"""

import gzip
import hashlib
import json
import re
import shutil
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import pytest
from running import run

HERE = Path(__file__).parent
RUNS = tomllib.loads((HERE / "runs.toml").read_text())


@pytest.fixture(autouse=True)
def puzzle_files(in_scratch):
    shutil.copytree(HERE / "puzzles", ".", dirs_exist_ok=True)


def resume(name, *arguments):
    """Finishes a stored run, and returns its output. Only the unfinished cubes may be searched."""
    for file in (HERE / "runs").glob(f"{name}.*"):
        shutil.copy(file, ".")
    with closing(sqlite3.connect(f"{name}.db")) as database:
        done, cubes = database.execute("SELECT count(share), count(*) FROM cubes").fetchone()
    assert 0 < done < cubes
    result = run(*arguments, "--checkpoint", f"{name}.db", "--stats")
    assert result.exit_code == 0, result.stderr
    assert f"cubes: {cubes - done}\n" in result.stderr
    return result.stdout


@pytest.mark.parametrize("name", RUNS["counts"])
def test_a_count_finishes(name):
    stored = RUNS["counts"][name]
    assert resume(name, "count", *stored["puzzle"].split()) == f"{stored['count']}\n"


@pytest.mark.parametrize("name", RUNS["tallies"])
def test_a_tally_finishes(name):
    assert resume(name, "count", *RUNS["tallies"][name].split()) == (HERE / f"runs/{name}.csv").read_text()


def text_in(file):
    content = file.read_bytes()
    return (gzip.decompress(content) if ".gz" in file.suffixes else content).decode()


def digest_of(lines):
    """Returns a digest of the packings in any order. It leaves out moves, since others may do as well."""

    def packing(line):
        if not line.startswith("{"):
            return line
        return json.dumps(sorted((piece["name"], piece["cells"]) for piece in json.loads(line)["pieces"]))

    return hashlib.sha256(" ".join(sorted(map(packing, lines))).encode()).hexdigest()[:16]


@pytest.mark.parametrize("name", RUNS["lists"])
def test_a_list_finishes(name):
    stored = RUNS["lists"][name]
    file = Path(stored["file"])
    resume(name, "solve", *stored["puzzle"].split(), "--all", "--output", file)
    text = text_in(file)
    assert not Path(f"{file}.partial").exists()
    if file.suffix == ".steps":
        packings = [frozenset(re.findall("Cells: .*", steps)) for steps in text.split("Step 1 of")[1:]]
        assert len(packings) == len(set(packings)) == stored["packings"]
    else:
        lines = text.splitlines()
        assert (len(lines), digest_of(lines)) == (stored["packings"], stored["digest"])
