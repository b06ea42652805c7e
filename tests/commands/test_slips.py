"""Slips of the user: an output that is an input, an option that does not apply, a wrong argument."""

import gzip
import io
import os
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from running import assert_refused, run

import packsat

pytestmark = pytest.mark.usefixtures("in_scratch")

FILES = {
    "own.toml": "[board]\nbox = [2, 2]\n[[pieces]]\nbox = [2, 1]\ncount = 2",
    "pieces.cnf": "AA\nBB",
    "board.toml": "##\n##",
    "saved.json": '{"size": [2, 2], "pieces": [{"name": "2x1", "origin": [0, 0], "size": [2, 1]},'
    '{"name": "2x1", "origin": [0, 1], "size": [2, 1]}]}',
}


@pytest.fixture(autouse=True)
def files(in_scratch):
    for name, text in FILES.items():
        Path(name).write_text(text)


@pytest.mark.parametrize(
    "command",
    [
        "solve own.toml -o own.toml -f grid",
        "solve own.toml --all -o link",
        "solve own.toml --from saved.json -o saved.json",
        "solve own.toml --proof own.toml",
        "solve --pieces pieces.cnf --box 4x1 --proof pieces.drat",
        "show own.toml --board board.toml -o board.toml",
        "fit --pieces pieces.cnf -o pieces.cnf",
        "draw own.toml saved.json -o saved.json",
        "encode own.toml -o own.toml",
        "compare own.toml -o own.toml",
        "convert own.toml own.toml",
        "convert own.toml --board board.toml board.toml",
    ],
)
def test_an_input_is_never_overwritten(command):
    os.link("own.toml", "link")
    assert_refused(run(*command.split()), "also an input")
    assert {name: Path(name).read_text() for name in FILES} == FILES


def test_an_input_is_not_overwritten_from_python_or_when_it_is_standard_input(monkeypatch):
    with Path("own.toml").open() as file:
        monkeypatch.setattr("sys.stdin", file)
        for write, source in (
            (packsat.convert, "own.toml"),
            (packsat.prove, "own.toml"),
            (packsat.convert, "-"),
        ):
            with pytest.raises(packsat.InputError, match="also an input"):
                write(source, Path("own.toml").absolute())


@pytest.mark.parametrize(
    ("name", "format"),
    [("X.DLX", "dlx"), ("s.cnf.gz", "dimacs"), ("s.dlx.GZ", "dlx"), ("s.PBTXT.gz", "cpsat")],
)
def test_the_name_of_a_formula_gives_its_format_and_compression(name, format):
    assert run("encode", "own.toml", "-o", name).exit_code == 0
    unpack = gzip.decompress if name.lower().endswith(".gz") else bytes
    assert unpack(Path(name).read_bytes()).decode() == packsat.encode("own.toml", format).text()


def test_a_comparison_can_be_compressed():
    run("compare", "own.toml", "--backend", "pysat", "--seeds", 1, "--task", "first", "-o", "runs.csv.gz")
    assert gzip.decompress(Path("runs.csv.gz").read_bytes()).startswith(b"puzzle,")


@pytest.mark.parametrize(
    ("command", "idle"),
    [
        ("solve own.toml --backend bitset --unit 5 -f grid", ["--unit"]),
        ("solve own.toml --backend bitset --up-to none --open top", ["--up-to"]),
        ("solve own.toml --all --up-to none --no-tunnels --clearance 1", ["--no-tunnels", "--clearance"]),
        ("solve own.toml --maximize cells --max-gaps 1 --open top", ["--max-gaps", "--open"]),
        ("show own.toml --gaps --max-gaps 1", ["--gaps"]),
        ("show own.toml --open top -f vrml --no-tunnels", ["--open"]),
        ("draw own.toml saved.json --open top", ["--open"]),
        ("draw own.toml saved.json --open top -f steps", []),
        ("fit own.toml --up-to none", ["--up-to"]),
        ("count own.toml --estimate --stats --no-cubes", ["--stats", "--no-cubes"]),
        ("ctpz -count -limit 3", ["-limit"]),
        ("ctpz -displayinput -verbose -threads 2 -limit 1", ["-verbose", "-threads", "-limit"]),
        ("ctpz -displayinput -count -threads 2", []),
    ],
)
def test_an_option_without_effect_is_named(command, idle, caplog, monkeypatch):
    monkeypatch.setattr("packsat.count", lambda *_, **__: 0)  # the count of ctpz is long
    assert run(*command.split()).exit_code == 0
    assert [message.split()[0] for message in caplog.messages if "no effect" in message] == idle


@pytest.mark.parametrize(
    ("function", "name", "value"),
    [
        ("solve", "start", "saved.json"),
        ("solve", "seed", None),
        ("solve", "threads", "2"),
        ("solve", "threads", 1.5),
        ("solve", "symmetry", "no"),
        ("solve", "buildable", "no"),
        ("solve", "time_limit", "1"),
        ("solve", "cpsat_params", "symmetry_level=2"),
        ("solve", "sat_solver", 5),
        ("packings", "up_to", None),
        ("count", "upto", "none"),
        ("count", "progress", True),
        ("count", "on_solution", []),
        ("count", "checkpoint", 5),
        ("count", "client", 8786),
        ("estimate", "open", None),
        ("fit", "pieces", ["I", "L"]),
        ("load", "block", 5),
        ("load", "problem", "2"),
        ("check", "packings", []),
        ("read_packings", "file", 3),
        ("convert", "output", None),
        ("encode", "symmetry", "no"),
        ("compare", "seeds", 1.5),
        ("compare", "backends", None),
    ],
)
def test_a_wrong_argument_is_named(function, name, value):
    with pytest.raises(packsat.InputError, match=name):
        getattr(packsat, function)("own.toml", **{name: value})


def test_wrong_arguments_in_first_place_are_named():
    for call, words in [
        (lambda: packsat.count(5), "puzzle must be"),
        (lambda: packsat.loads(Path("own.toml")), "text must be"),
        (lambda: packsat.compare([5]), "puzzle must be"),
        (lambda: packsat.encode("own.toml").write(io.StringIO()), "file must be"),
        (lambda: packsat.count("soma", upto="none"), "did you mean 'up_to'"),
    ]:
        with pytest.raises(packsat.InputError, match=words):
            call()


@pytest.mark.parametrize(
    "options",
    [
        {"threads": np.int64(2), "seed": np.uint8(3), "time_limit": np.float32(600), "symmetry": np.False_},
        {"threads": 2.0, "seed": True, "time_limit": Fraction(600), "cubes": 0},
        {"progress": None, "cpsat_params": {}, "time_limit": float("inf")},
    ],
)
def test_values_that_stand_for_the_right_type_are_taken(options):
    assert packsat.count(Path("own.toml"), up_to="none", **options).count == 2


@pytest.mark.parametrize("ending", [".cnf", ".csv", ".toml", ".xmpuzzle", ".opb", ".zip"])
def test_a_picture_is_not_written_under_the_name_of_another_format(ending, tmp_path):
    assert_refused(run("solve", "soma", "-o", tmp_path / f"out{ending}"), ending, "another format")
    assert not list(tmp_path.glob("out*"))


def test_a_named_format_under_the_name_of_another_gets_a_notice_and_markdown_is_text(tmp_path, caplog):
    assert run("solve", "pentominoes-3x20", "-o", tmp_path / "out.md").exit_code == 0
    assert run("solve", "pentominoes-3x20", "-f", "json", "-o", tmp_path / "out.csv").exit_code == 0
    assert "The format is json, although the file's name ends in .csv." in caplog.messages
