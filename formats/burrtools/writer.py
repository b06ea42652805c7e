"""Writes a puzzle as a BurrTools file with one problem."""

import colorsys
import re
from collections import Counter
from collections.abc import Sequence
from math import prod
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from packsat.formats.burrtools import rules
from packsat.formats.burrtools.grids import array_size, type_of_lattice, voxels_of_cells
from packsat.formats.burrtools.voxels import voxel_element
from packsat.formats.draft import colour_names
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.compression import compressed
from packsat.models.errors import InputError
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Shape, colour_map

_MOST_COLOURS = 63
_NOT_IN_XML = re.compile("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_GOLDEN_RATIO = 0.618


def write_burrtools(puzzle: Puzzle) -> tuple[bytes, list[str]]:
    """The file, and what it does not keep."""
    if puzzle.board is None:
        raise InputError("BurrTools needs a board: give one with `box`")
    grid_type = type_of_lattice(puzzle.lattice)
    if not puzzle.kinds:
        raise InputError("BurrTools needs a piece that is not placed yet")
    board = free = rules.free_board(puzzle, puzzle.board)
    pieces, shares = rules.entries(puzzle, free), rules.group_shares(puzzle, free)
    box = None
    if puzzle.board.walls:
        box, board = rules.boxed(puzzle.board, free, pieces)
        pieces, shares = [*pieces, box], [*shares, Counter()]
    shapes = [*(piece.shape for piece in pieces), board.shape]
    limits.require_within(sum(prod(array_size(shape)) for shape in shapes), limits.CELLS, "voxels")
    colours = {name: number for number, name in enumerate(sorted(colour_names(shapes), key=_natural), 1)}
    limits.require_within(len(colours), _MOST_COLOURS, "colours for BurrTools")
    root = _document(grid_type, pieces, board, colours, puzzle.title)
    for entry, piece, share in zip(
        root.findall("problems/problem/shapes/shape"), pieces, shares, strict=True
    ):
        _add_groups(entry, share, piece.most or 0)
    if box is not None:  # BurrTools keeps the heaviest piece still
        root.findall("shapes/voxel")[len(pieces) - 1].set("weight", "2")
    indent(root)
    # BurrTools keeps only the low byte of a character reference, but passes raw UTF-8 through.
    content = b'<?xml version="1.0"?>\n' + tostring(root, encoding="unicode").encode() + b"\n"
    return compressed(content), list(rules.losses(puzzle, free))


def _document(
    grid_type: int, pieces: Sequence[Piece], board: Board, colours: dict[str, int], title: str
) -> Element:
    root = Element("puzzle", version="2")
    SubElement(root, "gridType", type=str(grid_type))
    SubElement(root, "colors").extend(map(_colour, colours.values()))
    pool = SubElement(root, "shapes")
    pool.extend(_voxels(piece.shape, piece.name, colours) for piece in pieces)
    pool.append(_voxels(board.shape, "Board", colours, board))
    SubElement(root, "problems").append(_problem(pieces, board, colours, title))
    SubElement(root, "comment")
    return root


def _problem(pieces: Sequence[Piece], board: Board, colours: dict[str, int], title: str) -> Element:
    problem = Element("problem", name=_NOT_IN_XML.sub(" ", title), state="0")
    if board.gaps is not None and board.gaps is not True:
        problem.set("maxHoles", str(board.most_gaps))
    SubElement(problem, "shapes").extend(_entry(index, piece) for index, piece in enumerate(pieces))
    SubElement(problem, "result", id=str(len(pieces)))
    SubElement(problem, "bitmap").extend(
        Element("pair", piece=str(colours[own] - 1), result=str(colours[under] - 1))
        for own in colours
        for under in colours
        if board.accepts(own, under)
    )
    return problem


def _entry(index: int, piece: Piece) -> Element:
    if piece.least == piece.most:
        return Element("shape", id=str(index), count=str(piece.least))
    return Element("shape", id=str(index), min=str(piece.least), max=str(piece.most))


def _add_groups(entry: Element, shares: Counter[int], most: int) -> None:
    if len(shares) == 1 and shares.total() >= most:
        entry.set("group", str(next(iter(shares))))
    else:
        entry.extend(
            Element("group", group=str(group), count=str(min(n, most))) for group, n in shares.items()
        )


def _voxels(shape: Shape, name: str, colours: dict[str, int], board: Board | None = None) -> Element:
    numbers = {cell: str(colours[colour]) for cell, colour in colour_map(shape).items()}
    tokens = {}
    for cell, voxel in zip(shape.cells, voxels_of_cells(shape), strict=True):
        mark = "+" if board and board.is_optional(cell) else "#"
        tokens[voxel] = mark + numbers.get(cell, "")
    return voxel_element(tokens, array_size(shape), _NOT_IN_XML.sub(" ", name))


def _colour(number: int) -> Element:
    """Steps of the golden ratio keep any number of hues apart."""
    hue = number * _GOLDEN_RATIO % 1
    red, green, blue = (str(round(255 * part)) for part in colorsys.hsv_to_rgb(hue, 0.7, 0.9))
    return Element("color", red=red, green=green, blue=blue)


def _natural(name: str) -> tuple[int, str]:
    """Colours that came from BurrTools keep the order of their numbers."""
    return len(name), name
