"""Counting the packings of a list that repeat an earlier one."""

from functools import lru_cache
from hashlib import blake2b

from packsat.models.checks.verifier import Verifier
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape

_DIGEST_BYTES = 16  # among a billion packings, the chance that two share a digest is below 1 in 10**20


class Repeats:
    """Keeps a digest of each packing. The order of the pieces, and which copy lies where, do not count.

    A turned or mirrored packing is another packing, since a list does not say which convention made it.
    """

    def __init__(self, puzzle: Puzzle) -> None:
        self._kind_of = {name: min(names) for names, _, _ in Verifier(puzzle).bounds() for name in names}
        self._digests = bytearray()

    def add(self, packing: Packing) -> None:
        pieces = sorted(
            _digest(self._kind_of.get(each.name, each.name), each.shape) for each in packing.pieces
        )
        self._digests += blake2b(b"".join(pieces), digest_size=_DIGEST_BYTES).digest()

    def count(self) -> int:
        """Returns the number of packings, less the number of different ones."""
        if len(self._digests) <= _DIGEST_BYTES:
            return 0
        import numpy as np  # slow to start, and a single packing does without

        digests = np.frombuffer(self._digests, f"S{_DIGEST_BYTES}")
        digests.sort()
        return int((digests[1:] == digests[:-1]).sum())

    def sentence(self) -> str:
        """Returns what to tell the user, which is nothing if no packing repeats."""
        repeated = self.count()
        different = len(self._digests) // _DIGEST_BYTES - repeated
        verb = "repeats" if repeated == 1 else "repeat"
        return f"{repeated} {verb} an earlier one, which leaves {different} different." if repeated else ""


@lru_cache(maxsize=1 << 14)
def _digest(kind: str, shape: Shape) -> bytes:
    where = (shape.origin, shape.size) if isinstance(shape, Box) else (shape.cells, shape.colours)
    return blake2b(repr((kind, where)).encode(), digest_size=_DIGEST_BYTES).digest()
