"""A puzzle as one formula: to write to a file, to add to and solve, or to be proved unsatisfiable."""

import io
import os
from collections.abc import Iterable
from functools import cached_property, partial
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, Unpack, overload

from packsat.arguments import checked
from packsat.decoders.endings import format_by_ending
from packsat.encoders.cover.literals import Variables
from packsat.encoders.formulas import export
from packsat.encoders.formulas.cardinality import AtMostOne
from packsat.encoders.formulas.cnf import Cnf
from packsat.encoders.formulas.encodings import DEFAULT_ENCODINGS, encoding_named
from packsat.encoders.formulas.export import Placement
from packsat.encoders.formulas.joining import Joined
from packsat.encoders.formulas.own_encodings import OwnFormulation, register
from packsat.formats.files import compressing_by_name, require_apart
from packsat.formats.loading import Source
from packsat.formats.packings.sat_answers import AnswerDecoder
from packsat.models.budget import Budget
from packsat.models.checks.verifier import Verifier
from packsat.models.errors import InputError, require_choice
from packsat.models.lattice import UpTo
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.puzzles import load
from packsat.questions import question_of, search_for, without
from packsat.search.context import Search
from packsat.search.options import Options, OptionValues
from packsat.search.question import Question
from packsat.search.results import Count, Result

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, CpSolver, CpSolverSolutionCallback, IntVar

    from packsat.search.enumeration import Enumeration, Packings


class Formula:
    """What all formats share. Its own format is dlx, which has nothing but the placements."""

    _format = "dlx"

    def __init__(self, puzzle: Puzzle, encoding: str, symmetry: bool) -> None:
        self.puzzle = puzzle
        self.encoding = encoding
        self._joined = Joined.of(puzzle)
        self._symmetry = symmetry
        self._banned = self._joined.symmetric_placements() if symmetry else []
        self._header = export.header_lines(self._joined, puzzle.title, encoding, len(self._banned))

    @cached_property
    def placements(self) -> list[Placement]:
        """What the first variables mean: each has `variable`, `piece`, `cells` and `shape`."""
        return list(export.placements_of(self._joined))

    @checked
    def packings(
        self, *, up_to: UpTo = "mirror", time_limit: float | None = None, cancel: Event | None = None
    ) -> "Packings":
        """Returns an iterator over the packings that satisfy the formula, one of each symmetry class.

        With a CP-SAT objective, only the best packings satisfy it.
        """
        from packsat.search.enumeration import Packings

        return Packings(self._enumeration(self._search(up_to, time_limit, cancel)))

    @checked
    def count(
        self, *, up_to: UpTo = "mirror", time_limit: float | None = None, cancel: Event | None = None
    ) -> Count:
        """Returns the number of `packings`."""
        return self._enumeration(self._search(up_to, time_limit, cancel)).count()

    def write(self, file: str | os.PathLike[str] | BinaryIO) -> None:
        """Writes the formula, with whatever was added to it. A name that ends in .gz is compressed.

        A name with the ending of another format, such as .opb, is refused.
        """
        if isinstance(file, str | os.PathLike):
            format_by_ending(Path(file), self._format)
            with compressing_by_name(Path(file)) as stream:
                self._write(stream)
        elif hasattr(file, "write") and not isinstance(file, io.TextIOBase):
            self._write(file)
        else:
            raise InputError(f"file must be a path or a binary stream, not of type {type(file).__name__}")

    def text(self) -> str:
        stream = io.BytesIO()
        self._write(stream)
        return stream.getvalue().decode()

    def _search(self, up_to: UpTo, time_limit: float | None, cancel: Event | None) -> Search:
        if self._symmetry:
            raise InputError(
                "with symmetry=True a formula lacks packings that an added constraint may need: "
                "to count or list, encode without it, and let up_to merge the symmetric ones"
            )
        return Search(
            Question(self.puzzle, up_to=up_to), Options(time_limit=time_limit), Budget(time_limit, cancel)
        )

    def _enumeration(self, search: Search) -> "Enumeration":
        """Returns the run over the puzzle's own packings, since nothing can be added to a dlx formula."""
        from packsat.search.enumeration import Enumeration

        return Enumeration(search)

    def _write(self, file: BinaryIO) -> None:
        export.write_dlx(file, self._joined, self._header, self._banned)

    def _packing(self, literals: Iterable[int]) -> Packing:
        packing = self._decoder.packing(literals)
        if fault := self._verifier.first_fault(packing):
            raise InputError(f"this assignment is no packing: {fault}")
        return packing

    @cached_property
    def _decoder(self) -> AnswerDecoder:
        return AnswerDecoder(self._joined)

    @cached_property
    def _verifier(self) -> Verifier:
        return Verifier(self.puzzle)


