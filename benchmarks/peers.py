"""Counts the same puzzles with packsat and three other programs on one thread, for the docs.

python benchmarks/peers.py [--polycube PATH] [--burrtxt PATH] [--limit SECONDS] [PUZZLE...]
"""

import argparse
import json
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from burr_tools import with_burr_txt
from timing import ROOT, Run, packsat, publish, timed

from packsat.puzzles import load
from packsat.questions import question_of, search_for
from packsat.search.plan import plans_of


@dataclass(frozen=True)
class Case:
    up_to: str
    held: str  # the piece that polycube holds for symmetry
    settings: str  # the fastest that were found for it


CASES = {
    "pentominoes-6x10": Case("mirror", "X", "-V -b11"),
    "pentominoes-3x4x5": Case("rotation", "X", "-u -V -F11 -e10 -b4"),
    "bedlam": Case("rotation", "2", "-V -F -m11 -e6 -b4"),
    "ct": Case("rotation", "11", "-u -V10 -F -b10"),
}


@dataclass(frozen=True)
class Outcome:
    run: Run
    count: int | None = None
    search_seconds: float | None = None


def with_packsat(name: str) -> Outcome:
    command = ["count", name, "--up-to", CASES[name].up_to, "--threads", 1, "--json", "--stats"]
    run = packsat(*command, repeats=3)
    return Outcome(
        run, json.loads(run.output)["count"], float(re.findall(r"search seconds: (\S+)", run.errors)[0])
    )


def with_polycube(name: str, program: Path, folder: Path, limit: float) -> Outcome:
    puzzle, case = load(name), CASES[name]
    assert puzzle.board is not None
    # It fills the box along x, so it is several times faster with the longest side first.
    lines = ["D:xDim={}:yDim={}:zDim={}".format(*sorted(puzzle.board.shape.size, reverse=True))]
    for piece in puzzle.pieces:
        cells = ", ".join(" ".join(map(str, cell)) for cell in piece.shape.cells)
        lines.append(f"C:name=P{piece.name}:type=M:layout={cells}")
    (folder / "puzzle.def").write_text("\n".join([*lines, "~D\n"]))
    run = timed(
        [program, "-q", "-i", f"-rP{case.held}", *case.settings.split(), "--", folder / "puzzle.def"], limit
    )
    if run.timed_out:
        return Outcome(run)
    facts = dict(re.findall(r"^(\w+)=(\S+)$", run.output, re.MULTILINE))
    return Outcome(
        run,
        int(facts.get("UNIQUE") or facts["SOLUTIONS"]),
        int(facts["SOLUTIONS"]) / float(facts["SOLUTIONS_PER_SEC"]),
    )


def with_xcover(name: str, folder: Path, limit: float) -> Outcome:
    """It gets the cover model with one piece held. Its solutions are sorted into classes off the clock."""
    options = {"backend": "bitset", "up_to": CASES[name].up_to, "cubes": False, "precheck": False}
    (plan,) = plans_of(search_for(question_of(name), "list", options), "list")  # type: ignore[arg-type]
    (cube,), whole = plan.roots, plan.layout.model
    model, kept = whole.assuming(cube.chosen, cube.banned)
    items = [
        [*model.cells_of(at).tolist(), model.cell_count + int(kind)] for at, kind in enumerate(model.kind_of)
    ]
    (folder / "options.json").write_text(json.dumps(items))
    run = timed([sys.executable, ROOT / "benchmarks" / "run_xcover.py", folder / "options.json"], limit)
    if run.timed_out:
        return Outcome(run)
    result = json.loads(run.output)
    rows = cube.completed(whole, kept, np.array(result["solutions"], np.int32))
    return Outcome(run, len(plan.job.classes.representatives(cube, rows)), result["seconds"])


def row(name: str, program: str, outcome: Outcome, ours: Outcome) -> list[object]:
    run, over = outcome.run, "over " * outcome.run.timed_out
    search = "" if outcome.search_seconds is None else f"{outcome.search_seconds:.2f}"
    ratio = "" if outcome is ours else f"{over}{run.seconds / ours.run.seconds:.1f}"
    count = "stopped" if outcome.count is None else outcome.count
    title = f"`{name}` up to {CASES[name].up_to}" if outcome is ours else ""
    return [title, program, count, f"{over}{run.seconds:.2f}", search, f"{run.megabytes:.0f}", ratio]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("puzzles", nargs="*", default=list(CASES))
    parser.add_argument("--polycube", type=Path, help="the path of its program; without it, it is left out")
    parser.add_argument("--burrtxt", type=Path, help="the same for BurrTools' text solver")
    parser.add_argument("--limit", type=float, default=180, help="seconds after which a peer is stopped")
    arguments = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        packsat("count", "soma")  # both warm their caches of compiled code
        packsat("count", "bedlam")
        with_xcover("pentominoes-6x10", folder, arguments.limit)
        for name in arguments.puzzles:
            outcomes = {"packsat": with_packsat(name)}
            if arguments.polycube:
                outcomes["polycube"] = with_polycube(name, arguments.polycube, folder, arguments.limit)
            outcomes["xcover"] = with_xcover(name, folder, arguments.limit)
            counts = {program: each.count for program, each in outcomes.items() if each.count is not None}
            if len(set(counts.values())) > 1:
                raise SystemExit(f"the counts of {name} disagree: {counts}")
            if arguments.burrtxt:  # it chooses for itself whether mirror images count as one
                count, run = with_burr_txt(name, arguments.burrtxt, arguments.limit)
                outcomes["BurrTools"] = Outcome(run, count)
            rows += [row(name, program, each, outcomes["packsat"]) for program, each in outcomes.items()]
            print(*rows[-len(outcomes) :], sep="\n", file=sys.stderr)
    header = ["Puzzle", "Program", "Count", "Whole, s", "Search, s", "Peak MB", "Whole ÷ packsat's"]
    publish("benchmarks.md", "peers", header, rows)


if __name__ == "__main__":
    main()
