"""What a design must be, the reasons why none can exist, and the standards that keep it from being dull."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor, prod

from packsat.models import limits
from packsat.models.board import Board
from packsat.models.errors import InputError
from packsat.models.grids import require_cubes
from packsat.models.lattice import Cell
from packsat.models.words import counted, listed

HIGHEST = 1_000_000  # the level to aim for if it is to be as high as possible

_MOST_CELLS = 1000
_MOST_CELLS_AROUND = 10_000
_MOST_PARTS = 32


@dataclass(frozen=True)
class Standard:
    """The least and most cells of a piece. If it `is_strict`, all pieces differ and no hole is on the rim."""

    least: int
    most: int
    is_strict: bool


@dataclass(frozen=True)
class Brief:
    """A request for a design. Making one raises InputError if it plainly cannot be met."""

    board: Board
    parts: int
    holes: int = 0
    sizes: tuple[int, int] | None = None
    level: int | None = None

    def __post_init__(self) -> None:
        for name, value, least in (
            ("parts", self.parts, 2),
            ("holes", self.holes, 0),
            ("level", self.level, 1),
        ):
            if value is not None and value < least:
                raise InputError(f"`{name}` must be at least {least}, not {value}")
        limits.require_within(self.parts, _MOST_PARTS, "pieces in a design")
        limits.require_within(self.board.shape.volume, _MOST_CELLS, "cells in a design")
        limits.require_within(
            prod(self.board.shape.size), _MOST_CELLS_AROUND, "cells in the box around a design"
        )
        self._require_sizes_to_add_up()
        if self.level is not None:
            self._require_room_to_move()

    @property
    def needs_slides(self) -> bool:
        """Whether the design must be shown to come apart."""
        return self.board.shape.lattice.is_cubic and not self.board.flat

    @property
    def goal(self) -> int:
        """The level at which the search ends. Any design counts as level 1."""
        return self.level or 1

    def standards(self) -> list[Standard]:
        """Returns ever lower standards. Each is for when the one before has given no design."""
        # Pieces of about one size leave no obvious one to begin with, but high levels need more freedom.
        near_the_mean = [self._sizes_within(spread) for spread in ([0.5] if self.goal > 1 else [0.25, 0.5])]
        widest = (2 if self._can_share_out(2, self._filled) else 1, self._filled)
        ranges = [self.sizes] if self.sizes else [*near_the_mean, widest]
        ranges = [each for each in dict.fromkeys(ranges) if self._can_share_out(*each)]
        lax = dict.fromkeys([ranges[-1], self.sizes or (1, self._filled)])
        return [
            *(Standard(*it, is_strict=True) for it in ranges),
            *(Standard(*it, is_strict=False) for it in lax),
        ]

    def _sizes_within(self, spread: float) -> tuple[int, int]:
        """Returns the sizes within this share of the mean. They begin at 3, unless the mean is lower."""
        mean = self._filled / self.parts
        least, most = max(ceil(mean - spread * mean), 3), floor(mean + spread * mean)
        return min(least, floor(mean)), max(most, ceil(mean))

    @property
    def _filled(self) -> int:
        return self.board.shape.volume - self.holes

    @cached_property
    def _regions(self) -> list[int]:
        """The number of cells in each connected part of the board."""
        return sorted(map(len, self.board.shape.lattice.connected_parts(self.board.cells)), reverse=True)

    def _can_share_out(self, least: int, most: int) -> bool:
        """Returns whether the pieces and holes can be shared among the regions so that the cells add up."""
        fullest = {0: 0}  # for each number of pieces in the regions so far, the most cells that they fill
        for cells in self._regions:
            for pieces, filled in list(fullest.items()):
                for more in range(1, min(cells // least, self.parts - pieces) + 1):
                    total = filled + min(cells, more * most)
                    fullest[pieces + more] = max(total, fullest.get(pieces + more, 0))
        return self.parts * least <= self._filled <= fullest.get(self.parts, 0)

    def _require_sizes_to_add_up(self) -> None:
        cells = self.board.shape.volume
        least, most = self.sizes or (1, cells)
        has = f"the board has {counted(cells, 'cell')}"
        has += f", less {counted(self.holes, 'hole')}" if self.holes else ""
        if self.parts * least > self._filled:
            each = f" of at least {least} cells" if least > 1 else ""
            raise InputError(f"{self.parts} pieces{each} need {self.parts * least} cells, but {has}")
        if self.parts * most < self._filled:
            raise InputError(
                f"{self.parts} pieces of at most {counted(most, 'cell')} fill {self.parts * most}, "
                f"but {has}; change `parts`, `sizes` or `holes`"
            )
        if not self._can_share_out(least, most):
            regions = listed(list(map(str, self._regions)), most=6)
            raise InputError(
                f"the board is in separate regions of {regions} cells, which {self.parts} connected pieces "
                f"{'of these `sizes` ' if self.sizes else ''}cannot fill"
            )

    def _require_room_to_move(self) -> None:
        require_cubes(self.board.shape.lattice, "`level`", "leave it out")
        if self.board.flat or min(self.board.shape.size) == 1:
            raise InputError("`level` needs a board of several layers: flat pieces simply lift out")
        if self.goal > 1 and not self.holes and not _has_notch_or_hollow(self.board.cells):
            raise InputError(
                "a level above 1 needs room to move: in a board with no hollow, whatever can slide at all "
                "slides right out; give `holes=1` or more"
            )


def _has_notch_or_hollow(cells: tuple[Cell, ...]) -> bool:
    """Returns whether some line along an axis leaves the board and enters it again."""
    for axis in range(3):
        lines: dict[tuple[int, ...], list[int]] = {}
        for cell in cells:
            lines.setdefault(cell[:axis] + cell[axis + 1 :], []).append(cell[axis])
        if any(max(line) - min(line) >= len(line) for line in lines.values()):
            return True
    return False
