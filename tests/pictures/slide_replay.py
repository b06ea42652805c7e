"""Follows printed steps with slides, as a reader would. It shares no code with packsat.

As a script it checks standard input: packsat solve burr.xmpuzzle --format steps | python slide_replay.py
"""

import re
import sys

from step_replay import ReplayError, cells_in, collision

_WALLS = "#"


def build(text):
    """The cells of each piece, by its label, after the last step. Raises ReplayError if one fails."""
    preface, *steps = re.split(r"^(?=Step \d+ of)", text.partition("\nFinished\n")[0], flags=re.MULTILINE)
    given = re.findall(r"^Already in place: (\S+).* at (.*)$", preface, re.MULTILINE)
    main = {label: cells_in(place) for label, place in given}
    fixed = {*main, _WALLS}
    if walls := _walls(preface):
        main[_WALLS] = walls
    benches = {"": main}  # the main assembly, and each that is being built apart
    for number, step in enumerate(steps, 1):
        heading, sentence, *_ = step.splitlines()
        count, _, apart = heading.partition(", apart from the rest")
        moving = _moving(sentence, step)
        _require(count == f"Step {number} of {len(steps)}", f"step {number} is missing")
        _require(fixed.isdisjoint(moving), f"step {number} moves what is fixed")
        _follow(sentence, moving, benches.setdefault(apart, {}), benches)
    _require(list(benches) == [""], "a sub-assembly is never brought in")
    return {label: cells for label, cells in main.items() if label != _WALLS}


def _follow(sentence, moving, bench, benches):
    others = {cell for label, cells in bench.items() if label not in moving for cell in cells}
    if sentence.startswith("Start with"):
        _require(not bench, f"something is there before: {sentence}")
    elif distance := re.search(r"slides? (?:together )?(\d+) cell", sentence):
        for label, cells in moving.items():
            way = [_shifted(bench[label], _direction(sentence), n) for n in range(1, int(distance[1]) + 1)]
            _require(all(map(others.isdisjoint, way)), f"{label} hits something: {sentence}")
            _require(way[-1] == cells, f"{label} ends elsewhere: {sentence}")
    else:
        for name in [name for name, built in benches.items() if not built.keys().isdisjoint(moving)]:
            _require(benches.pop(name) == moving, f"that is not what was built apart: {sentence}")
        for label, cells in moving.items():
            _require(
                not collision(cells, _direction(sentence), others), f"{label} hits something: {sentence}"
            )
    bench.update(moving)


def _moving(sentence, step):
    lines = re.findall(r"^Cells(?: of (\S+))?: (.*)$", step, re.MULTILINE)
    return {label or re.search(r"[Pp]iece (\w+)", sentence)[1]: cells_in(place) for label, place in lines}


def _direction(sentence):
    sign, axis = re.search(r"\(([-+])([xyz])\)$", sentence).groups()
    return tuple(int(f"{sign}1") if each == axis else 0 for each in "xyz")


def _shifted(cells, direction, distance):
    return frozenset(tuple(a + distance * b for a, b in zip(cell, direction, strict=True)) for cell in cells)


def _walls(preface):
    """From the plan of the box. The board is taken to begin at the origin, and so the walls at -1."""
    walls = set()
    for heading, rows in re.findall(r"^(z = .*)\n((?:[#.].*\n)+)", preface, re.MULTILINE):
        heights = [int(z) for z in re.findall(r"z = (-?\d+)", heading)]
        for y, row in enumerate(reversed(rows.splitlines()), -1):
            marks = row.split()
            width = len(marks) // len(heights)
            walls |= {
                (at % width - 1, y, heights[at // width]) for at, mark in enumerate(marks) if mark == "#"
            }
    return frozenset(walls)


def _require(condition, complaint):
    if not condition:
        raise ReplayError(complaint)


if __name__ == "__main__":
    built = build(sys.stdin.read())
    print(f"{len(built)} pieces, {sum(map(len, built.values()))} cells")
