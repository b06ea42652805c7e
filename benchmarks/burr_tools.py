"""Counting a puzzle of the catalogue with BurrTools' text solver."""

import re
import tempfile
from pathlib import Path

from timing import Run, packsat, timed


def with_burr_txt(name: str, program: Path, limit: float) -> tuple[int | None, Run]:
    """Its count, if it finishes, and the faster of its runs with and without the reduction `-r`."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "puzzle.xmpuzzle"
        packsat("convert", name, file)
        reduced = timed([program, "-q", "-r", file], limit)
        plain = timed([program, "-q", file], min(limit, reduced.seconds))
    run = reduced if plain.timed_out else plain
    return None if run.timed_out else int(re.findall(r"(\d+) assemblies", run.output)[-1]), run
