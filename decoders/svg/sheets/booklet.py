"""A booklet of challenge cards: several to a page, and the solutions on pages of their own at the back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from packsat.decoders.drawing import captions
from packsat.decoders.drawing.colours import at_brightness
from packsat.decoders.drawing.piece_colours import colour_of_name
from packsat.decoders.registry import OutputFile
from packsat.decoders.svg.corner_view import from_a_corner
from packsat.decoders.svg.figure import Figure, caption, in_rows, shrunk, stacked
from packsat.decoders.svg.scene import PAPER, Item, Scene, frame_around, packing_scene, scale_for
from packsat.decoders.svg.sheets import pages
from packsat.decoders.svg.sheets.layer_plan import layer_plan, plan_scale
from packsat.decoders.svg.sheets.parts import clearest_way_to_hold
from packsat.decoders.svg.top_view import JOINS_KEY, from_above, layer_runs
from packsat.models.card import HOLD, NOT_TESTED, TIERS, Card
from packsat.models.packing import Packing
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle

_BOARD_HEIGHT, _SOLUTION_HEIGHT = 200, 130  # at most, in a panel of half the page's width
_LEGIBLE_SCALE = 19  # a panel is made wider if its cells would be smaller
_PIECE_ROOM, _LARGEST_PIECE_SCALE = 62, 14  # for the pictures of the pieces that are left
_PALE = 232  # the brightness, out of 255, of a solution's given pieces


def as_svg(cards: Sequence[Card], paper: str) -> str:
    return pages.as_one_document(_pages(cards, paper), _title(cards), paper)


def as_pdf(cards: Sequence[Card], paper: str) -> str | bytes:
    from packsat.decoders.svg.converting import converted

    def draw() -> list[OutputFile]:
        return [OutputFile(pages.as_document(page, _title(cards))) for page in _pages(cards, paper)]

    return converted(draw, "pdf").content


def _title(cards: Sequence[Card]) -> str:
    return cards[0].position.puzzle.title or "Challenges"


def _pages(cards: Sequence[Card], paper: str) -> list[Figure]:
    puzzle, numbered = cards[0].position.puzzle, list(enumerate(cards, 1))
    front = [_heading(_title(cards), list(_instructions(puzzle))), *(_card(*each) for each in numbered)]
    back = [
        _heading("Solutions", ["The pieces of the card are pale."]),
        *(_solution(*each) for each in numbered),
    ]
    return pages.numbered(pages.filled_with(front) + pages.filled_with(back), paper)


def _heading(title: str, lines: Sequence[str]) -> Figure:
    words = (caption(line, 12, width=pages.WIDTH) for line in lines)
    return replace(stacked([caption(title, 24, bold=True, width=pages.WIDTH), *words], 2), width=pages.WIDTH)


def _instructions(puzzle: Puzzle) -> Iterator[str]:
    yield "Lay out the pieces as a card shows them, and add those that are left. There is exactly one way."
    yield from captions.conditions(puzzle)
    if puzzle.lattice.has_balls and not puzzle.flat:
        yield f"{JOINS_KEY}. You may have to tilt a piece under another."
    yield f"The tiers run from {TIERS[0]} to {TIERS[-1]}. {NOT_TESTED}"


def _card(number: int, card: Card) -> Figure:
    scene = packing_scene(card.position, 1)
    if not card.position.board.blocked:  # those cells are white, so the free ones must then stay grey
        scene = replace(scene, ground=PAPER)
    width, views = _views(scene, card.position, _BOARD_HEIGHT, most_columns=2)
    left = pages.named("Pieces left", in_rows(_pieces_left(card, scene), width, 9))
    heading = f"{number} · {card.tier.capitalize()}"
    return pages.panel(heading, [HOLD] * card.must_be_held, [views, left], width)


def _solution(number: int, card: Card) -> Figure:
    scene, given = packing_scene(card.solution, 1), {piece.shape for piece in card.position.pieces}
    items = [
        replace(it, colour=at_brightness(it.colour, _PALE)) if it.shape in given else it for it in scene.items
    ]
    width, views = _views(replace(scene, items=items), card.solution, _SOLUTION_HEIGHT, most_columns=3)
    return pages.panel(f"Solution {number}", [], [views], width)


def _views(scene: Scene, packing: Packing, height: float, most_columns: int) -> tuple[float, Figure]:
    """Returns a panel's width and its picture: a flat board from above, or a solid one layer by layer."""
    across, down, _ = scene.extent.size
    board, lattice = packing.board, packing.puzzle.lattice
    for columns in range(most_columns, 0, -1):
        width = (pages.WIDTH - (columns - 1) * pages.GAP) / columns
        room = height * (2 if columns == 1 else 1)
        # A board stops short of its panel's edge, or it would seem to run on into the next.
        scale = min(scale_for(across, 0.94 * width, lattice), scale_for(down, room, lattice))
        if not board.flat:
            scale = plan_scale(scene, layer_runs(scene), width, room, board.shape)
        if scale >= _LEGIBLE_SCALE:
            break
    if board.flat:
        view = from_above(replace(scene, scale=scale), 0)
    else:
        view = layer_plan(scene, layer_runs(scene), width, room, board.shape)
    legend = caption(";  ".join(captions.legend(packing)), pages.SMALL_FONT, width=width)
    return width, stacked([view, legend], 3)


def _pieces_left(card: Card, whole: Scene) -> Iterator[Figure]:
    """Yields each piece under its name. How it is turned gives nothing away."""
    puzzle = card.position.puzzle
    for piece in card.pieces_left:
        picture = shrunk(_picture(piece, puzzle, whole), 2 * _PIECE_ROOM, _PIECE_ROOM)
        yield pages.named(captions.name_and_use(piece), picture)


def _picture(piece: Piece, puzzle: Puzzle, whole: Scene) -> Figure:
    shape = (
        clearest_way_to_hold(piece, puzzle.flat)
        if piece.turn == "any"
        else piece.orientations(puzzle.flat)[0]
    )
    item = Item(shape, colour_of_name(puzzle, piece.name))
    scene = Scene([item], frame_around(shape), _LARGEST_PIECE_SCALE, whole.paints)
    if puzzle.flat or (shape.lattice.has_balls and shape.size[2] == 1):
        return from_above(scene, shape.origin[2])
    return from_a_corner(scene)
