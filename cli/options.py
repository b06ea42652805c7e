"""The groups of options that several commands share: which puzzle, and how to search."""

import inspect
import logging
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from packsat.cli.exits import say
from packsat.formats.files import require_apart
from packsat.models.errors import LOGGER, InputError, warn_of_idle
from packsat.models.lattice import CONVENTIONS
from packsat.models.puzzle import Puzzle
from packsat.models.words import counted

if TYPE_CHECKING:
    from packsat import Count, Hint, Optimum, Packings, Result, Tally
    from packsat.search.options import OptionValues

    Finished = Result | Count | Optimum | Packings | Tally | Hint

Command = Callable[..., None]


def taking(**groups: Callable[..., object]) -> Callable[[Command], Command]:
    """Lets commands share a group of options, which Typer would have each of them spell out.

    It replaces each named parameter by the options of its group, and passes what the group returns.
    """

    def decorate(command: Command) -> Command:
        options = {name: inspect.signature(group).parameters for name, group in groups.items()}

        @wraps(command)
        def run(**values: Any) -> None:
            made = {name: groups[name](**{key: values.pop(key) for key in options[name]}) for name in groups}
            command(**made, **values)

        parameters = [
            parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
            for name, own in inspect.signature(command).parameters.items()
            for parameter in (options[name].values() if name in groups else [own])
        ]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


@dataclass(frozen=True)
class Loader:
    """Loads a puzzle as the options change it. It refuses `outputs` that would replace what it reads."""

    changes: dict[str, Any]

    def __call__(self, source: str | None, *outputs: Path | None) -> Puzzle:
        from packsat.puzzles import load

        if source is None and self.changes["pieces"] is None:
            source = standard_input()
        require_apart(outputs, [source, self.changes["pieces"], self.changes["board"]])
        return load(source, **self.changes)


PuzzleArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="PUZZLE",
        help="A file, a name from 'packsat list', or - for standard input.",
        show_default=False,
    ),
]


def _option(name: str, metavar: str | None, text: str) -> object:
    return typer.Option(name, metavar=metavar, help=text, show_default=False)


PiecesOption = Annotated[
    str | None,
    _option("--pieces", "SET|FILE", "A set, some of it like pentominoes:F,I,L, or a file that draws pieces."),
]
RuleOption = Annotated[
    list[str] | None,
    _option("--rule", "RULE", "A rule, like border, no-crossroads or 'touch F X'. Repeat it for more."),
]
# For a command that cannot honour a rule, and says so.
RefusedRuleOption = Annotated[list[str] | None, typer.Option("--rule", hidden=True)]


def puzzle_options(
    pieces: PiecesOption = None,
    box: Annotated[str | None, _option("--box", "WxH[xD]", "The board, such as 6x10 or 3x4x5.")] = None,
    board: Annotated[
        str | None,
        _option("--board", "FILE|SHAPE", "The board: a picture of # and dots, or like 'hexagon 4'."),
    ] = None,
    gaps: Annotated[bool, _option("--gaps", None, "Let cells of the board stay empty.")] = False,
    max_gaps: Annotated[int | None, _option("--max-gaps", "N", "Let at most N cells stay empty.")] = None,
    spare: Annotated[bool, _option("--spare", None, "Let any piece be left over.")] = False,
    block: Annotated[
        list[str] | None,
        _option("--block", "CELLS", "Take out X,Y, or cells like 'Oct 6' or 'B4 C1'. Repeat it for more."),
    ] = None,
    problem: Annotated[
        int | None, _option("--problem", "N", "Which problem of a BurrTools file, from 1.")
    ] = None,
    rule: RuleOption = None,
) -> Loader:
    if gaps and max_gaps is not None:
        warn_of_idle("--gaps", f"--max-gaps lets only {max_gaps} stay empty")
    limit = (gaps or None) if max_gaps is None else max_gaps
    return Loader(
        {
            "pieces": pieces,
            "box": box,
            "board": board,
            "gaps": limit,
            "spare": spare,
            "block": block or (),
            "problem": problem,
            "rules": rule or (),
        }
    )


def standard_input() -> str:
    """Returns "-", or refuses it on a terminal, where waiting for input would look like a hang."""
    if sys.stdin.isatty():
        raise InputError(
            "no puzzle given: name a file or a puzzle from 'packsat list', "
            "use --pieces with --box, or give - to type one"
        )
    return "-"


