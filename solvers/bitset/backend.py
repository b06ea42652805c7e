"""The bitset back end: compiled searches that are specialised to the cover model."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from packsat.encoders.cover.model import CoverModel, Ints, Rows
from packsat.models.budget import Budget, GaveUpError
from packsat.models.errors import InternalError
from packsat.models.tuning import TUNING
from packsat.solvers.backend import Settings, Solutions
from packsat.solvers.bitset import frontier, scarcest, sweep
from packsat.solvers.bitset.abilities import LARGE_BOARD, fits_tables, fits_trays
from packsat.solvers.bitset.row_buffer import RowBuffer


def find_all(model: CoverModel, settings: Settings, budget: Budget, solutions: Solutions) -> None:
    if settings.frontier_rows:
        frontier.count(model, settings.frontier_rows, budget, solutions)
        return
    keep = not solutions.only_counted
    order = _hard_pieces_first(
        model, np.random.default_rng(settings.seed) if keep and settings.seed else None
    )
    for found, rows in _solutions(model, order, keep, settings.strategy, budget):
        solutions.add_many(found, rows)


def find_one(model: CoverModel, settings: Settings, budget: Budget) -> Sequence[int] | None:
    """Returns a solution, or None. It restarts in new orders, as one bad early choice can cost hours."""
    for attempt in range(TUNING.bitset_restarts):
        order = _hard_pieces_first(model, np.random.default_rng([settings.seed, attempt]))
        strategy = "sweep" if attempt % 4 == 2 and model.cell_count > LARGE_BOARD else "scarcest"
        most_calls = 2 + attempt // 8  # of the kernel, so that the attempts slowly get longer
        for calls, (_, rows) in enumerate(_solutions(model, order, True, strategy, budget), 1):
            if rows is not None:
                return [placement for placement in rows[0].tolist() if placement < model.placement_count]
            if calls == most_calls:
                break
        else:
            return None
    raise GaveUpError


def _solutions(
    model: CoverModel, order: Ints, keep: bool, strategy: str, budget: Budget
) -> Iterator[tuple[int, Rows | None]]:
    """Yields what `_depth_first` does, less the solutions that break a rule, since the kernels know none."""
    if model.rules is None:
        yield from _depth_first(model, order, keep, strategy, budget)
    elif not model.rules.is_contradictory:
        from packsat.encoders.rules.filtering import RuleFilter

        keep_rules = RuleFilter(model)
        for _, rows in _depth_first(model, order, True, strategy, budget):
            kept = None if rows is None else rows[keep_rules(rows, budget)]
            yield (0, None) if kept is None or not len(kept) else (len(kept), kept)


def _depth_first(
    model: CoverModel, order: Ints, keep: bool, strategy: str, budget: Budget
) -> Iterator[tuple[int, Rows | None]]:
    """Yields, for each call of a kernel, the number of solutions found, and with `keep` their rows."""
    if (model.most[model.kind_of] < 1).any():  # the kernels would write past their arrays
        raise InternalError("the model has placements of a kind that may not be used")
    if model.cell_count:
        buffer = RowBuffer(model, keep)
        for found, nodes in budget.each(_search(model, strategy, keep)(model, order, buffer)):
            budget.record({"nodes": nodes})
            yield found, buffer.take(found)
    elif not model.least.any():
        yield 1, model.rows([[]])


def _search(
    model: CoverModel, strategy: str, keep: bool
) -> Callable[[CoverModel, Ints, RowBuffer], Iterator[tuple[int, int]]]:
    if strategy == "sweep" or not fits_tables(model):
        return sweep.search
    if strategy == "sliced" and fits_trays(model, keep):
        from packsat.solvers.bitset.sliced.kernel import search  # short searches need not wait for the import

        return search
    return scarcest.search


def _hard_pieces_first(model: CoverModel, random: "np.random.Generator | None") -> Ints:
    """Returns the placements in the order to try: large pieces first, then those with few placements."""
    choices = np.bincount(model.kind_of, minlength=model.kind_count)[model.kind_of].astype(float)
    if random is not None:
        choices *= random.uniform(1, 3, model.placement_count)
    return np.lexsort((model.kind_of, choices, -model.sizes)).astype(np.int32)
