"""From a puzzle to the jobs and units that workers perform."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from packsat.api.options import Options
from packsat.encoders.classes import Classes
from packsat.encoders.cube import Cube
from packsat.encoders.layout import Layout
from packsat.encoders.motions import Action, actions_on
from packsat.encoders.splitting import split
from packsat.encoders.symmetry import one_cube, symmetry_cubes, unbroken_cube
from packsat.encoders.tree import Tree
from packsat.models.convention import merges
from packsat.solvers.backend import BackendEntry, Settings
from packsat.solvers.job import Job, Task, Unit


@dataclass
class Plan:
    """Job n searches the board of `layouts[n]`."""

    layouts: list[Layout] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)
    units: list[Unit] = field(default_factory=list)

    def add(self, layout: Layout, job: Job, cubes: Sequence[Cube]) -> None:
        self.units += [Unit(len(self.jobs), cube) for cube in cubes]
        self.layouts.append(layout)
        self.jobs.append(job)


class Planner:
    """Plans the search of one board."""

    def __init__(self, layout: Layout, backend: BackendEntry, settings: Settings, options: Options) -> None:
        self._layout, self._model = layout, layout.model
        self._backend = backend
        self._settings = settings
        self._options = options

    def add_to(self, plan: Plan, task: Task) -> Plan:
        # A count may use every symmetry, as it weighs what it skips. A list must show all that differ.
        by_weight = task == "find" or (task == "count" and self._options.cubes)
        actions = [each for each in self._actions if by_weight or merges(self._options.up_to, each.motion)]
        settings = self._settings
        if task == "find":
            cubes = [one_cube(self._tree, actions) if self._tree and self._options.symmetry else Cube()]
            settings = replace(settings, threads=self._options.thread_count)
        else:
            cubes = self._cubes(actions)
        if task == "count" and not by_weight:
            task = "list"  # one cube has no common weight, so it counts the packings that it would list
        classes = Classes(self._model, actions, self._options.up_to)
        plan.add(self._layout, Job(task, self._model, classes, self._backend, settings), cubes)
        return plan

    def _cubes(self, actions: list[Action]) -> list[Cube]:
        tree, options = self._tree, self._options
        if tree is None:
            return [unbroken_cube(actions)]
        if not options.cubes:
            return [one_cube(tree, actions) if options.symmetry else unbroken_cube(actions)]
        roots = symmetry_cubes(tree, actions) if options.symmetry else [unbroken_cube(actions)]
        return split(tree, roots, self._backend.grain)

    @cached_property
    def _actions(self) -> list[Action]:
        return list(actions_on(self._layout))

    @cached_property
    def _tree(self) -> Tree | None:
        return Tree(self._model) if Tree.can_hold(self._model) else None
