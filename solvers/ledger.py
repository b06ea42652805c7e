"""Which units a run has, and what the finished ones gave."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from packsat.solvers.job import Unit


class Ledger:
    """Kept in memory. A checkpoint is a ledger that is also kept in a file."""

    def __init__(self, units: Sequence[Unit] = ()) -> None:
        self.units = list(units)
        self.shares: dict[int, Fraction] = {}  # by the position of each finished unit

    def resume(self, fingerprint: Callable[[], Mapping[str, str]]) -> bool:
        """Takes up an earlier run of the same search, if there is one."""
        return False

    def begin(self, units: Sequence[Unit], shares: Mapping[int, Fraction]) -> None:
        self.units, self.shares = list(units), dict(shares)

    def finish(self, index: int, share: Fraction) -> None:
        self.shares[index] = share

    def keep_up(self) -> None:
        """Called often during the run."""

    def close(self) -> None:
        pass
