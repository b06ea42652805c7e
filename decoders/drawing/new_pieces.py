"""Telling the pieces that a search added from those that lay on the board before."""

from collections.abc import Callable

from packsat.assembly.straight import already_placed
from packsat.decoders.drawing.captions import cells_text, listed, piece_labels, printable
from packsat.decoders.drawing.colours import Colour, pale
from packsat.decoders.drawing.piece_colours import colours_in
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.puzzle import Puzzle


def new_pieces(packing: Packing) -> list[int]:
    """Their positions in the packing's list. It is empty if the search began with an empty board."""
    if packing.is_hint:
        return [len(packing.pieces) - 1]
    if not packing.given:
        return []
    old = set(already_placed(packing))
    return [at for at in range(len(packing.pieces)) if at not in old]


def new_notes(packing: Packing) -> list[str]:
    """Returns the line of a hint, and one such as "New: F, I, L". Either may be missing."""
    if not (new := new_pieces(packing)):
        return hint_notes(packing)
    labels = piece_labels(packing)
    return [*hint_notes(packing), f"New: {', '.join(labels[at] for at in new)}"]


def hint_notes(packing: Packing, shown: Callable[[str], str] = printable) -> list[str]:
    """Returns one line such as "Hint: take back X, then place I", or no line if the packing is no hint.

    The colon keeps the reader of positions from taking the line for a row of the board.
    """
    tasks = []
    if packing.taken_back:
        wrong = (which_piece(piece, packing.puzzle, shown) for piece in packing.taken_back)
        tasks.append(f"take back {listed(wrong)}")
    if packing.is_hint:
        tasks.append(f"place {shown(packing.pieces[-1].name)}{_layers(packing.pieces[-1], packing)}")
    elif tasks and not packing.is_partial:
        tasks.append("the puzzle is solved")
    return [f"Hint: {', then '.join(tasks)}"] if tasks else []


def which_piece(piece: PlacedPiece, puzzle: Puzzle, shown: Callable[[str], str] = printable) -> str:
    """Returns its name. Copies share a name, so one of them is also told by its cells."""
    name = shown(piece.name)
    is_only_one = [each.most for each in puzzle.pieces if each.name == piece.name] == [1]
    return name if is_only_one else f"the {name} on {cells_text(piece.shape, puzzle.flat)}"


def _layers(piece: PlacedPiece, packing: Packing) -> str:
    """Returns the words for a piece's height, which a view from a corner leaves open."""
    board = packing.board.shape
    if board.size[2] == 1:
        return ""
    first = piece.shape.origin[2] - board.origin[2] + 1
    last = first + piece.shape.size[2] - 1
    if first == last:
        return f" in layer {first} from the bottom"
    return f" in layers {first} {'and' if last == first + 1 else 'to'} {last} from the bottom"


def piece_colours(packing: Packing) -> list[Colour]:
    """Where some pieces are new, the others are pale."""
    new, colours = set(new_pieces(packing)), colours_in(packing)
    return [pale(colour) if new and at not in new else colour for at, colour in enumerate(colours)]
