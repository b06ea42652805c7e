"""Reading what an outside SAT solver answers to an exported formula."""

import re
from collections.abc import Iterable, Iterator

from packsat.decoders.answers import Decoder
from packsat.encoders.formulas.joining import Joined
from packsat.models.errors import InputError, within
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle

_LITERAL = re.compile(r"-?[0-9]{1,10}")
_UNSATISFIABLE = ("s UNSATISFIABLE", "UNSAT")


class AnswerDecoder:
    """Turns a solver's answer into a packing. All encodings number the placements first and alike."""

    def __init__(self, joined: Joined) -> None:
        self._joined = joined
        self._decoders = [Decoder(layout) for layout in joined.layouts]

    def packing(self, literals: Iterable[int]) -> Packing:
        """Returns the packing, not yet verified. A variable that is left out is false."""
        count = self._joined.model.placement_count
        sheets = self._joined.by_layout({literal - 1 for literal in literals if 0 < literal <= count})
        if len(sheets) != 1:
            raise InputError(f"the answer uses {len(sheets)} sheets, and a packing lies on one")
        ((index, placements),) = sheets.items()
        return self._decoders[index].packing(placements)


def read_packings(lines: Iterable[str], puzzle: Puzzle) -> Iterator[tuple[str, Packing]]:
    """Yields the place and the packing of each model of `v` lines, or of a MiniSat result file."""
    decoder = None
    for number, literals in _models(lines):
        decoder = decoder or AnswerDecoder(Joined.of(puzzle))
        with within(f"line {number}"):
            yield f"line {number}", decoder.packing(literals)


def _models(lines: Iterable[str]) -> Iterator[tuple[int, list[int]]]:
    """Yields the number of each model's first line, and its literals."""
    literals: list[int] = []
    start = models = 0
    bare = False  # MiniSat writes "SAT", and then the literals without a "v"
    for number, line in enumerate(lines, 1):
        words = line.split()
        if " ".join(words) in _UNSATISFIABLE and not models:
            raise InputError(
                "the solver found the formula unsatisfiable: there is no packing", f"line {number}"
            )
        if words[:2] == ["p", "cnf"]:
            raise InputError("this is a formula: give the answer that a SAT solver prints for it")
        bare = bare or words == ["SAT"]
        if words[:1] == ["v"]:
            del words[0]
        elif not (bare and words and _LITERAL.fullmatch(words[0])):
            continue
        for word in words:
            if not _LITERAL.fullmatch(word):
                raise InputError(f"{word[:20]!r} is not a literal", f"line {number}")
            start = start or number
            literals.append(int(word))
            if literals[-1] == 0:
                yield start, literals
                literals, start, models = [], 0, models + 1
    if literals:
        raise InputError("this model is cut short: it does not end with 0", f"line {start}")
