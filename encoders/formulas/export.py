"""A formula as a file for another solver, with comments that say what its variables mean."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import BinaryIO

from packsat.encoders.cover.literals import Variables
from packsat.encoders.formulas.cardinality import Clause
from packsat.encoders.formulas.joining import Joined
from packsat.encoders.formulas.shuffling import Shuffle
from packsat.models.errors import InputError
from packsat.models.lattice import Cell
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape, colour_map

_PROJECTED_PER_LINE = 20


@dataclass(frozen=True)
class Placement:
    """`variable` counts from 1. `piece` is the first name of the kind, or None for an empty cell."""

    variable: int
    piece: str | None
    shape: Shape
    sheet: tuple[int, ...]  # the size of the board

    @property
    def cells(self) -> tuple[Cell, ...]:
        return self.shape.cells


def placements_of(joined: Joined, shuffle: Shuffle | None = None) -> Iterator[Placement]:
    """Yields the placements in the model's order, which without a shuffle is that of their variables."""
    variables = _variables_of(joined, shuffle)
    for layout, offset in zip(joined.layouts, joined.offsets, strict=False):
        names = [*(kind.pieces[0].name for kind in layout.puzzle.kinds), None]  # last comes the gap
        for at, kind in enumerate(layout.model.kind_of.tolist()):
            yield Placement(variables[offset + at], names[kind], layout.shape_of(at), layout.board.size)


def _variables_of(joined: Joined, shuffle: Shuffle | None) -> Sequence[int]:
    return range(1, joined.model.placement_count + 1) if shuffle is None else shuffle.variables.tolist()


def variable_names(joined: Joined) -> Iterator[str]:
    """Yields a name for each placement, and then for each sheet's selector."""
    several = len(joined.layouts) > 1
    yield from (_name_of(placement, several) for placement in placements_of(joined))
    if several:
        yield from (f"sheet {_size_text(layout.board.size)}" for layout in joined.layouts)


def _name_of(placement: Placement, with_sheet: bool) -> str:
    """Returns a name such as "V3 on (0,0) (0,1) (1,0)", or for a box "I as 5x1 at (0,2)"."""
    shape, axes = placement.shape, len(placement.sheet)

    def point(cell: Cell) -> str:
        return f"({','.join(map(str, cell[:axes]))})"

    if placement.piece is None:
        return f"gap at {point(shape.origin)}"
    if isinstance(shape, Box):
        place = f"as {_size_text(shape.size[:axes])} at {point(shape.origin)}"
    else:
        colours = {cell: f":{colour}" for cell, colour in colour_map(shape).items()}
        place = "on " + " ".join(point(cell) + colours.get(cell, "") for cell in shape.cells)
    return f"{placement.piece} {place}" + (f" in {_size_text(placement.sheet)}" if with_sheet else "")


def _size_text(size: Sequence[int]) -> str:
    return "x".join(map(str, size))


def header_lines(joined: Joined, puzzle: Puzzle, encoding: str, banned: int) -> list[str]:
    """Returns the comments that open the file. Names are quoted as JSON, so that they stay on one line."""
    lines = [f"packsat formula, encoding {json.dumps(encoding)}, puzzle {json.dumps(puzzle.title)}"]
    if puzzle.rules:
        rules = json.dumps(list(map(str, puzzle.rules)))
        lines.append(f"The packings keep the rules {rules}. To draw or check an answer, give them again.")
    if banned:
        lines += [
            f"Symmetry is broken: {banned} placements are ruled out, as images of others.",
            "Every packing is a model, or an image of one under a rotation or reflection of the board.",
            "Some classes have several models, so their number is not a count of packings.",
        ]
    else:
        lines.append("No symmetry is broken: the models are all the packings, symmetric ones included.")
    if len(joined.layouts) != 1:
        lines.append(f"Of the sheets with the pieces' area, {len(joined.layouts)} can hold each piece.")
    return lines


