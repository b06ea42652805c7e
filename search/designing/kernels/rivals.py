"""Whether the pieces of a cut have a rival: a packing that is no image of the cut itself.

This is an exact cover of items, which are the cells and then the kinds of piece. The holes are copies of a
kind with one cell. Shapes and packings are compared by their hashes.
"""

from typing import NamedTuple

from packsat.native.compiling import inlined
from packsat.native.words import Words, lowest_bit, peek, peek_singly, poke
from packsat.search.designing.kernels.chance import hashed

# A placement's row has its kind, the sum of the marks of its cells, and then a bit for each of its items.
_KIND, _MARK, ITEMS = range(3)
# At each depth, the options lie together in the list of placements. Those before them are still possible.
_FIRST, _CHOSEN, _END = range(3)


class Packer(NamedTuple):
    points: Words  # for each rotation of the grid, the identity first: each turned cell as one number
    sorts: Words  # likewise, each turned cell's sort
    cell_at: Words  # the cell at each point, or -1
    marks: Words  # a random word for each cell's image under each symmetry of the board, rotations first
    rotations: int  # among those symmetries
    members: Words  # the cells of one piece
    shapes: Words  # for each piece and rotation, the hash of its shape
    images: Words  # the hash of each image of the cut
    left: Words  # the copies of each kind that are not placed
    placements: Words
    order: Words  # the numbers of the placements
    frames: Words
    free: Words  # a bit for each item that is not covered
    tallies: Words  # for each item, the placements that are still possible


@inlined
def _sort_into_kinds(packer: Packer, cut: Words) -> bool:
    """Fills in the hashes of the shapes and the copies of each kind. Returns whether any piece has a copy."""
    (rotations, cells), shapes, has_copies = packer.points.shape, packer.shapes, False
    for piece in range(len(shapes)):
        size, kind = _gather(packer.members, cut, piece), piece
        for rotation in range(rotations):
            points, lowest = packer.points[rotation], packer.members[0]
            for at in range(size):
                if points[packer.members[at]] < points[lowest]:
                    lowest = packer.members[at]
            shapes[piece, rotation] = packer.sorts[rotation, lowest]
            for at in range(size):
                shapes[piece, rotation] += hashed(points[packer.members[at]] - points[lowest])
            for other in range(piece):
                if shapes[other, 0] == shapes[piece, rotation]:
                    kind = min(kind, other)
        packer.left[piece] = 0
        packer.left[kind] += 1
        has_copies |= kind != piece
    packer.left[len(shapes)] = cut[cells + len(shapes)]
    return has_copies


@inlined
def _gather(members: Words, cut: Words, piece: int) -> int:
    """Lists the cells of the piece, and returns their number."""
    size = 0
    for cell in range(len(members)):
        members[size] = cell
        size += cut[cell] == piece
    return size


@inlined
def _mark(marks: Words, row: Words) -> int:
    """Returns the sum of the marks of a placement's cells."""
    total = 0
    for word in range(len(row) - ITEMS):
        bits = row[ITEMS + word]
        while bits:
            item = 64 * word + lowest_bit(bits)
            total += marks[item] if item < len(marks) else 0
            bits &= bits - 1
    return total


@inlined
def _place(packer: Packer, row: Words, kind: int, size: int, rotation: int, target: int) -> bool:
    """Writes the placement that has the first member on the target. Returns whether it is on the board."""
    points, first, item = packer.points[rotation], packer.members[0], len(packer.members) + kind
    if packer.sorts[rotation, first] != packer.sorts[0, target]:
        return False
    for word in range(len(row)):
        row[word] = 0
    row[_KIND], row[ITEMS + (item >> 6)] = kind, 1 << (item & 63)
    for at in range(size):
        point = points[packer.members[at]] - points[first] + packer.points[0, target]
        cell = packer.cell_at[point] if 0 <= point < len(packer.cell_at) else -1
        if cell < 0:
            return False
        row[ITEMS + (cell >> 6)] |= 1 << (cell & 63)
        row[_MARK] += packer.marks[0, cell]
    return True


@inlined
def _list_placements(packer: Packer, cut: Words) -> int:
    """Returns the number of placements. One piece keeps only one of each set that rotations make equal."""
    (rotations, cells), holes = packer.points.shape, len(packer.shapes)
    count, anchor = 0, -1
    for kind in range(holes):
        if packer.left[kind] == 1 and (anchor < 0 or cut[cells + kind] > cut[cells + anchor]):
            anchor = kind
    for kind in range(holes + 1):
        size = 1 if kind == holes else _gather(packer.members, cut, kind)
        for rotation in range(rotations if packer.left[kind] else 0):
            is_repeat = False
            for earlier in range(rotation):
                is_repeat |= kind == holes or packer.shapes[kind, earlier] == packer.shapes[kind, rotation]
            for target in range(0 if is_repeat else cells):
                if kind == holes:  # a hole takes the sort of any cell
                    packer.members[0] = target
                row = packer.placements[count]
                is_kept = _place(packer, row, kind, size, rotation, target)
                for symmetry in range(1, packer.rotations if kind == anchor else 0):
                    is_kept = is_kept and row[_MARK] <= _mark(packer.marks[symmetry], row)
                packer.order[count] = count
                count += is_kept
    return count


