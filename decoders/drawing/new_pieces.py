"""Telling the pieces that a search added from those that lay on the board before."""

from collections.abc import Callable

from packsat.assembly.straight import already_placed
from packsat.decoders.drawing.captions import cells_text, piece_labels, piece_titles, printable
from packsat.decoders.drawing.colours import Colour, pale
from packsat.decoders.drawing.piece_colours import full_colours
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.puzzle import Puzzle
from packsat.models.words import listed


def new_pieces(packing: Packing) -> list[int]:
    """Returns their positions in the packing's list, or none if the search began with an empty board."""
    if packing.is_hint:
        return [len(packing.pieces) - 1]
    return sorted({*range(len(packing.pieces))} - {*already_placed(packing)}) if packing.given else []


def new_piece_notes(packing: Packing) -> list[str]:
    """Returns one line such as "New: F, I, L", or no line if no piece is new."""
    new, labels = new_pieces(packing), piece_labels(packing)
    return [f"New: {', '.join(labels[at] for at in new)}"] if new else []


def restart_notes(packing: Packing) -> list[str]:
    """Returns one line for a hint whose steps also move the pieces that are in, and otherwise no line."""
    kept = len(packing.pieces) - packing.is_hint
    restarts = (packing.is_hint or packing.taken_back) and len(already_placed(packing)) < kept
    return ["Take your pieces out: the steps build the position anew from the start."] if restarts else []


def hint_notes(
    packing: Packing, shown: Callable[[str], str] = printable, has_labels: bool = True
) -> list[str]:
    """Returns one line such as "Hint: take back X, then place I", or no line if the packing is no hint.

    The colon keeps the reader of positions from taking the line for a row of the board.
    """
    tasks = []
    if packing.taken_back:
        wrong = [which_piece(piece, packing.puzzle, shown) for piece in packing.taken_back]
        tasks.append(f"take back {listed(wrong)}")
    if packing.is_hint:
        *old, new = packing.pieces
        # A label tells it from its copies, but the pictures of rectangles have no labels.
        needs_label = has_labels and any(it.name == new.name for it in old) and not packing.puzzle.rectangles
        name = piece_titles(packing, shown)[-1] if needs_label else shown(new.name)
        tasks.append(f"place {name}{_layers(new, packing)}")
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


def colours_with_old_paled(packing: Packing) -> list[Colour]:
    """Returns a colour for each piece. Where some pieces are new, the others are pale."""
    new, colours = set(new_pieces(packing)), full_colours(packing)
    return [pale(colour) if new and at not in new else colour for at, colour in enumerate(colours)]
