"""For an editor: any file as TOML, and what there is to say about a sketch while it is being drawn."""

from dataclasses import dataclass, replace
from pathlib import Path

from packsat.decoders.drawing.captions import rule_text
from packsat.decoders.drawing.colours import Colour, paints_of, palette_colour
from packsat.formats.draft import Draft
from packsat.formats.grids import TYPED_GRIDS
from packsat.formats.named.sets import set_grid, set_names, set_size
from packsat.formats.reading import draft_or_text, is_drawing, read_plain_pieces, toml_in
from packsat.formats.sketches import Sketch, board_of, pieces_of, read_sketch, write_sketch
from packsat.formats.text import open_text
from packsat.formats.toml import writer
from packsat.models.board import Board
from packsat.models.errors import InputError, notices_to, notify
from packsat.models.grids import SQUARE
from packsat.models.kind import with_names
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.rules import NamedRule
from packsat.models.shape import Shape, is_connected, on_layers_of
from packsat.puzzles import loads, writer_for


@dataclass(frozen=True)
class PieceFacts:
    """`copy_of` and `mirror_of` name an earlier piece of the same shape, and of its mirror image."""

    colour: Colour
    cells: int = 0
    is_connected: bool = True
    copy_of: str = ""
    mirror_of: str = ""


@dataclass(frozen=True)
class Fault:
    """Why a sketch is no puzzle. Its `part` is the index of a piece, "rules" or "board"."""

    part: int | str
    cause: str


@dataclass(frozen=True)
class Review:
    """`text` is the sketch's file. With a `fault`, it is not yet a puzzle.

    The pieces have from `least_cells` to `most_cells` cells together; None is no limit.
    """

    text: str
    pieces: list[PieceFacts]
    board_cells: int | None
    most_gaps: int
    least_cells: int
    most_cells: int | None
    rules: list[str]  # in words
    paints: dict[str, Colour]  # for the names of the colours of cells
    fault: Fault | None


def review(sketch: Sketch) -> Review:
    """Returns the facts of a sketch, or raises InputError if one of its parts could not be saved."""
    text, board, parts = write_sketch(sketch), board_of(sketch), pieces_of(sketch)
    pieces = [piece for piece in parts if piece]
    is_bounded = all(piece.most is not None for piece in pieces)
    return Review(
        text,
        _facts(parts, sketch.flat),
        board.shape.volume if board else None,
        board.most_gaps if board else 0,
        sum(piece.least * piece.shape.volume for piece in pieces),
        sum((piece.most or 0) * piece.shape.volume for piece in pieces) if is_bounded else None,
        list(map(_in_words, sketch.rules)),
        paints_of(Puzzle(tuple(pieces), board)),
        _fault_in(text, parts, has_board=bool(board or sketch.board.get("box"))),
    )


def _fault_in(text: str, parts: list[Piece | None], has_board: bool) -> Fault | None:
    drawn = [(index, piece) for index, piece in enumerate(parts) if piece]
    if not (has_board and drawn):
        return Fault("board", "there are no pieces yet" if has_board else "the board has no cells yet")
    try:
        with notices_to(lambda _: None):  # the facts tell of loose parts
            loads(text)
    except InputError as error:
        place = error.place[0] if error.place else ""
        if "rule" in place.split("'")[0]:
            return Fault("rules", str(error))
        for number, (index, piece) in enumerate(drawn, 1):
            if place == f"piece {piece.name!r}" or place.startswith(f"piece {number} ("):
                return Fault(index, error.cause)
        return Fault("board", str(error))
    return None


def _in_words(rule: NamedRule) -> str:
    try:
        return rule_text(rule)
    except LookupError:  # it lacks an argument, which the fault tells
        return str(rule)


def _facts(parts: list[Piece | None], flat: bool) -> list[PieceFacts]:
    names: dict[frozenset[Shape], str] = {}  # of the first piece with each set of orientations
    facts = []
    for index, piece in enumerate(parts):
        if piece is None:
            facts.append(PieceFacts(palette_colour(index)))
            continue
        shape, grid = piece.shape, TYPED_GRIDS[piece.shape.lattice.name]
        shape = on_layers_of(grid, shape) if grid.has_balls else shape  # two pieces may be typed differently
        own, mirrored = (
            frozenset(replace(piece, shape=each).orientations(flat))
            for each in (shape, shape.moved(grid.upright_mirror))
        )
        copy_of, mirror_of = names.get(own, ""), names.get(mirrored, "") if mirrored != own else ""
        facts.append(PieceFacts(palette_colour(index), shape.volume, is_connected(shape), copy_of, mirror_of))
        if own:
            names.setdefault(own, piece.name)
    return facts


def sets_on(grid: str) -> dict[str, int]:
    """Returns the number of pieces in each named set of that grid."""
    return {name: set_size(name) for name in set_names() if set_grid(name) == grid}


def problems_in(content: bytes) -> int:
    """Returns how many problems a BurrTools file has, and 1 for any other file."""
    with open_text(content) as blocks:
        found = draft_or_text(blocks)
    return found.problems if isinstance(found, Draft) else 1


def as_editable(content: bytes, problem: int | None = None) -> tuple[bytes, str]:
    """Returns a file in any format as TOML, or as a BurrTools file if TOML lacks its grid, and its ending.

    TOML stays as it is. A plain drawing gives only a board or only pieces. Notices tell what is not kept.
    """
    with open_text(content) as blocks:
        text = toml_in(blocks)
    if text is not None:
        read_sketch(text)  # refuses a faulty one
        return text.encode(), ".toml"
    with open_text(content) as blocks:
        found = draft_or_text(blocks, problem)
    if isinstance(found, str) and is_drawing(found):
        return _toml_of_drawing(found).encode(), ".toml"
    puzzle = loads(content, problem=problem)
    ending = ".toml" if puzzle.grid in TYPED_GRIDS else ".xmpuzzle"
    converted, losses = writer_for(Path(f"puzzle{ending}"))(puzzle)
    for loss in losses:
        notify(f"The copy does not keep {loss}.")
    return converted, ending


def _toml_of_drawing(text: str) -> str:
    pieces = read_plain_pieces(text, SQUARE, one_layer=False).pieces
    flat = all(piece.shape.size[2] == 1 for piece in pieces)
    if len(pieces) == 1:
        notify("The drawing has one shape, which is taken as the board.")
        return writer.text_of([writer.board_lines(Board(pieces[0].shape, flat))])
    notify("The drawing's shapes are taken as the pieces.")
    return writer.text_of(writer.piece_lines(piece, flat) for piece in with_names(pieces, flat))
