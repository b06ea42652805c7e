"""The space to fill, and its rules."""

from dataclasses import dataclass, field
from functools import cached_property

from packsat.models.grids import SIDES
from packsat.models.lattice import Cell, add, subtract
from packsat.models.shape import Box, Shape, colour_map, listed_cells


@dataclass(frozen=True)
class Board:
    """A shape to fill. `gaps` says which cells may stay empty: True for any, None for the `optional` ones,
    or a number for at most so many, which must be among the `optional` ones if there are such.

    `fits` lists the pairs (piece colour, board colour) that may meet; None means equal colours.

    With an `opening`, the board lies in a real box. It names a side, or lists the cells that the walls lack.

    `blocked` lists the cells that were taken out, each after its label or "", and `unblocked` is the shape
    that still had them. Only pictures and trays use these.
    """

    shape: Shape
    flat: bool
    optional: frozenset[Cell] = frozenset()
    gaps: int | bool | None = None
    fits: frozenset[tuple[str, str]] | None = None
    labels: tuple[tuple[str, Cell], ...] = ()
    opening: str | frozenset[Cell] | None = None
    blocked: tuple[tuple[str, Cell], ...] = field(default=(), repr=False, compare=False)
    unblocked: Shape | None = field(default=None, repr=False, compare=False)
    # Python takes True for 1, so without this field "any gaps" and "one gap" would be the same board.
    _gaps_are_unlimited: bool = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_gaps_are_unlimited", self.gaps is True)

    @property
    def cells(self) -> tuple[Cell, ...]:
        return listed_cells(self.shape)

    @property
    def size(self) -> tuple[int, ...]:
        """Returns the sides of the box that holds the board and the origin: two when flat, else three."""
        sides = (side + max(low, 0) for low, side in zip(self.shape.origin, self.shape.size, strict=True))
        return tuple(sides)[: 2 if self.flat else 3]

    @property
    def all_optional(self) -> bool:
        return self.gaps is True or (bool(self.gaps) and not self.optional)

    @property
    def most_gaps(self) -> int:
        optional = self.shape.volume if self.all_optional else len(self.optional)
        return optional if self.gaps is None or self.gaps is True else min(self.gaps, optional)

    @cached_property
    def colours(self) -> dict[Cell, str]:
        return colour_map(self.shape)

    @cached_property
    def walls(self) -> frozenset[Cell]:
        """Returns the cells of the bounding box grown by one all round, less the board and the opening."""
        if self.opening is None:
            return frozenset()
        outer = Box(add(self.shape.size, (2, 2, 2)), subtract(self.shape.origin, (1, 1, 1)))
        solid = frozenset(outer.cells).difference(self.shape.cells)
        if not isinstance(self.opening, str):
            return solid - self.opening
        axis, sign = SIDES[self.opening]
        layer = outer.origin[axis] + (outer.size[axis] - 1 if sign > 0 else 0)
        return frozenset(cell for cell in solid if cell[axis] != layer)

    def is_optional(self, cell: Cell) -> bool:
        return self.all_optional or cell in self.optional

    def accepts(self, piece_colour: str, board_colour: str) -> bool:
        """Returns whether a cell of the first colour may lie on one of the second. "" is no colour."""
        if not piece_colour or not board_colour:
            return True
        if self.fits is None:
            return piece_colour == board_colour
        return (piece_colour, board_colour) in self.fits

    def accepts_colours_of(self, placed: Shape) -> bool:
        return all(self.accepts(own, self.colours.get(cell, "")) for cell, own in colour_map(placed).items())
