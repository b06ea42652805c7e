"""The `packsat` and `solve` programs."""

import atexit
import gc
import logging
import os
import sys
from typing import Annotated

import typer

import packsat
from packsat.cli import count, ctpz, fit, formulas, positions, puzzles, show, solve
from packsat.cli.exits import guarded, raise_on_sigterm, run_to_the_end
from packsat.cli.topics import CommandsByTopic, OptionsByTopic


def _new_app() -> typer.Typer:
    return typer.Typer(
        cls=CommandsByTopic,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"packsat {packsat.__version__}")
        raise typer.Exit


app = _new_app()
solve_app = _new_app()


@app.callback(no_args_is_help=True)
def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Solve and count packing puzzles of squares, cubes, hexagons, triangles or balls.

    Example: packsat solve soma
    """


for _name, _command in {
    "solve": solve.solve,
    "count": count.count,
    "hint": positions.hint,
    "show": show.show,
    "list": puzzles.list_command,
    "check": show.check,
    "draw": show.draw,
    "convert": puzzles.convert,
    "encode": formulas.encode,
    "compare": formulas.compare,
    "fit": fit.fit,
}.items():
    _summary = (_command.__doc__ or "").splitlines()[0]
    app.command(_name, cls=OptionsByTopic, short_help=_summary)(guarded(_command))
app.command("ctpz", context_settings={"help_option_names": ctpz.HELP_OPTIONS})(guarded(ctpz.ctpz))
solve_app.command(cls=OptionsByTopic)(guarded(solve.solve))


def main() -> None:
    _run(app, "packsat")


def solve_main() -> None:
    _run(app if sys.argv[1:] == ["--version"] else solve_app, "solve")


def _run(program: typer.Typer, name: str) -> None:
    sys.set_int_max_str_digits(0)  # counts may have any number of digits
    raise_on_sigterm()
    # Short runs are mostly imports and teardown, and these spare about a fifth of that.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)

    def start() -> None:
        logging.basicConfig(format="%(message)s")  # only now is standard error guarded
        program(prog_name=name)

    run_to_the_end(start)
