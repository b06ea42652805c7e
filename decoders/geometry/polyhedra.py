"""The surface of a piece whose cells have flat faces: as it is seen, and shrunk for printing."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from packsat.decoders.geometry.solids import CellEdge, CellFace, across, face_at, sides_of, solid_of
from packsat.decoders.geometry.vectors import dot, plus
from packsat.models.lattice import Cell, Lattice, Vector, add

Line = tuple[Vector, Vector]
Corner = tuple[Cell, int]  # a cell, and an index into the corners of its solid


@dataclass(frozen=True)
class Patch:
    """A face of a cell that no other cell of its piece covers."""

    cell: Cell
    face: CellFace
    corners: list[Vector]
    outline: list[Line]  # its sides, but for those over which the piece's surface goes on flat


def patches_of(lattice: Lattice, cells: Collection[Cell]) -> Iterator[Patch]:
    """Yields the uncovered faces of a piece. `cells` should be quick to search, like a set."""
    for cell in cells:
        solid, centre = solid_of(lattice, cell), lattice.position(cell)
        for face in solid.faces:
            if add(cell, face.step) not in cells:
                points = {at: plus(centre, solid.corners[at]) for at in face.corners}
                outline = [
                    (points[start], points[end])
                    for start, end in sides_of(face.corners)
                    if not _goes_on_flat(lattice, cells, face, CellEdge(cell, end, start))
                ]
                yield Patch(cell, face, list(points.values()), outline)


def _goes_on_flat(lattice: Lattice, cells: Collection[Cell], face: CellFace, edge: CellEdge) -> bool:
    """Returns whether the piece's surface beyond this edge of the face lies in the same plane."""
    next_outer_face = face_at(lattice, _around(lattice, cells, edge)[-1])
    return dot(face.normal, next_outer_face.normal) > 0.999


def shrunk_polygons(lattice: Lattice, cells: Collection[Cell]) -> Iterator[list[Corner]]:
    """Yields the polygons of a closed surface around the shrunk cells. `shrunk_point` places their corners.

    Shrinking opens a slab at each face, a rod at each edge and a knot at each corner. The piece fills
    those that only its own cells surround. So cells that share just an edge or a corner stay apart.
    """
    for cell in cells:
        for face in solid_of(lattice, cell).faces:
            if add(cell, face.step) in cells:
                for start, end in sides_of(face.corners):
                    yield from _beside_slab(lattice, cells, CellEdge(cell, start, end))
            else:
                yield [(cell, at) for at in face.corners]


def shrunk_point(lattice: Lattice, corner: Corner, inset: float) -> Vector:
    """Returns where a corner lies when each face of its cell has moved in by `inset`."""
    cell, at = corner
    solid = solid_of(lattice, cell)
    return plus(plus(lattice.position(cell), solid.corners[at]), solid.inwards[at], inset)


def _beside_slab(lattice: Lattice, cells: Collection[Cell], edge: CellEdge) -> Iterator[list[Corner]]:
    """Yields the slab's side if the rod at this edge is empty, or else the rod's end if the knot there is.

    Several cells share each of these polygons, and only the least of them yields it.
    """
    ring = _around(lattice, cells, edge)
    if across(lattice, ring[-1]) != edge:
        twin = ring[1]
        if edge.cell < twin.cell:
            yield [
                (edge.cell, edge.start),
                (edge.cell, edge.end),
                (twin.cell, twin.end),
                (twin.cell, twin.start),
            ]
    elif edge == min(ring) and not _is_surrounded(lattice, cells, (edge.cell, edge.end)):
        yield [(each.cell, each.end) for each in ring]


def _around(lattice: Lattice, cells: Collection[Cell], edge: CellEdge) -> list[CellEdge]:
    """Returns the edge as each cell around it numbers it, up to a cell outside the piece or a full turn."""
    ring = [edge]
    while (following := across(lattice, ring[-1])).cell in cells and following != edge:
        ring.append(following)
    return ring


def _is_surrounded(lattice: Lattice, cells: Collection[Cell], corner: Corner) -> bool:
    """Returns whether all cells that meet at this corner belong to the piece."""
    met = [corner]
    for cell, at in met:  # the list grows as it is walked
        for start, end in solid_of(lattice, cell).face_along:
            if start == at:
                twin = across(lattice, CellEdge(cell, start, end))
                if twin.cell not in cells:
                    return False
                if (twin.cell, twin.start) not in met:
                    met.append((twin.cell, twin.start))
    return True
