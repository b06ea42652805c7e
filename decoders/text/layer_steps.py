"""Assembly instructions in text for a flat packing or a pile of balls, off the square grid."""

from collections.abc import Iterator, Sequence
from math import prod

from packsat.assembly.steps import Assembly, Shapes, assembly_of
from packsat.decoders.drawing import step_captions
from packsat.decoders.drawing.captions import cells_text, gap_notes, piece_labels, piece_titles
from packsat.decoders.drawing.colours import Colour
from packsat.decoders.drawing.limits import refuse_above
from packsat.decoders.drawing.new_pieces import hint_notes
from packsat.decoders.drawing.piece_colours import colours_in
from packsat.decoders.drawing.style import Style
from packsat.decoders.text.grid import NEW, draw_layers, draw_packing as draw_whole
from packsat.decoders.text.iso import paragraphs
from packsat.models.packing import Packing

_MOST_PLACES = 1_000_000


def draw_packing(packing: Packing, style: Style) -> str:
    """The layers after each step, with the new piece marked; then the whole."""
    places = len(packing.pieces) * prod(packing.board.shape.size)
    refuse_above(_MOST_PLACES, places, "places over all steps", "steps", "--format svg draws it once")
    assembly, titles = assembly_of(packing, None), piece_titles(packing)
    colours = colours_in(packing) if style.colour else []
    parts = [hint_notes(packing), *_preface(packing, assembly)]
    for number, step in enumerate(assembly.steps, 1):
        (shape,) = step.moving.values()
        words = [step_captions.heading(number, assembly, titles), step_captions.sentence(step, titles)]
        parts.append([*words, f"Cells: {cells_text(shape, packing.board.flat)}"])
        parts.append(_plan(packing, step.resting, step.moving, colours))
    return paragraphs(
        [
            *parts,
            [step_captions.last_heading(packing)],
            draw_whole(packing, style).splitlines(),
            gap_notes(packing),
        ]
    )


def _preface(packing: Packing, assembly: Assembly) -> Iterator[list[str]]:
    view = "the board from above" if packing.board.flat else "the layers from above, the lowest on the left"
    yield [f"Each step shows {view}. The new piece has a {NEW}.", *step_captions.tilting_notes(assembly)]
    titles = piece_titles(packing)
    yield [
        f"Already in place: {titles[at]} at {cells_text(shape, packing.board.flat)}"
        for at, shape in assembly.already_in.items()
    ]


def _plan(packing: Packing, resting: Shapes, new: Shapes, colours: Sequence[Colour]) -> list[str]:
    labels = piece_labels(packing)
    marks = dict.fromkeys(packing.board.shape.cells, ".")
    marks |= {cell: labels[at] for at, shape in resting.items() for cell in shape.cells}
    marks |= {cell: labels[at] + NEW for at, shape in new.items() for cell in shape.cells}
    painted = {cell: colours[at] for at, shape in new.items() for cell in shape.cells} if colours else {}
    width = max(map(len, labels)) + len(NEW)  # the same in every step, so that the board keeps its shape
    return draw_layers(packing.board.shape, marks, painted, width).splitlines()
