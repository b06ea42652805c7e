"""What the variables of an exported formula mean."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from packsat.encoders.joining import Joined
from packsat.encoders.layout import Layout
from packsat.models.lattice import Cell
from packsat.models.shape import Box, Shape


@dataclass(frozen=True)
class Placement:
    """`variable` counts from 1. `piece` is the first name of the kind, or None for an empty cell."""

    variable: int
    piece: str | None
    shape: Shape
    sheet: tuple[int, ...]  # the size of the board

    @property
    def cells(self) -> tuple[Cell, ...]:
        return self.shape.cells


def placements_of(joined: Joined) -> Iterator[Placement]:
    for layout, offset in zip(joined.layouts, joined.offsets, strict=False):
        names = kind_names(layout)
        for placement, kind in enumerate(layout.model.kind_of.tolist()):
            yield Placement(
                offset + placement + 1, names[kind], layout.shape_of(placement), layout.board.size
            )


def kind_names(layout: Layout) -> list[str | None]:
    return [*(kind.pieces[0].name for kind in layout.puzzle.kinds), None]


def header(joined: Joined, title: str, encoding: str, banned: int) -> list[str]:
    """The user's words are quoted as JSON, so that they stay on their line."""
    lines = [f"packsat formula, encoding {json.dumps(encoding)}, puzzle {json.dumps(title)}"]
    if banned:
        lines += [
            f"Symmetry is broken: {banned} placements are ruled out, as images of others.",
            "Every packing is a model, or an image of one under a rotation or reflection of the board.",
            "Some classes have several models, so their number is not a count of packings.",
        ]
    else:
        lines.append("No symmetry is broken: the models are the packings, as counted with --up-to none.")
    if len(joined.layouts) != 1:
        lines.append(f"Of the sheets with the pieces' area, {len(joined.layouts)} can hold each piece.")
    return lines


def meanings(joined: Joined) -> Iterator[tuple[int, str]]:
    """Each variable that is no helper, with its meaning as JSON."""
    several = len(joined.layouts) > 1
    for placement in placements_of(joined):
        shape, axes = placement.shape, len(placement.sheet)
        meaning: dict[str, object] = {"piece": placement.piece}
        if isinstance(shape, Box):
            meaning |= {"origin": shape.origin[:axes], "size": shape.size[:axes]}
        else:
            meaning["cells"] = [cell[:axes] for cell in shape.cells]
        if shape.colours:
            meaning["colours"] = shape.colours
        yield placement.variable, json.dumps(meaning | ({"sheet": placement.sheet} if several else {}))
    for number, layout in enumerate(joined.layouts if several else [], 1):
        yield joined.offsets[-1] + number, json.dumps({"sheet": layout.board.size})
