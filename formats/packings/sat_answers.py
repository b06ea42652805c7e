"""Reading what an outside SAT or pseudo-Boolean solver answers to an exported formula."""

import re
from collections.abc import Iterable, Iterator

from packsat.decoders.answers import Decoder
from packsat.encoders.formulas.joining import Joined
from packsat.encoders.formulas.shuffling import Shuffle
from packsat.models.errors import InputError, within
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle

_LITERAL = re.compile(r"-?x?[0-9]{1,10}")
_UNSATISFIABLE = ("s UNSATISFIABLE", "UNSAT")


class AnswerDecoder:
    """Turns a solver's answer into a packing. All encodings number the placements first and alike."""

    def __init__(self, joined: Joined, shuffle: int | None = None) -> None:
        self._joined, self._shuffle = joined, Shuffle(shuffle, joined.model.placement_count)
        self._decoders = [Decoder(layout) for layout in joined.layouts]

    def packing(self, literals: Iterable[int]) -> Packing:
        """Returns the packing, not yet verified. A variable that is left out is false."""
        sheets = self._joined.by_layout(self._shuffle.placements(literals))
        if len(sheets) != 1:
            raise InputError(f"the answer uses {len(sheets)} sheets, and a packing lies on one")
        ((index, placements),) = sheets.items()
        return self._decoders[index].packing(placements)


def read_packings(lines: Iterable[str], puzzle: Puzzle, shuffle: int | None) -> Iterator[tuple[str, Packing]]:
    """Yields the place and the packing of each model of `v` lines, or of a MiniSat result file."""
    decoder = None
    for number, literals in models_in(lines):
        decoder = decoder or AnswerDecoder(Joined.of(puzzle), shuffle)
        with within(f"line {number}"):
            yield f"line {number}", decoder.packing(literals)


def models_in(lines: Iterable[str]) -> Iterator[tuple[int, list[int]]]:
    """Yields the number of each model's first line, and its literals.

    A SAT solver ends a model with 0. A pseudo-Boolean solver writes x1 for 1 and marks no end, so its next
    model begins where a variable comes again.
    """
    literals: list[int] = []
    named: set[int] = set()  # the variables of this model that were written with an x
    start = 0
    for number, word in _words(lines):
        literal = int(word.replace("x", ""))
        if abs(literal) in named:
            yield start, literals
            literals, named = [], set()
        start = start if literals else number
        literals.append(literal)
        if "x" in word:
            named.add(abs(literal))
        elif literal == 0:
            yield start, literals
            literals, named = [], set()
    if named:
        yield start, literals
    elif literals:
        raise InputError("this model is cut short: it does not end with 0", f"line {start}")


def _words(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yields each literal as it is written, after the number of its line."""
    has_model = bare = False  # MiniSat writes "SAT", and then the literals without a "v"
    for number, line in enumerate(lines, 1):
        words = line.split()
        if " ".join(words) in _UNSATISFIABLE and not has_model:
            raise InputError(
                "the solver found the formula unsatisfiable: there is no packing", f"line {number}"
            )
        if words[:2] in (["p", "cnf"], ["*", "#variable="]):
            raise InputError("this is a formula: give the answer that a SAT solver prints for it")
        bare = bare or words == ["SAT"]
        if words[:1] == ["v"]:
            del words[0]
        elif not (bare and words and _LITERAL.fullmatch(words[0])):
            continue
        for word in words:
            if not _LITERAL.fullmatch(word):
                raise InputError(f"{word[:20]!r} is not a literal", f"line {number}")
            has_model = True
            yield number, word
