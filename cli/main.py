"""The `packsat` and `solve` programs."""

import atexit
import gc
import logging
import os
import sys
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Annotated

import typer

import packsat
from packsat.cli.exits import guarded, raise_on_sigterm, run_to_the_end
from packsat.cli.topics import CommandsByTopic, OptionsByTopic

# The module and the function of each command.
_COMMANDS = {
    "app": ("app", "app"),
    "solve": ("solve", "solve"),
    "count": ("count", "count"),
    "hint": ("positions", "hint"),
    "show": ("show", "show"),
    "list": ("puzzles", "list_command"),
    "check": ("show", "check"),
    "draw": ("show", "draw"),
    "convert": ("puzzles", "convert"),
    "encode": ("formulas", "encode"),
    "compare": ("formulas", "compare"),
    "fit": ("fit", "fit"),
    "design": ("design", "design"),
    "cards": ("cards", "cards"),
    "ctpz": ("ctpz", "ctpz"),
}


def main() -> None:
    named = [name for name in sys.argv[1:2] if name in _COMMANDS]
    _run("packsat", lambda: packsat_program(named or _COMMANDS))


def solve_main() -> None:
    _run("solve", packsat_program if sys.argv[1:] == ["--version"] else solve_program)


def packsat_program(names: Iterable[str] = tuple(_COMMANDS)) -> typer.Typer:
    """Returns the program `packsat` with these commands. Only their modules are imported."""
    program = _program_of(names)
    program.callback(no_args_is_help=True)(_overview)
    return program


def solve_program() -> typer.Typer:
    return _program_of(["solve"])


def _program_of(names: Iterable[str]) -> typer.Typer:
    program = typer.Typer(
        cls=CommandsByTopic,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in names:
        module = import_module(f"packsat.cli.{_COMMANDS[name][0]}")
        command = getattr(module, _COMMANDS[name][1])
        settings = getattr(module, "HELP", {"cls": OptionsByTopic})
        program.command(name, short_help=command.__doc__.splitlines()[0], **settings)(guarded(command))
    return program


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"packsat {packsat.__version__}")
        raise typer.Exit


def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Solve and count packing puzzles of squares, cubes, hexagons, triangles or balls.

    Example: packsat solve soma
    """


def _run(name: str, program: Callable[[], typer.Typer]) -> None:
    sys.set_int_max_str_digits(0)  # counts may have any number of digits
    raise_on_sigterm()
    # Short runs are mostly imports and teardown, and these spare about a quarter of that.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(250_000)  # importing a solver makes about 150,000 objects, and none is garbage
    atexit.register(gc.freeze)

    def start() -> None:
        logging.basicConfig(format="%(message)s")  # only now is standard error guarded
        program()(prog_name=name)

    run_to_the_end(start)
