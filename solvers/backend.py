"""What a back end is, and the registry of back ends."""

import logging
from collections.abc import Generator, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Protocol, cast

from packsat.encoders.cover.model import CoverModel, Rows
from packsat.encoders.formulas.encodings import Encoding


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    threads: int = 1  # only `find` may use more than one
    brief: bool = False  # `find` gives up early, as another back end is waiting
    strategy: str = "scarcest"  # of the bitset back end, which its own probes choose
    encoding: Encoding | None = None  # None: the back end's default
    sat_solver: str | None = None
    cpsat_params: Mapping[str, object] = field(default_factory=dict)
    solver_log: bool = False


@dataclass(frozen=True, eq=False)
class Step:
    """What a search has done since its last step. Steps come often, even empty, so it can be stopped."""

    found: int = 0
    rows: Rows | None = None
    effort: Mapping[str, int] = field(default_factory=dict)
    gave_up: bool = False  # `find` ends without an answer


Steps = Generator[Step, None, None]


class Backend(Protocol):
    """A module with these functions. Closing a generator stops its search."""

    def find(self, model: CoverModel, settings: Settings) -> Steps:
        """One solution, by any means. Ending without one, and without giving up, proves that none exists."""

    def search(self, model: CoverModel, settings: Settings, keep: bool) -> Steps:
        """Every solution once, in a repeatable order. Rows may be left out unless `keep` is set."""


@dataclass(frozen=True)
class BackendEntry:
    module: str
    grain: float  # search-tree nodes that are worth a cube of their own
    holds_gil: bool = False  # if so, several workers are processes instead of threads
    cannot_pause: bool = False  # if so, even one worker is a process, which can be killed

    def load(self) -> Backend:
        return cast(Backend, import_module(self.module))


BACKENDS = {
    "cpsat": BackendEntry("packsat.solvers.cpsat.backend", grain=1e4),
    "pysat": BackendEntry("packsat.solvers.pysat.backend", grain=3e4, holds_gil=True),
    "bitset": BackendEntry("packsat.solvers.bitset.backend", grain=2e5),
}


_LOG = logging.getLogger("packsat.solver")
_LOG.setLevel(logging.WARNING)  # it was asked for, so --quiet leaves it on


def log_line(line: str) -> None:
    """As a warning, since those reach standard error even where nobody has set up logging."""
    _LOG.warning("%s", line)
