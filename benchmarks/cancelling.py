"""Times how soon a cancelled search returns, for docs/benchmarks.md."""

import threading
import time
from collections.abc import Callable
from itertools import product

import psutil
from timing import publish

import packsat

Y_PENTOMINO = "####\n.#.."
PUZZLES = [
    {"board": {"box": [25, 13]}, "pieces": [{"picture": Y_PENTOMINO, "count": 65}]},
    {"board": {"box": [12, 12, 12], "gaps": True}, "pieces": [{"set": "pentacubes", "count": 11}]},
]
DELAYS = (0.3, 0.8, 1.7)
SEARCHES = (packsat.solve, packsat.count, packsat.hint)


def seconds_to_return(search: Callable[..., object], puzzle: dict, backend: str, delay: float) -> float:
    """Returns the time from the cancelling to the return, which is negative if the search ended before it."""
    cancel = threading.Event()
    timer, due = threading.Timer(delay, cancel.set), time.monotonic() + delay
    timer.start()
    try:
        search(puzzle, backend=backend, cancel=cancel)
    except packsat.InputError:  # the formula is too large for PySAT
        return 0
    finally:
        seconds = time.monotonic() - due
        timer.cancel()
        timer.join()
    if threading.active_count() > 1 or psutil.Process().children():
        raise SystemExit(f"{search.__name__} on {backend} has left a thread or a process")
    return seconds


def main() -> None:
    rows = []
    for backend in ("bitset", "cpsat", "pysat"):
        for search in SEARCHES:  # a compile cannot be cancelled
            search("bedlam", backend=backend, time_limit=30 if backend == "bitset" else 3)
        longest = [
            max(
                seconds_to_return(search, puzzle, backend, delay)
                for puzzle, delay in product(PUZZLES, DELAYS)
            )
            for search in SEARCHES
        ]
        rows.append([f"`{backend}`", *(f"{seconds:.2f}" for seconds in longest)])
    publish("benchmarks.md", "cancelling", ["Back end", "`solve`, s", "`count`, s", "`hint`, s"], rows)


if __name__ == "__main__":
    main()
