"""Colour names across a puzzle, which may be written in any letter case."""

from collections.abc import Sequence
from dataclasses import replace

from packsat.formats.messages import nearest, notices
from packsat.models.board import Board
from packsat.models.piece import Piece
from packsat.models.shape import Box, Polyform, Shape


def colour_names(shapes: Sequence[Shape]) -> list[str]:
    """In order of appearance."""
    return list(dict.fromkeys(colour for shape in shapes for colour in shape.colours if colour))


def respelled(pieces: Sequence[Piece], board: Board) -> tuple[tuple[Piece, ...], Board]:
    """Names that differ only in letter case take the spelling that came first."""
    spellings = _first_spellings(colour_names([board.shape, *(piece.shape for piece in pieces)]))

    def repainted(shape: Shape) -> Shape:
        if isinstance(shape, Box) or not shape.colours:
            return shape
        return Polyform(shape.cells, tuple(map(spelled, shape.colours)))

    def spelled(name: str) -> str:
        return spellings.get(name.casefold(), name)

    _mention_slip(board.fits or frozenset(), spellings)
    fits = board.fits and frozenset((spelled(own), spelled(under)) for own, under in board.fits)
    return (
        tuple(replace(piece, shape=repainted(piece.shape)) for piece in pieces),
        replace(board, shape=repainted(board.shape), fits=fits),
    )


def _first_spellings(names: list[str]) -> dict[str, str]:
    spellings = {name.casefold(): name for name in reversed(names)}
    if other := next((name for name in names if spellings[name.casefold()] != name), None):
        notices.warning("The colours %r and %r are taken to be the same.", spellings[other.casefold()], other)
    return spellings


def _mention_slip(fits: frozenset[tuple[str, str]], spellings: dict[str, str]) -> None:
    """A colour that no cell has is harmless, unless it was meant to be one that a cell has."""
    absent = {
        name for pair in fits for name in pair if name.casefold() not in spellings and not name.isdigit()
    }
    if absent:
        guess = nearest(min(absent), spellings.values())
        advice = f"; did you mean {guess!r}?" if guess else "."
        notices.warning("'fits' names the colour %r, which no cell has%s", min(absent), advice)
