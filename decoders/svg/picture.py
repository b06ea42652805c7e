"""Packings and puzzles as SVG. The cost follows the number of pieces, not the length of a box's sides."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from packsat.decoders.drawing import captions
from packsat.decoders.drawing.board_labels import labelled_outline
from packsat.decoders.drawing.colours import BOARD_GREY, Colour, paints_of
from packsat.decoders.drawing.limits import glazed_walls, refuse_above
from packsat.decoders.drawing.new_pieces import colours_with_old_paled, hint_notes, new_piece_notes
from packsat.decoders.drawing.piece_colours import colour_of_name, full_colours
from packsat.decoders.drawing.spread import puzzle_shapes
from packsat.decoders.drawing.style import Style
from packsat.decoders.geometry.extents import extent_of
from packsat.decoders.geometry.solids import thickness_of
from packsat.decoders.registry import OutputFile
from packsat.decoders.svg.corner_view import from_a_corner, size_from_a_corner
from packsat.decoders.svg.figure import Figure, caption, document, in_rows, padded, paint_dot, stacked
from packsat.decoders.svg.glass_box import GlassBox
from packsat.decoders.svg.scene import Item, Scene, frame_around, packing_scene, scale_for
from packsat.decoders.svg.top_view import JOINS_KEY, from_above, heights_of, label_size, layer_runs
from packsat.models.board import Board
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape, with_fewest_layers

_WIDTH = 760
_LARGEST_LAYER = 360
_ROOM_FOR_A_LABEL, _MOST_ENLARGED = 22, 6  # the thickness of a cell; how many times wider a picture may get
_MOST_CELLS, _MOST_LAYERS = 100_000, 200  # off the square grid, where each cell and each layer is drawn


def draw(subject: Packing | Puzzle, style: Style) -> list[OutputFile]:
    return [OutputFile(_packing_svg(subject) if isinstance(subject, Packing) else _puzzle_svg(subject))]


def _packing_svg(packing: Packing) -> str:
    """Returns a flat packing from above, or a solid one from a corner and then layer by layer."""
    _refuse_large([packing.board.shape])
    scene = packing_scene(packing, _packing_scale(packing))
    coloured = zip(scene.items, colours_with_old_paled(packing), strict=True)
    scene = replace(scene, items=[replace(item, colour=colour) for item, colour in coloured])
    views = (
        [from_above(scene, 0)] if packing.board.flat else [_in_its_box(scene, packing.board), _layers(scene)]
    )
    notes = stacked(map(caption, _notes(packing, scene)), 2)
    return document(padded(stacked([*views, notes, _key(scene.paints)])), packing.puzzle.title)


def _puzzle_svg(puzzle: Puzzle) -> str:
    """Returns each piece as its file orients it, and then the board, all to one scale."""
    paints, shapes = paints_of(puzzle), puzzle_shapes(puzzle)
    _refuse_large(shapes)
    if puzzle.board:
        scale = min(_scale(shape, puzzle.flat) for shape in shapes)
    else:
        scale = scale_for(max((max(shape.size) for shape in shapes), default=1), _WIDTH / 3)
    blank = Scene([], Box((1, 1, 1)), scale, paints)
    pieces = (_entry(puzzle, piece, blank) for piece in puzzle.pieces)
    parts = [caption(puzzle.title, 16, bold=True, width=_WIDTH), in_rows(pieces, _WIDTH)]
    drawn = [with_fewest_layers(piece.shape) for piece in puzzle.pieces]
    drawn += [shape for _, shape in puzzle.placed]
    parts += map(caption, [*_joins_key(drawn), captions.board_heading(puzzle)])
    if puzzle.board:
        parts += _board_views(puzzle, puzzle.board, blank)
    return document(padded(stacked([*parts, _key(paints)])), puzzle.title)


def _refuse_large(shapes: Sequence[Shape]) -> None:
    for shape in shapes:
        if not shape.lattice.is_cubic:
            refuse_above(_MOST_CELLS, shape.volume, "cells", "svg", "use `format=json`")
            refuse_above(_MOST_LAYERS, len(heights_of(shape)), "layers", "svg", "use `format=json`")


def _packing_scale(packing: Packing) -> float:
    """Returns a scale that fits the width of the drawing, or a larger one if the labels need that."""
    outline, flat = labelled_outline(packing.board), packing.board.flat
    scale, labelled = _scale(outline, flat), _ROOM_FOR_A_LABEL / thickness_of(outline.lattice)
    has_labels_in_cells = flat and not all(isinstance(piece.shape, Box) for piece in packing.pieces)
    return labelled if has_labels_in_cells and scale < labelled <= _MOST_ENLARGED * scale else scale


def _scale(shape: Shape, flat: bool) -> float:
    """Returns the scale at which the shape's picture fits the width of the drawing."""
    if flat:
        return scale_for(max(extent_of(shape).size), _WIDTH, shape.lattice)
    return scale_for(max(size_from_a_corner(shape)), _WIDTH, shape.lattice)


