"""Finding one packing or the best, listing all, counting them, and estimating their number."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from packsat.assembly.bodies import always_comes_apart, require_slides
from packsat.formats.loading import Source, without_board
from packsat.formats.toml.mappings import as_parsed
from packsat.models.arguments import checked
from packsat.models.errors import InputError, notices, require_choice
from packsat.models.packing import Packing
from packsat.models.progress import ProgressCallback
from packsat.models.puzzle import Puzzle
from packsat.models.verifier import Verifier
from packsat.notebook import progress_bar
from packsat.puzzles import load
from packsat.search.context import Search
from packsat.search.enumeration import Enumeration, Packings
from packsat.search.options import Options, OptionValues, choose_backend
from packsat.search.results import Count, Estimate, Optimum, Result
from packsat.search.tallies.keys import BY
from packsat.search.tallies.table import Tally
from packsat.solvers.backend import Task

if TYPE_CHECKING:
    from packsat.decoders.rendering import Renderer
    from packsat.search.hints.hint import Hint
    from packsat.search.listing import Listing


@checked
def solve(
    puzzle: Source,
    *,
    start: Packing | None = None,
    buildable: bool = False,
    open: str | None = None,
    **options: Unpack[OptionValues],
) -> Result:
    """Finds one packing, or proves that there is none.

    It completes the partial packing `start`, if given. It prefers a packing that can be put together, with
    `moves` and a `level` if that takes more than one slide for each piece. If it must give another, the
    result's `reason` says so. With `buildable` it takes no other, and always gives the moves. With `open` it
    takes only one whose pieces each go in by one straight slide from that side.

    >>> solve("soma", backend="bitset").status
    'found'
    """
    return solve_for(None, load(puzzle), start=start, buildable=buildable, open=open, **options)


def solve_for(
    renderer: "Renderer | None",
    puzzle: Puzzle,
    *,
    start: Packing | None,
    buildable: bool,
    open: str | None,
    **options: Unpack[OptionValues],
) -> Result:
    """Returns what `solve` does, with a packing that suits the output if there is a `renderer`."""
    from packsat.assembly.straight import ways_through
    from packsat.search.building import Building
    from packsat.search.verdict import verdict

    ways_through(open)  # refuses an unknown side
    if buildable or open is not None:
        require_slides(puzzle, "--buildable" if buildable else "--open")
    prefers_above = renderer is not None and renderer.shows_steps
    building = Building(buildable or _needs_moves(renderer), open, prefers_above)
    return verdict(Search(puzzle, _to_find(options), "find", start), building)


def _needs_moves(renderer: "Renderer | None") -> bool:
    """Returns whether the output is nothing but steps, so that only buildable packings can be offered."""
    return renderer is not None and renderer.format.needs_order and renderer.style.open is None


@checked
def packings(
    puzzle: Source,
    *,
    start: Packing | None = None,
    buildable: bool = False,
    progress: ProgressCallback | None = None,
    client: object = None,
    **options: Unpack[OptionValues],
) -> Packings:
    """One packing of each class, in the same order on any number of threads.

    With `start`, those that complete this partial packing. With `buildable`, those that come apart by slides,
    each with its `moves` and `level`.

    >>> len(list(packings("pentominoes-3x20", up_to="rotation")))
    4
    """
    return packings_from(None, load(puzzle), start, bool(buildable), progress or None, client, options)


def packings_from(
    side: str | None,
    puzzle: Puzzle,
    start: Packing | None,
    buildable: bool,
    progress: ProgressCallback | None,
    client: object,
    options: OptionValues,
) -> Packings:
    """Returns what `packings` does, with each turned so that it goes in from that side if it can."""
    puzzle = _load_to_enumerate(puzzle, buildable)
    search = Search(puzzle, _to_enumerate(options, client), "list", start, buildable)
    search.side = side
    return Packings(Enumeration(search, progress, client))


@checked
def count(
    puzzle: Source,
    *,
    start: Packing | None = None,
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
    task: Task = "count" if on_solution is None else "list"
    search = Search(
        _load_to_enumerate(puzzle, buildable), _to_enumerate(options, client), task, start, bool(buildable)
    )
    enumeration = Enumeration(search, progress or progress_bar(), client)
    if on_solution is not None:
        return enumeration.count_with(on_solution)
    return enumeration.count(None if checkpoint is None else Path(checkpoint))


@checked
def tally(
    puzzle: Source,
    by: str,
    *,
    start: Packing | None = None,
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
    chosen = _to_enumerate(options, client)
    buildable = bool(buildable) or by == "level"
    search = Search(_load_to_enumerate(puzzle, buildable), chosen, "count", start, buildable, by)
    enumeration = Enumeration(search, progress or progress_bar(), client)
    return enumeration.tally(None if checkpoint is None else Path(checkpoint))


@checked
def estimate(
    puzzle: Source, *, start: Packing | None = None, buildable: bool = False, **options: Unpack[OptionValues]
) -> Estimate:
    """Guesses the count and its time, from `time_limit` seconds of probing; by default four."""
    from packsat.search.estimation import estimated

    sampled = Options.of(options).without("cubes", "an estimate samples the cubes")
    return estimated(_load_to_enumerate(puzzle, buildable), sampled, start, bool(buildable))


@checked
def hint(puzzle: Source, *, start: Packing | None = None, **options: Unpack[OptionValues]) -> "Hint":
    """One more piece for the partial packing `start`. From a dead end, first the fewest pieces to take back.

    The piece is one that most completions have, if they can be counted in about a second, or in half of
    the `time_limit`. In a solid puzzle it leads to a packing that can be put together, if there is one.

    >>> hint("pentominoes-3x20").completions
    8
    """
    from packsat.search.hints.hint import hint_for

    loaded = load(puzzle)
    if loaded.board is None:
        raise InputError("a hint needs a board: give --box or --board")
    chosen = Options.of(options).without("up_to", "a hint counts with no symmetry removed")
    choose_backend(chosen, "list")  # refuses what can only find one packing
    found = hint_for(Search(loaded, chosen, "find", start or Packing(loaded, loaded.board, ())))
    if found.position is None:
        return found
    lacks_pieces = Verifier(loaded).first_fault(found.position) is not None
    position = replace(
        found.position, is_partial=lacks_pieces, is_hint=found.place is not None, taken_back=found.take_back
    )
    return replace(found, position=position)


@checked
def maximize(puzzle: Source, objective: str = "cells", **options: Unpack[OptionValues]) -> Optimum:
    """The partial packing that covers most "cells" or has most "pieces".

    Any piece may be left out, and any cell may stay empty. All other rules hold.

    >>> best = maximize("mutilated-chessboard", "pieces")
    >>> best.value, best.proved
    (30, True)
    """
    from packsat.search.optima.fullest import fullest

    search = Search(load(puzzle), _to_find(options), "find")
    return _with_building_checked(fullest(search, objective), search)


@checked
def fit(
    puzzle: Source | None = None,
    *,
    pieces: str | os.PathLike[str] | None = None,
    solid: bool = False,
    width: int | None = None,
    **options: Unpack[OptionValues],
) -> Optimum:
    """The box of least area or volume that holds each piece as often as it is needed. Gaps are allowed.

    The puzzle's board only says whether the box is flat; `solid` lets flat pieces be stacked.
    With `width`, the box is the shortest flat strip that is so wide.

    >>> fit(pieces="tetrominoes").packing.size
    (3, 7)
    """
    from packsat.search.optima.shortest_strip import shortest_strip
    from packsat.search.optima.smallest_box import smallest_box

    search = Search(loose_pieces(puzzle, pieces, solid), _to_find(options), "find")
    best = smallest_box(search) if width is None else shortest_strip(search, int(width))
    return _with_building_checked(best, search)


def _with_building_checked(best: Optimum, search: Search) -> Optimum:
    from packsat.search.building import with_moves_if_needed

    return replace(best, packing=with_moves_if_needed(best.packing, search.budget))


def loose_pieces(source: Source | None, pieces: str | os.PathLike[str] | None, solid: bool) -> Puzzle:
    """The pieces for `fit`. They need no board, so one is lent to a puzzle that does not load without."""
    from packsat.search.optima.smallest_box import with_token_board

    if isinstance(source, Mapping):
        source = as_parsed(source)  # it may be read twice, and an iterator in it would be spent
    try:
        puzzle = load(source, pieces=pieces)
    except InputError as error:
        try:
            puzzle = without_board(source, pieces)
        except InputError as other:
            raise (error if source == "-" else other) from None
    return with_token_board(puzzle, solid)


def listing_of(
    puzzle: Puzzle,
    renderer: "Renderer",
    limit: int | None,
    *,
    start: Packing | None = None,
    buildable: bool = False,
    progress: ProgressCallback | None = None,
    client: object = None,
    **options: Unpack[OptionValues],
) -> "Listing":
    """For the command line: `packings` as pictures, which is far faster for codes and JSON."""
    from packsat.search.listing import Listing

    search = Search(
        _load_to_enumerate(puzzle, buildable), _to_enumerate(options, client), "list", start, buildable
    )
    is_only_for_steps = not buildable and _needs_moves(renderer) and not always_comes_apart(search.puzzle)
    search.buildable, search.side = buildable or is_only_for_steps, renderer.style.open
    return Listing(Enumeration(search, progress, client), renderer, limit, is_only_for_steps)


def why_none(
    puzzle: Puzzle, start: Packing | None, stats: Mapping[str, float] | None, **options: Unpack[OptionValues]
) -> str:
    """For the command line: the reason that `solve` would give, after a list has come out empty.

    The list's `stats` tell whether it left out packings that cannot be built. Without them, this searches.
    """
    from packsat.search.building import NONE_BY_SLIDES
    from packsat.search.one_packing import find_packing
    from packsat.search.running.job import LEFT_OUT
    from packsat.search.verdict import explain

    search = Search(puzzle, Options.of(options), "find", start)
    has_packings = find_packing(search) is not None if stats is None else stats.get(LEFT_OUT, 0) > 0
    return NONE_BY_SLIDES if has_packings else explain(search)


def _load_to_enumerate(source: Source, buildable: bool) -> Puzzle:
    """BurrTools counts assemblies and solutions, so its users are told which of the two they get."""
    puzzle = load(source)
    if puzzle.from_burrtools and puzzle.lattice.is_cubic and not buildable:
        notices.warning("Without --buildable, whether an assembly comes apart is not tested.")
    return puzzle


def _to_find(values: OptionValues) -> Options:
    return Options.of(values).without("up_to", "only one packing is sought")


def _to_enumerate(values: OptionValues, client: object) -> Options:
    options = Options.of(values)
    return options if client is None else options.without("threads", "the cluster's workers do the search")
