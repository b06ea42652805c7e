"""The words in and around a picture, the same in every format: labels, legends, headings and coordinates."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from string import digits

from packsat.models.board import Board
from packsat.models.grids import SIDES
from packsat.models.kind import letters
from packsat.models.lattice import Cell, add
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.rules import NamedRule, Rule
from packsat.models.shape import Box, Shape
from packsat.models.words import counted, listed

_LONGEST_LABEL = 3  # what fits on a cube's face in the isometric picture
_MOST_LISTED_CELLS = 12  # a larger box is given by two corners
_CELL_NOUNS = {"hexagon": "hexagon", "triangle": "triangle", "sphere": "ball"}
_UNSAFE = re.compile(
    "[\x00-\x1f\x7f-\x9f"  # controls, which act on a terminal
    "\u202a-\u202e\u2066-\u2069"  # these turn round the text that follows
    "\ufffe\uffff\ud800-\udfff]"  # these are not allowed in XML
    r"|[^\S ]"  # any space but the plain one
)
_RULE_TEXTS = {
    "border": "{names} must reach the edge",
    "inside": "{names} must not reach the edge",
    "touch": "every {0} must touch a {1}",
    "apart": "no two of {names} may touch",
    "no-crossroads": "no four pieces may meet at a point",
    "fault-free": "every grid line across the board must cut a piece",
    "colourable": "{0} colours must be enough for touching pieces to differ",
}


def printable(text: str) -> str:
    """Returns users' text with its control characters spelled out, and without zero-width spaces."""
    return _UNSAFE.sub(lambda found: repr(found[0])[1:-1], re.sub("[\u200b\ufeff]", "", text))


def labels_for(names: Sequence[str]) -> list[str]:
    """Returns a different label for each piece: its name, its name and a number for a copy, or a letter."""
    totals = Counter(names)
    usable_names = {name for name in names if totals[name] == 1 and _is_label(name)}
    taken = set(usable_names)
    spare = (letter for letter in letters() if letter not in taken and letter not in totals)
    seen: Counter[str] = Counter()
    labels = []
    for name in names:
        seen[name] += 1
        numbered = f"{name}{seen[name]}"
        if name in usable_names:
            label = name
        elif name.isalpha() and _is_label(f"{name}{totals[name]}") and numbered not in taken:
            label = numbered
        else:
            label = next(spare)
        taken.add(label)
        labels.append(label)
    return labels


def _is_label(text: str) -> bool:
    return len(text) <= _LONGEST_LABEL and text.isascii() and text.rstrip("'").isalnum()


def piece_labels(packing: Packing) -> list[str]:
    return labels_for([piece.name for piece in packing.pieces])


def piece_titles(packing: Packing, shown: Callable[[str], str] = printable) -> list[str]:
    """Returns each piece's label, followed by its name where the two differ."""
    pairs = zip(piece_labels(packing), packing.pieces, strict=True)
    return [label if label == piece.name else f"{label} ({shown(piece.name)})" for label, piece in pairs]


def legend(packing: Packing) -> list[str]:
    """Returns lines such as "A B = 2x3" for the labels that do not show their piece's name."""
    names = [piece.name for piece in packing.pieces]
    if len(set(names)) == 1 and not named_parts(packing.puzzle):  # there is nothing to tell apart
        return []
    pairs = zip(labels_for(names), names, strict=True)
    return legend_lines((label, name) for label, name in pairs if name not in (label, label.rstrip(digits)))


def legend_lines(labels_and_names: Iterable[tuple[str, str]]) -> list[str]:
    labels_of: dict[str, list[str]] = {}
    for label, name in labels_and_names:
        labels_of.setdefault(name, []).append(label)
    return [f"{' '.join(labels)} = {printable(name)}" for name, labels in labels_of.items()]


def named_parts(puzzle: Puzzle) -> set[str]:
    """Returns the names in a list of rectangles that say more than a size."""
    pieces = puzzle.pieces if puzzle.rectangles else ()
    return {piece.name for piece in pieces if not _is_size(piece.name, piece.shape)}


def part_label(piece: PlacedPiece, times: str = "x") -> str:
    """Returns the size of a box, after its name if that says more."""
    size = size_text(piece.shape.size, True, times)
    return size if _is_size(piece.name, piece.shape) else f"{printable(piece.name)} {size}"


def _is_size(name: str, shape: Shape) -> bool:
    """Returns whether the name is one that is made from the sides, such as 2x3 or 2x3_2."""
    sides = re.sub(r"_\d+$", "", name).split("x")
    return sorted([*sides, "1"] if len(sides) == 2 else sides) == sorted(map(str, shape.size))


def gap_notes(packing: Packing) -> list[str]:
    """Returns one line that counts the empty cells, or no line if there are none."""
    gaps = packing.board.shape.volume - sum(piece.shape.volume for piece in packing.pieces)
    return [f"{counted(gaps, 'cell')} {'still free' if packing.is_partial else 'left empty'}"] if gaps else []


def entry_heading(piece: Piece) -> str:
    """Returns the name of an entry in the puzzle's list, and how often it is used."""
    if piece.at is not None:
        use = "already placed"
    elif piece.most is None:
        use = f"{piece.least} or more" if piece.least else "any number"
    else:
        use = counted(piece.most, "piece") if piece.least == piece.most else f"{piece.least} to {piece.most}"
    return f"{printable(piece.name)}: {use}"


