"""A formula as the lines of a file for another solver."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import BinaryIO

from packsat.encoders.cardinality import Clause
from packsat.encoders.formulations import Variables
from packsat.encoders.joining import Joined
from packsat.encoders.legend import meanings
from packsat.models.errors import InputError

_PROJECTED_PER_LINE = 20


def write_dimacs(
    file: BinaryIO, joined: Joined, header: Sequence[str], clauses: Iterator[Clause], variables: Variables
) -> None:
    """The clauses wait in a temporary file, since their number comes before them."""
    with TemporaryFile() as body:
        count = 0
        while batch := list(islice(clauses, 10_000)):
            body.write("".join([" ".join(map(str, [*clause, "0\n"])) for clause in batch]).encode())
            count += len(batch)
        file.writelines(f"c {line}\n".encode() for line in _dimacs_comments(joined, header))
        file.write(f"p cnf {variables.count} {count}\n".encode())
        body.seek(0)
        copyfileobj(body, file)


def _dimacs_comments(joined: Joined, header: Sequence[str]) -> Iterator[str]:
    count = joined.model.placement_count
    yield from header
    yield f"The first {count} variables are the placements, and any others are helpers. Count models on the"
    yield 'projection set only. Each "var" is true if that piece lies there; a null piece is an empty cell.'
    yield from (f"var {variable} {meaning}" for variable, meaning in meanings(joined))
    for word in ("p show", "ind"):  # model counters know one or the other
        for start in range(1, count + 1, _PROJECTED_PER_LINE):
            variables = range(start, min(start + _PROJECTED_PER_LINE, count + 1))
            yield f"{word} {' '.join(map(str, variables))} 0"


def write_cpsat(file: BinaryIO, joined: Joined, header: Sequence[str], proto_text: str) -> None:
    legend = (f"variable {variable - 1} {meaning}" for variable, meaning in meanings(joined))
    for lines in (header, ["This is a CpModelProto. Variables that are not listed are helpers."], legend):
        file.writelines(f"# {line}\n".encode() for line in lines)
    file.write(proto_text.encode())


def write_dlx(file: BinaryIO, joined: Joined, header: Sequence[str], banned: Collection[int]) -> None:
    """In the format of Knuth's DLX programs. Copies of a piece give `least:most|item`, which needs DLX3."""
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
    file.write(f"{' '.join([*primary, *['|'] * bool(secondary), *secondary])}\n".encode())
    for variable, meaning in meanings(joined):
        if variable - 1 not in ruled_out:
            kind = int(model.kind_of[variable - 1])
            option = [f"c{cell}" for cell in model.cells_of(variable - 1).tolist()]
            option += [items[kind]] if kind in items else []
            file.write(f"| {meaning}\n{' '.join(option)}\n".encode())
