"""A puzzle as one formula: to write to a file, or to add to and solve."""

import io
import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from packsat.api.backends import encoding_named
from packsat.api.files import replacing
from packsat.decoders.sat_answers import AnswerDecoder
from packsat.encoders import exports, legend
from packsat.encoders.cnf import Cnf
from packsat.encoders.cpsat import to_cpsat
from packsat.encoders.formulations import Variables
from packsat.encoders.joining import Joined
from packsat.encoders.legend import Placement
from packsat.models.errors import InputError
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.verifier import Verifier

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, CpSolver, CpSolverSolutionCallback, IntVar


class Formula:
    """What all formats share. Its own format is dlx, which has nothing but the placements."""

    def __init__(self, puzzle: Puzzle, encoding: str, symmetry: bool) -> None:
        self.puzzle = puzzle
        self.encoding = encoding
        self._joined = Joined.of(puzzle)
        self._banned = self._joined.symmetric_placements() if symmetry else []
        self._header = legend.header(self._joined, puzzle.title, encoding, len(self._banned))

    @cached_property
    def placements(self) -> list[Placement]:
        """What the first variables mean: each has `variable`, `piece`, `cells` and `shape`."""
        return list(legend.placements_of(self._joined))

    def write(self, file: str | os.PathLike[str] | BinaryIO) -> None:
        """Writes the formula, with whatever was added to it."""
        if isinstance(file, str | os.PathLike):
            with replacing(Path(file)) as stream:
                self._write(stream)
        else:
            self._write(file)

    def text(self) -> str:
        stream = io.BytesIO()
        self._write(stream)
        return stream.getvalue().decode()

    def _write(self, file: BinaryIO) -> None:
        exports.write_dlx(file, self._joined, self._header, self._banned)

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

    def __init__(self, puzzle: Puzzle, encoding: str, symmetry: bool) -> None:
        super().__init__(puzzle, encoding, symmetry)
        self.projection = range(1, self._joined.model.placement_count + 1)
        self._live: Any = None

    @property
    def cnf(self) -> Any:
        """A `pysat.formula.CNF`; for the native encoding, a `CNFPlus`."""
        if self._live is None:
            from pysat.formula import CNF, CNFPlus

            source = self._source()
            live = CNFPlus() if source.native else CNF()
            live.clauses = list(source.clauses)
            live.nv = source.variables.count
            if source.native:
                live.atmosts = [list(constraint) for constraint in source.native]
            self._live = live
        return self._live

    def decode(self, model: Iterable[int]) -> Packing:
        """The verified packing for a solver's model, a list of literals."""
        if model is None:
            raise InputError("there is no model to decode: the solver found none")
        return self._packing(model)

    def _source(self) -> Cnf:
        return Cnf(self._joined.model, encoding_named(self.encoding), self._banned)

    def _write(self, file: BinaryIO) -> None:
        if encoding_named(self.encoding).at_most_one == "native":
            raise InputError("DIMACS has only clauses, so it cannot hold the native encoding")
        if self._live is None:
            source = self._source()
            clauses, variables = source.clauses, source.variables
        else:
            highest = max((abs(literal) for clause in self._live.clauses for literal in clause), default=0)
            clauses, variables = iter(self._live.clauses), Variables(max(highest, self._live.nv))
        exports.write_dimacs(file, self._joined, self._header, clauses, variables)


class CpSatFormula(Formula):
    """`model` is the live `CpModel`, and `variables[i]` is its boolean for `placements[i]`."""

    @cached_property
    def model(self) -> "CpModel":
        return to_cpsat(self._joined.model, encoding_named(self.encoding), self._banned)

    @cached_property
    def variables(self) -> list["IntVar"]:
        return [self.model.get_bool_var_from_proto_index(index) for index in range(self._joined.offsets[-1])]

    def decode(self, solver: "CpSolver | CpSolverSolutionCallback") -> Packing:
        """The verified packing that a solver has found, or that a callback has before it."""
        values = list(solver.response_proto.solution)
        if len(values) < self._joined.model.placement_count:
            raise InputError("there is no solution to decode: the solver found none")
        return self._packing(variable for variable, value in enumerate(values, 1) if value)

    def _write(self, file: BinaryIO) -> None:
        exports.write_cpsat(file, self._joined, self._header, str(self.model.proto))
