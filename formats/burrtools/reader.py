"""Reads one problem of a BurrTools file, so that its packings are BurrTools' assemblies."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from packsat.formats import values
from packsat.formats.burrtools.voxels import Voxels, number, parse_xml
from packsat.formats.draft import Draft, gather, require_piece_cells
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.errors import InputError, shown, within
from packsat.models.lattice import ORIGIN
from packsat.models.piece import Piece
from packsat.models.shape import Shape

_OTHER_GRIDS = {1: "triangular prism", 2: "sphere", 3: "rhombic", 4: "tetrahedra and octahedra"}
_UNSIGNED = 2**32 - 1


def read_burrtools(text: str, problem: int | None) -> Draft:
    root = parse_xml(text)
    _require_cubic_puzzle(root)
    problems = root.findall("problems/problem")
    chosen = 1 if problem is None else problem
    if not 1 <= chosen <= len(problems):
        raise InputError(f"there is no problem {chosen}: the file has {len(problems)}, numbered from 1")
    element = problems[chosen - 1]
    pool = _Pool(root)
    with within(f"problem {chosen}"):
        pieces = gather(_pieces(element, pool))
        if not pieces:
            raise InputError("there are no pieces")
        board = _board(element, pool, pieces)
        title = values.label(element.get("name", ""))
    choice = f"This is problem {chosen} of {len(problems)}; --problem picks another. "
    notice = (choice if problem is None and len(problems) > 1 else "") + _notice(root, element)
    return Draft(pieces, board, title, notice=notice)


class _Pool:
    """The shapes that the problems share. Only those in use are read."""

    def __init__(self, root: Element) -> None:
        self.colours = len(root.findall("colors/color"))
        self.elements = root.findall("shapes/voxel")
        self._pieces: dict[int, Shape] = {}

    def piece_shape(self, index: int) -> Shape:
        if index not in self._pieces:
            voxels = self.voxels(index)
            if voxels.variable:
                raise InputError("a piece cannot have variable (+) voxels")
            require_piece_cells(0 if voxels.is_box else voxels.volume)
            self._pieces[index] = voxels.read(self.colours)[0].at(ORIGIN)
        return self._pieces[index]

    def voxels(self, index: int) -> Voxels:
        if index >= len(self.elements):
            raise InputError(f"the file has only {len(self.elements)} shapes")
        voxels = Voxels(self.elements[index])
        if not voxels.volume:
            raise InputError("it is empty")
        return voxels


def _require_cubic_puzzle(root: Element) -> None:
    if root.tag != "puzzle":
        raise InputError(f"not a BurrTools file: its first element is {shown(root.tag)}, not 'puzzle'")
    if (version := number(root, "version", _UNSIGNED)) not in (1, 2):
        raise InputError(f"version {version} of the BurrTools format is unknown; 1 and 2 can be read")
    grid = root.find("gridType")
    if grid is not None and (kind := number(grid, "type", _UNSIGNED)):
        name = _OTHER_GRIDS.get(kind, "unknown")
        raise InputError(f"it uses the {name} grid (type {kind}), and only the cubic grid is supported")


def _pieces(problem: Element, pool: _Pool) -> Iterator[Piece]:
    for entry in problem.iterfind("shapes/shape"):
        index = number(entry, "id", _UNSIGNED)
        with within(f"shape S{index + 1}"):
            shape = pool.piece_shape(index)
            name = values.label(pool.elements[index].get("name", "")) or f"S{index + 1}"
            least, most = _copies(entry)
        yield Piece(shape, name, least, most, distinct=True)


def _copies(entry: Element) -> tuple[int, int]:
    if "count" in entry.attrib or not {"min", "max"} <= entry.attrib.keys():
        count = number(entry, "count", limits.COPIES, default=1)
        return count, count
    least, most = number(entry, "min", limits.COPIES), number(entry, "max", limits.COPIES)
    if most < least:
        raise InputError(f"its range from {least} to {most} runs backwards")
    return least, most


def _board(problem: Element, pool: _Pool, pieces: Sequence[Piece]) -> Board:
    result = problem.find("result")
    if result is None or (index := number(result, "id", _UNSIGNED)) >= len(pool.elements):
        raise InputError("it has no result shape")
    with within(f"shape S{index + 1}"):
        shape, optional = pool.voxels(index).read(pool.colours)
    # BurrTools heeds its hole limit only where a range leaves the volume open.
    holes = number(problem, "maxHoles", _UNSIGNED, default=_UNSIGNED)
    limited = holes < len(optional) and any(piece.least != piece.most for piece in pieces)
    fits = frozenset(map(_pair, problem.iterfind("bitmap/pair"))) if pool.colours else None
    return Board(shape, flat=False, optional=optional, gaps=holes if limited else None, fits=fits)


def _pair(pair: Element) -> tuple[str, str]:
    """Pairs number the colours from 0, and voxels from 1."""
    return str(number(pair, "piece", _UNSIGNED) + 1), str(number(pair, "result", _UNSIGNED) + 1)


def _notice(root: Element, problem: Element) -> str:
    extras = {
        "saved solutions": problem.find("solutions/solution") is not None,
        "groups": any(
            problem.find(f"shapes/{path}") is not None for path in ("shape[@group]", "shape/group")
        ),
        "the comment": bool((root.findtext("comment") or "").strip()),
    }
    unread = ", ".join(name for name, present in extras.items() if present)
    return "Whether an assembly comes apart is not tested." + (f" Not read: {unread}." if unread else "")
