"""The `cards` command."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import packsat
from packsat.cli.exits import Exit, leave, leave_interrupted, say
from packsat.cli.options import Loader, PuzzleArgument, puzzle_options, taking
from packsat.cli.output import PaperOption, file_or_none
from packsat.decoders.drawing.style import Style, paper_name
from packsat.formats.files import require_writable
from packsat.models.card import NOT_TESTED
from packsat.models.errors import InputError
from packsat.models.progress import Progress
from packsat.models.tuning import TUNING
from packsat.models.words import counted


@taking(load=puzzle_options)
def cards(
    puzzle: PuzzleArgument = None,
    *,
    load: Loader,
    number: Annotated[int, typer.Option("--number", "-n", metavar="N", help="How many cards.")] = 20,
    given: Annotated[
        str | None,
        typer.Option(metavar="N|fewest", help="The pieces on each card. Default: from many to few."),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option("--format", "-f", metavar="grid|json|svg|pdf", help="Default: by --output, else grid."),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here.")] = None,
    paper: PaperOption = Style.paper,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed gives other cards.")] = 0,
    threads: Annotated[int | None, typer.Option(metavar="N", help="Workers. Default: all cores.")] = None,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Stop early with the cards so far, and exit 3.")
    ] = None,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="No summary or progress.")] = False,
) -> None:
    """Make challenge cards: start positions with exactly one completion, from easy to hard.

    Example: packsat cards kanoodle --number 20 --output cards.pdf
    """
    from packsat.challenges import cards_for
    from packsat.decoders.cards import booklet_format
    from packsat.search.options import Options

    path, paper = file_or_none(output), paper_name(paper)
    loaded, format = load(puzzle, path), booklet_format(format, path)
    if path is not None:
        require_writable(path)
    elif format == "pdf" and sys.stdout.isatty():
        raise InputError("this output is not text: name a file with --output")
    options = Options(seed=seed, threads=threads, time_limit=time_limit)
    made = cards_for(loaded, number, _given(given), options, None if quiet else _Reporter(number))
    if made:
        content = packsat.render(made, format, output=path, paper=paper)
        if path is None:
            typer.echo(content.encode() if isinstance(content, str) else content, nl=False)
        if not quiet:
            say(f"Made {counted(len(made), 'card')}: {made.tiers_text} ({made.seconds:.2f} s). {NOT_TESTED}")
    if made.was_interrupted:
        leave_interrupted(made.reason)
    if not made.complete:
        leave(Exit.STOPPED_EARLY, f"Stopped early. {made.reason}")
    if not made:
        leave(Exit.PROVED_NO, made.reason)
    if made.reason:
        say(made.reason)


def _given(text: str | None) -> Any:
    if text is None or text.strip().lower() == "fewest":
        return text and "fewest"
    if not (text.strip().isdecimal() and len(text) < 10):
        raise InputError(f"--given takes a number of pieces, or 'fewest', not {text!r}")
    return int(text)


class _Reporter:
    """Says how many cards are done, at ever longer intervals."""

    def __init__(self, number: int) -> None:
        self._number, self._due = number, TUNING.seconds_before_log_line

    def __call__(self, progress: Progress) -> None:
        if progress.seconds > self._due and progress.share < 1:
            say(f"{progress.found} of {self._number} cards so far")
            self._due = 2 * progress.seconds
