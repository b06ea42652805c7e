"""How large things may be. Each limit is checked by arithmetic, before the thing is built."""

from packsat.models.errors import InputError

FILE_BYTES = 8_000_000  # a puzzle file, also after unzipping
NESTING = 32  # of brackets, keys or tags in a file
SIDE = 10**9  # of a box
COORDINATE = 100_000  # of a listed cell, in either direction
PIECES = 10_000  # entries of a puzzle
COPIES = 1_000_000
CELLS = 1_000_000
PIECE_CELLS = 100_000  # of all pieces but plain boxes: making a puzzle turns each of these cells in 24 ways
PLACEMENTS = 3_000_000
COVERINGS = 60_000_000  # the cells of all placements together
CLAUSES = 30_000_000
CARDS = 10_000
SKETCHED_BOX_CELLS, SKETCHED_BOX_SIDE = 2500, 100  # an editor shows a larger box by its sides alone
PLAYED_CELLS = 10_000  # of the board on a table to play on, and of all the pieces beside it
RULES = 1000
RULED_PLACEMENTS = 300_000  # a rule gets each placement as an object
RULE_LITERALS = 10_000_000  # in the constraints of one rule

# The size of a cache with an entry for each piece. Work goes through all pieces in turn, so a cache that is
# smaller than the puzzle never has the entry that is wanted. This holds the largest puzzle, flat and solid.
CACHED_SHAPES = 2 * PIECES


class TooLargeError(InputError):
    """The puzzle is sound, but beyond a limit."""


def require_within(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise TooLargeError(f"too large: {amount:,} {what}, and the limit is {limit:,}")
