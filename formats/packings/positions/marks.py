"""What the marks of a picture mean: a piece's label, a free cell, or a place where the board has no cell."""

from collections.abc import Callable, Mapping, Sequence

from packsat.decoders.drawing.board_labels import cell_labels
from packsat.decoders.drawing.piece_names import PieceNames
from packsat.formats.packings.positions.fitting import TypedMark
from packsat.formats.packings.positions.lines import DOTS
from packsat.models.board import Board
from packsat.models.errors import shown
from packsat.models.grids import TRIANGLE
from packsat.models.lattice import Cell
from packsat.models.puzzle import Puzzle

# These are free cells only in a picture without dots. Beside dots they must mean something else.
_STAND_INS = frozenset([*"#+*?□○o0^", "^+"])
_BLOCKERS = frozenset("xXoO0")  # the letters and digits that people put where there is no cell


def labelled_cells(
    typed: Mapping[Cell, TypedMark],
    puzzle: Puzzle,
    board: Board,
    names: PieceNames,
    is_a_piece: Callable[[Sequence[Cell]], bool],
) -> dict[str, list[Cell]]:
    """Returns the cells of each label that stands for a piece, from the top of the picture."""
    groups: dict[str, list[Cell]] = {}
    for cell, mark in typed.items():
        if mark.text not in DOTS:
            groups.setdefault(mark.text.rstrip("*") or mark.text, []).append(cell)
    words = cell_labels(board)
    for_holes = []  # a label that marks a place without a cell cannot be a piece's too
    for label, cells in list(groups.items()):
        name = names.of(label)
        are_its_own = [_is_word(label, words.get(cell), board) for cell in cells]
        fills_a_piece = name and puzzle.pieces[puzzle.numbers[name] - 1].shape.volume == len(cells)
        outside = [
            cell for cell, own in zip(cells, are_its_own, strict=True) if not own and cell not in board.shape
        ]
        if outside and (name or (label[0].isalnum() and label not in _BLOCKERS)):
            raise typed[outside[0]].error(f"{shown(label)} is off the board")
        if outside:
            for_holes.append(label)
        groups[label] = [cell for cell in cells if cell in board.shape]
        if not groups[label] or (all(are_its_own) and not (fills_a_piece and groups[label] == cells)):
            del groups[label]
    # An o or a 0 may be a free cell or a label. If its cells have a piece's shape, there is no telling which.
    noughts = {label: groups[label] for label in "o0" if label in groups}
    placed = {cell for _, shape in puzzle.placed for cell in shape.cells}
    has_dots = any(mark.text in DOTS and cell in board.shape for cell, mark in typed.items())
    _drop_stand_ins(groups, has_dots, placed, board, names)
    if "#" in groups and not names.of("#"):
        raise typed[next(cell for cell in groups["#"] if cell not in placed)].error(_on_board_message("#"))
    for label in for_holes:
        if loose := set(groups.get(label, ())) - placed:
            raise typed[min(loose)].error(_on_board_message(label))
    for label, cells in noughts.items():
        if label not in groups and is_a_piece(cells):
            cause = f"{label!r} could be free cells or a piece; type dots, or the piece's name"
            raise typed[cells[0]].error(cause)
    return groups


def _is_word(mark: str, word: str | None, board: Board) -> bool:
    """Returns whether the mark is this label of the board, as `show` or the `grid` format writes it."""
    if word is None:
        return False
    forms = {mark, mark.strip("()+")}
    if board.shape.lattice == TRIANGLE and mark[0] in "^v":
        forms.add(mark[1:].rstrip("+"))
    return word.casefold() in map(str.casefold, forms)


def _drop_stand_ins(
    groups: dict[str, list[Cell]], has_dots: bool, placed: set[Cell], board: Board, names: PieceNames
) -> None:
    """Drops the labels that mean a free cell, such as the #, ^ and v of the board that `show` prints."""
    if board.shape.lattice == TRIANGLE and not has_dots:
        for label in {"v", "v+"}.intersection(groups):
            point_down = all((x + y) % 2 for x, y, _ in groups[label])
            if point_down and ("^" in groups or not names.of(label)):
                del groups[label]
    for label in _STAND_INS.intersection(groups):
        if not names.of(label) and (not has_dots or placed.issuperset(groups[label])):
            del groups[label]


def _on_board_message(label: str) -> str:
    return f"{shown(label)} is on a cell of the board{advice_on(label)}"


def advice_on(label: str) -> str:
    """Returns a clause of advice if the label may be meant for a free or a blocked cell, and else ""."""
    if label[0].isalnum() and label not in _BLOCKERS:
        return ""
    return "; type a dot for a free cell, or take the cell out with `block`"
