"""How one cover model is searched: its symmetries, a forecast and its cubes. A plan runs itself."""

from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from math import inf

from packsat.assembly.bodies import always_comes_apart
from packsat.assembly.groups import kind_marks
from packsat.decoders.answers import Decoder
from packsat.encoders.cover.layout import Layout
from packsat.encoders.cover.model import CoverModel, Rows, Tags
from packsat.encoders.formulas.encodings import ENCODINGS
from packsat.encoders.symmetry.actions import Action, actions_on, identity_on, minding_labels
from packsat.encoders.symmetry.breaking import one_cube, symmetry_cubes, unbroken_cube
from packsat.encoders.symmetry.classes import Classes, Mean, kept_by
from packsat.encoders.tree.simplifying import Simplified, simplified_tree
from packsat.encoders.tree.splitting import split
from packsat.encoders.tree.tree import Cube, Tree
from packsat.models.budget import Budget, GaveUpError
from packsat.models.limits import TooLargeError
from packsat.models.tuning import TUNING
from packsat.search.context import Search
from packsat.search.options import Solver
from packsat.search.running.buildable_filter import BuildableFilter
from packsat.search.running.executor import Executor
from packsat.search.running.job import Accept, Job, JobCube
from packsat.search.running.ledger import Ledger
from packsat.search.tallies.filing import Filing, Keys, Totals
from packsat.search.tallies.keys import GapKeys, LevelKeys, PieceKeys
from packsat.solvers.backend import Forecast, Task
from packsat.solvers.registry import BACKENDS

_GAIN_OF_LOOKING_AHEAD = 6  # about 15 where packings are rare, and 2 where they abound
# Filtering the packings may take far longer than finding them, so even a small search is cut for the threads.
_FEWEST_FILTERED_CUBES, _TINY_CUBE = 16, 500
_HOPELESS_SECONDS = 1e6


