"""Telling the pieces that a search added from those that lay on the board before."""

from packsat.assembly.straight import already_placed
from packsat.decoders.drawing.captions import piece_labels
from packsat.decoders.drawing.colours import Colour, pale, piece_colour
from packsat.models.packing import Packing


def new_pieces(packing: Packing) -> list[int]:
    """Their positions in the packing's list. It is empty if the search began with an empty board."""
    if packing.is_hint:
        return [len(packing.pieces) - 1]
    if not packing.given:
        return []
    old = set(already_placed(packing))
    return [at for at in range(len(packing.pieces)) if at not in old]


def new_notes(packing: Packing) -> list[str]:
    """One line such as "New: F, I, L", or no line."""
    if not (new := new_pieces(packing)):
        return []
    labels = piece_labels(packing)
    return [f"New: {', '.join(labels[at] for at in new)}"]


def piece_colours(packing: Packing) -> list[Colour]:
    """Where some pieces are new, the others are pale."""
    new, colours = set(new_pieces(packing)), map(piece_colour, range(len(packing.pieces)))
    return [pale(colour) if new and at not in new else colour for at, colour in enumerate(colours)]