def _in_its_box(scene: Scene, board: Board) -> Figure:
    """Returns the view from a corner, with the glass and the blue rim of a box that has an opening."""
    view = from_a_corner(scene)
    walls = glazed_walls(board)
    return GlassBox(board.shape, walls).around(view, scene) if walls else view


def _layers(scene: Scene) -> Figure:
    """Returns a view of each layer from above. A run of equal layers of cubes is drawn once."""
    scene = replace(scene, scale=min(scene.scale, _LARGEST_LAYER / max(scene.extent.size[:2])))
    layers: list[Figure] = []
    for run in layer_runs(scene):
        name = f"z = {run[0]}" if run[0] == run[-1] else f"z = {run[0]} to {run[-1]}"
        heading = caption(name if layers else f"{name} (bottom)")
        layers.append(stacked([heading, from_above(scene, run[0])], 4))
    return in_rows(layers, _WIDTH)


def _notes(packing: Packing, scene: Scene) -> Iterator[str]:
    """Yields the lines of text below a packing's picture."""
    if packing.puzzle.rectangles:
        yield f"Sheet: {captions.size_text(scene.frame.size, True, '×')}"
        small = [item for item in scene.items if not label_size(item.label, item.shape.size, scene.scale)]
        if small:
            flat = packing.board.flat
            places = (f"{item.label} at {captions.cell_text(item.shape.origin, flat)}" for item in small)
            yield f"Too small to label: {', '.join(places)}"
    elif lines := captions.legend(packing):
        yield ";  ".join(lines)
    yield from captions.gap_notes(packing)
    # The pictures of rectangles have sizes in place of the labels by which the new pieces are listed.
    yield from hint_notes(packing) + ([] if packing.puzzle.rectangles else new_piece_notes(packing))
    yield from _joins_key([piece.shape for piece in packing.pieces])


def _joins_key(pieces: Sequence[Shape]) -> list[str]:
    """Returns the line that explains the spots on balls, or no line if no piece has any."""
    return [JOINS_KEY] if any(piece.lattice.has_balls and piece.size[2] > 1 for piece in pieces) else []


def _key(paints: Mapping[str, Colour]) -> Figure:
    """Returns a row with each paint beside the colour name that it stands for."""
    dots = {name: Figure(14, 17, [paint_dot((7, 9), 6, paint)]) for name, paint in paints.items()}
    return in_rows((in_rows([dot, caption(name)], _WIDTH, 4) for name, dot in dots.items()), _WIDTH, 12)


def _entry(puzzle: Puzzle, piece: Piece, blank: Scene) -> Figure:
    """Returns the picture of one entry of the puzzle's list, under its heading."""
    shape = with_fewest_layers(piece.shape)
    label = captions.size_text(shape.size, True, "×") if puzzle.rectangles else ""
    scene = replace(
        blank, items=[Item(shape, colour_of_name(puzzle, piece.name), label)], frame=frame_around(shape)
    )
    is_level = (puzzle.flat or shape.lattice.has_balls) and shape.size[2] == 1
    view = from_above(scene, shape.origin[2]) if is_level else from_a_corner(scene)
    if shape.lattice.has_balls and not is_level:  # from a corner alone, the depth of a ball is a guess
        view = in_rows([view, _layers(scene)], _WIDTH)
    return stacked([caption(captions.entry_heading(piece), width=300), view], 4)


def _board_views(puzzle: Puzzle, board: Board, blank: Scene) -> Iterator[Figure]:
    """Yields the pictures of the board, with the pieces that the puzzle places on it."""
    labels = captions.labels_for([name for name, _ in puzzle.placed])
    colours = full_colours(Packing(puzzle, board, tuple(PlacedPiece(*each) for each in puzzle.placed)))
    placed = [
        Item(shape, colour, label, name)
        for (name, shape), colour, label in zip(puzzle.placed, colours, labels, strict=True)
    ]
    scene = replace(blank, items=placed, frame=frame_around(labelled_outline(board)), board=board)
    if board.flat:
        yield from_above(scene, 0)
    else:
        space = Item(board.shape, BOARD_GREY, has_necks=False)
        yield _in_its_box(replace(scene, items=[space, *placed], board=None), board)
        if placed or board.optional or scene.words or not isinstance(board.shape, Box):
            yield _layers(scene)
    if board.optional:
        yield caption("A dashed cell may stay empty")