def _meanings(joined: Joined, shuffle: Shuffle | None = None) -> Iterator[tuple[int, str]]:
    """Yields each variable that is no helper, with its meaning as JSON."""
    several = len(joined.layouts) > 1
    for placement in placements_of(joined, shuffle):
        shape, axes = placement.shape, len(placement.sheet)
        meaning: dict[str, object] = {"piece": placement.piece}
        if isinstance(shape, Box):
            meaning |= {"origin": shape.origin[:axes], "size": shape.size[:axes]}
        else:
            meaning["cells"] = [cell[:axes] for cell in shape.cells]
        if shape.colours:
            meaning["colours"] = shape.colours
        yield placement.variable, json.dumps(meaning | ({"sheet": placement.sheet} if several else {}))
    if several:
        selectors = _variables_of(joined, shuffle)[joined.offsets[-1] :]
        for variable, layout in zip(selectors, joined.layouts, strict=True):
            yield variable, json.dumps({"sheet": layout.board.size})


def write_dimacs(
    file: BinaryIO, comments: Iterable[str], clauses: Iterator[Clause], variables: Variables
) -> None:
    """Writes a CNF file. The clauses go to a temporary file first, as their number must precede them."""
    with TemporaryFile() as body:
        count = 0
        while batch := list(islice(clauses, 10_000)):
            body.write("".join([" ".join(map(str, [*clause, "0\n"])) for clause in batch]).encode())
            count += len(batch)
        file.writelines(f"c {line}\n".encode() for line in comments)
        file.write(f"p cnf {variables.count} {count}\n".encode())
        body.seek(0)
        copyfileobj(body, file)


def comments_on(joined: Joined, header: Sequence[str], shuffle: Shuffle | None = None) -> Iterator[str]:
    """Yields the comments of a DIMACS or OPB file: the header, the meanings and the projection set."""
    count, meanings = joined.model.placement_count, _meanings(joined, shuffle)
    yield from header
    if shuffle is not None and shuffle.seed is not None:
        yield f"It is shuffled by the seed {shuffle.seed}. To draw or check an answer, give that again."
        meanings = iter(sorted(meanings))
    yield f"The first {count} variables are the placements, and any others are helpers. Count models on the"
    yield 'projection set only. Each "var" is true if that piece lies there; a null piece is an empty cell.'
    yield from (f"var {variable} {meaning}" for variable, meaning in meanings)
    for word in ("p show", "ind"):  # model counters know one or the other
        for start in range(1, count + 1, _PROJECTED_PER_LINE):
            variables = range(start, min(start + _PROJECTED_PER_LINE, count + 1))
            yield f"{word} {' '.join(map(str, variables))} 0"


def write_cpsat(file: BinaryIO, joined: Joined, header: Sequence[str], proto_text: str) -> None:
    legend = (f"variable {variable - 1} {meaning}" for variable, meaning in _meanings(joined))
    for lines in (header, ["This is a CpModelProto. Variables that are not listed are helpers."], legend):
        file.writelines(f"# {line}\n".encode() for line in lines)
    file.write(proto_text.encode())


def write_dlx(file: BinaryIO, joined: Joined, header: Sequence[str], banned: Collection[int]) -> None:
    """Writes the input of Knuth's DLX programs. Copies of a piece give `least:most|item`, for DLX3."""
    model = joined.model
    primary, secondary, items = [f"c{cell}" for cell in range(model.cell_count)], [], {}
    for kind, placements in enumerate(model.by_item[model.cell_count :]):
        least, most = int(model.least[kind]), int(model.most[kind])
        if least == 0 and most >= len(placements):
            continue
        items[kind] = f"k{kind}"
        if (least, most) == (0, 1):
            secondary.append(items[kind])
        else:
            primary.append(items[kind] if least == most == 1 else f"{least}:{most}|{items[kind]}")
    if not primary:
        raise InputError("the board has no free cell, and a dlx file needs at least one item")
    ruled_out = set(banned)
    file.writelines(f"| {line}\n".encode() for line in header)
    file.write(
        b"| Items: c for a cell, k for a kind of piece. A comment before each option gives its meaning.\n"
    )
    all_items = [*primary, "|", *secondary] if secondary else primary
    file.write(f"{' '.join(all_items)}\n".encode())
    for variable, meaning in _meanings(joined):
        if variable - 1 not in ruled_out:
            kind = int(model.kind_of[variable - 1])
            option = [f"c{cell}" for cell in model.cells_of(variable - 1).tolist()]
            option += [items[kind]] if kind in items else []
            file.write(f"| {meaning}\n{' '.join(option)}\n".encode())
