"""From one board of a puzzle to the jobs and cubes that workers perform."""

from dataclasses import replace
from functools import cached_property

from packsat.encoders.cover.layout import Layout
from packsat.encoders.cover.model import CoverModel
from packsat.encoders.cubes.cube import Cube
from packsat.encoders.cubes.sampling import Profile
from packsat.encoders.cubes.splitting import split
from packsat.encoders.cubes.tree import Tree
from packsat.encoders.symmetry.actions import Action, actions_on
from packsat.encoders.symmetry.breaking import one_cube, symmetry_cubes, unbroken_cube
from packsat.encoders.symmetry.burnside import kept_by
from packsat.encoders.symmetry.classes import Classes, Mean
from packsat.models.lattice import merges
from packsat.search.options import Options
from packsat.search.running.job import Job, Task
from packsat.solvers.backend import BACKENDS, BackendEntry, Settings
from packsat.solvers.bitset import costs as strategy


class Plan:
    """Each part is worked out when it is first needed."""

    def __init__(
        self, layout: Layout, task: Task, backend: BackendEntry, settings: Settings, options: Options
    ) -> None:
        self.layout, self._model = layout, layout.model
        self._backend = backend
        self._settings = settings
        self._options = options
        # A single cube has orbits of several sizes and so no one weight: it counts what it would list.
        self._task: Task = "list" if task == "count" and not options.cubes else task
        self._is_bitset = backend.module == BACKENDS["bitset"].module

    @cached_property
    def actions(self) -> list[Action]:
        """A count may use every symmetry, as it weighs what it skips. A list must show all that differ."""
        actions = actions_on(self.layout)
        return [each for each in actions if self._task != "list" or merges(self._options.up_to, each.motion)]

    @cached_property
    def job(self) -> Job:
        if self._task == "find":
            settings = replace(self._settings, threads=self._options.thread_count)
        else:
            settings = (
                replace(self._settings, strategy=self.course.strategy) if self.course else self._settings
            )
        classes = Classes(self._model, self.actions, self._options.up_to)
        return Job(self._task, self._model, classes, self._backend, settings)

    @cached_property
    def roots(self) -> list[Cube]:
        """The cubes that symmetry breaking leaves."""
        if self._tree is None or not self._options.symmetry:
            return [unbroken_cube(self.actions)]
        if self._task == "find" or not self._options.cubes:
            return [one_cube(self._tree, self.actions)]
        return symmetry_cubes(self._tree, self.actions)

    @cached_property
    def course(self) -> strategy.Course | None:
        """None if the model is too large to probe."""
        if self._tree is None:
            return None
        course = strategy.Course("scarcest", self._tree, Profile.of(self._tree, self.roots))
        return strategy.cheapest(course, self.roots) if self._is_bitset else course

    def cubes(self) -> list[Cube]:
        if self._task == "find" or not self._options.cubes or self.course is None:
            return self.roots
        return split(self.course.tree, self.roots, self.course.profile, self._backend.grain)

    def frontier_jobs(self) -> list[Job]:
        """Counts whose mean is this board's, by Burnside's lemma; none if they are not worth a try."""
        merging = [each for each in self.actions if merges(self._options.up_to, each.motion)]
        if not (self._is_bitset and self._task == "count" and all(each.total for each in merging)):
            return []
        budget = strategy.frontier_budget(self._model, self.course)
        if not budget:
            return []
        settings = strategy.FrontierSettings(budget=budget)
        models: list[CoverModel] = [self._model, *(kept_by(self._model, each) for each in merging[1:])]
        return [Job("count", model, Mean(len(merging)), self._backend, settings) for model in models]

    @cached_property
    def _tree(self) -> Tree | None:
        return Tree(self._model) if Tree.can_hold(self._model) else None
