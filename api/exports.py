"""Making a formula of a puzzle, with a built-in encoding or the user's own, and proving it unsatisfiable."""

import os
from pathlib import Path
from typing import Literal, Unpack, overload

from packsat.arguments import checked
from packsat.decoders.endings import format_by_ending
from packsat.encoders.formulas.cardinality import AtMostOne
from packsat.encoders.formulas.encodings import DEFAULT_ENCODINGS, encoding_named
from packsat.encoders.formulas.own_encodings import OwnFormulation, register
from packsat.formats.files import require_apart
from packsat.formats.loading import Source
from packsat.formulas import CnfFormula, CpSatFormula, Formula, OpbFormula
from packsat.models.errors import InputError, require_choice
from packsat.models.rules import require_no_rules
from packsat.puzzles import load
from packsat.questions import question_of, search_for, without
from packsat.search.options import OptionValues
from packsat.search.results import Result

_FORMATS = {"dimacs": CnfFormula, "opb": OpbFormula, "cpsat": CpSatFormula, "dlx": Formula}


@overload
def encode(
    puzzle: Source,
    format: Literal["dimacs"] = ...,
    *,
    encoding: str | None = ...,
    symmetry: bool = ...,
    shuffle: int | None = ...,
) -> CnfFormula: ...
@overload
def encode(
    puzzle: Source,
    format: Literal["opb"],
    *,
    encoding: str | None = ...,
    symmetry: bool = ...,
    shuffle: int | None = ...,
) -> OpbFormula: ...
@overload
def encode(
    puzzle: Source,
    format: Literal["cpsat"],
    *,
    encoding: str | None = ...,
    symmetry: bool = ...,
    shuffle: int | None = ...,
) -> CpSatFormula: ...
@overload
def encode(
    puzzle: Source,
    format: str,
    *,
    encoding: str | None = ...,
    symmetry: bool = ...,
    shuffle: int | None = ...,
) -> Formula: ...
@checked
def encode(
    puzzle: Source,
    format: str = "dimacs",
    *,
    encoding: str | None = None,
    symmetry: bool = False,
    shuffle: int | None = None,
) -> Formula:
    """Returns the puzzle as one formula, in the format "dimacs", "opb", "cpsat" or "dlx".

    `symmetry` rules out placements that are images of others. That falsifies a count of the models, and
    any added constraint that is not itself symmetric. `shuffle` is a seed by which the variables and
    the clauses are permuted.

    >>> len(encode("soma").placements)
    688
    """
    require_choice("format", format, _FORMATS)
    if shuffle is not None and format not in ("dimacs", "opb"):
        raise InputError(f"`shuffle` is for the formats dimacs and opb, not {format}")
    name = _encoding_for(format, encoding)
    loaded = load(puzzle)
    if format == "dlx":
        require_no_rules(loaded.rules, "the format dlx")
    return _FORMATS[format](loaded, name, symmetry, shuffle)


def _encoding_for(format: str, name: str | None) -> str:
    """Returns the name, or the format's default. Raises InputError if the two do not go together."""
    if format == "dlx":
        if name is not None:
            raise InputError("a dlx file is the cover model itself, so it takes no encoding")
        return "exact cover"
    alike = "cpsat" if format == "opb" else format  # both take each constraint whole
    if name is None:
        return DEFAULT_ENCODINGS[alike]
    encoding = encoding_named(name)
    if encoding.only_finds:
        raise InputError(f"the encoding {name} finds one packing; it cannot be exported")
    if alike not in encoding.formats:
        raise InputError(f"the encoding {name} is for the format {encoding.formats[0]}, not {format}")
    return name


@checked
def prove(puzzle: Source, proof: str | os.PathLike[str], **options: Unpack[OptionValues]) -> Result:
    """Returns what `solve` does. If there is no packing, it writes a DRAT proof and its .cnf formula.

    The formula is what `encode` gives, with no symmetry breaking. With any other status nothing is written.
    """
    from packsat.search.proofs import proved

    formula = formula_beside(Path(proof))
    require_apart([formula, Path(proof)], [puzzle])
    format_by_ending(Path(proof), "drat")
    options = without(options, "up_to", "a proof is about all packings")
    options = without(options, "threads", "one solver writes the proof")
    return proved(search_for(question_of(puzzle), "prove", options), formula, Path(proof))


def formula_beside(proof: Path) -> Path:
    """Returns the path of the formula that belongs to a proof."""
    if proof.is_dir():
        raise InputError("cannot be written: it is a folder", proof)
    if proof.suffix.lower() == ".cnf":
        raise InputError("the formula gets the ending .cnf, so give the proof another, such as .drat", proof)
    return proof.with_suffix(".cnf")


@checked
def register_encoding(
    name: str, at_most_one: AtMostOne | None = None, *, formulation: OwnFormulation | None = None
) -> None:
    """Makes `encoding=name` work everywhere in this process, its workers included.

    `at_most_one(literals, new_variable)` gives clauses that can be satisfied just when at most one of the
    literals is true. Such an encoding is for pysat. `formulation(model, new_variable)` gives the whole
    puzzle as triples `(literals, least, most)`, where variable p + 1 is placement p. It serves cpsat too.

    Both are tried on small cases. If one is wrong, InputError names the assignment.
    """
    register(name, at_most_one, formulation)
