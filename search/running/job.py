"""What a worker does with a cube. Jobs, units and their reports are plain data that can be pickled."""

from collections.abc import Generator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from packsat.encoders.cover.model import CoverModel, Rows
from packsat.encoders.cubes.cube import Cube
from packsat.encoders.symmetry.classes import Classes, Mean
from packsat.solvers.backend import BackendEntry, Settings

Task = Literal["find", "list", "count"]

# The key of an effort that is part of its unit's weight: a long unit may report its progress so.
ADVANCE = "advance"


@dataclass(frozen=True, eq=False)
class Report:
    """A part of a unit's result: rows of the whole model, or a share of the count."""

    share: Fraction = Fraction()
    rows: Rows | None = None
    effort: Mapping[str, int] = field(default_factory=dict)
    gave_up: bool = False

    @property
    def size(self) -> int:
        """About how many bytes it takes to keep."""
        return 500 + (0 if self.rows is None else self.rows.nbytes)


Reports = Generator[Report, None, None]


@dataclass(frozen=True, eq=False)
class Job:
    task: Task
    model: CoverModel
    classes: Classes | Mean
    backend: BackendEntry
    settings: Settings

    def perform(self, cube: Cube) -> Reports:
        rest, kept = self.model.assuming(cube.chosen, cube.banned)
        keep = self.task != "count" or self.classes.needs_solutions(cube)
        backend = self.backend.load()
        steps = (
            backend.find(rest, self.settings)
            if self.task == "find"
            else backend.search(rest, self.settings, keep)
        )
        with closing(steps):
            for step in steps:
                if not keep or step.rows is None or isinstance(self.classes, Mean):
                    share = self.classes.share_of_number(cube, step.found)
                    yield Report(share, None, step.effort, step.gave_up)
                    continue
                rows = cube.completed(self.model, kept, step.rows)
                if self.task == "count":
                    yield Report(self.classes.share_of_solutions(cube, rows), None, step.effort)
                elif self.task == "find":
                    yield Report(rows=rows, effort=step.effort)
                else:
                    rows = self.classes.representatives(cube, rows)
                    yield Report(Fraction(len(rows)), rows, step.effort)


@dataclass(frozen=True)
class Unit:
    job: int  # its position among the jobs of a run
    cube: Cube
