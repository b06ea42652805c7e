"""One call's clock: when it must end, whether it was told to stop, and what it has spent so far."""

import time
from collections.abc import Iterable, Iterator, Mapping
from math import inf
from threading import Event, Lock
from typing import TypeVar

from packsat.models.errors import TimeLimitError

Thing = TypeVar("Thing")

SOLVER_THREAD = "packsat solver"  # the name of a thread whose solver may not heed a spent budget

_ADDING = Lock()


class Budget:
    """The clock of one call. Everything that can take long calls `check` many times a second."""

    def __init__(
        self, seconds: float | None = None, cancel: Event | None = None, whole: "Budget | None" = None
    ) -> None:
        self._started = time.monotonic()
        self._deadline = inf if seconds is None else self._started + seconds
        self._whole = whole
        self._stopped = False
        self.cancel = cancel  # the caller sets it, from any thread
        self.stats: dict[str, float] = {} if whole is None else whole.stats

    def part(self, seconds: float | None = None) -> "Budget":
        """Returns a budget that ends with this one or sooner, can be stopped alone, and shares its stats."""
        return Budget(seconds, self.cancel, self)

    @property
    def seconds_used(self) -> float:
        return time.monotonic() - self._started

    @property
    def seconds_left(self) -> float:
        own = self._deadline - time.monotonic()
        return own if self._whole is None else min(own, self._whole.seconds_left)

    @property
    def is_cancelled(self) -> bool:
        return self.cancel is not None and self.cancel.is_set()

    @property
    def is_spent(self) -> bool:
        if self._stopped or self.is_cancelled or time.monotonic() >= self._deadline:
            return True
        return self._whole is not None and self._whole.is_spent

    def lift_deadline(self) -> None:
        self._deadline = inf

    def end_within(self, seconds: float) -> None:
        self._deadline = min(self._deadline, time.monotonic() + seconds)

    def stop(self) -> None:
        """Makes the next `check` fail, in every thread."""
        self._stopped = True

    def check(self) -> None:
        if self.is_spent:
            raise TimeLimitError("the search was cancelled") if self.is_cancelled else TimeLimitError

    def each(self, things: Iterable[Thing]) -> Iterator[Thing]:
        """Yields the things, and calls `check` before each."""
        for thing in things:
            self.check()
            yield thing

    def record(self, amounts: Mapping[str, float]) -> None:
        """Adds to the statistics, such as the conflicts of a solver."""
        with _ADDING:
            for name, amount in amounts.items():
                self.stats[name] = self.stats.get(name, 0) + amount


NO_LIMIT = Budget()  # for work that takes no time limit, such as an export


class GaveUpError(Exception):
    """An attempt has used up the work that it was allowed. This proves nothing, and another may follow."""
