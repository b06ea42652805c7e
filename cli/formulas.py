"""The commands for students of SAT: `encode` and `compare`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

import packsat
from packsat.cli.exits import say
from packsat.cli.options import (
    CpSatParamOption,
    CubesOption,
    EncodingOption,
    Loader,
    PuzzleArgument,
    SymmetryOption,
    UpToOption,
    key_and_value,
    puzzle_options,
    taking,
)
from packsat.cli.output import file_or_none
from packsat.formats.files import compressing_by_name, require_writable
from packsat.models.errors import require_choice

if TYPE_CHECKING:
    from packsat.search.comparison.trial import Trial


@taking(load=puzzle_options)
def encode(
    puzzle: PuzzleArgument = None,
    *,
    load: Loader,
    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            "-f",
            metavar="dimacs|opb|cpsat|dlx",
            help="Default: by the extension of --output (.opb, .dlx, .pbtxt), else dimacs.",
        ),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here.")] = None,
    encoding: EncodingOption = None,
    symmetry: Annotated[
        bool,
        typer.Option(help="Rule out images of placements. The models then no longer count the packings."),
    ] = False,
    shuffle: Annotated[
        int | None,
        typer.Option(metavar="SEED", help="Permute variables and clauses. Give 'draw' and 'check' it too."),
    ] = None,
) -> None:
    """Write the puzzle as a formula for another solver. `draw` and `check` read the solver's answer.

    Example: packsat encode soma --format dimacs --output soma.cnf
    """
    path = file_or_none(output)
    if path is not None:
        require_writable(path)
    loaded, format = load(puzzle, path), _chosen(format, path, "dimacs", "opb", "cpsat", "dlx")
    formula = packsat.encode(loaded, format, encoding=encoding, symmetry=symmetry, shuffle=shuffle)
    formula.write(path or sys.stdout.buffer)


def _chosen(format: str | None, path: Path | None, *choices: str) -> str:
    """Returns the format that the option or else the file's name asks for. The two must agree."""
    from packsat.decoders.endings import format_by_ending

    if format is None:
        return format_by_ending(path, *choices)
    require_choice("format", format, choices)
    return format_by_ending(path, format)


def _names_option(name: str, text: str) -> object:
    return typer.Option(name, metavar="NAME,...|all", help=text, show_default=False)


def comparison_options(
    backend: Annotated[
        list[str] | None, _names_option("--backend", "Default: those that the other options concern, or all.")
    ] = None,
    encoding: Annotated[
        list[str] | None, _names_option("--encoding", "Default: each back end's own.")
    ] = None,
    sat_solver: Annotated[list[str] | None, _names_option("--sat-solver", "Default: cadical195.")] = None,
    seeds: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="Run the seeds 0 to N - 1.")] = 3,
    task: Annotated[
        list[str] | None, typer.Option(metavar="first|count", help="What to time. Default: both.")
    ] = None,
    time_limit: Annotated[float, typer.Option(metavar="SECONDS", help="For each task of each run.")] = 10,
    up_to: UpToOption = "mirror",
    symmetry: SymmetryOption = True,
    cubes: CubesOption = True,
    look_ahead: Annotated[bool, typer.Option("--look-ahead", help="Count with look-ahead.")] = False,
    no_look_ahead: Annotated[
        bool,
        typer.Option("--no-look-ahead", help="Count without it (the default). Give both to compare them."),
    ] = False,
    untuned: Annotated[
        bool, typer.Option("--untuned", help="The solvers' own settings, on the whole formula.")
    ] = False,
    tuned: Annotated[
        bool, typer.Option("--tuned", help="packsat's settings (the default). Give both to compare them.")
    ] = False,
    cpsat_param: CpSatParamOption = None,
) -> dict[str, Any]:
    lists = {"backends": backend, "encodings": encoding, "sat_solvers": sat_solver, "tasks": task}
    split = {
        key: [name.strip() for text in texts for name in text.split(",")]
        for key, texts in lists.items()
        if texts
    }
    switches = {
        "symmetry": symmetry,
        "cubes": cubes,
        "look_ahead": "both" if look_ahead and no_look_ahead else look_ahead,
        "untuned": "both" if untuned and tuned else untuned,
        "cpsat_params": dict(map(key_and_value, cpsat_param or [])),
    }
    return {**split, **switches, "seeds": seeds, "time_limit": time_limit, "up_to": up_to}


@taking(load=puzzle_options, options=comparison_options)
def compare(
    puzzles: Annotated[
        list[str] | None, typer.Argument(metavar="PUZZLE...", help="Files, or names from 'packsat list'.")
    ] = None,
    *,
    load: Loader,
    options: dict[str, Any],
    format: Annotated[
        str | None,
        typer.Option(
            "--format", "-f", metavar="table|csv", help="Medians, or every run. Default: csv for a .csv file."
        ),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here.")] = None,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="No progress.")] = False,
) -> None:
    """Time back ends, encodings and SAT solvers against each other, in CPU seconds.

    Example: packsat compare soma --encoding pairwise,sequential,channelled --seeds 2
    """
    from packsat.search.comparison.table import Comparison

    path = file_or_none(output)
    if path is not None:
        require_writable(path)
    sources = cast(list[str | None], list(dict.fromkeys(puzzles or []))) or [None]
    loaded = {source or "puzzle": load(source, path) for source in sources}
    format = _chosen(format, path, "table", "csv")
    trials: list[Trial] = []

    def note(trial: "Trial") -> None:
        trials.append(trial)
        if not quiet:
            say(f"{trial.puzzle}, {trial.set_up}, seed {trial.seed}: {_outcome(trial)}")

    complete = False
    try:
        packsat.compare(loaded, on_trial=note, **options)
        complete = True
    finally:  # what was measured is shown even after an error or Ctrl-C, but never replaces a file
        text = Comparison(trials).csv() if format == "csv" else Comparison(trials).table()
        if complete and path is not None:
            with compressing_by_name(path) as file:
                file.write(text.encode(errors="surrogateescape"))  # it holds the names of files
        elif trials:
            print(text, end="", flush=True)


def _outcome(trial: "Trial") -> str:
    statuses = {"first packing": trial.first_status, "count": trial.count_status}
    return ", ".join(f"{task} {status}" for task, status in statuses.items() if status != "skipped")
