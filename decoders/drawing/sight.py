"""The assembly order that the pictures show."""

from packsat.assembly.straight import Insertion, assembly_order
from packsat.decoders.drawing.captions import piece_titles
from packsat.models.packing import Packing


def visible_order(packing: Packing, open: str | None) -> list[Insertion]:
    return assembly_order(packing, open, piece_titles(packing))
