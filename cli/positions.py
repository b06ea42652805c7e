"""Starting from pieces that already lie on the board: the option `--from`, and the `hint` command."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import packsat
from packsat.cli.exits import Exit, leave, say
from packsat.cli.options import (
    JsonOption,
    Loader,
    PuzzleArgument,
    SearchFlags,
    puzzle_options,
    search_options,
    taking,
)
from packsat.cli.output import Output, output_options
from packsat.formats.files import require_apart
from packsat.models import limits
from packsat.models.errors import InputError
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.puzzle import Puzzle

if TYPE_CHECKING:
    from packsat import Hint

FromOption = Annotated[
    Path | None,
    typer.Option(
        "--from",
        metavar="FILE",
        help="Start from this position: a picture like --format grid, with dots for free cells, or JSON.",
    ),
]


def position_in(file: Path | None, puzzle: Puzzle) -> Packing | None:
    from packsat.formats.packings.start import position_of

    return None if file is None else position_of(puzzle, file)


@taking(load=puzzle_options, output=output_options, flags=search_options)
def hint(
    puzzle: PuzzleArgument = None,
    *,
    load: Loader,
    from_: FromOption = None,
    as_json: JsonOption = False,
    output: Output,
    flags: SearchFlags,
) -> None:
    """Show one more piece, or which pieces to take back, and nothing else of the solution.

    Example: packsat hint kanoodle --from position.txt
    """
    if as_json and output.path is None and (output.format is not None or output.gzip):
        raise InputError("--json takes the standard output: give the picture an --output")
    require_apart([output.path], [from_])
    loaded = load(puzzle, output.path)
    writer = output.writer(loaded, default_format="grid")
    result = packsat.hint(loaded, start=position_in(from_, loaded), **flags.options)
    if as_json and result.status != "unknown":
        print(_json(result, 2 if loaded.flat else 3), flush=True)
    if result.position is not None and not (as_json and output.path is None):
        writer.write_found(result.position)
    flags.report(result)
    if result.status != "found":
        leave(Exit.PROVED_NO if result.status == "none" else Exit.STOPPED_EARLY, str(result))
    if not as_json:
        say(str(result))


def _json(result: "Hint", axes: int) -> str:
    def where(piece: PlacedPiece) -> dict[str, object]:
        shape = piece.shape
        if shape.volume > limits.CELLS:  # as in a packing's JSON
            return {"origin": shape.origin[:axes], "size": shape.size[:axes]}
        return {"cells": [cell[:axes] for cell in shape.cells]}

    facts = {
        "completions": result.completions,
        "take_back": [piece.name for piece in result.take_back],
        "take_back_cells": [each.get("cells", each) for each in map(where, result.take_back)],
        "place": result.place and {"name": result.place.name, **where(result.place)},
        "remaining": result.remaining,
        **({"advice": result.advice} if result.advice else {}),
    }
    return json.dumps(facts)