class CnfFormula(Formula):
    """`cnf` is PySAT's own object. Two models are the same packing if they agree on `projection`."""

    _format = "dimacs"

    def __init__(self, puzzle: Puzzle, encoding: str, symmetry: bool) -> None:
        super().__init__(puzzle, encoding, symmetry)
        self.projection = range(1, self._joined.model.placement_count + 1)
        self._live: Any = None

    @property
    def cnf(self) -> Any:
        """A `pysat.formula.CNF`; for the native encoding, a `CNFPlus`."""
        if self._live is None:
            from pysat.formula import CNF, CNFPlus

            source, is_native = self._source(), encoding_named(self.encoding).at_most_one == "native"
            live = CNFPlus() if is_native else CNF()
            live.clauses = list(source.clauses)
            live.nv = source.variables.count
            if is_native:
                live.atmosts = [list(constraint) for constraint in source.native]
            self._live = live
        return self._live

    def decode(self, model: Iterable[int]) -> Packing:
        """Returns the verified packing for a solver's model, a list of literals."""
        if model is None:
            raise InputError("there is no model to decode: the solver found none")
        return self._packing(model)

    def _enumeration(self, search: Search) -> "Enumeration":
        from packsat.search.side_constraints.blocking import CopiedCnf, find_classes
        from packsat.search.side_constraints.enumeration import FormulaEnumeration

        search = search.but(backend="pysat", encoding=self.encoding)
        find = partial(find_classes, CopiedCnf(self.cnf, len(self.projection)))
        return FormulaEnumeration(search, self._joined, find, self._packing)

    def _source(self) -> Cnf:
        return Cnf(self._joined.model, encoding_named(self.encoding), self._banned)

    def _write(self, file: BinaryIO) -> None:
        if encoding_named(self.encoding).at_most_one == "native":
            raise InputError("DIMACS has only clauses, so it cannot hold the native encoding")
        if self._live is None:
            source = self._source()
            clauses, variables = iter(source.clauses), source.variables
        else:
            highest = max((abs(literal) for clause in self._live.clauses for literal in clause), default=0)
            clauses, variables = iter(self._live.clauses), Variables(max(highest, self._live.nv))
        export.write_dimacs(file, self._joined, self._header, clauses, variables)


class CpSatFormula(Formula):
    """`model` is the live `CpModel`, and `variables[i]` is its boolean for `placements[i]`."""

    _format = "cpsat"

    @cached_property
    def model(self) -> "CpModel":
        from packsat.encoders.formulas.cpsat import to_cpsat

        model = to_cpsat(self._joined.model, encoding_named(self.encoding))
        for variable, name in zip(model.proto.variables, export.variable_names(self._joined), strict=False):
            variable.name = name
        if self._banned:
            model.add(sum(map(model.get_bool_var_from_proto_index, self._banned)) == 0)
        return model

    @cached_property
    def variables(self) -> list["IntVar"]:
        return [self.model.get_bool_var_from_proto_index(index) for index in range(self._joined.offsets[-1])]

    def decode(self, solver: "CpSolver | CpSolverSolutionCallback") -> Packing:
        """Returns the verified packing that a solver has found, or that a callback has before it."""
        values = list(solver.response_proto.solution)
        if len(values) < self._joined.model.placement_count:
            raise InputError("there is no solution to decode: the solver found none")
        return self._packing(variable for variable, value in enumerate(values, 1) if value)

    def _enumeration(self, search: Search) -> "Enumeration":
        from packsat.search.side_constraints.callback import copy_to_enumerate, find_classes
        from packsat.search.side_constraints.enumeration import FormulaEnumeration

        search = search.but(backend="cpsat")
        find = partial(find_classes, copy_to_enumerate(self.model))
        return FormulaEnumeration(search, self._joined, find, self._packing)

    def _write(self, file: BinaryIO) -> None:
        export.write_cpsat(file, self._joined, self._header, str(self.model.proto))


_FORMATS = {"dimacs": CnfFormula, "cpsat": CpSatFormula}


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
@checked
def encode(
    puzzle: Source, format: str = "dimacs", *, encoding: str | None = None, symmetry: bool = False
) -> Formula:
    """Returns the puzzle as one formula, in the format "dimacs", "cpsat" or "dlx".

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
    name = DEFAULT_ENCODINGS[format] if encoding is None else encoding
    if encoding_named(name).only_finds:
        raise InputError(f"the encoding {name} finds one packing; it cannot be exported")
    if format not in encoding_named(name).formats:
        other = next(other for other in _FORMATS if other != format)
        raise InputError(f"the encoding {name} is for the format {other}, not {format}")
    return _FORMATS[format](load(puzzle), name, symmetry)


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
