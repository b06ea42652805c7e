"""Laying the rows of a picture on the board, by the first arrangement that suits them.

Marks go to places by counting, so spaces need not be exact. But where spaces show another outline than the
board's, counting would shift pieces, and the picture is refused.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from packsat.formats.packings.positions.arrangements import Arrangement, Strip
from packsat.formats.packings.positions.lines import Mark, Spelling, TypedRow
from packsat.models.errors import InputError, shown
from packsat.models.lattice import Cell, Lattice
from packsat.models.words import counted

_SLACK = 0.7  # of a cell: labels of different widths may push a row so far out of line


class MisdrawnError(InputError):
    """The picture has the board's size, but breaks a rule."""


class TypedMark(NamedTuple):
    """A mark, with its line in the file and its row in the picture."""

    text: str
    line: int
    row: int

    def error(self, cause: str) -> MisdrawnError:
        return MisdrawnError(cause, f"line {self.line}", f"row {self.row}")


class Misfit(NamedTuple):
    """Why an arrangement does not suit the rows. The least one explains best."""

    share: float  # of the rows that have the wrong number of marks
    line: int
    cause: str


class _Run(NamedTuple):
    """The marks of one strip."""

    strip: Strip
    marks: Sequence[Mark]
    at: int  # the index of its row


def fitted(
    rows: Sequence[TypedRow], arrangements: Sequence[Arrangement], lattice: Lattice
) -> dict[Cell, TypedMark] | Misfit | None:
    """Returns the mark at each place, else the nearest misfit, or None if no arrangement has so many rows."""
    misfits = []
    for spelling in _spellings(rows, lattice):
        kept = [row for row in rows if spelling is Spelling.FIELDS or row.text.strip()]
        for arrangement in (arrangement for arrangement in arrangements if len(arrangement) == len(kept)):
            marks = [row.marks(spelling) for row in kept]
            if misfit := next(_misfits(kept, marks, arrangement, lattice), None):
                misfits.append(misfit)
                continue
            return {
                place: TypedMark(mark.text, row.line, number)
                for number, (row, some, strips) in enumerate(zip(kept, marks, arrangement, strict=True), 1)
                for place, mark in zip(_places(strips), some, strict=True)
            }
    return min(misfits, key=lambda misfit: misfit.share, default=None)


def _spellings(rows: Sequence[TypedRow], lattice: Lattice) -> list[Spelling]:
    """Returns the spellings to try. Empty fields are cells in a table, but the stagger between hexagons."""
    is_table = lattice.stagger[0] == 1 and all("\t" in row.text for row in rows)
    fields = [mark.text for row in rows for mark in row.marks(Spelling.FIELDS)] if is_table else []
    has_empty_cells = "" in fields and not any(" " in text for text in fields)
    return [spelling for spelling in Spelling if has_empty_cells or spelling is not Spelling.FIELDS]


def _places(strips: Sequence[Strip]) -> list[Cell]:
    return [place for strip in strips for place in strip]


def _badly_spaced(rows: Sequence[TypedRow], at: int, fault: str) -> Misfit:
    return Misfit(0, rows[at].line, f"row {at + 1} {fault}")


def _wrong_count(
    rows: Sequence[TypedRow], marks: Sequence[Sequence[Mark]], arrangement: Arrangement
) -> Misfit | None:
    """Returns the misfit of the first row with too many or too few marks, or None."""
    wanted = [sum(map(len, strips)) for strips in arrangement]
    wrong = [at for at, some in enumerate(marks) if len(some) != wanted[at]]
    if not wrong:
        return None
    at = wrong[0]
    text = shown(" ".join(rows[at].text.split()))
    advice = f", in {len(arrangement[at])} layers side by side" if len(arrangement[at]) > 1 else ""
    if len(marks[at]) < wanted[at]:
        advice += f"; type a dot for each free cell{' of every layer' if advice else ''}"
    elif marks[at][-1].text[:1].isalnum():
        advice += f", so {shown(marks[at][-1].text)} is off the board"
    # Among arrangements that are wrong in as many rows, the one with the fewest wrong marks explains best.
    excess = sum(abs(len(marks[each]) - wanted[each]) for each in wrong) / sum(wanted)
    return Misfit(
        len(wrong) / len(rows) + excess / 1000,
        rows[at].line,
        f"row {at + 1}, {text}, has {counted(len(marks[at]), 'mark')}, "
        f"but the board has room for {wanted[at]} there{advice}",
    )