UpToOption = Annotated[
    str,
    typer.Option(
        metavar="none|rotation|mirror",
        help="Count turned packings as one (rotation), mirrored ones too, or neither.",
    ),
]
BuildableOption = Annotated[
    bool, typer.Option("--buildable", help="Only packings that come apart by slides of pieces and groups.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as a JSON object.")]
SymmetryOption = Annotated[bool, typer.Option(help="Search only one of each set of symmetric packings.")]
CubesOption = Annotated[bool, typer.Option(help="Cut the search into parts, called cubes.")]
CpSatParamOption = Annotated[
    list[str] | None, typer.Option(metavar="KEY=VALUE", help="A parameter for CP-SAT. Repeat it for more.")
]
EncodingOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="For pysat: product (default), pairwise, sequential, ladder, bitwise, totalizer, commander, "
        "channelled or native. For cpsat: exactly-one (default), linear, channelled or intervals.",
    ),
]


@dataclass(frozen=True)
class SearchFlags:
    options: "OptionValues"
    stats: bool
    quiet: bool

    @property
    def convention(self) -> str:
        """The words for `up_to`, such as "up to rotation and reflection"."""
        return CONVENTIONS[self.options["up_to"]]

    def report(self, result: "Finished", summary: str | None = None) -> None:
        """Says the summary unless --quiet, and the statistics if --stats."""
        if summary is not None and not self.quiet:
            say(f"{summary} {effort(result)}")
        if self.stats:
            say(f"backend: {result.backend}")
            for name, value in {"seconds": result.seconds, **result.stats}.items():
                say(f"{name}: {round(value, 3)}")
            if saved := result.stats.get("cells saved by compression"):
                cells, why = result.stats["cells"], "the board is cut only where a piece can begin or end"
                say(f"The cells are compressed, {cells + saved} into {cells}: {why}.")


def effort(result: "Finished") -> str:
    """Returns the back end and the time, such as "(bitset, 0.25 s)"."""
    return f"({result.backend}, {result.seconds:.2f} s)"


def search_options(
    backend: Annotated[
        str, typer.Option(metavar="auto|cpsat|pysat|bitset", help="The solver that searches.")
    ] = "auto",
    up_to: UpToOption = "mirror",
    threads: Annotated[int | None, typer.Option(metavar="N", help="Workers. Default: all cores.")] = None,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Stop early, with exit 3.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed gives another order.")] = 0,
    symmetry: SymmetryOption = True,
    cubes: CubesOption = True,
    look_ahead: Annotated[
        bool, typer.Option(help="cpsat, pysat: count or list in small cubes with extra clauses.")
    ] = True,
    precheck: Annotated[bool, typer.Option(help="Look for a simple proof of no packing first.")] = True,
    encoding: EncodingOption = None,
    sat_solver: Annotated[
        str | None, typer.Option(metavar="NAME", help="One of PySAT's, such as cadical195 or kissat404.")
    ] = None,
    cpsat_param: CpSatParamOption = None,
    solver_log: Annotated[bool, typer.Option("--solver-log", help="Show the solver's own log.")] = False,
    stats: Annotated[bool, typer.Option("--stats", help="Report the model's size and the effort.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="No notices or progress.")] = False,
) -> SearchFlags:
    if quiet:
        LOGGER.setLevel(logging.ERROR)
    options: Any = {
        "backend": backend,
        "up_to": up_to,
        "threads": threads,
        "time_limit": time_limit,
        "seed": seed,
        "symmetry": symmetry,
        "cubes": cubes,
        "look_ahead": look_ahead,
        "precheck": precheck,
        "encoding": encoding,
        "sat_solver": sat_solver,
        "cpsat_params": dict(map(key_and_value, cpsat_param or [])),
        "solver_log": solver_log,
    }
    return SearchFlags(options, stats, quiet)


def key_and_value(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--cpsat-param takes KEY=VALUE, such as symmetry_level=2, not {text!r}")
    return key.strip(), value.strip()


def packings_text(number: int, buildable: bool = False) -> str:
    return counted(number, "buildable packing" if buildable else "packing")
