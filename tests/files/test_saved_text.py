"""However an editor saved a file, and wherever it comes from, it gives the same puzzle."""

import gzip
import io
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unicodedata import normalize

import pytest
from file_samples import RECTANGLES, TOML, refusal, xmpuzzle

import packsat
from packsat.formats import text as opening
from packsat.formats.text import lines_of, open_text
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
    "gzip": lambda text: gzip.compress(text.encode()),
    "gzip of utf-16": lambda text: gzip.compress(text.encode("utf-16")),
    "leading blank lines": lambda text: b"\n\n" + text.encode(),
}
CORNER = '[[pieces]]\nname = "É"\npicture = "#.\\n##"\n[board]\npicture = "#.\\n##"\n'
SAVED = {
    "position": "A #\nA A\nA = É\n",
    "json": '{"size": [2, 2], "pieces": [{"name": "É", "cells": [[0, 0], [0, 1], [1, 0]]}]}\n',
    "code": "1a\n",
    "answer": "c solveur à clauses\ns SATISFIABLE\nv 1 0\n",
}


def decode(data):
    with open_text(data) as blocks:
        return "".join(blocks)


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
    assert decode(text.encode(encoding)) == text.replace("\xa0", " ")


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
    path = tmp_path / "photo"
    path.write_bytes(b"\x89XYZ\r\n\x1a\n\0\0\0\rIHDR")
    assert refusal(load, path).startswith(f"{path}: line 2: binary data")


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("form", SAVED)
def test_packings_are_opened_like_puzzles(form, saving, tmp_path):
    path = tmp_path / "saved"
    path.write_bytes(SAVINGS[saving]("// à moi\n" + SAVED[form]))
    (packing,) = packsat.read_packings(loads(CORNER), path)
    assert [(piece.name, piece.cells) for piece in packing.pieces] == [
        ("É", ((0, 0, 0), (0, 1, 0), (1, 0, 0)))
    ]


@pytest.mark.parametrize("zipped", [bytes, gzip.compress])
def test_the_first_accent_of_a_position_may_come_late(zipped, monkeypatch):
    content = zipped(("// only a comment\n" * 5000 + SAVED["position"]).encode("cp1252"))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert packsat.check(loads(CORNER), "-") == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("zipped", [bytes, gzip.compress])
def test_a_text_may_be_longer_than_what_is_read_at_once(encoding, zipped, monkeypatch):
    monkeypatch.setattr(opening, "_HEAD_BYTES", 101)
    monkeypatch.setattr(opening, "_BLOCK", 16)
    lines = ["plain\n"] * 30 + [f"{'é' * length}\n" for length in range(70)]
    with open_text(zipped("".join(lines).replace("\n", "\r\n").encode(encoding))) as blocks:
        assert list(lines_of(blocks)) == lines
    assert refusal(decode, b"plain\n" * 99 + b"\0").startswith("line 100: binary data")


@pytest.mark.parametrize(
    ("name", "encoding", "read_as"),
    [
        ("Полка", "cp1251", "Ïîëêà"),
        ("łata", "cp1250", "³ata"),
        ("Tür", "cp1252", "Tür"),
        ("Полка", "utf-8", None),
    ],
)
def test_letters_that_are_not_unicode_get_a_notice(name, encoding, read_as, caplog):
    puzzle = loads(f"name;width;height\n{name};4;6\n{name};2;3\n".encode(encoding))
    assert puzzle.pieces[0].name == (read_as or name)
    notice = f"it was read as Windows-1252, which gives {read_as!r}. If that is wrong, save it as UTF-8."
    assert [message.endswith(notice) for message in caplog.messages] == ([True] if read_as else [])


def test_signs_that_all_code_pages_share_get_no_notice(caplog):
    assert loads("# “mine”\n2×3\n4\xa02\n".encode("cp1252")) == loads("2 3 4 2")
    assert not caplog.messages


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b'[{"width": 4, "height": 2}, {"width": 3, "height": 2}]', ["it is JSON", "CSV"]),
        (b'// mine\n{\n "board": {"box": [2, 2]}\n}', ["it is JSON", "TOML"]),
        (SAVED["json"].encode(), ["a saved packing", "`start`"]),
        (b"Piece 1\nXXX\nX..\n\nPiece 2\nXXX\n.X.\non top:\n...\n.X.\n", ["a plain drawing", "TOML"]),
        (b"AAA.BB\nA...BB\n", ["a plain drawing", "`pieces`"]),
        (b"{\\rtf1\\ansi\n[board]\\\nbox = [2, 2]\\\n}", ["(RTF)", "plain text"]),
        (b"PK\x03\x04\x14\0\x06\0", ["a spreadsheet", "CSV"]),
        (b"%PDF-1.7\n2 3\n", ["a PDF"]),
        (b"\x89PNG\r\n\x1a\n\0", ["an image"]),
        (b"<!DOCTYPE html>\n<html><p>Puzzle</html>", ["a web page"]),
    ],
)
def test_a_file_of_another_sort_is_named(content, words):
    message = refusal(loads, content)
    assert all(word in message for word in words), message


