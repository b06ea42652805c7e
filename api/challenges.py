"""Challenge cards: start positions with exactly one completion."""

from threading import Event

from packsat.arguments import checked
from packsat.formats.loading import Source
from packsat.models import limits
from packsat.models.budget import Budget
from packsat.models.errors import InputError, interrupt_with
from packsat.models.progress import ProgressCallback
from packsat.puzzles import load
from packsat.search.cards.deck import Cards, Given, choose_cards
from packsat.search.context import Search
from packsat.search.options import Options
from packsat.search.question import Question


@checked
def cards(
    puzzle: Source,
    number: int = 20,
    *,
    given: Given = None,
    seed: int = 0,
    threads: int | None = None,
    time_limit: float | None = None,
    progress: ProgressCallback | None = None,
    cancel: Event | None = None,
) -> Cards:
    """Returns so many start positions with exactly one completion, no two alike, from easy to hard.

    Each has `given` pieces, or as few as is possible with "fewest". `render` makes a booklet of them.

    >>> len(cards("pentominoes-6x10", 100, given="fewest"))
    15
    """
    options = Options(seed=seed, threads=threads, time_limit=time_limit)
    result = cards_for(puzzle, number, given, options, progress, cancel)
    if result.was_interrupted:
        raise interrupt_with(result)
    return result


def cards_for(
    puzzle: Source,
    number: int,
    given: Given,
    options: Options,
    progress: ProgressCallback | None = None,
    cancel: Event | None = None,
) -> Cards:
    """Returns what `cards` does, and after Ctrl-C the cards so far."""
    if number < 1:
        raise InputError(f"the number of cards must be at least 1, not {number}")
    limits.require_within(int(number), limits.CARDS, "cards")
    if given is not None and given != "fewest" and (given := int(given)) < 0:
        raise InputError(f"`given` must be 0 or more, not {given}")
    question = Question(load(puzzle), minds_labels=False)
    return choose_cards(
        Search(question, options, Budget(options.time_limit, cancel)), int(number), given, progress
    )