@inlined
def _hash_images(packer: Packer, cut: Words) -> None:
    sums = packer.tallies
    for symmetry in range(len(packer.marks)):
        for owner in range(len(packer.left)):
            sums[owner] = 0
        for cell in range(len(packer.members)):
            sums[cut[cell]] += packer.marks[symmetry, cell]
        packer.images[symmetry] = 0
        for piece in range(len(packer.shapes)):
            packer.images[symmetry] += hashed(sums[piece])


@inlined
def _is_image(packer: Packer, depth: int) -> bool:
    """Returns whether the chosen placements are an image of the cut."""
    digest, is_image = 0, False
    for at in range(depth):
        row = packer.placements[packer.order[packer.frames[at, _CHOSEN]]]
        digest += hashed(row[_MARK]) if row[_KIND] < len(packer.shapes) else 0
    for symmetry in range(len(packer.images)):
        is_image |= packer.images[symmetry] == digest
    return is_image


@inlined
def _keep_possible(packer: Packer, end: int) -> int:
    """Moves the placements that still fit to the front, tallies their items, and returns their number."""
    order, tallies, kept = packer.order, packer.tallies, 0
    for item in range(len(tallies)):
        poke(tallies, item, 0)
    for at in range(end):
        number, clashes = peek(order, at), 0
        row = packer.placements[number]
        for word in range(len(packer.free)):
            clashes |= peek_singly(row, ITEMS + word) & ~peek(packer.free, word)
        if not clashes:
            poke(order, at, peek(order, kept))
            poke(order, kept, number)
            kept += 1
            for word in range(len(packer.free)):
                bits = peek(row, ITEMS + word)
                while bits:
                    item = 64 * word + lowest_bit(bits)
                    poke(tallies, item, peek(tallies, item) + 1)
                    bits &= bits - 1
    return kept


@inlined
def _scarcest(packer: Packer) -> int:
    """Returns the free item with the fewest placements, or -1 if all are covered."""
    cells, scarcest, fewest = len(packer.members), -1, len(packer.order)
    for word in range(len(packer.free)):
        bits = packer.free[word]
        while bits:
            item = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            # Branching on a kind with several copies left would find each packing several times.
            if peek(packer.tallies, item) < fewest and (item < cells or packer.left[item - cells] == 1):
                scarcest, fewest = item, peek(packer.tallies, item)
    return scarcest


@inlined
def _set_options_aside(packer: Packer, item: int, end: int) -> int:
    """Moves the placements that cover the item to the end, and returns where they begin."""
    order, first = packer.order, end
    for at in range(end - 1 if packer.tallies[item] else -1, -1, -1):
        if packer.placements[order[at], ITEMS + (item >> 6)] >> (item & 63) & 1:
            first -= 1
            order[at], order[first] = order[first], order[at]
    return first


@inlined
def _toggle(free: Words, left: Words, row: Words, cells: int, change: int) -> None:
    """Lays a placement down if `change` is -1, and takes it back if it is 1."""
    for word in range(len(free)):
        free[word] ^= row[ITEMS + word]
    left[row[_KIND]] += change
    if left[row[_KIND]]:
        free[cells + row[_KIND] >> 6] |= 1 << (cells + row[_KIND] & 63)


@inlined
def has_rival(packer: Packer, cut: Words, allows_copies: bool, stop: Words) -> tuple[bool, int]:
    """Returns the answer, and the work that it took. The answer is also True for copies, or once stopped."""
    cells, frames = len(packer.members), packer.frames
    work = 8 * packer.points.size * len(packer.shapes)
    if _sort_into_kinds(packer, cut) and not allows_copies:
        return True, work // 8
    _hash_images(packer, cut)
    for word in range(len(packer.free)):
        packer.free[word] = 0
    for item in range(len(packer.tallies)):
        packer.free[item >> 6] |= (item < cells or packer.left[item - cells] > 0) << (item & 63)
    depth, end = 0, _list_placements(packer, cut)
    while not peek_singly(stop, 0):
        work += 4 * end + cells
        end = _keep_possible(packer, end)
        item = _scarcest(packer)
        if item < 0 and not _is_image(packer, depth):
            break
        first = end if item < 0 else _set_options_aside(packer, item, end)
        frames[depth, _FIRST], frames[depth, _CHOSEN], frames[depth, _END] = first, first, end
        while frames[depth, _CHOSEN] == frames[depth, _END]:
            if depth == 0:
                return False, work
            depth -= 1
            _toggle(
                packer.free, packer.left, packer.placements[packer.order[frames[depth, _CHOSEN]]], cells, 1
            )
            frames[depth, _CHOSEN] += 1
        _toggle(packer.free, packer.left, packer.placements[packer.order[frames[depth, _CHOSEN]]], cells, -1)
        depth, end = depth + 1, frames[depth, _FIRST]
    return True, work