def _misfits(
    rows: Sequence[TypedRow], marks: Sequence[Sequence[Mark]], arrangement: Arrangement, lattice: Lattice
) -> Iterator[Misfit]:
    """Yields the ways in which the arrangement does not suit the rows. Only the first may be taken."""
    if wrong_count := _wrong_count(rows, marks, arrangement):
        yield wrong_count
    yield from _stray_blank_lines(rows, arrangement)
    layers: defaultdict[int, list[_Run]] = defaultdict(list)
    for at, strips in enumerate(arrangement):
        if not _has_its_gaps(marks[at], _places(strips)):
            need = "set the layers apart by wider spaces" if strips[1:] else "type # where it has no cell"
            yield _badly_spaced(rows, at, f"does not have its gaps where the board has them; {need}")
        rest = iter(marks[at])
        for strip in strips:
            layers[strip[0][2]].append(_Run(strip, [next(rest) for _ in strip], at))
    if all(len(strips) == 1 for strips in arrangement):
        # Layers of cubes or prisms share their left edge. Those of balls may be centred.
        whole = [run for runs in layers.values() for run in runs]
        blocks = list(layers.values()) if lattice.has_balls else [whole]
    else:
        blocks = list(_in_columns(list(layers.values())))
    for runs in blocks:
        if stray := _out_of_line(runs, lattice):
            advice = "indent it as the board is, or type # where there is no cell"
            yield _badly_spaced(rows, stray.at, f"is out of line with the row above; {advice}")


def _stray_blank_lines(rows: Sequence[TypedRow], arrangement: Arrangement) -> Iterator[Misfit]:
    """Yields a misfit for a blank line within a layer, so that 3 layers of 4 rows are not read as 4 of 3."""
    has_layers = arrangement[0][0][0][2] != arrangement[-1][0][0][2]
    is_stacked = has_layers and all(len(strips) == 1 for strips in arrangement)
    if is_stacked and not all(row.follows_a_gap for row in rows[1:]):
        for at, ((above,), (strip,)) in enumerate(pairwise(arrangement), 1):
            _, y, z = strip[0]
            if rows[at].follows_a_gap and above[0][1:] == (y + 1, z):
                depth = counted(sum(other[0][2] == z for (other,) in arrangement), "row")
                yield _badly_spaced(rows, at, f"begins a layer, but the board's layer has {depth}")


def _has_its_gaps(marks: Sequence[Mark], places: Sequence[Cell]) -> bool:
    """Returns whether each hole, and each step to the next layer, is wider than any between neighbours."""
    are_neighbours = [after == (x + 1, y, z) for (x, y, z), after in pairwise(places)]
    if all(are_neighbours) or not any(are_neighbours):
        return True
    strides = [after.column - mark.column for mark, after in pairwise(marks)]
    spaces = [stride - len(mark.text) for stride, mark in zip(strides, marks, strict=False)]
    for widths in strides, spaces:
        steps = list(zip(widths, are_neighbours, strict=True))
        if max(width for width, near in steps if near) < min(width for width, near in steps if not near):
            return True
    return False


def _in_columns(layers: Sequence[list[_Run]]) -> Iterator[list[_Run]]:
    """Yields the layers that stand clear of those on their left. Only their indentation means something."""
    edge = -1
    for runs in sorted(layers, key=lambda runs: max(run.marks[-1].column for run in runs)):
        if min(run.marks[0].column for run in runs) > edge:
            yield runs
        edge = max(run.marks[-1].column for run in runs)


def _out_of_line(runs: Sequence[_Run], lattice: Lattice) -> _Run | None:
    """Returns the first row whose indentation contradicts the board's outline, or None."""
    spans = [(lattice.column(run.strip[0]), lattice.column(run.strip[-1])) for run in runs]
    indents = [run.marks[0].column for run in runs]
    is_centred = len({first + last for first, last in spans}) == 1
    # Without indentation, a lopsided board of squares would look like its mirror image.
    if len(set(spans)) == 1 or (len(set(indents)) == 1 and (is_centred or not lattice.is_cubic)):
        return None
    pitch = _pitch(runs)
    for run, ((before, _), (first, _)), (old, new) in zip(
        runs[1:], pairwise(spans), pairwise(indents), strict=True
    ):
        if lattice.is_cubic and pitch:
            agrees = abs((new - old) / pitch - (first - before)) < _SLACK
        else:
            agrees = (new > old, new < old) == (first > before, first < before)
        if not agrees:
            return run
    return None


def _pitch(runs: Sequence[_Run]) -> int:
    """Returns the usual distance between the marks of neighbours, or 0 if there are no neighbours."""
    strides = [
        after.column - mark.column
        for run in runs
        for (mark, after), (place, next_place) in zip(pairwise(run.marks), pairwise(run.strip), strict=True)
        if next_place[0] == place[0] + 1
    ]
    return median_low(strides or [0])
