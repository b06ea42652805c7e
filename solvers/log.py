"""Where the solvers' own logs go."""

import logging

_LOG = logging.getLogger("packsat.solver")
_LOG.setLevel(logging.WARNING)  # it was asked for, so --quiet leaves it on


def log_line(line: str) -> None:
    """As a warning, since those reach standard error even where nobody has set up logging."""
    _LOG.warning("%s", line)
