"""The options of long runs, and their progress on standard error."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from packsat.cli.exits import say
from packsat.models.progress import Progress, progress_text
from packsat.models.tuning import TUNING

_SECONDS_BEFORE_BAR = 1
_MOST_SECONDS_BETWEEN_LINES = 300


@dataclass(frozen=True)
class LongRunFlags:
    checkpoint: Path | None
    scheduler: str | None


def long_run_options(
    checkpoint: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Record the work done; the same command resumes from it."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Search on this Dask cluster.")
    ] = None,
) -> LongRunFlags:
    return LongRunFlags(checkpoint, scheduler)


class Display(ExitStack):
    """A progress callback for a `with` block: a bar on a terminal, and ever rarer plain lines in a log."""

    def __init__(self, silent: bool, text: Callable[[Any], str] = progress_text) -> None:
        super().__init__()
        self._silent, self._text = silent, text
        self._bar: Any = None
        self._line_due = TUNING.seconds_before_log_line
        self.found = 0

    def __call__(self, progress: Progress) -> None:
        self.found = progress.found
        if self._silent or progress.share == 1:
            return
        if sys.stderr.isatty():
            if progress.seconds > _SECONDS_BEFORE_BAR:
                self._draw(progress)
        elif progress.seconds > self._line_due:
            say(self._text(progress))
            self._line_due = progress.seconds + min(progress.seconds, _MOST_SECONDS_BETWEEN_LINES)

    def _draw(self, progress: Progress) -> None:
        if self._bar is None:
            from rich import progress as rich
            from rich.console import Console

            columns = rich.BarColumn(bar_width=None), rich.TextColumn("{task.description}")
            bar = rich.Progress(
                *columns,
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
                refresh_per_second=4,
            )
            self._bar = self.enter_context(bar)
            self._bar.add_task("", total=1)
        self._bar.update(self._bar.task_ids[0], completed=progress.share, description=self._text(progress))


def how_to_resume(flags: LongRunFlags) -> str:
    return " Run the same command again to resume." if flags.checkpoint else ""
