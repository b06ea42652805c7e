"""Reading and checking saved packings: JSON, codes, a SAT solver's answers, and pictures."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, tee
from typing import Literal

from packsat.decoders.drawing.board_labels import cell_labels
from packsat.formats.packings import codes, json_lines
from packsat.formats.text import File, lines_of, name_of, open_text
from packsat.models.checks.replay import first_fault_in_moves
from packsat.models.checks.rules import BrokenRule
from packsat.models.checks.verifier import Verifier
from packsat.models.errors import InputError, notify, within
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle

_SOLVER_START = re.compile(r"(?:[csv]|SAT|UNSAT|INDET|\* #variable=)(?:\s|$)")
# A picture's first row may begin with c, s or v too, but none of its rows looks like these.
_SOLVER_LINE = re.compile(
    r"(?:SAT|UNSAT|INDET)$|s\s+[A-Z]{4}[A-Z]*$|s OPTIMUM FOUND|p\s+cnf|\* #variable="
    r"|v\s+(?:-x?\d|x?\d.*\s(?:-x?\d|0$))"
)
_LONG_WORD = re.compile(r"\w{4,}")

Reader = Callable[[Iterable[str], Puzzle], Iterator[tuple[str, Packing]]]
Finding = tuple[Sequence[str], Packing, str | None]


def with_faults(
    puzzle: Puzzle, file: File, partial: bool = False, keep_moves: bool = False, shuffle: int | None = None
) -> Iterator[tuple[Packing, InputError | None]]:
    """Yields each packing in the file, with its first fault or None.

    With `partial`, packings may lack pieces. They then lose their moves, unless whole ones `keep_moves`.
    `shuffle` is the seed of the formula that a solver has answered.
    """
    verifier, name = Verifier(puzzle), name_of(file)
    with within(name):
        for place, packing, misdrawn in _unverified(puzzle, file, shuffle):
            fault = misdrawn or verifier.first_fault(packing)
            # Someone may have deleted pieces from a saved packing, and left its moves.
            if partial and (fault or not keep_moves):
                if keep_moves and isinstance(fault, BrokenRule):  # more pieces might still mend that
                    notify(f"{': '.join([name, *place])}: As it lies, {fault}.")
                packing = replace(packing, moves=None, level=None, given=(), is_partial=bool(fault))
                fault = fault and (misdrawn or verifier.first_fault(packing, partial=True))
            fault = fault or first_fault_in_moves(packing)
            yield packing, InputError(fault, name, *place) if fault else None


def sound(findings: Iterator[tuple[Packing, InputError | None]]) -> Iterator[Packing]:
    """Yields the packings of `with_faults`, and raises the first fault."""
    for packing, fault in findings:
        if fault:
            raise fault
        yield packing


def _unverified(puzzle: Puzzle, file: File, shuffle: int | None) -> Iterator[Finding]:
    """Yields each packing between its place and the fault, if any, that kept its picture from being read."""
    with open_text(file, may_trickle=True) as blocks:
        lines, ahead = tee(map(_without_comment, lines_of(blocks)))
        reader = _reader_for(filter(None, map(str.strip, ahead)), puzzle)
        del ahead  # or else every line of a long file would be kept for it
        if reader == "solver":
            packings = _answers(lines, puzzle, shuffle)
        elif shuffle is not None:
            raise InputError("`shuffle` is for a solver's answer to a formula, and this file holds none")
        elif reader is None:
            from packsat.formats.packings.positions.reading import read_pictures

            packings = read_pictures(lines, puzzle)
        else:
            packings = (([place], packing, None) for place, packing in reader(lines, puzzle))
        first = next(packings, None)
        if first is None:
            raise InputError("it holds no packing")
        yield from chain([first], packings)


def _answers(lines: Iterable[str], puzzle: Puzzle, shuffle: int | None) -> Iterator[Finding]:
    """Yields a solver's models. A model is a whole packing, so one that was misread is never a position."""
    from packsat.formats.packings import sat_answers  # it needs NumPy, which the others do without

    verifier = Verifier(puzzle)
    for place, packing in sat_answers.read_packings(lines, puzzle, shuffle):
        fault = verifier.first_fault(packing)
        yield (
            [place],
            packing,
            fault and f"{fault}; an answer must be read with its formula's rules and shuffle",
        )


def _reader_for(lines: Iterator[str], puzzle: Puzzle) -> Reader | Literal["solver"] | None:
    """Returns the reader that suits the first lines that are not blank, or None for pictures."""
    first = next(lines, "")
    if not first or first.startswith(("{", "[")):
        return json_lines.read_packings
    if _SOLVER_START.match(first):
        return "solver" if _is_from_a_solver(chain([first], lines), puzzle) else None
    return codes.read_packings if codes.are_codes(chain([first], lines), puzzle) else None


def _is_from_a_solver(lines: Iterable[str], puzzle: Puzzle) -> bool:
    # A solver that was stopped early has printed nothing but comments.
    labels = set(cell_labels(puzzle.board).values() if puzzle.board else ())
    only_comments, has_words = True, False
    for line in lines:
        if _SOLVER_LINE.match(line):
            return True
        only_comments = only_comments and line.split(maxsplit=1)[0] == "c"
        has_words = has_words or not labels.issuperset(_LONG_WORD.findall(line))
    return only_comments and has_words


def _without_comment(line: str) -> str:
    """Returns the line, or a blank one for a comment, so that the lines keep their numbers."""
    return "\n" if line.lstrip().startswith("//") else line
