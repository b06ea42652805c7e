"""What the benchmarks share: timing whole commands, and writing tables into the docs."""

import os
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKSAT = str(Path(sys.executable).with_name("packsat"))


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str
    errors: str
    timed_out: bool


def timed(
    command: Sequence[object],
    limit: float | None = None,
    environment: Mapping[str, str] | None = None,
    expected_exit: int = 0,
) -> Run:
    """Runs a command to its end or to the limit. Any other failure ends the benchmark."""
    words = list(map(str, command))
    done = subprocess.run(
        [sys.executable, "-S", ROOT / "benchmarks" / "stopwatch.py", str(limit or 0), *words],
        capture_output=True,
        text=True,
        env={**os.environ, **(environment or {})},
        check=True,
    )
    errors, _, figures = done.stderr.rstrip().rpartition("\n")
    code, seconds, megabytes = map(float, figures.split())
    timed_out = limit is not None and seconds >= limit
    if code != expected_exit and not timed_out:
        raise SystemExit(f"{' '.join(words)} ended with {code:.0f}:\n{errors}")
    return Run(seconds, megabytes, done.stdout, errors, timed_out)


def packsat(*arguments: object, repeats: int = 1) -> Run:
    """The median of some runs."""
    runs = sorted((timed([PACKSAT, *arguments]) for _ in range(repeats)), key=lambda run: run.seconds)
    return runs[len(runs) // 2]


def publish(page: str, marker: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Prints a table, and puts it between the page's comments that have this marker."""
    lines = [header, ["---"] * len(header), *rows]
    table = "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)
    print(table, flush=True)
    path = ROOT / "docs" / page
    between = re.compile(f"(<!-- {marker} -->\n).*?(<!-- /{marker} -->)", re.DOTALL)
    path.write_text(between.sub(lambda match: match[1] + table + match[2], path.read_text()))