def test_a_caption_in_a_drawing_of_pieces_is_named(tmp_path):
    (tmp_path / "drawn").write_text("Piece 1\nXXX\nX..\n\nPiece 2\nXXX\n")
    assert "'Piece 1' is a caption" in refusal(load, pieces=tmp_path / "drawn", box="7x1")


@pytest.mark.parametrize("text", ["####\n2\n3\n", "####\n[[2, 3]]\n", "####\nwidth;height\n2 mm;3 mm\n"])
def test_a_row_of_hashes_does_not_make_a_list_a_drawing(text):
    assert [piece.name for piece in loads(text).pieces] == ["2x3"]


@pytest.mark.parametrize("form", ["position", "json"])
@pytest.mark.parametrize(("in_puzzle", "in_packing"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_an_accent_may_be_stored_with_its_letter_or_after_it(form, in_puzzle, in_packing, tmp_path):
    (tmp_path / "saved").write_bytes(normalize(in_packing, SAVED[form]).encode())
    (packing,) = packsat.read_packings(loads(normalize(in_puzzle, CORNER)), tmp_path / "saved")
    assert packing.pieces[0].name == normalize(in_puzzle, "É")


def test_whole_numbers_in_json_may_have_a_point(tmp_path):
    (tmp_path / "whole").write_bytes(SAVED["json"].replace("]", ".0]", 2).encode())
    (tmp_path / "half").write_bytes(SAVED["json"].replace("]", ".5]", 1).encode())
    assert packsat.check(loads(CORNER), tmp_path / "whole") == []
    assert "[2, 2.5] is not a list of" in refusal(packsat.check, loads(CORNER), tmp_path / "half")


@pytest.mark.parametrize(("name", "encoding"), [("Stäbe", "cp850"), ("Café", "cp437"), ("Bañ", "mac_roman")])
def test_letters_that_come_out_as_signs_get_the_notice_too(name, encoding, caplog):
    loads(f"name,width,height\n{name},2,3\n".encode(encoding))
    assert "save it as UTF-8" in caplog.text


@pytest.mark.parametrize("line", ["shelf 20mm x 30mm", "A: 2 by 3"])
def test_sizes_below_a_rule_of_hashes_are_not_called_a_drawing(line):
    with pytest.raises(packsat.InputError) as caught:
        loads(f"#####\n{line}\n")
    assert "drawing" not in str(caught.value)


def test_packings_from_a_pipe_are_read_as_they_arrive(monkeypatch):
    puzzle = load("pentominoes-3x20")
    lines = [packsat.render(each, "json").encode() for each in packsat.packings(puzzle)]
    reading, writing = os.pipe()
    with os.fdopen(reading) as stdin, os.fdopen(writing, "wb", buffering=0) as pipe:
        monkeypatch.setattr(sys, "stdin", stdin)
        packings = packsat.read_packings(puzzle, "-")
        with ThreadPoolExecutor(1) as reader, pipe:
            for line in lines:
                pipe.write(line)
                assert packsat.render(reader.submit(next, packings).result(60), "json").encode() == line
        assert not list(packings)


def test_a_pipe_s_encoding_is_told_from_its_first_letter_that_needs_one(monkeypatch):
    puzzle = load({"board": {"box": [2, 1]}, "pieces": [{"box": [2, 1], "name": "Tür"}]})
    packing = '{"size": [2, 1], "pieces": [{"name": "Tür", "cells": [[0, 0], [1, 0]]}]}\n'
    reading, writing = os.pipe()
    with os.fdopen(reading) as stdin, ThreadPoolExecutor(1) as reader:
        monkeypatch.setattr(sys, "stdin", stdin)
        faults = reader.submit(packsat.check, puzzle, "-")
        with os.fdopen(writing, "wb") as pipe:
            pipe.write(("// a comment\n" * 20_000 + packing).encode("cp1252"))
        assert faults.result(60) == []


def test_a_drawing_with_numbered_captions_is_called_a_drawing():
    with pytest.raises(packsat.InputError, match="plain drawing"):
        loads("Piece 1 of 2\n####\n#...\nPiece 2 of 2\n##\n#.")
