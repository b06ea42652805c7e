"""Programs that were written against a release keep working: nothing in surface.toml may go or change."""

import inspect
import tomllib
from ast import literal_eval
from pathlib import Path

import pytest
from running import app
from typer.main import get_command

import packsat
from packsat.cli.main import solve_program
from packsat.decoders.registry import FORMATS
from packsat.encoders.formulas.encodings import ENCODINGS
from packsat.puzzles import piece_sets
from packsat.search.options import Options
from packsat.search.question import Question
from packsat.solvers.pysat.abilities import ALIASES, SAT_SOLVERS

RELEASED = tomllib.loads(Path(__file__).with_name("surface.toml").read_text())


def test_names():
    today = {
        "names": packsat.__all__,
        "puzzles": [entry.name for entry in packsat.catalogue()],
        "sets": piece_sets(),
        "formats": FORMATS,
        "encodings": ENCODINGS,
        "sat_solvers": [*SAT_SOLVERS, *ALIASES],
    }
    assert [name for key, names in today.items() for name in RELEASED[key] if name not in names] == []


def described(parameter):
    if parameter.kind == parameter.VAR_KEYWORD:
        return f"**{parameter.name}"
    has_default = parameter.default is not parameter.empty
    return f"{parameter.name}={parameter.default!r}" if has_default else parameter.name


@pytest.mark.parametrize("name", RELEASED["functions"])
def test_arguments_keep_their_places_and_defaults(name):
    released = RELEASED["functions"][name]
    parameters = inspect.signature(getattr(packsat, name)).parameters.values()
    positional = [described(each) for each in parameters if each.kind == each.POSITIONAL_OR_KEYWORD]
    before_the_star = [each for each in released[: [*released, "*"].index("*")] if each[0] != "*"]
    assert positional[: len(before_the_star)] == before_the_star
    today = set(map(described, parameters))
    assert set(released) - {"*"} <= today
    assert all("=" in added for added in today - set(released)), "a new argument needs a default"


def test_search_options_keep_their_defaults():
    pairs = (option.split("=") for option in RELEASED["search_options"])
    defaults = vars(Options()) | vars(Question(None))
    assert all(defaults[name] == literal_eval(default) for name, default in pairs)


def flags_of(command):
    return {flag for option in command.params for flag in (*option.opts, *option.secondary_opts)}


@pytest.mark.parametrize("name", RELEASED["commands"])
def test_commands_keep_their_flags(name):
    assert set(RELEASED["commands"][name]) <= flags_of(get_command(app).commands[name])


def test_the_solve_program_takes_the_flags_of_the_solve_command():
    assert set(RELEASED["commands"]["solve"]) <= flags_of(get_command(solve_program()))


def test_results_keep_their_attributes():
    puzzle, updates = packsat.loads("1 2  1 2"), []
    result, formula = packsat.solve(puzzle), packsat.encode(puzzle)
    objects = [
        *(puzzle, result, result.packing, result.packing.pieces[0]),
        *(packsat.count(puzzle, progress=updates.append), updates[0], packsat.packings(puzzle)),
        *(packsat.fit(puzzle), packsat.estimate(puzzle)),
        *(puzzle.pieces[0], packsat.load(puzzle, box="2x2").board),
        *(formula, formula.placements[0], packsat.encode(puzzle, "cpsat")),
    ]
    by_type = {type(each).__name__: each for each in objects}
    for kind, names in RELEASED["attributes"].items():
        assert [name for name in names if not hasattr(by_type[kind], name)] == [], kind


def test_errors_keep_their_base_classes():
    assert issubclass(packsat.InputError, ValueError)
    assert issubclass(packsat.TimeLimitError, TimeoutError)
    assert issubclass(packsat.InternalError, RuntimeError)
