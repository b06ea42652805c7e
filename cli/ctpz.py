"""The `ctpz` command: the c't puzzle, with the single-dash options of Eric Laroche's program."""

from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import packsat
from packsat.cli.exits import say
from packsat.cli.output import MOST_FILES
from packsat.cli.progress import Display
from packsat.cli.streams import reader_has_left
from packsat.formats.files import require_writable
from packsat.models.errors import warn_of_idle

if TYPE_CHECKING:
    from packsat.models.puzzle import Puzzle
    from packsat.search.options import OptionValues

HELP = {"context_settings": {"help_option_names": ["-?", "-help", "--help"]}}  # as in the original program


def ctpz(
    count: Annotated[
        bool, typer.Option("-count", help="Print the number of packings (the default).")
    ] = False,
    displayinput: Annotated[bool, typer.Option("-displayinput", help="Draw the pieces.")] = False,
    threads: Annotated[int | None, typer.Option("-threads", metavar="N", help="Default: all cores.")] = None,
    verbose: Annotated[bool, typer.Option("-verbose", help="Print each packing's number and code.")] = False,
    vrml: Annotated[bool, typer.Option("-vrml", help="Write ctpz.1.wrl, ctpz.2.wrl and so on.")] = False,
    limit: Annotated[
        int | None, typer.Option("-limit", min=1, metavar="N", help="Stop after N packings.")
    ] = None,
    backend: Annotated[
        str, typer.Option("-backend", metavar="NAME", help="auto, cpsat, pysat or bitset.")
    ] = "auto",
) -> None:
    """The puzzle of c't magazine, with the options of the program ctpz.

    Example: packsat ctpz -count -threads 4
    """
    from packsat.puzzles import from_catalogue

    puzzle = from_catalogue("ct")
    options: OptionValues = {"backend": backend, "threads": threads}
    if displayinput:
        unused = {"-verbose": verbose} | (
            {} if count else {"-threads": threads, "-backend": backend != "auto"}
        )
        for flag in filter(unused.get, unused):
            warn_of_idle(flag, "-displayinput only draws the pieces")
    if limit and (displayinput or not (verbose or vrml)):
        warn_of_idle("-limit", "it is for the packings that -verbose and -vrml write")
    if displayinput:
        print(packsat.render(puzzle, "vrml" if vrml else "iso"), end="")
    elif vrml:
        _write_files(puzzle, limit, verbose, options)
    if verbose and not (vrml or displayinput):
        _print_codes(puzzle, limit, options)
    elif count or not (vrml or displayinput):
        with Display(silent=False) as display:
            total = packsat.count(puzzle, progress=display, **options)
        print(int(total))


def _write_files(puzzle: "Puzzle", limit: int | None, verbose: bool, options: "OptionValues") -> None:
    require_writable(Path("ctpz.1.wrl"))
    with packsat.packings(puzzle, **options) as packings:
        for number, packing in enumerate(islice(packings, limit or MOST_FILES), 1):
            packsat.render(packing, output=f"ctpz.{number}.wrl")
            if verbose:
                print(f"#{number}", packsat.render(packing, "code"), end="")
    more = "" if limit else " These are only the first; ask for another number with -limit N."
    say(f"Wrote ctpz.1.wrl to ctpz.{packings.found}.wrl.{more}")


def _print_codes(puzzle: "Puzzle", limit: int | None, options: "OptionValues") -> None:
    from packsat.decoders.drawing.style import Style
    from packsat.decoders.rendering import Renderer
    from packsat.listing import Listing
    from packsat.questions import question_of

    listing = Listing(question_of(puzzle), options, Renderer("code", Style(), gzip=False), limit)
    with closing(listing.pictures()) as batches:
        for codes in batches:
            numbered = enumerate(codes, listing.given - len(codes) + 1)
            print("".join(f"#{number} {code}" for number, code in numbered), end="", flush=True)
            if reader_has_left():
                return
    if listing.complete:
        print(listing.given)
    else:
        say(f"Stopped at the limit of {limit} packings, so there is no count.")