class Plan:
    """The plan for a bare model, which has no symmetry. Each part is worked out when it is first needed.

    Only solutions that `accept` lets through are found. The search chooses the solver, unless one is given.
    """

    def __init__(
        self,
        search: Search,
        model: CoverModel,
        task: Task,
        accept: Accept | None = None,
        solver: Solver | None = None,
    ) -> None:
        self.model, self._search, self._options, self._accept = model, search, search.options, accept
        self.backend, self._settings = solver or search.solver(task)
        # Without cubes, solutions have no common multiplicity. They are then listed, and the list counted.
        self.task: Task = "list" if task == "count" and not search.options.cubes else task
        self._keys: Keys | None = None  # for a tally, which needs a board

    def first(self) -> list[int] | None:
        """Returns the placements of the first solution, or None if there is no solution."""
        with closing(self.rows()) as batches:
            return next((rows[0].tolist() for rows in batches), None)

    def rows(self, budget: Budget | None = None) -> Generator[Rows, None, None]:
        """Yields one solution of each symmetry class, in batches."""
        executor = Executor(budget or self._search.budget, self._options.thread_count)
        with closing(executor.rows([self.job], _ledger_of(self.cubes()))) as batches:
            yield from (rows for _, rows in batches)
        executor.require_decided()

    def total(self, cubes: Sequence[Cube], budget: Budget) -> Fraction:
        """Returns these cubes' share of the count."""
        executor = Executor(budget, self._options.thread_count)
        share = executor.total([self.job], _ledger_of(cubes))
        executor.require_decided()
        return share

    def count_on_frontier(self, executor: Executor | None = None) -> tuple[Fraction, Totals] | None:
        """Returns the whole count and its tally, or None if they cannot be had without enumerating."""
        executor = executor or Executor(self._search.budget, self._options.thread_count)
        jobs = self.frontier_jobs()
        cubes = [JobCube(index, Cube(weight=job.model.cell_count + 1)) for index, job in enumerate(jobs)]
        try:
            return (executor.total(jobs, Ledger(cubes)), executor.tracker.totals) if jobs else None
        except GaveUpError:
            return None

    @cached_property
    def job(self) -> Job:
        """What a worker needs in order to search any of the cubes."""
        settings = self._settings
        if self.task != "find" and self.forecast is not None:
            settings = replace(settings, strategy=self.forecast.strategy)
        if self._looks_ahead:
            best = ENCODINGS[str(self.backend.small_cube_encoding)]
            encoding = best if self._options.encoding is None else settings.encoding
            settings = replace(settings, small_cube_encoding=encoding, fixed_cube_size=TUNING.small_cube_size)
        simplified = Simplified.at_root(self._simplified_tree) if self._simplified_tree else None
        filing = self._filing(self.actions)
        return Job(
            self.task, self.model, self.classes, self.backend, settings, self._accept, simplified, filing
        )

    @cached_property
    def actions(self) -> list[Action]:
        """The symmetries that the search may use, the identity first."""
        return [identity_on(self.model)]

    @cached_property
    def classes(self) -> Classes:
        return Classes(self.model, self.actions, self._search.question.up_to)

    @cached_property
    def roots(self) -> list[Cube]:
        """The cubes that symmetry breaking leaves."""
        if self._tree is None or not self._options.symmetry:
            return [unbroken_cube(self.actions)]
        if self.task == "find" or not self._options.cubes:
            return [one_cube(self._tree, self.actions)]
        return symmetry_cubes(self._tree, self.actions)

    @cached_property
    def forecast(self) -> Forecast | None:
        """The estimated size of the search, or None if the model is too large to probe."""
        return None if self._tree is None else self.backend.forecast(self._tree, self.roots)

    @property
    def seconds(self) -> float:
        """A rough time for the whole search, on one core."""
        if self.forecast is None:
            return inf
        return self.forecast.seconds / (_GAIN_OF_LOOKING_AHEAD if self._looks_ahead else 1)

    @property
    def nodes_per_cube(self) -> float:
        """The number of search nodes that repays starting the back end on a cube."""
        return (self.forecast and self.forecast.nodes_per_cube) or self.backend.nodes_per_cube

    def cubes(self) -> list[Cube]:
        """Returns the roots, cut into cubes of a size that suits the back end."""
        if self.task == "find" or not self._options.cubes or self.forecast is None:
            return self.roots
        nodes = TUNING.nodes_per_cube or self.nodes_per_cube
        if self._accept:
            nodes = min(nodes, max(self.forecast.profile.nodes / _FEWEST_FILTERED_CUBES, _TINY_CUBE))
        return split(self.forecast.tree, self.roots, self.forecast.profile, nodes)

    def frontier_jobs(self) -> list[Job]:
        """Returns counts that need no enumeration, and whose mean is the whole count, by Burnside's lemma.

        There are none if the back end cannot count so, or if that is not worth a try.
        """
        merging = [each for each in self.actions if each.merges(self._search.question.up_to)]
        if self.task != "count" or self._accept or self.model.rules or any(it.is_partial for it in merging):
            return []
        has_labels = any(each.moves_labels for each in merging)
        own_tags = self.model.tags if self._keys is None else self._keys.placement_tags
        tags = self._gap_tags() if has_labels else own_tags
        if tags is None or not (rows := self.backend.frontier_rows(self.model, self.forecast)):
            return []
        settings, filing = replace(self._settings, frontier_rows=rows), self._filing(merging)
        mean = Mean(merging, tags if has_labels else None)
        models = [
            kept_by(self.model, each, tags, self._search.budget) if at or filing or has_labels else self.model
            for at, each in enumerate(merging)
        ]
        return [Job("count", each, mean, self.backend, settings, filing=filing) for each in models]

    def _gap_tags(self) -> Tags | None:
        """Returns tags that tell which cells are empty, and so which labels show. A bare model has none."""
        return None

    def _filing(self, actions: Sequence[Action]) -> Filing | None:
        return None if self._keys is None else Filing(self._keys, actions, self._search.question.up_to)

    @property
    def _looks_ahead(self) -> bool:
        is_wanted = self.backend.small_cube_encoding and self._options.look_ahead and self._options.cubes
        if self.task == "find" or not is_wanted or self.forecast is None:
            return False
        # Only what a solver learns about the rules could finish such a search, and small cubes lose that.
        if self.model.rules and self.forecast.seconds > _HOPELESS_SECONDS:
            return False
        return self._options.always_looks_ahead or self.forecast.seconds >= TUNING.seconds_worth_looking_ahead

    @property
    def _tree(self) -> Tree | None:
        return self._simplified_tree or self._whole_tree

    @cached_property
    def _simplified_tree(self) -> Tree | None:
        # Simplifying may refute the puzzle, so it is left out for a user who leaves every no to the solver.
        if self._whole_tree is None or not self._options.precheck:
            return None
        return simplified_tree(self._whole_tree, self._search.budget)

    @cached_property
    def _whole_tree(self) -> Tree | None:
        return Tree(self.model, self._search.budget) if Tree.can_hold(self.model) else None


