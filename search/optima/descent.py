"""The best packing so far, and CP-SAT's search for a better one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from math import inf
from typing import TYPE_CHECKING

from packsat.models.errors import InternalError, TimeLimitError
from packsat.models.limits import TooLargeError
from packsat.models.packing import Packing
from packsat.search.buildable.building import with_moves_if_needed
from packsat.search.context import Search
from packsat.search.question import Question
from packsat.search.results import Optimum, Result
from packsat.solvers.cpsat.tactics import Parameters

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, LinearExprT

Decode = Callable[[Sequence[int]], Packing]

_FIRST_WORK = 1.0  # in CP-SAT's deterministic seconds


class Descent:
    """Lowers the `cost` of the best packing and raises the `floor` under all costs, until they meet.

    Costs are whole numbers from 0. The `start` is a packing that was made without any search.
    """

    def __init__(self, search: Search, cost_of: Callable[[Packing], int], start: Packing) -> None:
        self._search = search
        self._cost_of = cost_of
        self.best, self.cost, self.floor = start, cost_of(start), 0
        self._why_it_ended = ""
        self._was_interrupted = False
        self._may_return_a_guess = self._best_may_be_returned = search.options.leaves_the_choice_to_us
        self._backend, self.settings = search.solver("find")
        self._answered_by = "greedy" if self._may_return_a_guess else self._backend.name

    @property
    def ceiling(self) -> int:
        """The highest cost to search. A back end that the user names must match a guessed packing itself."""
        return self.cost - 1 if self._best_may_be_returned else self.cost

    @property
    def is_open(self) -> bool:
        return self.floor <= self.ceiling

    def offer(self, packing: Packing) -> None:
        """Takes a back end's packing, unless it is worse than the best."""
        if (cost := self._cost_of(packing)) <= self.cost:
            self.best, self.cost, self._best_may_be_returned = packing, cost, True

    def offer_guesses(self, packings: Iterable[Packing], guessed_by: str) -> None:
        """Takes each of a heuristic's packings that is better than the best, until one is perfect."""
        guesses = iter(packings)
        while self.cost > 0 and (packing := next(guesses, None)) is not None:
            if (cost := self._cost_of(packing)) < self.cost:
                self.best, self.cost, self._best_may_be_returned = packing, cost, self._may_return_a_guess
                if self._may_return_a_guess:
                    self._answered_by = guessed_by

    def rule_out(self, cost: int) -> None:
        """No packing costs this much or less."""
        if cost >= self.cost:
            raise InternalError(f"{self._backend.name} ruled out a packing that exists")
        self.floor = max(self.floor, cost + 1)

    @contextmanager
    def until_a_limit(self) -> Iterator[None]:
        """A limit or Ctrl-C ends the block, and the best packing so far is kept."""
        try:
            yield
        except TimeLimitError as error:
            self._why_it_ended = str(error)
        except TooLargeError as error:
            self._why_it_ended = f"a complete search would be {error}"
        except KeyboardInterrupt:
            self._why_it_ended, self._was_interrupted = "the search was interrupted", True
            self._search.budget.stop()

    def optimum(self, packing: Packing, objective: str, value: int, bound: int) -> Optimum:
        """Returns the result for the best packing, which it verifies against the packing's own puzzle."""
        budget, by = self._search.budget, self._answered_by
        packing = Question(packing.puzzle).verified(packing, by, partial=objective != "volume")
        packing, reason = with_moves_if_needed(packing, budget), "" if value == bound else self._why_it_ended
        stats = dict(budget.stats)
        return Optimum(
            packing, objective, value, bound, by, budget.seconds_used, reason, stats, self._was_interrupted
        )

    def minimise(
        self,
        model: "CpModel",
        cost: "LinearExprT",
        decode: Decode,
        descending: Parameters,
        at_floor: Parameters | None = None,
        work: float = inf,
    ) -> None:
        """Given the parameters `at_floor`, it alternates with asking for a packing whose cost is the floor.

        A solver propagates far more for such a perfect packing than it does on its way down to one.
        With a limit on the `work`, it asks each question once.
        """
        variable = model.new_int_var(0, max(self.ceiling, 0), "")
        model.add(variable == cost)
        is_one_turn = at_floor is None or work < inf
        for turn in [work] if is_one_turn else (_FIRST_WORK * 4**number for number in count()):
            self._ask(model, variable.index, self.ceiling, decode, descending, turn)
            if self.is_open and at_floor is not None:
                self._ask(model, variable.index, self.floor, decode, at_floor, turn)
            if not self.is_open:
                return

    def take_answer(self, answer: Result | None, cost: int | None) -> None:
        """Takes the answer, if any, of a search for one packing. A no rules out the `cost`, if given."""
        if answer is None:
            return
        self._answered_by = answer.backend
        if answer.packing is not None:
            self.offer(answer.packing)
        elif cost is not None:
            self.rule_out(cost)

    def _ask(
        self,
        base: "CpModel",
        cost_index: int,
        most: int,
        decode: Decode,
        parameters: Parameters,
        work: float,
    ) -> None:
        """Asks for the cheapest packing that costs at most so much."""
        from packsat.solvers.cpsat.driver import require_more_work_helps, solve_integer_model

        search, model = self._search, base.clone()
        cost = model.get_int_var_from_proto_index(cost_index)
        model.add_linear_constraint(cost, self.floor, most)
        is_range = most > self.floor
        if is_range:
            model.minimize(cost)

        self._answered_by = self._backend.name
        outcome = solve_integer_model(
            model, self.settings, parameters, search.budget, work, lambda values: self.offer(decode(values))
        )
        if outcome.is_infeasible:
            self.rule_out(most)
            return
        if is_range:
            self.floor = max(self.floor, min(outcome.bound, self.cost))
        if self.is_open:
            require_more_work_helps(outcome, work, search.budget)
