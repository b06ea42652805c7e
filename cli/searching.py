"""The options that searching commands share, and what they report on standard error."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from packsat.cli.exits import say
from packsat.models.errors import InputError

if TYPE_CHECKING:
    from packsat.api.options import OptionValues

CONVENTIONS = {
    "none": "with no symmetry removed",
    "rotation": "up to rotation",
    "mirror": "up to rotation and reflection",
}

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
        return CONVENTIONS[self.options["up_to"]]

    def report(
        self, summary: str, backend: str, seconds: float, stats: Mapping[str, float], only_stats: bool = False
    ) -> None:
        if not (self.quiet or only_stats):
            say(f"{summary} ({backend}, {seconds:.2f} s)")
        if self.stats:
            for name, value in {"backend": backend, "seconds": round(seconds, 3), **stats}.items():
                say(f"{name}: {value}")


def search_options(
    backend: Annotated[str, typer.Option(metavar="auto|cpsat|pysat|bitset", help="Who searches.")] = "auto",
    up_to: Annotated[
        str, typer.Option(metavar="none|rotation|mirror", help="Which packings count as the same.")
    ] = "mirror",
    threads: Annotated[int | None, typer.Option(metavar="N", help="Workers. Default: all cores.")] = None,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Stop early, with exit 3.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed gives another order.")] = 0,
    symmetry: Annotated[bool, typer.Option(help="Skip the images of what is searched.")] = True,
    cubes: Annotated[bool, typer.Option(help="Cut the search into parts.")] = True,
    precheck: Annotated[bool, typer.Option(help="Look for a simple proof of no packing first.")] = True,
    encoding: EncodingOption = None,
    sat_solver: Annotated[
        str | None, typer.Option(metavar="NAME", help="One of PySAT's, such as cadical195 or kissat404.")
    ] = None,
    cpsat_param: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="A parameter for CP-SAT. Repeat it for more."),
    ] = None,
    solver_log: Annotated[bool, typer.Option("--solver-log", help="Show the solver's own log.")] = False,
    stats: Annotated[bool, typer.Option("--stats", help="Report the model's size and the effort.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="No notices or progress.")] = False,
) -> SearchFlags:
    if quiet:
        logging.getLogger("packsat").setLevel(logging.ERROR)
    options: Any = {
        "backend": backend,
        "up_to": up_to,
        "threads": threads,
        "time_limit": time_limit,
        "seed": seed,
        "symmetry": symmetry,
        "cubes": cubes,
        "precheck": precheck,
        "encoding": encoding,
        "sat_solver": sat_solver,
        "cpsat_params": dict(map(_key_and_value, cpsat_param or [])),
        "solver_log": solver_log,
    }
    return SearchFlags(options, stats, quiet)


def _key_and_value(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"--cpsat-param takes KEY=VALUE, such as symmetry_level=2, not {text!r}")
    return key.strip(), value.strip()


def packings_text(number: int) -> str:
    return "1 packing" if number == 1 else f"{number} packings"
