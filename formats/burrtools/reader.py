"""Reads one problem of a BurrTools file, so that its packings are BurrTools' assemblies."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

from packsat.formats import values
from packsat.formats.burrtools.elements import parse_xml
from packsat.formats.burrtools.voxels import Voxels, attribute, lattice_of_type
from packsat.formats.draft import Draft, gather, require_piece_cells
from packsat.formats.grids import require_sound_balls
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.errors import InputError, shown, within
from packsat.models.lattice import ORIGIN, Lattice
from packsat.models.piece import Piece
from packsat.models.shape import Shape

_UNSIGNED = 2**32 - 1


def read_burrtools(blocks: Iterable[str], problem: int | None) -> Draft:
    root = parse_xml(blocks)
    _require_puzzle(root)
    pool = _Pool(root)
    problems = root.findall("problems/problem")
    chosen = 1 if problem is None else problem
    if not 1 <= chosen <= len(problems):
        raise InputError(f"there is no problem {chosen}: the file has {len(problems)}, numbered from 1")
    element = problems[chosen - 1]
    with within(f"problem {chosen}"):
        entries = gather(_pieces(element, pool))
        pieces, all_groups_read = _in_groups(entries, element.findall("shapes/shape"))
        if not pieces:
            raise InputError("there are no pieces")
        board = _board(element, pool, pieces)
        title = values.name(element.get("name", ""))
    notice = _notice(root, element, pool.lattice, all_groups_read)
    if problem is None and len(problems) > 1:
        notice = f"This is problem {chosen} of {len(problems)}; `problem` picks another. {notice}".rstrip()
    return Draft(pieces, board, title, notice=notice, from_burrtools=True, problems=len(problems))


class _Pool:
    """The shapes that the problems share. Only those in use are read."""

    def __init__(self, root: Element) -> None:
        grid = root.find("gridType")
        self.lattice = lattice_of_type(0 if grid is None else attribute(grid, "type", _UNSIGNED))
        self.colours = len(root.findall("colors/color"))
        self.elements = root.findall("shapes/voxel")
        self._pieces: dict[int, Shape] = {}

    def piece_shape(self, index: int) -> Shape:
        if index not in self._pieces:
            voxels = self.voxels(index)
            if voxels.variable:
                raise InputError("a piece cannot have variable (+) voxels")
            if not voxels.is_box:
                require_piece_cells(voxels.volume)
            self._pieces[index] = voxels.read(self.colours)[0].at(ORIGIN)
        return self._pieces[index]

    def voxels(self, index: int) -> Voxels:
        if index >= len(self.elements):
            raise InputError(f"the file has only {len(self.elements)} shapes")
        voxels = Voxels(self.elements[index], self.lattice)
        if not voxels.volume:
            raise InputError("it is empty")
        return voxels


def _require_puzzle(root: Element) -> None:
    if root.tag != "puzzle":
        raise InputError(f"not a BurrTools file: its first element is {shown(root.tag)}, not 'puzzle'")
    if (version := attribute(root, "version", _UNSIGNED)) not in (1, 2):
        raise InputError(f"version {version} of the BurrTools format is unknown; 1 and 2 can be read")


def _pieces(problem: Element, pool: _Pool) -> Iterator[Piece]:
    for entry in problem.iterfind("shapes/shape"):
        index = attribute(entry, "id", _UNSIGNED)
        with within(f"shape S{index + 1}"):
            shape = pool.piece_shape(index)
            name = values.name(pool.elements[index].get("name", "")) or f"S{index + 1}"
            piece = Piece(shape, name, *_copies(entry), distinct=True)
            require_sound_balls(piece)
        yield piece


def _in_groups(pieces: Sequence[Piece], entries: Sequence[Element]) -> tuple[tuple[Piece, ...], bool]:
    """Returns the pieces with their groups, and whether all groups could be read."""
    grouped, all_read = [], True
    for piece, entry in zip(pieces, entries, strict=True):
        shares = _shares(entry, piece.most or 0)
        if len(shares) == 1 and shares.total() == piece.most:
            grouped.append(replace(piece, group=next(iter(shares))))
        elif shares and shares.total() <= (piece.most or 0) and not _has_relative(piece, pieces):
            grouped += _split(piece, shares)
        else:
            grouped.append(piece)
            all_read = all_read and not shares
    return gather(grouped), all_read


def _shares(entry: Element, most: int) -> Counter[str]:
    """Returns how many copies of the entry each group may hold. Group 0 is none."""
    shares: Counter[str] = Counter()
    for share in entry.findall("group") or [entry]:
        copies = most if share is entry else attribute(share, "count", _UNSIGNED)
        if group := attribute(share, "group", _UNSIGNED, default=0):
            shares[str(group)] = min(copies, most)
    return +shares


def _has_relative(piece: Piece, pieces: Sequence[Piece]) -> bool:
    """Returns whether another entry has its shape or the mirror image of that."""
    turned = piece.orientations(flat=False)
    hands = {*turned, *(shape.moved(shape.lattice.mirror) for shape in turned)}
    return sum(other.shape in hands for other in pieces) > 1


def _split(piece: Piece, shares: Counter[str]) -> Iterator[Piece]:
    """Yields an entry for each group, and one for the copies in none. They stay one kind."""
    needed = piece.least
    for group, most in [*shares.items(), ("", (piece.most or 0) - shares.total())]:
        if most:
            yield replace(piece, least=min(needed, most), most=most, distinct=False, group=group)
            needed -= min(needed, most)


def _copies(entry: Element) -> tuple[int, int]:
    """Returns the least and the most copies."""
    if "count" in entry.attrib or not {"min", "max"} <= entry.attrib.keys():
        count = attribute(entry, "count", limits.COPIES, default=1)
        return count, count
    least, most = attribute(entry, "min", limits.COPIES), attribute(entry, "max", limits.COPIES)
    if most < least:
        raise InputError(f"its range from {least} to {most} runs backwards")
    return least, most


def _board(problem: Element, pool: _Pool, pieces: Sequence[Piece]) -> Board:
    result = problem.find("result")
    if result is None or (index := attribute(result, "id", _UNSIGNED)) >= len(pool.elements):
        raise InputError("it has no result shape")
    with within(f"shape S{index + 1}"):
        shape, optional = pool.voxels(index).read(pool.colours)
    # BurrTools heeds its hole limit only if some piece's count is a range.
    holes = attribute(problem, "maxHoles", _UNSIGNED, default=_UNSIGNED)
    limited = holes < len(optional) and any(piece.least != piece.most for piece in pieces)
    fits = frozenset(map(_pair, problem.iterfind("bitmap/pair"))) if pool.colours else None
    return Board(shape, flat=False, optional=optional, gaps=holes if limited else None, fits=fits)


def _pair(pair: Element) -> tuple[str, str]:
    """Returns a piece colour and a board colour that fit. Pairs number them from 0, and voxels from 1."""
    return str(attribute(pair, "piece", _UNSIGNED) + 1), str(attribute(pair, "result", _UNSIGNED) + 1)


def _notice(root: Element, problem: Element, lattice: Lattice, all_groups_read: bool) -> str:
    """Returns sentences on what was not read or is not tested, or ""."""
    risk = " (so `buildable` may miss packings)" if lattice.is_cubic else ""
    extras = {
        "saved solutions": problem.find("solutions/solution") is not None,
        f"groups that share copies of a shape{risk}": not all_groups_read,
        "the comment": bool((root.findtext("comment") or "").strip()),
    }
    unread = ", ".join(name for name, present in extras.items() if present)
    untested = f"On the {lattice.name} grid, whether an assembly comes apart is not tested."
    sentences = {untested: not lattice.is_cubic, f"Not read: {unread}.": unread}
    return " ".join(sentence for sentence, applies in sentences.items() if applies)
