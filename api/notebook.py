"""What packsat shows in a Jupyter notebook: pictures, and a progress bar."""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

from packsat.models.limits import TooLargeError
from packsat.models.progress import Progress, progress_text

_SECONDS_BEFORE_BAR = 2
_SECONDS_BETWEEN_UPDATES = 0.5


def svg_for(subject: Any) -> str | None:
    """Returns the picture of a puzzle or a packing, or None if it is too large to draw."""
    from packsat.pictures import render

    try:
        return str(render(subject, "svg"))
    except TooLargeError:
        return None


def progress_bar() -> Callable[[Progress], None] | None:
    """Returns a callback that draws a bar, or None outside a notebook. It needs no widgets."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return _Bar() if getattr(shell, "kernel", None) is not None else None


class _Bar:
    def __init__(self) -> None:
        self._handle: Any = None
        self._due: float = _SECONDS_BEFORE_BAR

    def __call__(self, progress: Progress) -> None:
        if progress.seconds < self._due and not (self._handle and progress.share == 1):
            return
        self._due = progress.seconds + _SECONDS_BETWEEN_UPDATES
        text = progress_text(progress)
        bundle = {
            "text/html": f'<progress value="{progress.share:.3f}"></progress> {text}',
            "text/plain": text,
        }
        if self._handle is None:
            self._handle = import_module("IPython.display").display(bundle, raw=True, display_id=True)
        else:
            self._handle.update(bundle, raw=True)
