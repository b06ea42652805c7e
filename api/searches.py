"""Finding one packing, listing all, counting them, estimating their number, and giving a hint."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from packsat.arguments import checked
from packsat.formats.loading import Source
from packsat.formats.packings.start import Position, position_of
from packsat.models.errors import InputError, require_choice
from packsat.models.packing import Packing
from packsat.models.progress import ProgressCallback
from packsat.notebook import progress_bar
from packsat.puzzles import load
from packsat.questions import question_of, search_for, without
from packsat.search.enumeration import Enumeration, Packings
from packsat.search.options import OptionValues
from packsat.search.question import Question, Start
from packsat.search.results import Count, Estimate, Result
from packsat.search.tallies.keys import BY
from packsat.search.tallies.table import Tally

if TYPE_CHECKING:
    from packsat.search.hints.hint import Hint


@checked
def solve(
    puzzle: Source,
    *,
    start: Position | None = None,
    buildable: bool = False,
    open: str | None = None,
    progress: ProgressCallback | None = None,
    **options: Unpack[OptionValues],
) -> Result:
    """Returns one packing, or the proof that there is none.

    It completes the partial packing `start`, if given. It prefers a packing that can be put together, with
    `moves` and a `level` if that takes more than one slide for each piece. If it must give another, the
    result's `reason` says so. With `buildable` it takes no other, and always gives the moves. With `open` it
    takes only one whose pieces each go in by one straight slide from that side. A long search among
    many pieces calls `progress` a few times a second, in the caller's thread.

    >>> solve("soma", backend="bitset").status
    'found'
    """
    result = answer_to(question_of(puzzle, start, buildable, open), options, progress)
    if result.was_interrupted:
        raise KeyboardInterrupt
    return result


def answer_to(question: Question, options: OptionValues, progress: ProgressCallback | None = None) -> Result:
    """Returns what `solve` does. After Ctrl-C it returns the packing that it has, if any."""
    from packsat.search.verdict import verdict

    return verdict(replace(search_for(question, "find", options), progress=progress))


@checked
def packings(
    puzzle: Source,
    *,
    start: Position | None = None,
    buildable: bool = False,
    progress: ProgressCallback | None = None,
    client: object = None,
    **options: Unpack[OptionValues],
) -> Packings:
    """Returns an iterator over one packing of each symmetry class. Threads do not change its order.

    With `start`, those that complete this partial packing. With `buildable`, those that come apart by slides,
    each with its `moves` and `level`.

    >>> len(list(packings("pentominoes-3x20", up_to="rotation")))
    4
    """
    return packings_for(question_of(puzzle, start, buildable), options, progress, client)


def packings_for(
    question: Question, options: OptionValues, progress: ProgressCallback | None, client: object
) -> Packings:
    return Packings(Enumeration(search_for(question, "list", options, client), progress, client))


@checked
def count(
    puzzle: Source,
    *,
    start: Position | None = None,
    buildable: bool = False,
    on_solution: Callable[[Packing], object] | None = None,
    progress: ProgressCallback | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    client: object = None,
    **options: Unpack[OptionValues],
) -> Count:
    """Counts the packings, or those that complete `start`; with `buildable`, only those that come apart.

    `on_solution` is called with each, and may return STOP. `progress` is called with a Progress a few times
    a second; without it, a notebook shows a bar. Both run in the caller's thread. A count resumes from its
    `checkpoint` file, and runs on a cluster if `client` is a Dask client or a scheduler's address.

    >>> count("soma").count
    240
    """
    if on_solution is not None and checkpoint is not None:
        raise InputError("on_solution cannot be combined with a checkpoint")
    search = search_for(question_of(puzzle, start, buildable), "count", options, client)
    enumeration = Enumeration(search, progress or progress_bar(), client)
    if on_solution is not None:
        return enumeration.count_with(on_solution)
    return enumeration.count(None if checkpoint is None else Path(checkpoint))


@checked
def tally(
    puzzle: Source,
    by: str,
    *,
    start: Position | None = None,
    buildable: bool = False,
    progress: ProgressCallback | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    client: object = None,
    **options: Unpack[OptionValues],
) -> Tally:
    """Splits `count` into rows: by the "pieces" used, by the "gaps" left, or by the "level" of a packing.

    A class whose members have different keys is filed under the least. A level implies `buildable`.

    >>> tally("soma", "level").rows
    {'1': 240}
    """
    require_choice("tally", by, BY)
    search = search_for(question_of(puzzle, start, buildable, tally_by=by), "count", options, client)
    enumeration = Enumeration(search, progress or progress_bar(), client)
    return enumeration.tally(None if checkpoint is None else Path(checkpoint))


@checked
def estimate(
    puzzle: Source, *, start: Position | None = None, buildable: bool = False, **options: Unpack[OptionValues]
) -> Estimate:
    """Returns a guess of the count and its time, from `time_limit` seconds of probing; by default four."""
    from packsat.search.estimation import estimated

    options = without(options, "cubes", "an estimate samples the cubes")
    return estimated(search_for(question_of(puzzle, start, buildable), "count", options))


@checked
def hint(puzzle: Source, *, start: Position | None = None, **options: Unpack[OptionValues]) -> "Hint":
    """Returns one more piece for the partial packing `start`, after the fewest to take back from a dead end.

    The piece is one that most completions have, if they can be counted in about a second, or in half of
    the `time_limit`. In a solid puzzle it may be another, which leads to a packing that can be put together.

    >>> hint("pentominoes-3x20").completions
    8
    """
    from packsat.search.hints.hint import hint_for

    loaded = load(puzzle)
    if loaded.board is None:
        raise InputError("a hint needs a board: give `box` or `board`")
    options = without(options, "up_to", "a hint counts with no symmetry removed")
    search = search_for(Question(loaded), "find", options)
    search.solver("list")  # refuses what can only find one packing
    position = Packing(loaded, loaded.board, ()) if start is None else position_of(loaded, start)
    return hint_for(search, Start(loaded, position))
