"""Depth-first search that builds a tiling from the bottom up.

What is filled so far is described by its skyline: a row of ledges, each with a width and a height. A valley
is a ledge that is lower than both its neighbours. Some piece must lie in a valley's left corner, so the
search tries each piece there, in the narrowest valley.

    ####        ledges (4, 3), (3, 1) and (2, 2); the second is a valley, 3 wide and 1 deep
    ####...##
    #########
"""

from packsat.native.compiling import inlined, kernel
from packsat.native.words import Words

# A way is one orientation of a kind. These are the columns of `ways`, and the first two also of a skyline.
WIDTH, HEIGHT, KIND = range(3)
# The columns of `levels`, which has a row for each piece laid. `spare` is the area left for copies that are
# not needed.
LEDGES, VALLEY, CHOICES, TRIED, SPARE, LEVEL_COLUMNS = range(6)
UNOPENED = -1  # in place of the number of choices
# What a call ends with.
PAUSED, FOUND, EXHAUSTED = range(3)

_EXACT_SUMS = 63  # the lengths of rows are worked out below this, in the bits of one word


@kernel
def advance(
    ways: Words,
    left: Words,
    unneeded: Words,
    levels: Words,
    skylines: Words,
    choices: Words,
    depth: int,
    most_ledges: int,
    nodes: int,
) -> tuple[int, int, int, bool]:
    """Returns how it ended, the depth, the nodes not used, and whether `most_ledges` cut off a branch.

    Of each kind, `left` copies remain, and the last `unneeded` of those need not be used. A skyline has
    the board's walls as its first and last ledge.
    """
    has_cut = False
    while depth >= 0 and nodes > 0:
        level, skyline = levels[depth], skylines[depth]
        if level[CHOICES] == UNOPENED:
            if level[LEDGES] == 1 and skyline[1, HEIGHT] == skyline[0, HEIGHT]:
                return FOUND, depth, nodes, has_cut
            nodes -= 1
            has_cut |= _list_choices(ways, left, unneeded, level, skyline, choices[depth], most_ledges)
        else:
            left[ways[choices[depth, level[TRIED] - 1], KIND]] += 1
        if level[TRIED] == level[CHOICES]:
            depth -= 1
            continue
        way = ways[choices[depth, level[TRIED]]]
        level[TRIED] += 1
        depth += 1
        levels[depth, LEDGES] = _lay(way, skyline, level[LEDGES], level[VALLEY], skylines[depth])
        levels[depth, SPARE] = level[SPARE] - _spare_taken(way, left, unneeded)
        levels[depth, CHOICES] = UNOPENED
        left[way[KIND]] -= 1
    return (EXHAUSTED if depth < 0 else PAUSED), depth, nodes, has_cut


@inlined
def _list_choices(
    ways: Words, left: Words, unneeded: Words, level: Words, skyline: Words, choices: Words, most: int
) -> bool:
    """Lists the ways that fit the narrowest valley, flush ones first. Returns whether `most` cut any."""
    level[CHOICES] = level[TRIED] = 0
    ledges = level[LEDGES]
    valley = level[VALLEY] = _narrowest_valley(skyline, ledges)
    if not _has_area_for(valley, skyline, ways, left):
        return False
    rows, columns = _sums(ways, left, WIDTH), _sums(ways, left, HEIGHT)
    top = skyline[0, HEIGHT]
    for at in range(1, ledges + 1):
        if not _is_sum(top - skyline[at, HEIGHT], columns):
            return False
    has_cut, count, aligned = False, 0, 0
    for index in range(len(ways)):
        way = ways[index]
        beside, roof = skyline[valley, WIDTH] - way[WIDTH], skyline[valley, HEIGHT] + way[HEIGHT]
        if not (left[way[KIND]] and _is_sum(beside, rows) and _is_sum(top - roof, columns)):
            continue
        if _spare_taken(way, left, unneeded) > level[SPARE]:
            continue
        joins_left = roof == skyline[valley - 1, HEIGHT]
        joins_right = beside == 0 and roof == skyline[valley + 1, HEIGHT]
        saved_ledges = int(beside == 0) + int(joins_left) + int(joins_right)
        if ledges + 1 - saved_ledges > most:
            has_cut = True
            continue
        choices[count] = index
        if saved_ledges:
            choices[count], choices[aligned] = choices[aligned], index
            aligned += 1
        count += 1
    level[CHOICES] = count
    return has_cut


@inlined
def _narrowest_valley(skyline: Words, ledges: int) -> int:
    best = 0
    for at in range(1, ledges + 1):
        is_valley = skyline[at, HEIGHT] < min(skyline[at - 1, HEIGHT], skyline[at + 1, HEIGHT])
        if is_valley and (best == 0 or skyline[at, WIDTH] < skyline[best, WIDTH]):
            best = at
    return best


@inlined
def _has_area_for(valley: int, skyline: Words, ways: Words, left: Words) -> bool:
    """Returns whether the pieces that are narrow enough could fill the valley up to its lower neighbour."""
    width, floor = skyline[valley, WIDTH], skyline[valley, HEIGHT]
    deep = min(skyline[valley - 1, HEIGHT], skyline[valley + 1, HEIGHT]) - floor
    missing = width * deep
    for index in range(len(ways)):
        if ways[index, WIDTH] <= width:
            missing -= left[ways[index, KIND]] * ways[index, WIDTH] * min(ways[index, HEIGHT], deep)
            if missing <= 0:
                return True
    return False


@inlined
def _sums(ways: Words, left: Words, axis: int) -> int:
    """Returns a word with bit n set if the remaining pieces might make a row of length n."""
    sums = 1
    for index in range(len(ways)):
        if ways[index, axis] < _EXACT_SUMS:
            for _ in range(min(left[ways[index, KIND]], _EXACT_SUMS)):
                sums |= sums << ways[index, axis]
    return sums


@inlined
def _is_sum(length: int, sums: int) -> bool:
    return length >= _EXACT_SUMS or (length >= 0 and sums >> length & 1 == 1)


@inlined
def _spare_taken(way: Words, left: Words, unneeded: Words) -> int:
    """Returns the area that laying this way takes from `spare`, which is 0 for a needed copy."""
    return int(way[WIDTH] * way[HEIGHT]) if left[way[KIND]] <= unneeded[way[KIND]] else 0


@inlined
def _lay(way: Words, skyline: Words, ledges: int, valley: int, after: Words) -> int:
    """Writes the skyline with the piece in the valley's left corner, and returns its number of ledges."""
    count = 0
    for at in range(1, ledges + 1):
        width, height = skyline[at, WIDTH], skyline[at, HEIGHT]
        if at == valley:
            count = _append(after, count, way[WIDTH], height + way[HEIGHT])
            width -= way[WIDTH]
        if width:
            count = _append(after, count, width, height)
    after[0, HEIGHT] = after[count + 1, HEIGHT] = skyline[0, HEIGHT]
    return count


@inlined
def _append(skyline: Words, count: int, width: int, height: int) -> int:
    """Appends a ledge, joining it to the last if they are level. Returns the new number of ledges."""
    if count and skyline[count, HEIGHT] == height:
        skyline[count, WIDTH] += width
        return count
    skyline[count + 1, WIDTH], skyline[count + 1, HEIGHT] = width, height
    return count + 1
