"""Handing a puzzle to other solvers."""

from typing import Literal, overload

from packsat.api.backends import encoding_named
from packsat.api.choices import require_choice
from packsat.api.formulas import CnfFormula, CpSatFormula, Formula
from packsat.api.loading import Source, load
from packsat.encoders.encodings import DEFAULTS
from packsat.models.errors import InputError

_FORMATS = {"dimacs": (CnfFormula, "pysat"), "cpsat": (CpSatFormula, "cpsat")}


@overload
def encode(
    puzzle: Source, format: Literal["dimacs"] = ..., *, encoding: str | None = ..., symmetry: bool = ...
) -> CnfFormula: ...
@overload
def encode(
    puzzle: Source, format: Literal["cpsat"], *, encoding: str | None = ..., symmetry: bool = ...
) -> CpSatFormula: ...
@overload
def encode(puzzle: Source, format: str, *, encoding: str | None = ..., symmetry: bool = ...) -> Formula: ...
def encode(
    puzzle: Source, format: str = "dimacs", *, encoding: str | None = None, symmetry: bool = False
) -> Formula:
    """The puzzle as one formula, in the format "dimacs", "cpsat" or "dlx".

    `symmetry` rules out placements that are images of others. That falsifies a count of the models, and
    any added constraint that is not itself symmetric.

    >>> len(encode("soma").placements)
    688
    """
    require_choice("format", format, [*_FORMATS, "dlx"])
    if format == "dlx":
        if encoding is not None:
            raise InputError("a dlx file is the cover model itself, so it takes no encoding")
        return Formula(load(puzzle), "exact cover", symmetry)
    formula, backend = _FORMATS[format]
    name = DEFAULTS[backend] if encoding is None else encoding
    if encoding_named(name).only_finds:
        raise InputError(f"the encoding {name} finds one packing; it cannot be exported")
    if backend not in encoding_named(name).backends:
        other = next(other for other in _FORMATS if other != format)
        raise InputError(f"the encoding {name} is for the format {other}, not {format}")
    return formula(load(puzzle), name, symmetry)
