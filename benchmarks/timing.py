"""What the benchmarks share: timing whole commands, and writing tables into the docs."""

import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKSAT = str(Path(sys.executable).with_name("packsat"))


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str
    errors: str
    timed_out: bool


def timed(
    command: Sequence[object], limit: float | None = None, environment: Mapping[str, str] | None = None
) -> Run:
    """Runs a command to its end or to the limit. Any other failure ends the benchmark."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdout=output, stderr=errors, env={**os.environ, **(environment or {})}
        )
        timer = threading.Timer(limit or threading.TIMEOUT_MAX, process.kill)
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        timer.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        timed_out = limit is not None and seconds >= limit
        run = Run(
            seconds,
            usage.ru_utime + usage.ru_stime,
            usage.ru_maxrss / 1024,
            output.read(),
            errors.read(),
            timed_out,
        )
    if process.returncode and not timed_out:
        raise SystemExit(f"{' '.join(map(str, command))} ended with {process.returncode}:\n{run.errors}")
    return run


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
