"""A plain, slow solver that follows the manual word for word and imports nothing from packsat.

A puzzle is a dictionary with the keys of a TOML file, using only `cells` for shapes.
A packing is a frozenset of (kind, frozenset of (cell, colour)).
"""

from collections import Counter
from functools import cache

from grid_geometry import GEOMETRIES, difference, shifted


class TooManyError(Exception):
    pass


def point(cell):
    return (*cell, 0)[:3]


def painted(entry):
    colours = entry.get("colours") or [""] * len(entry["cells"])
    return frozenset(zip(map(point, entry["cells"]), colours, strict=True))


def orientations(entry, flat, geometry=GEOMETRIES["square"]):
    rotations = geometry.rotations_of(painted(entry))
    allowed = {"any": rotations, "upright": geometry.keeping_up.intersection(rotations), "none": [0]}
    motions = allowed[entry.get("turn", "any")]
    shapes = {geometry.at_origin(geometry.moved(painted(entry), motion)) for motion in motions}
    return frozenset(shape for shape in shapes if not flat or all(cell[2] == 0 for cell, _ in shape))


class BruteForce:
    def __init__(self, puzzle, most_nodes=20_000, grid="square"):
        self.geometry = GEOMETRIES[grid]
        board = puzzle["board"]
        self.flat = len(board["cells"][0]) == 2
        self.board = painted(board)
        self.colour = dict(self.board)
        self.fits = board.get("fits")
        gaps = board.get("gaps", False)
        self.optional = set(map(point, board.get("optional", [])))
        if gaps is True or (gaps and not self.optional):
            self.optional = set(self.colour)
        self.most_gaps = len(self.optional) if isinstance(gaps, bool) else gaps
        self.outlines = {frozenset(map(point, entry["at"])) for entry in puzzle["pieces"] if "at" in entry}
        self._read_kinds([entry for entry in puzzle["pieces"] if "at" not in entry])
        self._nodes_left = most_nodes
        self._placements_from = cache(self._placements_from)
        self.classes = cache(self.classes)
        free = sorted(set(self.colour).difference(*self.outlines))
        self.packings = set(self._fill(free, frozenset(), self.most_gaps))

    def _read_kinds(self, entries):
        self.bounds, self.kind_named = {}, {}
        ranks = Counter()
        for entry in entries:
            shapes = orientations(entry, self.flat, self.geometry)
            ranks[shapes] += entry.get("distinct", False)
            kind = self.kind_named[entry["name"]] = (shapes, ranks[shapes] if entry.get("distinct") else 0)
            count = entry.get("count", 1)
            least, most = (0, 999) if count == "any" else count if isinstance(count, list) else (count, count)
            old = self.bounds.get(kind, (0, 0))
            self.bounds[kind] = (old[0] + least, old[1] + most)

    def _may_lie(self, colour, under):
        return (
            not colour
            or not under
            or (colour == under if self.fits is None else [colour, under] in self.fits)
        )

    def _fill(self, free, packing, gaps_left):
        self._nodes_left -= 1
        if self._nodes_left < 0:
            raise TooManyError
        used = Counter(kind for kind, _ in packing)
        if not free:
            if all(used[kind] >= least for kind, (least, _) in self.bounds.items()):
                yield packing
            return
        if free[0] in self.optional and gaps_left:
            yield from self._fill(free[1:], packing, gaps_left - 1)
        for kind, cells, painted_cells in self._placements_from(free[0]):
            if used[kind] < self.bounds[kind][1] and cells.issubset(free):
                rest = [cell for cell in free if cell not in cells]
                yield from self._fill(rest, packing | {(kind, painted_cells)}, gaps_left)

    def _placements_from(self, first):
        """Each way to lay a piece on the board with its lowest cell here."""
        placements = []
        for kind in self.bounds:
            for shape in kind[0]:
                step = difference(first, min(shape)[0])
                cells = {shifted(cell, step): colour for cell, colour in shape}
                if self.geometry.is_translation(step) and all(
                    c in self.colour and self._may_lie(paint, self.colour[c]) for c, paint in cells.items()
                ):
                    placements.append((kind, frozenset(cells), frozenset(cells.items())))
        return placements

    def moving_cells(self):
        return self.colour

    def _symmetries(self, up_to):
        geometry = self.geometry
        wanted = {"none": [0], "rotation": geometry.rotations_of(self.board), "mirror": geometry.motions}
        for motion in geometry.keeping_up.intersection(wanted[up_to]) if self.flat else wanted[up_to]:
            step = difference(min(self.board)[0], min(geometry.moved(self.board, motion))[0])
            image = {cell: shifted(geometry.image(cell, motion), step) for cell in self.moving_cells()}
            if (
                geometry.is_translation(step)
                and {(image[cell], colour) for cell, colour in self.board} == self.board
                and {image[cell] for cell in self.optional} == self.optional
                and {frozenset(map(image.get, outline)) for outline in self.outlines} == self.outlines
            ):
                kinds = {
                    kind: (frozenset(geometry.at_origin(geometry.moved(s, motion)) for s in kind[0]), kind[1])
                    for kind in self.bounds
                }
                yield image, kinds

    def classes(self, up_to):
        """For each packing, the set of the packings that count as the same."""
        symmetries = list(self._symmetries(up_to))
        classes = {}
        for packing in self.packings:
            if packing not in classes:
                images = (
                    frozenset(
                        (kinds[kind], frozenset((image[c], colour) for c, colour in cells))
                        for kind, cells in packing
                    )
                    for image, kinds in symmetries
                )
                same = frozenset(self.packings.intersection(images))
                classes |= dict.fromkeys(same, same)
        return classes

    def read(self, packing):
        """A packing in packsat's JSON form, without the pieces that the puzzle places."""
        loose = (piece for piece in packing["pieces"] if piece["name"] in self.kind_named)
        return frozenset((self.kind_named[piece["name"]], painted(piece)) for piece in loose)
