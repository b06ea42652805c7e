"""Random numbers and hashes that are the same on every thread and processor."""

from packsat.native.compiling import inlined
from packsat.native.words import Words

_ODD = 0x5851F42D4C957F2D  # a large odd number with no pattern in its bits


@inlined
def hashed(word: int) -> int:
    word = (word ^ word >> 31 ^ _ODD) * _ODD
    return (word ^ word >> 29) * _ODD


@inlined
def below(random: Words, limit: int) -> int:
    """Returns a random number from 0 to `limit` - 1, and advances the generator's one word of state."""
    random[0] = random[0] * _ODD + 1
    return int(random[0] >> 32 & 0xFFFFFFFF) * limit >> 32
