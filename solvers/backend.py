"""What a back end is: a declaration of what it can do, and a module with two functions that search."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Literal, Protocol, cast

from packsat.encoders.cover.model import CoverModel, Rows, Tag
from packsat.encoders.formulas.encodings import Encoding
from packsat.encoders.tree.sampling import Profile
from packsat.encoders.tree.tree import Cube, Tree
from packsat.models.budget import Budget

Task = Literal["find", "list", "count", "prove"]

_SECONDS_PER_NODE = 5e-5  # in a general solver

_LOG = logging.getLogger("packsat.solver")
_LOG.setLevel(logging.WARNING)  # the user has asked for this log, so a quiet run shows it too


@dataclass(frozen=True)
class Settings:
    """All that a back end is told beside the model. It reads those fields that concern it."""

    seed: int = 0
    threads: int = 1  # only `find_one` may use more than one
    is_timed: bool = False  # the user has set a time limit
    may_be_cancelled: bool = False
    brief: bool = False  # `find_one` should give up early, because another back end is waiting
    strategy: str = ""  # from the back end's own forecast
    frontier_rows: float = 0  # if not 0, count on a frontier, and give up after this many rows
    small_cube_encoding: Encoding | None = None  # None: no small cubes, and no looking ahead
    fixed_cube_size: int | None = None  # None: small cubes get their size by being timed
    encoding: Encoding = field(default_factory=Encoding)
    sat_solver: str | None = None
    cpsat_params: Mapping[str, object] = field(default_factory=dict)
    solver_log: bool = False
    untuned: bool = False  # one search with the solver's own settings, and no order of branching


class Solutions(Protocol):
    """Receives what a back end finds. A call may block until the user wants more."""

    only_counted: bool  # if so, the placements of a solution need not be read

    def add(self, placements: Sequence[int]) -> None:
        """Receives one solution."""

    def add_many(self, number: int, rows: Rows | None = None, tag: Tag = ()) -> None:
        """Receives `number` solutions. If they are only counted, `rows` may be None, and they share `tag`."""

    def advance(self, weight: float) -> None:
        """Tells the progress bar that this much more of the cube's weight is done."""


class Searcher(Protocol):
    """The module of a back end. Both functions check the budget often, and record their statistics in it."""

    def find_one(self, model: CoverModel, settings: Settings, budget: Budget) -> Sequence[int] | None:
        """Returns the true placements of a solution, or None if there is none. May raise GaveUpError."""

    def find_all(self, model: CoverModel, settings: Settings, budget: Budget, solutions: Solutions) -> None:
        """Passes every solution to `solutions` once, in the same order on every run."""


@dataclass(frozen=True)
class Forecast:
    """The tree that a back end would walk, its estimated shape, and a rough time for all of it."""

    strategy: str
    tree: Tree
    profile: Profile
    seconds: float
    nodes_per_cube: float | None = None  # None: what the back end declares


@dataclass(frozen=True)
class Backend:
    """Declares what a back end can do. The methods suit a general solver; a subclass may override them."""

    name: str
    module: str  # a `Searcher`, which is imported on first use
    format: str  # of the formulas that it reads, as `encode` names them
    rank_to_find: int  # `auto` takes the lowest rank among those that honour the user's options
    rank_to_enumerate: int
    nodes_per_cube: float  # the number of search nodes that repays starting it on a cube
    options: tuple[str, ...] = ()  # those fields of `Options` that not every back end takes
    cubes_per_probe: int = 1  # in one round of an estimate
    holds_gil: bool = False  # if so, several workers must be processes
    optimises: bool = False  # it also takes CP-SAT models with integers, intervals and an objective
    small_cube_encoding: str | None = None  # its best for looking ahead; None if it takes no extra clauses
    proves: bool = False  # it writes DRAT proofs
    filters_rules: bool = False  # it tests finished packings against the rules, so tight ones do not help it

    def load(self) -> Searcher:
        return cast(Searcher, import_module(self.module))

    def checked(self, settings: Settings, task: Task) -> Settings:
        """Returns the settings with this back end's defaults. Raises InputError if they cannot work."""
        return settings

    def needs_process(self, settings: Settings, model: CoverModel) -> bool:
        """Returns whether it must run in a child process, because only a kill would stop it in time."""
        return False

    def suits(self, model: CoverModel) -> bool:
        """Returns whether `auto` may give it this model. A back end that the user names takes any."""
        return True

    def forecast(self, tree: Tree, roots: Sequence[Cube]) -> Forecast:
        tree = tree.minding_rules()
        profile = Profile.of(tree, roots)
        return Forecast("", tree, profile, profile.nodes * _SECONDS_PER_NODE)

    def frontier_rows(self, model: CoverModel, forecast: Forecast | None) -> float:
        """Returns how many rows a frontier count may handle, or 0 if none should be tried."""
        return 0


def log_line(line: str) -> None:
    """Logs a solver's line as a warning, which reaches standard error even if logging is not set up."""
    _LOG.warning("%s", line)
