"""Solve and count packing puzzles of squares, cubes, hexagons, triangles or balls.

The names in `__all__` are the public API. They are imported on first use, which keeps start-up short.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from packsat.models.puzzle import Drawable
from packsat.models.version import VERSION
from packsat.notebook import svg_for

__version__ = VERSION

Drawable.svg_painter = svg_for

_HOMES = {
    "comparisons": ["compare"],
    "formulas": ["encode", "prove", "register_encoding"],
    "pictures": ["check", "read_packings", "render"],
    "puzzles": ["catalogue", "convert", "dumps", "load", "loads"],
    "searches": ["count", "estimate", "fit", "hint", "maximize", "packings", "solve", "tally"],
    "models.errors": ["InputError", "InternalError", "NoAssemblyOrderError", "TimeLimitError"],
    "models.packing": ["Packing", "PlacedPiece"],
    "models.progress": ["Progress"],
    "models.puzzle": ["Puzzle"],
    "search.enumeration": ["Packings"],
    "search.hints.hint": ["Hint"],
    "search.tallies.table": ["Tally"],
    "search.results": ["STOP", "Count", "Estimate", "Optimum", "Result"],
}

if TYPE_CHECKING:
    from packsat.comparisons import compare as compare
    from packsat.formulas import encode as encode, prove as prove, register_encoding as register_encoding
    from packsat.models.errors import (
        InputError as InputError,
        InternalError as InternalError,
        NoAssemblyOrderError as NoAssemblyOrderError,
        TimeLimitError as TimeLimitError,
    )
    from packsat.models.packing import Packing as Packing, PlacedPiece as PlacedPiece
    from packsat.models.progress import Progress as Progress
    from packsat.models.puzzle import Puzzle as Puzzle
    from packsat.pictures import check as check, read_packings as read_packings, render as render
    from packsat.puzzles import (
        catalogue as catalogue,
        convert as convert,
        dumps as dumps,
        load as load,
        loads as loads,
    )
    from packsat.search.enumeration import Packings as Packings
    from packsat.search.hints.hint import Hint as Hint
    from packsat.search.results import (
        STOP as STOP,
        Count as Count,
        Estimate as Estimate,
        Optimum as Optimum,
        Result as Result,
    )
    from packsat.search.tallies.table import Tally as Tally
    from packsat.searches import (
        count as count,
        estimate as estimate,
        fit as fit,
        hint as hint,
        maximize as maximize,
        packings as packings,
        solve as solve,
        tally as tally,
    )
else:
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"packsat.{home}"), name)
        raise AttributeError(f"module 'packsat' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
