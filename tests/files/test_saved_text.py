"""However an editor saved a file, and wherever it comes from, it gives the same puzzle."""

import io
import os
import subprocess
import sys

import pytest
from file_samples import RECTANGLES, TOML, refusal, xmpuzzle

from packsat.formats.text import decode
from packsat.puzzles import load, loads

SAVINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-8 mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "latin-1": lambda text: text.encode("latin-1"),
    "trailing spaces": lambda text: text.replace("\n", " \t \n").encode(),
    "non-breaking spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "non-breaking spaces in latin-1": lambda text: text.replace(" ", "\xa0").encode("latin-1"),
    "no final newline": lambda text: text.rstrip().encode(),
    "code fence": lambda text: f"```text\n{text}```\n".encode(),
    "leading blank lines": lambda text: b"\n\n" + text.encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("text", [RECTANGLES, TOML, xmpuzzle(attributes='name="Pièces"')], ids=range(3))
def test_each_way_of_saving(text, saving, tmp_path):
    path = tmp_path / "pièces à côté"
    path.write_bytes(SAVINGS[saving](text))
    assert load(path) == loads(text)


def test_accents_survive():
    puzzle = loads(TOML.encode("latin-1"))
    assert (puzzle.title, puzzle.pieces[0].name) == ("Pièces", "É")


@pytest.mark.parametrize(
    "encoding", ["utf-8", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le"]
)
@pytest.mark.parametrize(
    "text", ["2 3", "2×3\n", "2\xa03\n", "# Würfel", "# “5 €”", "2 3 # café", "MZZ\nMMZ\n"]
)
def test_short_files(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(("ending", "encoding"), [("Moroń", "utf-8"), ("é", "utf-8"), ("é", "latin-1")])
def test_the_only_accent_may_end_a_large_file(ending, encoding):
    text = "2 3\n" * 500_000 + f"# {ending}"
    assert decode(text.encode(encoding))[-10:] == text[-10:]


def test_the_catalogue_needs_no_guess_at_an_encoding():
    command = [sys.executable, "-X", "importtime", "-m", "packsat", "count", "soma"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "packsat.formats.text" in imports
    assert "chardet" not in imports


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(RECTANGLES.encode("utf-16"))))
    assert load("-") == loads(RECTANGLES)
    assert refusal(load, "-").startswith("standard input: there are no pieces")


def test_a_file_goes_before_the_catalogue_but_a_folder_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "soma").write_text(RECTANGLES)
    (tmp_path / "ct").mkdir()
    assert load("soma") == loads(RECTANGLES)
    assert len(load("ct").pieces) == 12


def test_a_puzzle_is_returned_as_it_is():
    puzzle = loads(TOML)
    assert load(puzzle) is puzzle


def test_missing_files_get_a_suggestion(tmp_path):
    (tmp_path / "mine.toml").write_text(TOML)
    assert refusal(load, tmp_path / "mine.tml").endswith(f"did you mean '{tmp_path / 'mine.toml'}'?")
    assert refusal(load, "pentominos-6x10").endswith("did you mean 'pentominoes-6x10'?")
    assert refusal(load, "qqq.txt").startswith("qqq.txt: no such file")


def test_folders_and_odd_names(tmp_path):
    assert "it is a folder" in refusal(load, tmp_path)
    assert "cannot be read" in refusal(load, "n" * 5000)
    assert "no such file" in refusal(load, "a\0b")
    assert "no pieces" in refusal(load, os.devnull)


def test_binary_file(tmp_path):
    path = tmp_path / "photo.png"
    path.write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    assert refusal(load, path).startswith(f"{path}: line 2: binary data")
