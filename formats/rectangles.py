"""Reads a rectangles file: two sides for each piece in any arrangement of lines, or cuboids as 1x2x3."""

from collections.abc import Iterator

from packsat.formats import values
from packsat.formats.draft import Draft
from packsat.formats.messages import notices, shown, within
from packsat.formats.rectangle_lines import Line, number_lines
from packsat.formats.totals import gather
from packsat.models.errors import InputError
from packsat.models.piece import Piece
from packsat.models.shape import Box


def read_rectangles(text: str) -> Draft:
    lines = _without_tally(number_lines(text))
    if not lines:
        drawn = text.strip() and not text.strip("#. \n")
        advice = "a plain picture goes to --board" if drawn else "write two sides for each, such as '2 3'"
        raise InputError(f"there are no pieces: {advice}")
    pieces = gather(Piece(Box(values.as_cell(sides, z=1))) for sides in _alike(_boxes(lines)))
    _mention_other_readings(lines)
    return Draft(pieces, rectangles=True, any_box=True)


def _without_tally(lines: list[Line]) -> list[Line]:
    """A number alone on the first line may say how many pieces follow."""
    if len(lines) < 2 or len(lines[0].words) > 1:
        return lines
    with within(lines[0].place):
        tally = values.side(lines[0].words[0])
    halves = sum(1 if len(group) == 1 else 2 for line in lines[1:] for group in line.groups)
    if halves == 2 * tally:
        return lines[1:]
    if halves % 2 == 0 and any(len(line.words) > 1 for line in lines):
        raise InputError(
            f"{lines[0].place}: an odd number of sides: {tally} has no partner, "
            f"and it is not the number of pieces, which is {halves // 2}"
        )
    return lines


def _boxes(lines: list[Line]) -> Iterator[tuple[Line, tuple[int, ...]]]:
    waiting: int | None = None
    for line in lines:
        with within(line.place):
            groups = [_sides(group, line) for group in line.groups]
        for sides in groups:
            if len(sides) > 1 and waiting is not None:
                raise _odd(lines)
            if len(sides) == 1 and waiting is None:
                waiting = sides[0]
            else:
                yield line, sides if waiting is None else (waiting, *sides)
                waiting = None
    if waiting is not None:
        raise _odd(lines)


def _sides(group: list[str], line: Line) -> tuple[int, ...]:
    if len(group) > 3:
        raise InputError(f"{shown(line.text)} joins {len(group)} sides; a piece has two or three")
    return tuple(map(values.side, group))


def _alike(boxes: Iterator[tuple[Line, tuple[int, ...]]]) -> Iterator[tuple[int, ...]]:
    dimensions = None
    for line, sides in boxes:
        if (dimensions := dimensions or len(sides)) != len(sides):
            raise InputError(
                f"{line.place}: mixed dimensions: {len(sides)} sides here, but {dimensions} before"
            )
        yield sides


def _odd(lines: list[Line]) -> InputError:
    odd = [line for line in lines if sum(len(group) == 1 for group in line.groups) % 2]
    line = odd[-1] if len(odd) == len(lines) else (odd or lines)[0]
    advice = "; write a cuboid as 1x2x3" if len(line.words) == 3 else ""
    return InputError(
        f"{line.place}: an odd number of sides in {shown(line.text)}; a rectangle has two{advice}"
    )


def _mention_other_readings(lines: list[Line]) -> None:
    """Sides always pair up in order, even where the lines suggest something else."""
    lengths = [sum(len(group) == 1 for group in line.groups) for line in lines]
    if set(lengths) == {3}:
        notices.warning("The numbers are read in pairs, as rectangles. A cuboid is written 1x2x3.")
    elif lengths[0] == 1 and max(lengths) > 1:
        notices.warning("The number on %s is read as a side, not as the number of pieces.", lines[0].place)
    elif max(lengths) > 1 and any(length % 2 for length in lengths):
        notices.warning("Some lines hold an odd number of sides, so sides are paired across lines.")
