"""A puzzle as one formula: to write to a file, or to add to and solve."""

import io
import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from packsat.arguments import checked
from packsat.decoders.endings import format_by_ending
from packsat.encoders.cover.literals import Constraint, Variables
from packsat.encoders.formulas import export
from packsat.encoders.formulas.additions import with_additions
from packsat.encoders.formulas.cnf import Cnf
from packsat.encoders.formulas.encodings import encoding_named
from packsat.encoders.formulas.export import Placement
from packsat.encoders.formulas.joining import Joined
from packsat.encoders.formulas.opb import write_opb
from packsat.encoders.formulas.shuffling import Shuffle
from packsat.formats.files import compressing_by_name
from packsat.formats.packings.sat_answers import AnswerDecoder, models_in
from packsat.models.budget import Budget
from packsat.models.checks.verifier import Verifier
from packsat.models.errors import InputError
from packsat.models.lattice import UpTo
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.search.context import Search
from packsat.search.options import Options
from packsat.search.question import Question
from packsat.search.results import Count

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, CpSolver, CpSolverSolutionCallback, IntVar

    from packsat.search.enumeration import Enumeration, Packings


class Formula:
    """What all formats share. Its own format is dlx, which has nothing but the placements."""

    _format = "dlx"

    def __init__(self, puzzle: Puzzle, encoding: str, symmetry: bool, shuffle: int | None = None) -> None:
        self.puzzle = puzzle
        self.encoding = encoding
        self._joined = Joined.of(puzzle)
        self._shuffle = Shuffle(shuffle, self._joined.model.placement_count)
        self._symmetry = symmetry
        self._banned = self._joined.symmetric_placements() if symmetry else []
        self._header = export.header_lines(self._joined, puzzle, encoding, len(self._banned))

    @cached_property
    def placements(self) -> list[Placement]:
        """What the first variables mean: each has `variable`, `piece`, `cells` and `shape`."""
        return sorted(export.placements_of(self._joined, self._shuffle), key=lambda each: each.variable)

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

        A name with the ending of another format, such as .lp, is refused.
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
        """Returns the run over the puzzle's own packings, since nothing can be added to dlx or OPB."""
        from packsat.search.enumeration import Enumeration

        return Enumeration(search)

    def _write(self, file: BinaryIO) -> None:
        export.write_dlx(file, self._joined, self._header, self._banned)

    def _packing(self, literals: Iterable[int]) -> Packing:
        """Returns the verified packing for literals in which variable p + 1 is placement p."""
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


class _BooleanFormula(Formula):
    """A formula whose models are lists of literals."""

    @property
    def projection(self) -> range:
        """The placements' variables. Two models are the same packing if they agree on these."""
        return range(1, self._joined.model.placement_count + 1)

    def decode(self, model: Iterable[int] | str) -> Packing:
        """Returns the verified packing for a list of literals, or the first in a solver's output."""
        models = (each for _, each in models_in(model.splitlines())) if isinstance(model, str) else [model]
        if (literals := next(iter(models), None)) is None:
            raise InputError("there is no model to decode: the solver found none, or printed no 'v' line")
        return self._packing(placement + 1 for placement in self._shuffle.placements(literals))

    def _comments(self) -> Iterator[str]:
        return export.comments_on(self._joined, self._header, self._shuffle)


class OpbFormula(_BooleanFormula):
    """The formulation's constraints as linear sums, for a pseudo-Boolean solver."""

    _format = "opb"

    def _write(self, file: BinaryIO) -> None:
        model, variables = self._joined.model, Variables(len(self.projection))
        constraints = list(encoding_named(self.encoding).constraints(model, variables))
        constraints.append(Constraint(np.array(self._banned, np.int32) + 1, 0, 0))
        write_opb(file, self._comments(), self._shuffle.constraints(constraints, variables), variables.count)


class CnfFormula(_BooleanFormula):
    """`cnf` is PySAT's own object, to which the user may add."""

    _format = "dimacs"
    _live: Any = None

    @property
    def cnf(self) -> Any:
        """A `pysat.formula.CNF`; for the native encoding, a `CNFPlus`."""
        if self._live is None:
            self._live = self._original()
        return self._live

    def _original(self) -> Any:
        from pysat.formula import CNF, CNFPlus

        source, is_native = self._source(), encoding_named(self.encoding).at_most_one == "native"
        cnf = CNFPlus() if is_native else CNF()
        cnf.clauses = list(self._shuffle.clauses(source.clauses, source.variables))
        cnf.nv = source.variables.count
        if is_native:
            native = (Constraint(np.array(each, np.int32), 0, most) for each, most in source.native)
            shuffled = self._shuffle.constraints(native, source.variables)
            cnf.atmosts = [[literals.tolist(), most] for literals, _, most in shuffled]
        return cnf

    def _enumeration(self, search: Search) -> "Enumeration":
        from packsat.search.enumeration import Enumeration

        variables = self._shuffle.variables.tolist()
        return Enumeration(
            search, layouts=with_additions(self._joined, self.cnf, self._original(), variables)
        )

    def _source(self) -> Cnf:
        return Cnf(self._joined.model, encoding_named(self.encoding), self._banned)

    def _write(self, file: BinaryIO) -> None:
        if encoding_named(self.encoding).at_most_one == "native":
            raise InputError("DIMACS has only clauses, so it cannot hold the native encoding")
        if self._live is None:
            source = self._source()
            clauses, variables = self._shuffle.clauses(source.clauses, source.variables), source.variables
        else:
            highest = max((abs(literal) for clause in self._live.clauses for literal in clause), default=0)
            clauses, variables = iter(self._live.clauses), Variables(max(highest, self._live.nv))
        export.write_dimacs(file, self._comments(), clauses, variables)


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
        from packsat.search.live_model.enumeration import ModelEnumeration

        return ModelEnumeration(search.but(backend="cpsat"), self._joined, self.model, self._packing)

    def _write(self, file: BinaryIO) -> None:
        export.write_cpsat(file, self._joined, self._header, str(self.model.proto))
