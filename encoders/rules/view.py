"""The model as a rule sees it: the placements, and the board's cells with their neighbours."""

from collections import Counter
from collections.abc import Iterable, Sequence, Sized
from functools import cached_property
from itertools import chain

from packsat.encoders.cover.layout import Layout
from packsat.encoders.cover.literals import Variables
from packsat.models import limits
from packsat.models.budget import Budget
from packsat.models.errors import InputError, shown, unknown
from packsat.models.lattice import Cell
from packsat.models.shape import Shape


class Placement(int):
    """One way for a piece to lie. It is its own variable, so `p` and `-p` are literals."""

    piece: str | None  # the first name of its kind, or None for an empty cell
    shape: Shape

    @property
    def variable(self) -> int:
        return int(self)

    @property
    def cells(self) -> tuple[Cell, ...]:
        return self.shape.cells

    def __repr__(self) -> str:
        return f"Placement(variable={int(self)}, piece={self.piece!r}, cells={self.cells})"


class View:
    """What a rule is given. The `placements` are those of the layout, and then the pieces with `at`.

    A cell is (x, y, z). Where one is asked for, (x, y) will do.
    """

    def __init__(self, layout: Layout, budget: Budget) -> None:
        limits.require_within(layout.model.placement_count, limits.RULED_PLACEMENTS, "placements under rules")
        self.puzzle, self.board = layout.puzzle, layout.board
        self.cells = layout.board.shape.cells
        names = [*(kind.pieces[0].name for kind in layout.puzzle.kinds), None]  # last comes the gap
        loose = ((names[kind], layout.shape_of(at)) for at, kind in enumerate(layout.model.kind_of.tolist()))
        first_names = {self._kinds[name]: name for name in reversed(list(filter(None, names)))}
        placed = [(first_names.setdefault(self._kinds[name], name), it) for name, it in layout.puzzle.placed]
        self.placements: list[Placement] = []
        self._on: dict[Cell, list[Placement]] = {cell: [] for cell in self.cells}
        for variable, (name, shape) in enumerate(budget.each(chain(loose, placed)), 1):
            placement = Placement(variable)
            placement.piece, placement.shape = name, shape
            self.placements.append(placement)
            for cell in shape.cells:
                self._on[cell].append(placement)
        self.new_variable = Variables(len(self.placements))

    def placements_on(self, cell: Sequence[int]) -> list[Placement]:
        """Returns the placements that cover the cell, of which exactly one is true. One may be a gap."""
        return list(self._on[self._cell(cell)])

    def placements_of(self, *names: str) -> list[Placement]:
        """Returns the placements of these pieces and of their copies, or with no name those of all pieces."""
        kinds = self._kinds
        if strangers := [name for name in names if not isinstance(name, str) or name not in kinds]:
            raise unknown("piece", strangers[0], kinds)
        named = {kinds[name] for name in names or kinds}
        wanted = {name for name, kind in kinds.items() if kind in named}
        return [placement for placement in self.placements if placement.piece in wanted]

    def gaps_on(self, *cells: Sequence[int]) -> list[Placement]:
        """Returns the placements which say that one of these cells is empty."""
        return [each for cell in cells for each in self._on[self._cell(cell)] if each.piece is None]

    def covering(self, cells: Iterable[Sequence[int]], least: int = 1) -> list[Placement]:
        """Returns the placements of pieces that cover at least so many of these cells."""
        times = Counter(chain.from_iterable(self._on[cell] for cell in dict.fromkeys(map(self._cell, cells))))
        return [each for each, covered in times.items() if covered >= least and each.piece is not None]

    def touching(self, placement: Placement) -> set[Placement]:
        """Returns the placements of pieces that lie next to this one, and do not overlap it."""
        placement = self.placements[placement - 1]  # a bare variable will do
        around = {other for cell in placement.cells for other in self._neighbours[cell]}
        beside = set[Placement]().union(*(self._on[cell] for cell in around.difference(placement.cells)))
        return beside.difference(*(self._on[cell] for cell in placement.cells)) - self._gaps

    def neighbours(self, cell: Sequence[int]) -> list[Cell]:
        """Returns the cells of the board that touch this one."""
        return list(self._neighbours[self._cell(cell)])

    @cached_property
    def pairs(self) -> list[tuple[Cell, Cell]]:
        """Each pair of neighbouring cells, once."""
        return [
            (cell, other) for cell, others in self._neighbours.items() for other in others if cell < other
        ]

    @cached_property
    def rim(self) -> frozenset[Cell]:
        """The cells that lack a neighbour. It also runs round holes."""
        return frozenset(it for it in self.cells if len(self._neighbours[it]) < len(self._on_the_grid(it)))

    @cached_property
    def corners(self) -> list[frozenset[Cell]]:
        """The four cells round each inner corner of a flat board of squares."""
        if not (self.puzzle.flat and self.puzzle.lattice.is_cubic):
            raise InputError("only a flat board of squares has corners")
        blocks = ([(x, y, z), (x + 1, y, z), (x, y + 1, z), (x + 1, y + 1, z)] for x, y, z in self.cells)
        return [frozenset(block) for block in blocks if all(cell in self._on for cell in block)]

    @cached_property
    def _neighbours(self) -> dict[Cell, list[Cell]]:
        return {
            cell: [other for other in self._on_the_grid(cell) if other in self._on] for cell in self.cells
        }

    def _on_the_grid(self, cell: Cell) -> list[Cell]:
        """Returns the cell's neighbours, on the board or not. A flat board has no above and below."""
        return [it for it in self.puzzle.lattice.neighbours(cell) if not self.board.flat or it[2] == cell[2]]

    @cached_property
    def _gaps(self) -> set[Placement]:
        return {placement for placement in self.placements if placement.piece is None}

    @cached_property
    def _kinds(self) -> dict[str, object]:
        """For each name, a value that is equal for the names of one kind, placed pieces included."""
        loose_last = sorted(self.puzzle.pieces, key=lambda piece: piece.at is None)
        flat = self.puzzle.flat
        return {it.name: it.name if it.distinct else frozenset(it.orientations(flat)) for it in loose_last}

    def _cell(self, cell: Sequence[int]) -> Cell:
        if not isinstance(cell, Sized) or len(cell) not in (2, 3):
            raise InputError(f"{shown(cell)} is no cell: give (x, y) or (x, y, z), and several in a list")
        x, y, z = (*cell, 0)[:3]
        if (x, y, z) not in self._on:
            raise InputError(f"the cell {shown(cell)} is not on the board")
        return (x, y, z)
