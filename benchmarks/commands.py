"""Times whole commands: start-up, first packings, counts, threads, listing and model building.

python benchmarks/commands.py
"""

import heapq
import sys
import tempfile
import time
from pathlib import Path

from timing import PACKSAT, ROOT, Run, packsat, publish, timed

from packsat.models.budget import Budget
from packsat.questions import question_of, search_for
from packsat.search.plan import plans_of

SHORT = [
    "--help",
    "solve --backend cpsat examples/rect.txt",
    "solve pentacubes-10x5x3 --backend bitset",
    "solve pentacubes-10x5x3 --backend cpsat",
    "count soma --threads 1",
    "count dominoes-16x16 --up-to none --threads 1",
    "count one-sided-3x30 --threads 1",
    "count y-pentominoes-15x15 --threads 1",
    "count y-pentacubes-5x5x5 --threads 1",
]
REPEATED = """
import statistics, timeit, packsat
print(statistics.median(timeit.repeat(lambda: packsat.count("soma"), number=1, repeat=200)))
"""
BUILD = """
import resource, sys, time, packsat
from packsat.encoders.cover.layout import lay_out
from packsat.encoders.symmetry.actions import actions_on
side = sys.argv[1]
puzzle = packsat.loads(f"[board]\\nbox = [{side}, {side}]\\n[[pieces]]\\nset = 'pentominoes'\\ncount = 'any'")
before, started = resource.getrusage(0).ru_maxrss, time.process_time()
layout = lay_out(puzzle, puzzle.board)
kept = list(actions_on(layout)), list(layout.model.constraints())
grown = resource.getrusage(0).ru_maxrss - before
print(layout.model.placement_count, time.process_time() - started, grown / 1024)
"""


def row(command: str, run: Run, note: str = "") -> list[object]:
    result = run.output.strip() if command.startswith("count") else ""
    return [
        f"`{command}`",
        f"{run.seconds:.2f}",
        f"{run.megabytes:.0f}",
        "; ".join(filter(None, [result, note])),
    ]


def cold_start(folder: Path, name: str, length: str) -> list[object]:
    run = timed([PACKSAT, "count", name], environment={"NUMBA_CACHE_DIR": str(folder / name)})
    return row(f"count {name}", run, f"a first run ever, which compiles the search for {length} counts")


def narrower_vectors() -> list[list[object]]:
    """Numba is told to compile for older processors. This needs an x86 one with AVX2."""
    rows = []
    for processor, vectors in ("haswell", "AVX2"), ("x86-64", "SSE2"):
        settings = {"NUMBA_CPU_NAME": processor, "NUMBA_CPU_FEATURES": ""}
        runs = [
            timed([PACKSAT, "count", name, "--threads", 1], environment=settings) for name in ("bedlam", "ct")
        ]
        rows.append(
            row("count ct --threads 1", runs[-1], f"compiled for {vectors}")
        )  # the first run compiled
    return rows


def counts_in_one_process() -> list[object]:
    seconds = float(timed([sys.executable, "-c", REPEATED]).output)
    return ['`packsat.count("soma")`', f"{seconds:.3f}", "", "the median of 200 calls in one process"]


def the_ct_puzzle(folder: Path) -> list[list[object]]:
    rounds = [[packsat("count", "ct", "--threads", threads) for threads in (1, 2)] for _ in range(2)]
    one, two = (min(runs, key=lambda run: run.seconds) for runs in zip(*rounds, strict=True))
    listed = packsat("solve", "ct", "--all", "--threads", 1, "--output", folder / "ct.code")
    lines = len(set((folder / "ct.code").read_text().splitlines()))
    return [
        row("count ct --threads 1", one),
        row("count ct --threads 2", two, f"{one.seconds / two.seconds:.2f} times as fast"),
        row(
            "solve ct --all --threads 1 -o ct.code",
            listed,
            f"{lines} packings written in {listed.seconds / one.seconds:.2f} times the count's time",
        ),
    ]


def simulated_threads() -> list[list[object]]:
    """Hands the measured cubes, in the runner's order, to whichever worker is free first."""
    (plan,) = plans_of(search_for(question_of("ct"), "count", {"backend": "bitset"}), "count")
    cubes, times = plan.cubes(), []
    for cube in [cubes[0], *cubes]:
        started = time.process_time()
        plan.job.perform(cube, Budget(), lambda report: None)
        times.append(time.process_time() - started)
    del times[0]  # it loaded the compiled code
    rows = []
    for threads in (2, 4, 12, 32):
        busy_until = [0.0] * threads
        for seconds in times:
            heapq.heapreplace(busy_until, busy_until[0] + seconds)
        rows.append([threads, len(cubes), f"{max(times):.2f}", f"{sum(times) / max(busy_until):.1f}"])
    return rows


def model_building() -> list[list[object]]:
    rows = []
    for side in (24, 71):
        placements, seconds, megabytes = map(float, timed([sys.executable, "-c", BUILD, side]).output.split())
        rows.append([f"{side}×{side}", f"{placements:,.0f}", f"{seconds:.2f}", f"{megabytes:.0f}"])
    return rows


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        rows = [cold_start(folder, "soma", "short"), cold_start(folder, "bedlam", "long")]
        packsat("count", "dominoes-8x8")  # warms the caches
        packsat("count", "soma")
        packsat("count", "bedlam")
        for command in SHORT:
            arguments = [ROOT / word if "/" in word else word for word in command.split()]
            rows.append(row(command, packsat(*arguments, repeats=3)))
        rows += [*the_ct_puzzle(folder), *narrower_vectors(), counts_in_one_process()]
    publish("benchmarks.md", "commands", ["Command", "Seconds", "Peak MB", "Result"], rows)
    publish(
        "benchmarks.md", "schedule", ["Workers", "Cubes", "Longest cube, s", "Speed-up"], simulated_threads()
    )
    publish("benchmarks.md", "building", ["Board", "Placements", "CPU seconds", "MB"], model_building())


if __name__ == "__main__":
    main()
