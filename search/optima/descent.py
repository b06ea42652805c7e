"""The best packing so far, and CP-SAT's search for a better one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING

from packsat.models.errors import InternalError, TimeLimitError
from packsat.models.limits import TooLargeError
from packsat.models.packing import Packing
from packsat.search.context import Effort
from packsat.search.results import Optimum

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, LinearExprT

    from packsat.solvers.cpsat.driver import Outcome

Parameters = Mapping[str, object]
Decode = Callable[[Sequence[int]], Packing]

_FIRST_WORK = 1.0


class Descent:
    """Lowers the `cost` of the best packing and raises the `floor` under all costs, until they meet.

    Costs are whole numbers from 0. `reason` says why the search ended before that.
    """

    def __init__(self, effort: Effort, cost_of: Callable[[Packing], int], start: Packing) -> None:
        self.effort = effort
        self._cost_of = cost_of
        self.best, self.cost, self.floor = start, cost_of(start), 0
        self.reason = ""
        self._interrupt: KeyboardInterrupt | None = None
        # A back end that the user names has to find the best packing itself, even if one is at hand.
        self._trusted = effort.may_guess

    @property
    def ceiling(self) -> int:
        """The highest cost that is still worth looking for."""
        return self.cost - self._trusted

    @property
    def is_open(self) -> bool:
        return self.floor <= self.ceiling

    def offer(self, packing: Packing, guessed_by: str | None = None) -> None:
        cost = self._cost_of(packing)
        if cost < self.cost or (cost == self.cost and guessed_by is None):
            self.best, self.cost = packing, cost
            self._trusted = self.effort.may_guess or guessed_by is None
            if guessed_by is not None and self.effort.may_guess:
                self.effort.backend = guessed_by

    def rule_out(self, cost: int) -> None:
        """No packing costs this much or less."""
        if cost >= self.cost:
            raise InternalError(f"the {self.effort.backend} search ruled out a packing that exists")
        self.floor = max(self.floor, cost + 1)

    def optimum(self, packing: Packing, objective: str, value: int, bound: int) -> Optimum:
        """An interrupt that ended the search goes on its way here, and carries the result."""
        effort, reason = self.effort, "" if value == bound else self.reason
        best = Optimum(
            packing, objective, value, bound, effort.backend, effort.seconds, reason, dict(effort.stats)
        )
        if self._interrupt is not None:
            vars(self._interrupt)["best"] = best
            raise self._interrupt
        return best

    @contextmanager
    def until_a_limit(self) -> Iterator[None]:
        try:
            yield
        except TimeLimitError as error:
            self.reason = str(error)
        except TooLargeError as error:
            self.reason = f"a complete search would be {error}"
        except KeyboardInterrupt as interrupt:
            self.reason, self._interrupt = "the search was interrupted", interrupt

    def minimise(
        self,
        model: "CpModel",
        cost: "LinearExprT",
        decode: Decode,
        descending: Parameters,
        at_floor: Parameters | None = None,
    ) -> None:
        """Given parameters `at_floor`, it asks by turns for a packing whose cost is the floor.

        A solver propagates far more for such a perfect packing than it does on its way down to one.
        """
        index = _variable_for(model, cost, self.ceiling)
        for round_number in count():
            work = None if at_floor is None else _FIRST_WORK * 4**round_number
            if self.is_open:
                outcome = self._ask(model, index, self.ceiling, decode, descending, work)
                self.floor = max(self.floor, min(outcome.bound, self.cost))
                self._require_progress(outcome)
            if self.is_open and at_floor is not None:
                outcome = self._ask(model, index, self.floor, decode, at_floor, work)
                self._require_progress(outcome)
            if not self.is_open:
                return

    def _ask(
        self,
        base: "CpModel",
        index: int,
        most: int,
        decode: Decode,
        parameters: Parameters,
        work: float | None,
    ) -> "Outcome":
        model = base.clone()
        cost = model.get_int_var_from_proto_index(index)
        model.add_linear_constraint(cost, self.floor, most)
        if most > self.floor:
            model.minimize(cost)
        outcome = self.effort.solve(model, parameters, work, lambda values: self.offer(decode(values)))
        if outcome.values is not None:
            self.offer(decode(outcome.values))
        elif outcome.infeasible:
            self.rule_out(most)
        return outcome

    def _require_progress(self, outcome: "Outcome") -> None:
        if self.is_open and not outcome.infeasible:
            self.effort.require_spent(outcome)


def _variable_for(model: "CpModel", cost: "LinearExprT", most: int) -> int:
    variable = model.new_int_var(0, max(most, 0), "")
    model.add(variable == cost)
    return variable.index