class BoardPlan(Plan):
    """The plan for a puzzle on one board. It uses the board's symmetry, and does what the question asks."""

    def __init__(self, search: Search, layout: Layout, task: Task, solver: Solver | None = None) -> None:
        question, buildable = search.question, None
        if question.buildable and not always_comes_apart(question.rest):
            buildable = BuildableFilter(layout, question)
        super().__init__(search, layout.model, task, buildable, solver)
        self.layout = layout
        if question.tally_by == "pieces":
            lying = [*(name for name, _ in question.puzzle.placed), *(each.name for each in question.given)]
            self._keys = PieceKeys(layout, lying)
        elif question.tally_by == "gaps":
            self._keys = GapKeys(layout)
        elif question.tally_by == "level":
            self._keys = LevelKeys(BuildableFilter(layout, question).first_levels)

    def _gap_tags(self) -> Tags | None:
        # A frontier carries one sort of tag, so a tally by anything else must enumerate.
        is_by_gaps = self._search.question.tally_by in (None, "gaps")
        with suppress(TooLargeError):
            return GapKeys(self.layout).placement_tags if is_by_gaps and self.task == "count" else None
        return None

    @cached_property
    def decoder(self) -> Decoder:
        return Decoder(self.layout)

    @cached_property
    def actions(self) -> list[Action]:
        """The symmetries that the search may use, the identity first.

        A list uses only those that its convention merges, since it must show all other images. A count uses
        all, and multiplies by the number of images that it skips.
        """
        question = self._search.question
        marks = kind_marks(question.puzzle) if question.buildable else None
        actions = actions_on(self.layout, self._search.budget, marks)
        usable = [each for each in actions if self.task != "list" or each.merges(question.up_to)]
        return (
            minding_labels(self.layout, usable)
            if question.minds_labels and question.up_to != "none"
            else usable
        )


def plans_of(search: Search, task: Task, layouts: Sequence[Layout] | None = None) -> list[BoardPlan]:
    """Returns a plan for each of the layouts, or else for each board that may have a packing.

    Under loose rules, it is fastest to test each packing. Tight ones cut most of the search, but only for
    a back end that propagates them. So `auto` probes both trees, and takes the shorter forecast.
    """
    if layouts is None:
        layouts = [search.layout(board) for board in search.boards()]
    plans = [BoardPlan(search, layout, task) for layout in layouts]
    may_switch = search.options.leaves_the_choice_to_us and any(layout.model.rules for layout in layouts)
    if not (may_switch and plans[0].backend.filters_rules):
        return plans
    if (seconds := sum(plan.seconds for plan in plans)) < TUNING.seconds_worth_propagating:
        return plans
    able = (backend for backend in BACKENDS.values() if not backend.filters_rules)
    solver = search.but(backend=min(able, key=lambda each: each.rank_to_enumerate).name).solver(task)
    others = [BoardPlan(search, layout, task, solver) for layout in layouts]
    return others if seconds > _HOPELESS_SECONDS or sum(plan.seconds for plan in others) < seconds else plans


def _ledger_of(cubes: Sequence[Cube]) -> Ledger:
    return Ledger([JobCube(0, cube) for cube in cubes])
