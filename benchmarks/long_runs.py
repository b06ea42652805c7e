"""Measures what long runs rely on: checkpoints, Dask, the time left, estimates and stopping.

python benchmarks/long_runs.py
"""

import signal
import subprocess
import tempfile
import time
from pathlib import Path

from timing import PACKSAT, packsat as command, publish

import packsat

PUZZLES = ["ct", "bedlam", "pentominoes-3x4x5"]
ROUNDS = 3


def forecasts(name: str) -> list[object]:
    updates: list[packsat.Progress] = []
    result = packsat.count(name, threads=2 if name == "ct" else 1, progress=updates.append)
    quarter = next(each for each in updates if each.seconds >= result.seconds / 4 and each.seconds_left)
    guesses = [
        packsat.estimate(name, seed=seed, time_limit=min(4, result.seconds / 2)).count.value
        for seed in range(3)
    ]
    ratios = ", ".join(f"{guess / result.count:.2f}" for guess in guesses)
    left = (quarter.seconds_left or 0) / (result.seconds - quarter.seconds)
    return [f"`{name}`", f"{quarter.seconds / result.seconds:.0%}", f"{left:.2f}", ratios]


def overheads(folder: Path) -> list[list[object]]:
    rounds = [
        (
            packsat.count("ct", threads=2),
            packsat.count("ct", threads=2, checkpoint=folder / f"{number}.db"),
            on_two_dask_workers(),
        )
        for number in range(ROUNDS)
    ]
    assert len({int(count) for counts in rounds for count in counts}) == 1
    plain, saved, cluster = (min(count.seconds for count in counts) for counts in zip(*rounds, strict=True))
    return [
        ["Two threads", f"{plain:.1f}"],
        ["Two threads, with a checkpoint", f"{saved:.1f}"],
        ["Two Dask workers", f"{cluster:.1f}"],
    ]


def on_two_dask_workers() -> packsat.Count:
    from distributed import Client, LocalCluster

    local = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with local, Client(local) as client:
        packsat.count("pentominoes-3x4x5", client=client)  # the workers load their compiled code
        return packsat.count("ct", client=client)


def seconds_to_stop(backend: str, sent: signal.Signals) -> str:
    arguments = [PACKSAT, "count", "one-sided-9x10", "--backend", backend, "--threads", "2", "--quiet"]
    with subprocess.Popen(arguments, stderr=subprocess.DEVNULL) as process:
        time.sleep(3)
        started = time.perf_counter()
        process.send_signal(sent)
        assert process.wait() == 128 + sent
    return f"{time.perf_counter() - started:.2f}"


def main() -> None:
    command("count", "bedlam")
    packsat.count("bedlam")
    header = ["Puzzle", "Asked at", "Time left ÷ true", "Estimated count ÷ true, three seeds"]
    publish("benchmarks.md", "forecasts", header, [forecasts(name) for name in PUZZLES])
    with tempfile.TemporaryDirectory() as scratch:
        publish("benchmarks.md", "overheads", ["Counting `ct`", "Seconds"], overheads(Path(scratch)))
    stops = [
        [f"`{backend}`", seconds_to_stop(backend, signal.SIGINT), seconds_to_stop(backend, signal.SIGTERM)]
        for backend in ("bitset", "cpsat", "pysat")
    ]
    publish("benchmarks.md", "stopping", ["Back end", "Ctrl-C, s", "SIGTERM, s"], stops)


if __name__ == "__main__":
    main()
