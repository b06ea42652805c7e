"""The result of a comparison, as a table, CSV or DataFrame."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, fields
from math import inf
from statistics import median_high
from typing import TYPE_CHECKING, NamedTuple

from packsat.formats.spreadsheets import csv_text
from packsat.search.comparison.trial import Trial

if TYPE_CHECKING:
    from pandas import DataFrame

_COLUMNS = [field.name for field in fields(Trial)]
_NAMES = ("puzzle", "back end", "encoding", "solver", "set-up")
_FIGURES = ("variables", "clauses", "build s", "first s", "count s", "count", "conflicts", "peak MB")


@dataclass(frozen=True, repr=False)
class Comparison:
    """One trial for each puzzle, set-up and seed."""

    trials: Sequence[Trial]

    def dataframe(self) -> "DataFrame":
        import pandas

        frame = pandas.DataFrame(map(astuple, self.trials), columns=_COLUMNS, dtype=object)
        types = {name: float for name in _COLUMNS if name.endswith(("_seconds", "_mb"))}
        # Counts stay Python's integers: they can outgrow 64 bits, and a float would round them.
        return frame.astype(types | dict.fromkeys(["seed", "variables", "clauses", "conflicts"], "Int64"))

    def csv(self) -> str:
        return csv_text([_COLUMNS, *map(astuple, self.trials)])

    def table(self) -> str:
        """Returns Markdown with the median over the seeds. A time-out counts as longer than any time."""
        groups = _grouped(self.trials, ("puzzle", "set_up"))
        rows = [[*_NAMES, *_FIGURES], *map(_table_row, groups)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        # A colon at the end of the rule makes Markdown align the figures to the right.
        rule = [("-" if at < len(_NAMES) else ":").rjust(width, "-") for at, width in enumerate(widths)]
        return "".join(_line(row, widths) for row in [rows[0], rule, *rows[1:]])

    def disagreements(self) -> list[str]:
        """Returns a message for each puzzle on which two answers contradict each other."""
        found = []
        for trials in _grouped(self.trials, ("puzzle",)):
            claims = [claim for trial in trials for claim in _claims(trial)]
            if claims:
                highest = max(claims, key=lambda claim: claim.least)
                lowest = min(claims, key=lambda claim: claim.most)
                if highest.least > lowest.most:
                    found.append(f"{trials[0].puzzle}: {highest.text}, but {lowest.text}")
        return found

    __repr__ = _repr_markdown_ = table


class _Claim(NamedTuple):
    """The bounds on the number of packings that one answer gives."""

    least: float
    most: float
    text: str


def _claims(trial: Trial) -> list[_Claim]:
    who = f"{trial.set_up} with seed {trial.seed}"
    claims = []
    if trial.count is not None:
        claims.append(_Claim(trial.count, trial.count, f"{who} counted {trial.count}"))
    if trial.at_least is not None:
        claims.append(_Claim(trial.at_least, inf, f"{who} counted at least {trial.at_least}"))
    if trial.first_status == "found":
        claims.append(_Claim(1, inf, f"{who} found a packing"))
    if trial.first_status == "none":
        claims.append(_Claim(0, 0, f"{who} found that there is none"))
    return claims


def _grouped(trials: Iterable[Trial], keys: Sequence[str]) -> list[list[Trial]]:
    groups = defaultdict(list)
    for trial in trials:
        groups[tuple(getattr(trial, key) for key in keys)].append(trial)
    return list(groups.values())


def _table_row(trials: list[Trial]) -> list[str]:
    first = trials[0]
    encoding = f"{first.encoding} + look-ahead" if first.look_ahead else first.encoding
    names = [first.puzzle, first.backend, encoding or "-", first.sat_solver or "-", first.tuning]
    return [
        *("".join(c if c.isprintable() else " " for c in name).replace("|", "\\|") for name in names),
        *(_median_text(trials, name) for name in ("variables", "clauses")),
        *(_seconds_text(trials, task) for task in ("build", "first", "count")),
        _count_text(trials),
        *(_median_text(trials, name) for name in ("conflicts", "peak_mb")),
    ]


def _median_text(trials: list[Trial], name: str) -> str:
    values = [value for trial in trials if (value := getattr(trial, name)) is not None]
    return str(round(median_high(values))) if values else "-"


def _seconds_text(trials: list[Trial], task: str) -> str:
    times = [getattr(trial, f"{task}_seconds") for trial in trials]
    failures = [
        getattr(trial, f"{task}_status") for trial in trials if getattr(trial, f"{task}_seconds") is None
    ]
    middle = median_high(inf if seconds is None else seconds for seconds in times)
    if not failures:
        return f"{middle:.2f}"
    if len(failures) == len(trials):
        return str(failures[0]).replace("skipped", "-")
    share = f"{len(failures)} of {len(trials)}"
    return f"{failures[0]} ({share})" if middle == inf else f"{middle:.2f} ({failures[0]}: {share})"


def _count_text(trials: list[Trial]) -> str:
    counts = sorted({trial.count for trial in trials if trial.count is not None})
    bounds = [trial.at_least for trial in trials if trial.at_least is not None]
    return " or ".join(map(str, counts)) or (f">= {max(bounds)}" if bounds else "-")


def _line(row: list[str], widths: list[int]) -> str:
    cells = [
        cell.ljust(width) if at < len(_NAMES) else cell.rjust(width)
        for at, (cell, width) in enumerate(zip(row, widths, strict=True))
    ]
    return f"| {' | '.join(cells)} |\n"
