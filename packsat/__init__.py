"""Solve and count packing puzzles: rectangles, polyominoes and polycubes.

The names in `__all__` are the public API. They are imported on first use, which keeps start-up short.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from packsat.models.version import VERSION

__version__ = VERSION

_HOMES = {
    "api.comparing": ["compare"],
    "api.converting": ["convert"],
    "api.encoding": ["encode"],
    "api.enumerating": ["Packings", "count", "packings"],
    "api.estimating": ["Estimate", "estimate"],
    "api.fitting": ["fit"],
    "api.loading": ["catalogue", "load", "loads"],
    "api.optimising": ["maximize"],
    "api.own_encodings": ["register_encoding"],
    "api.proving": ["prove"],
    "api.rendering": ["render"],
    "api.results": ["STOP", "Count", "Optimum", "Result"],
    "api.saved": ["check", "read_packings"],
    "api.solving": ["solve"],
    "models.errors": ["InputError", "InternalError", "NoAssemblyOrderError", "TimeLimitError"],
    "models.packing": ["Packing", "PlacedPiece"],
    "models.puzzle": ["Puzzle"],
    "solvers.progress": ["Progress"],
}

if TYPE_CHECKING:
    from packsat.api.comparing import compare as compare
    from packsat.api.converting import convert as convert
    from packsat.api.encoding import encode as encode
    from packsat.api.enumerating import Packings as Packings
    from packsat.api.enumerating import count as count
    from packsat.api.enumerating import packings as packings
    from packsat.api.estimating import Estimate as Estimate
    from packsat.api.estimating import estimate as estimate
    from packsat.api.fitting import fit as fit
    from packsat.api.loading import catalogue as catalogue
    from packsat.api.loading import load as load
    from packsat.api.loading import loads as loads
    from packsat.api.optimising import maximize as maximize
    from packsat.api.own_encodings import register_encoding as register_encoding
    from packsat.api.proving import prove as prove
    from packsat.api.rendering import render as render
    from packsat.api.results import STOP as STOP
    from packsat.api.results import Count as Count
    from packsat.api.results import Optimum as Optimum
    from packsat.api.results import Result as Result
    from packsat.api.saved import check as check
    from packsat.api.saved import read_packings as read_packings
    from packsat.api.solving import solve as solve
    from packsat.models.errors import InputError as InputError
    from packsat.models.errors import InternalError as InternalError
    from packsat.models.errors import NoAssemblyOrderError as NoAssemblyOrderError
    from packsat.models.errors import TimeLimitError as TimeLimitError
    from packsat.models.packing import Packing as Packing
    from packsat.models.packing import PlacedPiece as PlacedPiece
    from packsat.models.puzzle import Puzzle as Puzzle
    from packsat.solvers.progress import Progress as Progress
else:
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"packsat.{home}"), name)
        raise AttributeError(f"module 'packsat' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
