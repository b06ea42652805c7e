"""Solve and count packing puzzles: rectangles, polyominoes and polycubes.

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
    "formulas": ["encode"],
    "pictures": ["check", "read_packings", "render"],
    "puzzles": ["catalogue", "convert", "load", "loads"],
    "searches": ["Packings", "count", "packings"],
    "search.buildable": ["solve"],
    "search.comparison.set_ups": ["compare"],
    "search.estimation": ["Estimate", "estimate"],
    "search.optima.smallest_box": ["fit"],
    "search.optima.fullest": ["maximize"],
    "encoders.formulas.encodings": ["register_encoding"],
    "search.proofs": ["prove"],
    "search.results": ["STOP", "Count", "Optimum", "Result"],
    "models.errors": ["InputError", "InternalError", "NoAssemblyOrderError", "TimeLimitError"],
    "models.packing": ["Packing", "PlacedPiece"],
    "models.puzzle": ["Puzzle"],
    "search.running.ledger": ["Progress"],
}

if TYPE_CHECKING:
    from packsat.encoders.formulas.encodings import register_encoding as register_encoding
    from packsat.formulas import encode as encode
    from packsat.models.errors import (
        InputError as InputError,
        InternalError as InternalError,
        NoAssemblyOrderError as NoAssemblyOrderError,
        TimeLimitError as TimeLimitError,
    )
    from packsat.models.packing import Packing as Packing, PlacedPiece as PlacedPiece
    from packsat.models.puzzle import Puzzle as Puzzle
    from packsat.pictures import check as check, read_packings as read_packings, render as render
    from packsat.puzzles import catalogue as catalogue, convert as convert, load as load, loads as loads
    from packsat.search.buildable import solve as solve
    from packsat.search.comparison.set_ups import compare as compare
    from packsat.search.estimation import Estimate as Estimate, estimate as estimate
    from packsat.search.optima.fullest import maximize as maximize
    from packsat.search.optima.smallest_box import fit as fit
    from packsat.search.proofs import prove as prove
    from packsat.search.results import STOP as STOP, Count as Count, Optimum as Optimum, Result as Result
    from packsat.search.running.ledger import Progress as Progress
    from packsat.searches import Packings as Packings, count as count, packings as packings
else:
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"packsat.{home}"), name)
        raise AttributeError(f"module 'packsat' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
