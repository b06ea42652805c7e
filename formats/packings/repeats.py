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
        pieces = (_digest(self._kind_of.get(each.name, each.name), each.shape) for each in packing.pieces)
        self._digests += blake2b(b"".join(sorted(pieces)), digest_size=_DIGEST_BYTES).digest()

    def sentence(self) -> str:
        """Returns a sentence that counts the repeats, or "" if no packing repeats."""
        if (total := len(self._digests) // _DIGEST_BYTES) < 2:
            return ""
        import numpy as np  # slow to start, and a single packing does without

        digests = np.frombuffer(self._digests, f"S{_DIGEST_BYTES}")
        digests.sort()
        repeated = int((digests[1:] == digests[:-1]).sum())
        subject = "1 repeats" if repeated == 1 else f"{repeated} repeat"
        return f"{subject} an earlier one, which leaves {total - repeated} different." if repeated else ""


@lru_cache(maxsize=1 << 14)
def _digest(kind: str, shape: Shape) -> bytes:
    where = (shape.origin, shape.size) if isinstance(shape, Box) else (shape.cells, shape.colours)
    return blake2b(repr((kind, where)).encode(), digest_size=_DIGEST_BYTES).digest()
