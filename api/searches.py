"""Listing and counting packings."""

import os
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Self, Unpack

from packsat.formats.loading import Source
from packsat.models.errors import InputError, TimeLimitError
from packsat.models.packing import Packing
from packsat.notebook import progress_bar
from packsat.puzzles import load
from packsat.search.enumeration import Search
from packsat.search.options import Options, OptionValues
from packsat.search.results import STOP, Count
from packsat.search.running.executor import LongRun, ProgressCallback
from packsat.search.running.ledger import Ledger


class Packings:
    """A lazy iterator over distinct packings. Closing it, or leaving its `with` block, stops the search.

    At the time limit it raises TimeLimitError, so that a short list is never taken for the whole.
    """

    def __init__(self, search: Search) -> None:
        self._search = search
        self._packings = search.packings()
        self._stopped = False
        self.found = 0
        self.complete = False

    @property
    def backend(self) -> str:
        return self._search.backend

    @property
    def seconds(self) -> float:
        return self._search.seconds

    @property
    def stats(self) -> Mapping[str, float]:
        return dict(self._search.stats)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Packing:
        try:
            packing = next(self._packings)
        except StopIteration:
            self.complete = self.complete or not self._stopped
            raise
        except BaseException:
            self._stopped = True
            raise
        self.found += 1
        return packing

    def close(self) -> None:
        self._stopped = True
        self._packings.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def packings(
    puzzle: Source,
    *,
    start: Packing | None = None,
    progress: ProgressCallback | None = None,
    client: object = None,
    **options: Unpack[OptionValues],
) -> Packings:
    """One packing of each class, in the same order on any number of threads.

    With `start`, those that complete this partial packing.

    >>> len(list(packings("pentominoes-3x20", up_to="rotation")))
    4
    """
    return Packings(Search(load(puzzle), Options(**options), "list", start, LongRun(progress, client)))


def count(
    puzzle: Source,
    *,
    on_solution: Callable[[Packing], object] | None = None,
    progress: ProgressCallback | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    client: object = None,
    **options: Unpack[OptionValues],
) -> Count:
    """Counts the packings.

    `on_solution` is called with each, and may return STOP. `progress` is called with a Progress a few times
    a second; without it, a notebook shows a bar. Both run in the caller's thread. A count resumes from its
    `checkpoint` file, and runs on a cluster if `client` is a Dask client or a scheduler's address.

    >>> count("soma").count
    240
    """
    if on_solution is not None and checkpoint is not None:
        raise InputError("on_solution cannot be combined with a checkpoint")
    long_run = LongRun(progress or progress_bar(), client)
    search = Search(
        load(puzzle), Options(**options), "count" if on_solution is None else "list", None, long_run
    )
    number, complete = _counted(search, checkpoint) if on_solution is None else _called(search, on_solution)
    return Count(number, search.options.up_to, complete, search.backend, search.seconds, dict(search.stats))


def _counted(search: Search, checkpoint: str | os.PathLike[str] | None) -> tuple[int, bool]:
    ledger = Ledger()
    if checkpoint is not None:
        from packsat.search.running.checkpoint import Checkpoint

        ledger = Checkpoint(Path(checkpoint))
    with closing(ledger):
        try:
            return search.count(ledger), True
        except TimeLimitError:
            return search.found_so_far, False


def _called(search: Search, on_solution: Callable[[Packing], object]) -> tuple[int, bool]:
    with Packings(search) as stream:
        while True:
            try:
                packing = next(stream)
            except (StopIteration, TimeLimitError):
                break
            if on_solution(packing) is STOP:
                break
    return stream.found, stream.complete
