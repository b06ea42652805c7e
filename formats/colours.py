"""Colour names across a puzzle: one spelling each, and no pair that names an absent colour."""

from collections.abc import Sequence
from dataclasses import replace

from packsat.formats.messages import nearest, notices
from packsat.models.board import Board
from packsat.models.errors import InputError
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
        return Polyform(shape.cells, tuple(spellings.get(name.casefold(), "") for name in shape.colours))

    fits = board.fits and frozenset(
        (_spelled(piece, spellings), _spelled(under, spellings)) for piece, under in sorted(board.fits)
    )
    return (
        tuple(replace(piece, shape=repainted(piece.shape)) for piece in pieces),
        replace(board, shape=repainted(board.shape), fits=fits),
    )


def _first_spellings(names: list[str]) -> dict[str, str]:
    spellings: dict[str, str] = {}
    for name in names:
        if (first := spellings.setdefault(name.casefold(), name)) != name:
            notices.warning("The colours %r and %r are taken to be the same.", first, name)
    return spellings


def _spelled(name: str, spellings: dict[str, str]) -> str:
    """A colour that no cell has is harmless, unless it is a slip for one that a cell has."""
    if name.casefold() in spellings:
        return spellings[name.casefold()]
    if name.isalpha() and (guess := nearest(name, spellings.values())):
        raise InputError(f"board: fits: no cell has the colour {name!r}; did you mean {guess!r}?")
    return name
