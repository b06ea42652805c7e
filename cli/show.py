"""The commands that need no search: `show`, `draw` and `check`."""

from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer

from packsat.cli.exits import Exit, leave, with_flags
from packsat.cli.options import Loader, PuzzleArgument, packings_text, puzzle_options, taking
from packsat.cli.output import LimitOption, Output, output_options
from packsat.formats.files import require_apart
from packsat.models.errors import InputError
from packsat.models.puzzle import Puzzle

PuzzleAndFile = Annotated[
    list[str],
    typer.Argument(
        metavar="[PUZZLE] FILE",
        help="The puzzle, unless --pieces gives it, and a file of packings (- for stdin).",
    ),
]
ShuffleOption = Annotated[
    int | None, typer.Option(metavar="SEED", help="For a solver's answer: the seed of 'encode --shuffle'.")
]


@taking(load=puzzle_options, output=output_options)
def show(puzzle: PuzzleArgument = None, *, load: Loader, output: Output) -> None:
    """Draw the pieces apart, and the board.

    Example: packsat show soma
    """
    loaded = load(puzzle, output.path)
    output.writer(loaded, shows_packing=False).write_one(loaded)


@taking(load=puzzle_options, output=output_options)
def draw(
    arguments: PuzzleAndFile,
    *,
    load: Loader,
    limit: LimitOption = None,
    shuffle: ShuffleOption = None,
    output: Output,
) -> None:
    """Draw saved packings or positions (JSON, codes or grids) in any format.

    Example: packsat draw soma packing.json --format steps
    """
    from packsat.pictures import packings_to_draw

    puzzle, file = _puzzle_and_file(arguments, load, output.path)
    writer = output.writer(puzzle)
    packings = islice(packings_to_draw(puzzle, file, shuffle), limit)
    first, *more = islice(packings, 2)
    if more:
        writer.write_many(chain([first], more, packings), limited=limit is not None)
    else:
        writer.write_one(first)


@taking(load=puzzle_options)
def check(arguments: PuzzleAndFile, *, load: Loader, shuffle: ShuffleOption = None) -> None:
    """Verify saved packings (JSON, codes or grids) without a search, and count the repeats.

    A repeat has the same pieces in the same places, in any order. Turned or mirrored packings are different.

    Example: packsat check soma packing.json
    """
    from packsat.formats.packings.reading import with_faults
    from packsat.formats.packings.repeats import Repeats

    puzzle, file = _puzzle_and_file(arguments, load)
    repeats, total, faulty = Repeats(puzzle), 0, 0
    for packing, fault in with_faults(puzzle, file, shuffle=shuffle):
        total += 1
        if fault:
            faulty += 1
            print(with_flags(str(fault)))
        else:
            repeats.add(packing)
    if faulty:
        leave(Exit.PROVED_NO, f"Faulty: {faulty} of {packings_text(total)}. {repeats.sentence()}".rstrip())
    print(f"OK: {packings_text(total)}, no fault. {repeats.sentence()}".rstrip())


def _puzzle_and_file(arguments: list[str], load: Loader, output: Path | None = None) -> tuple[Puzzle, str]:
    *puzzle, file = arguments
    if len(puzzle) > 1:
        raise InputError(f"expected PUZZLE and FILE, but got {len(arguments)} arguments")
    if puzzle == ["-"] and file == "-":
        raise InputError("the puzzle and the packings cannot both come from standard input")
    require_apart([output], [file])
    return load(puzzle[0] if puzzle else None, output), file
