"""Restates a puzzle within the rules that BurrTools has, and says what that changes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from packsat.formats.boards import without_cells
from packsat.formats.draft import colour_names
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.grids import SPHERE_ON_TRIANGLES
from packsat.models.kind import Kind
from packsat.models.lattice import ORIGIN
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.rules import rules_text
from packsat.models.shape import Shape, shape_of
from packsat.models.words import listed

_MOST_COPIES = 2**16 - 1  # BurrTools keeps 16 bits of a count
_WALL, _INSIDE = " wall", " inside"  # colours that no file can name


def free_board(puzzle: Puzzle, board: Board) -> Board:
    """Returns the board without the cells of placed pieces, since BurrTools cannot hold a piece in place."""
    if not puzzle.placed:
        return board
    limits.require_within(board.shape.volume, limits.CELLS, "cells on the board")
    return without_cells(board, {cell for _, shape in puzzle.placed for cell in shape.cells})


def entries(puzzle: Puzzle, board: Board) -> Iterator[tuple[Piece, Counter[int]]]:
    """Yields a piece for each kind, with how many of its copies each group holds. Groups count from 1."""
    # BurrTools tells all entries apart, so copies must share one.
    names = list(dict.fromkeys(piece.group for kind in puzzle.kinds for piece in kind.pieces if piece.group))
    for kind in puzzle.kinds:
        shares: Counter[int] = Counter()
        for piece in kind.pieces:
            if piece.group:
                shares[names.index(piece.group) + 1] += (
                    _most(kind, board) if piece.most is None else piece.most
                )
        least, most = min(kind.least, _MOST_COPIES), min(_most(kind, board), _MOST_COPIES)
        yield replace(kind.pieces[0], least=least, most=most, turn="any"), shares


def boxed(whole: Board, free: Board, pieces: Sequence[Piece]) -> tuple[Piece, Board]:
    """Returns the walls and the placed pieces as one piece, and a board that has room for it too.

    The box might also fit turned, so it gets a colour that fits only its own cells.
    """
    solid = sorted(whole.walls.union(whole.shape.cells).difference(free.shape.cells))
    inside = {cell: free.colours.get(cell, _INSIDE) for cell in free.shape.cells}
    colours = inside | dict.fromkeys(solid, _WALL)
    fits = {
        (own, under)
        for own in colour_names([piece.shape for piece in pieces])
        for under in set(inside.values())
        if under == _INSIDE or free.accepts(own, under)
    }
    board = Board(
        shape_of(colours, colours.values()),
        flat=False,
        optional=frozenset(filter(free.is_optional, inside)),
        gaps=None if free.gaps is True else free.gaps,
        fits=frozenset({*fits, (_WALL, _WALL)}),
    )
    return Piece(shape_of(solid, [_WALL] * len(solid)), "Box"), board


def losses(puzzle: Puzzle, board: Board) -> Iterator[str]:
    """Yields a phrase for each thing that the file does not keep."""
    if puzzle.rules:
        yield f"{rules_text(puzzle.rules)}: BurrTools has no rules between pieces, so counts can differ"
    yield from _piece_losses(puzzle)
    if many := [kind.pieces[0] for kind in puzzle.kinds if _most(kind, board) > _MOST_COPIES]:
        yield f"'count' of {_names(many)}: BurrTools stops at {_MOST_COPIES:,} copies, so counts can differ"
    yield from _board_losses(puzzle, board)
    if any(not name.isdigit() for name in colour_names([board.shape, *(p.shape for p in puzzle.pieces)])):
        yield "colour names: they become numbers"


def _most(kind: Kind, board: Board) -> int:
    """Returns the kind's most copies, or as many as fit if it has no limit."""
    # It must stay a range, or BurrTools would ignore the limit on gaps.
    return max(board.shape.volume // kind.volume, kind.least + 1) if kind.most is None else kind.most


def _piece_losses(puzzle: Puzzle) -> Iterator[str]:
    if restricted := [kind.pieces[0] for kind in puzzle.kinds if _has_fewer_turns(kind, puzzle.flat)]:
        yield f"'turn' of {_names(restricted)}: BurrTools turns pieces in every way, so counts can differ"
    if placed := [piece for piece in puzzle.pieces if piece.at is not None]:
        has_box = puzzle.board is not None and puzzle.board.opening is not None
        fate = "they become a part of the box" if has_box else "their cells are cut out of the board"
        yield f"'at' of {_names(placed)}: {fate}, so counts can differ"
    if renamed := [p for kind in puzzle.kinds for p in kind.pieces if p.name != kind.pieces[0].name]:
        yield f"the names of {_names(renamed)}: copies of one piece share the first one's name"
    if any(piece.group and not piece.group.isdigit() for piece in puzzle.pieces):
        yield "group names: they become numbers"
    if _twins_can_change(puzzle):
        yield "which mirror twins are 'distinct': BurrTools pairs them in order, so counts can differ"


def _board_losses(puzzle: Puzzle, board: Board) -> Iterator[str]:
    if board.opening is not None:
        yield "'opening': the box becomes a piece, which two colours hold in place"
    elif board.flat:
        yield "a flat board: it becomes one solid layer, so turning it over counts as a rotation"
    if board.labels:
        yield "the labels of the board's cells, which tell symmetric packings apart where they show"
    if board.shape.lattice == SPHERE_ON_TRIANGLES:
        yield "the board's coordinates: it is tilted, so that its layers are square"
    elif board.shape.anchor != ORIGIN:
        yield "the board's coordinates: it is moved to the origin"
    if all(kind.least == kind.most for kind in puzzle.kinds):
        empty = board.shape.volume - sum(kind.least * kind.volume for kind in puzzle.kinds)
        if board.most_gaps < empty <= (board.shape.volume if board.all_optional else len(board.optional)):
            yield "'gaps': BurrTools ignores the limit where no piece has a range, so counts can differ"


def _has_fewer_turns(kind: Kind, flat: bool) -> bool:
    return len(kind.orientations) < len(replace(kind.pieces[0], turn="any").orientations(flat))


def _twins_can_change(puzzle: Puzzle) -> bool:
    """Returns whether BurrTools, which pairs mirror twins in order, would pair entries of different ranks."""
    ranks: dict[frozenset[Shape], list[int]] = {}
    mirrored = {}
    for kind in puzzle.kinds:
        hand = frozenset(kind.orientations)
        ranks.setdefault(hand, []).append(kind.rank)
        mirrored[hand], _ = kind.key_after(puzzle.lattice.upright_mirror)
    pairs = (zip(ranks[hand], ranks.get(mirrored[hand], []), strict=False) for hand in ranks)
    return any(own != twin for own, twin in chain.from_iterable(pairs))


def _names(pieces: list[Piece]) -> str:
    """Returns the pieces' different names as "A, B and C", with a long list cut after six."""
    return listed(list(dict.fromkeys(piece.name for piece in pieces)), most=6)