def name_and_use(piece: Piece) -> str:
    """Returns the name, and how often it is used unless that is just once."""
    name, _, use = entry_heading(piece).rpartition(": ")
    return name if piece.least == piece.most == 1 else f"{name} ({use})"


def conditions(puzzle: Puzzle) -> Iterator[str]:
    """Yields a sentence for each thing that a player must know, beside the pieces and the board."""
    for turn, limit in ("upright", "Do not turn over"), ("none", "Do not turn in any way"):
        if names := [printable(it.name) for it in puzzle.pieces if it.turn == turn and it.at is None]:
            yield f"{limit}: {listed(list(dict.fromkeys(names)))}."
    if (board := puzzle.board) is not None:
        if board.most_gaps:
            which = "" if board.all_optional else " with dashes"
            yield f"Up to {counted(board.most_gaps, 'cell')}{which} may stay empty."
        if showing := [printable(label) for label, _ in board.blocked if label]:
            yield f"Leave {listed(showing)} uncovered."
        if board.colours:
            yield "The colours of the pieces' cells must suit those of the board."
        if board.opening is not None:
            yield f"The box {opening_text(board)}."
    if puzzle.rules:
        yield f"Rules: {'; '.join(map(printable, map(rule_text, puzzle.rules)))}."


def rule_text(rule: Rule) -> str:
    """Returns what a rule asks of a player, in plain words. Of a function, only the name is known."""
    if not isinstance(rule, NamedRule):
        return str(rule).replace("_", " ")
    return _RULE_TEXTS[rule.name].format(*rule.arguments, names=listed(rule.arguments) or "all pieces")


def board_heading(puzzle: Puzzle) -> str:
    rules = f". Rules: {'; '.join(map(printable, map(rule_text, puzzle.rules)))}" if puzzle.rules else ""
    return _board_text(puzzle) + rules


def _board_text(puzzle: Puzzle) -> str:
    board, pieces = puzzle.board, puzzle.pieces
    if board is None:
        return f"Board: any rectangle of area {sum(piece.shape.volume * piece.least for piece in pieces)}"
    size = f"{size_text(board.shape.size, board.flat)}, {counted(board.shape.volume, 'cell')}"
    heading = f"Board: {size if puzzle.lattice.is_cubic else amount_text(board.shape)}"
    if board.most_gaps:
        heading += f", of which {board.most_gaps} may stay empty"
    return heading if board.opening is None else f"{heading}, in a box that {opening_text(board)}"


def opening_text(board: Board) -> str:
    """Returns words such as "is open at the top", since a picture shows only three sides of the box."""
    if isinstance(board.opening, str):
        return f"is open at the {board.opening}"
    sides = [side for side in SIDES if _has_a_hole(board, side)]
    return f"has an opening at the {listed(sides)}" if sides else "is closed"


def _has_a_hole(board: Board, side: str) -> bool:
    axis, sign = SIDES[side]
    low = board.shape.origin[axis]
    layer = low + board.shape.size[axis] if sign > 0 else low - 1
    return isinstance(board.opening, frozenset) and any(cell[axis] == layer for cell in board.opening)


def size_list(puzzle: Puzzle) -> str:
    """Returns what stands in for the picture of a puzzle that is too big for text."""
    lines = [printable(puzzle.title)] if puzzle.title else []
    for piece in puzzle.pieces:
        size = size_text(piece.shape.size, puzzle.flat)
        if not piece.shape.lattice.is_cubic:
            size = amount_text(piece.shape)
        elif not isinstance(piece.shape, Box):
            size = f"{counted(piece.shape.volume, 'cell')} within {size}"
        lines.append(entry_heading(piece) + ("" if _is_size(piece.name, piece.shape) else f", {size}"))
    return "\n".join([*lines, board_heading(puzzle), "Too big to draw in text: use the format svg.\n"])


def amount_text(shape: Shape) -> str:
    """Returns words such as "20 balls in 4 layers". Off the square grid, a bounding box says little."""
    lattice, layers = shape.lattice, shape.size[2]
    if lattice.name not in _CELL_NOUNS:
        return f"{counted(shape.volume, 'cell')} of the {lattice.name} grid"
    cells = counted(shape.volume, _CELL_NOUNS[lattice.name])
    return cells if layers == 1 else f"{cells} in {layers} {f'{lattice.layers} layers'.lstrip()}"


def size_text(size: Cell, flat: bool, times: str = "x") -> str:
    return times.join(map(str, size[:2] if flat and size[2] == 1 else size))


def cell_text(cell: Cell, flat: bool) -> str:
    return f"({','.join(map(str, cell[:2] if flat else cell))})"


def cells_text(shape: Shape, flat: bool) -> str:
    """Returns the coordinates of a piece's cells, or of two corners of a large box."""
    if isinstance(shape, Box) and shape.volume > _MOST_LISTED_CELLS:
        last = add(add(shape.origin, shape.size), (-1, -1, -1))
        return f"{cell_text(shape.origin, flat)} to {cell_text(last, flat)}"
    return " ".join(cell_text(cell, flat) for cell in shape.cells)
