"""From the cells of each label to the pieces of a position, by name or else by shape."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from packsat.decoders.drawing.piece_names import PieceNames
from packsat.formats.packings.positions.fitting import TypedMark
from packsat.formats.packings.positions.marks import advice_on, labelled_cells
from packsat.models.board import Board
from packsat.models.errors import notify, shown
from packsat.models.kind import Kind
from packsat.models.lattice import ORIGIN, Cell
from packsat.models.packing import PlacedPiece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Shape, shape_of, without_colours
from packsat.models.words import counted


class _Patch(NamedTuple):
    """The cells of one piece, and its name if the label gives that."""

    label: str
    name: str | None
    cells: Sequence[Cell]


class Recogniser:
    """Finds the pieces in pictures of one puzzle."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle, self._lattice = puzzle, puzzle.lattice
        self._kind_of = {piece.name: at for at, kind in enumerate(puzzle.kinds) for piece in kind.pieces}
        self._placed = {cell: name for name, shape in puzzle.placed for cell in shape.cells}
        self._has_warned = False
        # For each outline, the kinds that have it, each with its colourings.
        self._outlines: dict[Shape, dict[int, list[Shape]]] = {}
        for at, kind in enumerate(puzzle.kinds):
            for shape in kind.orientations:
                self._outlines.setdefault(without_colours(shape), {}).setdefault(at, []).append(shape)

    def pieces(
        self, typed: Mapping[Cell, TypedMark], board: Board, names: PieceNames
    ) -> tuple[PlacedPiece, ...]:
        """Returns the picture's pieces. Those that the puzzle places come first, whether drawn or not."""
        groups = labelled_cells(typed, self._puzzle, board, names, self._is_a_piece)
        groups = self._less_placed(groups, typed, names)
        patches = [patch for each in self._in_one_case(groups, names) for patch in self._patches(each, typed)]
        found = sorted(self._named(patches, typed, board), key=lambda pair: self._rank(*pair))
        return (*(PlacedPiece(*each) for each in self._puzzle.placed), *(piece for _, piece in found))

    def _is_a_piece(self, cells: Sequence[Cell]) -> bool:
        return bool(self._kinds(_Patch("", None, cells)))

    def _rank(self, label: str, piece: PlacedPiece) -> tuple[int, int, str]:
        """Returns a sort key by which pieces get the same labels when the position is drawn again."""
        shows_name = label.casefold().startswith(piece.name.casefold())
        return self._puzzle.numbers[piece.name] if shows_name else 0, len(label), label.casefold()

    def _less_placed(
        self, groups: Mapping[str, list[Cell]], typed: Mapping[Cell, TypedMark], names: PieceNames
    ) -> dict[str, list[Cell]]:
        """Returns each label's cells without those of placed pieces, and refuses a misdrawn placed piece."""
        label_at = {cell: label for label, cells in groups.items() for cell in cells}
        for name, shape in self._puzzle.placed:
            if not (drawn := [cell for cell in shape.cells if cell in label_at]):
                continue
            labels = {label_at[cell] for cell in drawn}
            meant = {names.of(label) for label in labels}
            is_whole = len(drawn) == shape.volume and len({label.casefold() for label in labels}) == 1
            around = (near for cell in drawn for near in self._lattice.neighbours(cell))
            goes_on = any(label_at.get(near) in labels and near not in self._placed for near in around)
            if not is_whole or not (meant == {name} or (meant == {None} and not goes_on)):
                cell = next((cell for cell in drawn if names.of(label_at[cell]) != name), None)
                if cell is None:
                    raise typed[drawn[0]].error(f"piece {name!r} is not where the puzzle places it")
                cause = f"{shown(label_at[cell])} overlaps piece {name!r}, which the puzzle places there"
                raise typed[cell].error(cause)
        loose = {label: [it for it in cells if it not in self._placed] for label, cells in groups.items()}
        return {label: cells for label, cells in loose.items() if cells}

    def _in_one_case(self, groups: Mapping[str, list[Cell]], names: PieceNames) -> Iterator[_Patch]:
        """Yields a patch for each label. L and l are two copies if each is whole, and else one label."""
        spellings: dict[tuple[str, str | None], list[_Patch]] = {}
        for label, cells in groups.items():
            name = names.of(label)
            key = label.casefold() if name else label, name
            spellings.setdefault(key, []).append(_Patch(label, name, cells))
        for same in spellings.values():
            if len(same) > 1 and not all(all(map(self._kinds, self._parts(each))) for each in same):
                yield same[0]._replace(cells=[cell for each in same for cell in each.cells])
            else:
                yield from same

    def _parts(self, group: _Patch) -> list[_Patch]:
        return [group._replace(cells=part) for part in self._lattice.connected_parts(group.cells)]

    def _patches(self, group: _Patch, typed: Mapping[Cell, TypedMark]) -> list[_Patch]:
        """Returns a label's pieces: one that need not be connected, or several that do not touch."""
        parts = self._parts(group)
        wrong = next((part for part in parts if not self._kinds(part)), None)
        if len(parts) > 1 and self._kinds(group):
            if wrong is None:
                cause = f"{shown(group.label)} could be one piece or several; label each with its name"
                raise typed[group.cells[0]].error(cause)
            return [group]
        if wrong is not None:
            raise typed[wrong.cells[0]].error(self._why_no_piece(wrong))
        return parts

    def _kinds(self, patch: _Patch) -> dict[int, list[Shape]]:
        """Returns the kinds that the patch can be, by number, each with its colourings at the origin."""
        kinds = self._outlines.get(shape_of(patch.cells, lattice=self._lattice).at(ORIGIN), {})
        named = self._kind_of.get(patch.name or "")
        return {at: shapes for at, shapes in kinds.items() if not patch.name or at == named}

    def _why_no_piece(self, patch: _Patch) -> str:
        label, size = shown(patch.label), len(patch.cells)
        if patch.name is None:
            cause = f"{label} is no piece's name, and no piece has the shape of its {counted(size, 'cell')}"
            return cause + advice_on(patch.label)
        if patch.name not in self._kind_of:
            return f"piece {patch.name!r} is not where the puzzle places it"
        volume = self._puzzle.kinds[self._kind_of[patch.name]].volume
        cause = f"piece {patch.name!r} has {counted(volume, 'cell')}, but {label} covers {size} here"
        if size == volume:
            cause = f"piece {patch.name!r} does not have this shape, in any way it may be turned"
        if self._fits_upside_down(patch):
            return f"{cause}; this is its mirror image, so check that the bottom layer comes first"
        if others := list(self._kinds(patch._replace(name=None))):
            legend = shown(f"{patch.label} = {self._puzzle.kinds[others[0]].pieces[0].name}")
            return f"{cause}; it is the shape of {self._names_of(others)}: type that, or add a line {legend}"
        copies = f"; copies that touch need labels of their own, such as {patch.label}1 and {patch.label}2"
        is_single = self._puzzle.kinds[self._kind_of[patch.name]].most == 1
        return cause + (copies if size > volume and size % volume == 0 and not is_single else "")

    def _fits_upside_down(self, patch: _Patch) -> bool:
        """Returns whether the patch has the layers of its piece, in the opposite order."""
        mirrored = patch._replace(cells=[(x, y, -z) for x, y, z in patch.cells])
        return not self._lattice.has_balls and bool(self._kinds(mirrored))

    def _names_of(self, kinds: Iterable[int]) -> str:
        return " or ".join(repr(self._puzzle.kinds[at].pieces[0].name) for at in list(kinds)[:5])

    def _named(
        self, patches: Sequence[_Patch], typed: Mapping[Cell, TypedMark], board: Board
    ) -> Iterator[tuple[str, PlacedPiece]]:
        """Yields the label and the piece of each patch."""
        # Patches with one reading go first, since the pieces that they use up may settle others.
        stock = _Stock(self._puzzle.kinds)
        waiting = [(patch, self._fitting(patch, typed, board)) for patch in patches]
        waiting.sort(key=lambda pair: pair[0].name is None)
        while waiting:
            unsettled = []
            for patch, readings in waiting:
                left = [at for at in readings if stock.has(at)]
                if not left:
                    raise typed[patch.cells[0]].error(stock.why_none(min(readings), patch))
                if len(left) > 1:
                    unsettled.append((patch, {at: readings[at] for at in left}))
                    continue
                name = stock.take(left[0], patch.name)
                yield patch.label, PlacedPiece(name, self._colouring(name, readings[left[0]]))
            if len(unsettled) == len(waiting):
                patch, readings = unsettled[0]
                cause = f"{shown(patch.label)} could be {self._names_of(readings)}; label it with its name"
                raise typed[patch.cells[0]].error(cause)
            waiting = unsettled

    def _fitting(
        self, patch: _Patch, typed: Mapping[Cell, TypedMark], board: Board
    ) -> dict[int, list[Shape]]:
        """Returns the kinds whose colours suit the board there, each with the ways in which it can lie."""
        suits = board.accepts_colours_of
        anchor, kinds = shape_of(patch.cells, lattice=self._lattice).anchor, self._kinds(patch)
        lying = {at: list(filter(suits, (it.at(anchor) for it in shapes))) for at, shapes in kinds.items()}
        if not any(lying.values()):
            cause = f"the colours of piece {self._names_of(kinds)} do not fit the board here"
            raise typed[patch.cells[0]].error(cause)
        return {at: shapes for at, shapes in lying.items() if shapes}

    def _colouring(self, name: str, shapes: Sequence[Shape]) -> Shape:
        """Returns the first of the colourings, since all leave the same room for the other pieces."""
        if len(shapes) > 1 and not self._has_warned:
            notify(f"The picture does not show how the colours of {name!r} lie; one way that fits is taken.")
            self._has_warned = True
        return shapes[0]


class _Stock:
    """The copies of each kind that are not yet on the board."""

    def __init__(self, kinds: Sequence[Kind]) -> None:
        self._kinds = kinds
        self._used: list[Counter[str]] = [Counter() for _ in kinds]

    def has(self, kind: int) -> bool:
        most = self._kinds[kind].most
        return most is None or self._used[kind].total() < most

    def take(self, kind: int, name: str | None) -> str:
        """Uses up one copy, and returns its name: the one given, or else the first that is left."""
        name = name or next(self._names_left(kind))
        self._used[kind][name] += 1
        return name

    def _names_left(self, kind: int) -> Iterator[str]:
        offered: Counter[str] = Counter()
        for entry in self._kinds[kind].pieces:
            offered[entry.name] += entry.most or 0
            if entry.most is None or self._used[kind][entry.name] < offered[entry.name]:
                yield entry.name

    def why_none(self, kind: int, patch: _Patch) -> str:
        name, most = patch.name or self._kinds[kind].pieces[0].name, self._kinds[kind].most
        cause = f"{shown(patch.label)} is one too many of piece {name!r}, of which the puzzle has {most}"
        return cause if patch.name else cause + advice_on(patch.label)
