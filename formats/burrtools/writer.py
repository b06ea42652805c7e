"""Writes a puzzle as a BurrTools file with one problem."""

import colorsys
import re
from collections import Counter
from collections.abc import Sequence
from itertools import product
from math import prod
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from packsat.formats.burrtools import rules
from packsat.formats.burrtools.voxels import array_size, type_of_lattice, voxels_of_cells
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
    """Returns the file's content, and a phrase for each thing that it does not keep."""
    if puzzle.board is None:
        raise InputError("BurrTools needs a board: give one with `box`")
    root = Element("puzzle", version="2")
    SubElement(root, "gridType", type=str(type_of_lattice(puzzle.lattice)))
    if not puzzle.kinds:
        raise InputError("BurrTools needs a piece that is not placed yet")
    board = free = rules.free_board(puzzle, puzzle.board)
    entries = list(rules.entries(puzzle, free))
    if puzzle.board.walls:
        box, board = rules.boxed(puzzle.board, free, [piece for piece, _ in entries])
        entries.append((box, Counter()))
    shapes = [*(piece.shape for piece, _ in entries), board.shape]
    limits.require_within(sum(prod(array_size(shape)) for shape in shapes), limits.CELLS, "voxels")
    colours = {name: number for number, name in enumerate(sorted(colour_names(shapes), key=_natural), 1)}
    limits.require_within(len(colours), _MOST_COLOURS, "colours for BurrTools")
    SubElement(root, "colors").extend(map(_colour, colours.values()))
    pool = SubElement(root, "shapes")
    pool.extend(_voxels(piece.shape, piece.name, colours) for piece, _ in entries)
    if puzzle.board.walls:
        pool[-1].set("weight", "2")  # BurrTools keeps the heaviest piece still
    pool.append(_voxels(board.shape, "Board", colours, board))
    SubElement(root, "problems").append(_problem(entries, board, colours, puzzle.title))
    SubElement(root, "comment")
    indent(root)
    # BurrTools keeps only the low byte of a character reference, but passes raw UTF-8 through.
    text = f'<?xml version="1.0"?>\n{tostring(root, encoding="unicode")}\n'
    return compressed(text), list(rules.losses(puzzle, free))


def _problem(
    entries: Sequence[tuple[Piece, Counter[int]]], board: Board, colours: dict[str, int], title: str
) -> Element:
    problem = Element("problem", name=_NOT_IN_XML.sub(" ", title), state="0")
    if board.gaps is not None and board.gaps is not True:
        problem.set("maxHoles", str(board.most_gaps))
    SubElement(problem, "shapes").extend(_entry(index, *entry) for index, entry in enumerate(entries))
    SubElement(problem, "result", id=str(len(entries)))
    SubElement(problem, "bitmap").extend(
        Element("pair", piece=str(colours[own] - 1), result=str(colours[under] - 1))
        for own in colours
        for under in colours
        if board.accepts(own, under)
    )
    return problem


def _entry(index: int, piece: Piece, shares: Counter[int]) -> Element:
    least, most = piece.least, piece.most or 0
    copies = {"count": str(least)} if least == most else {"min": str(least), "max": str(most)}
    entry = Element("shape", {"id": str(index), **copies})
    if len(shares) == 1 and shares.total() >= most:
        entry.set("group", str(next(iter(shares))))
    else:
        entry.extend(
            Element("group", group=str(group), count=str(min(n, most))) for group, n in shares.items()
        )
    return entry


def _voxels(shape: Shape, name: str, colours: dict[str, int], board: Board | None = None) -> Element:
    numbers = {cell: str(colours[colour]) for cell, colour in colour_map(shape).items()}
    tokens = {}
    for cell, voxel in zip(shape.cells, voxels_of_cells(shape), strict=True):
        mark = "+" if board and board.is_optional(cell) else "#"
        tokens[voxel] = mark + numbers.get(cell, "")
    width, depth, height = array_size(shape)
    element = Element("voxel", x=str(width), y=str(depth), z=str(height), type="0")
    element.set("name", _NOT_IN_XML.sub(" ", name))
    places = product(range(height), range(depth), range(width))
    element.text = "".join(tokens.get((x, y, z), "_") for z, y, x in places)
    return element


def _colour(number: int) -> Element:
    """Returns the <color> of that number. Steps of the golden ratio keep any number of hues apart."""
    hue = number * _GOLDEN_RATIO % 1
    red, green, blue = (str(round(255 * part)) for part in colorsys.hsv_to_rgb(hue, 0.7, 0.9))
    return Element("color", red=red, green=green, blue=blue)


def _natural(name: str) -> tuple[int, str]:
    """Returns a sort key by which colours that came from BurrTools keep the order of their numbers."""
    return len(name), name
