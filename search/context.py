"""The clock and the statistics that the searches of one call share."""

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from packsat.models.errors import InputError, InternalError, TimeLimitError
from packsat.models.packing import Packing
from packsat.models.verifier import Verifier
from packsat.search.options import Options, choose_backend, is_free_to_choose

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel

    from packsat.solvers.cpsat.driver import Outcome


class Effort:
    """`backend` names what gave the latest answer."""

    def __init__(self, options: Options) -> None:
        self.options = replace(options, up_to="none")
        self.backend, _, settings = choose_backend(options, "find")
        self._settings = replace(settings, threads=options.thread_count)
        self.stats: Counter[str] = Counter()
        self._started = time.monotonic()
        self._deadline = None if options.time_limit is None else self._started + options.time_limit
        self.may_use_cpsat = self.backend == "cpsat"
        self.may_guess = is_free_to_choose(options)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def options_left(self, at_most: float | None = None) -> Options:
        """The options for a search that starts now."""
        left = None if self._deadline is None else max(0.0, self._deadline - time.monotonic())
        return replace(
            self.options, time_limit=min((s for s in (left, at_most) if s is not None), default=None)
        )

    def mind_the_time(self) -> None:
        if self._deadline is not None and time.monotonic() >= self._deadline:
            raise TimeLimitError

    def require_cpsat(self, what: str) -> None:
        if not self.may_use_cpsat:
            raise InputError(f"{what} needs the cpsat back end, not {self.backend}")

    def solve(
        self,
        model: "CpModel",
        parameters: Mapping[str, object],
        work: float | None,
        salvage: Callable[[Sequence[int]], None] | None = None,
    ) -> "Outcome":
        from packsat.solvers.cpsat.driver import solve_once

        self.mind_the_time()
        self.backend = "cpsat"
        outcome = solve_once(model, self._settings, parameters, self._deadline, work, salvage)
        self.stats.update(outcome.effort)
        return outcome

    def require_spent(self, outcome: "Outcome") -> None:
        """An open question is taken up again only if the solver stopped for lack of the work it was given."""
        self.mind_the_time()
        if not outcome.spent:
            raise TimeLimitError("CP-SAT stopped at one of its own limits")

    def verified(self, packing: Packing, partial: bool = False) -> Packing:
        if fault := Verifier(packing.puzzle).first_fault(packing, partial):
            raise InternalError(f"the {self.backend} search gave a wrong packing: {fault}")
        return packing
