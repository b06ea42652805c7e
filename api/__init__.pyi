"""The public names, and where each is defined."""

from .challenges import cards as cards
from .comparisons import compare as compare
from .designs import design as design
from .exports import encode as encode, prove as prove, register_encoding as register_encoding
from .models.card import Card as Card
from .models.errors import (
    InputError as InputError,
    InternalError as InternalError,
    NoAssemblyOrderError as NoAssemblyOrderError,
    TimeLimitError as TimeLimitError,
    notices_to as notices_to,
)
from .models.packing import Packing as Packing, PlacedPiece as PlacedPiece
from .models.progress import Progress as Progress
from .models.puzzle import Puzzle as Puzzle
from .optima import fit as fit, maximize as maximize
from .pictures import check as check, read_packings as read_packings, render as render
from .puzzles import (
    catalogue as catalogue,
    convert as convert,
    dumps as dumps,
    load as load,
    loads as loads,
)
from .search.cards.deck import Cards as Cards
from .search.designing.designer import Design as Design, DesignProgress as DesignProgress
from .search.enumeration import Packings as Packings
from .search.hints.hint import Hint as Hint
from .search.results import (
    STOP as STOP,
    Count as Count,
    Estimate as Estimate,
    Optimum as Optimum,
    Result as Result,
)
from .search.tallies.table import Tally as Tally
from .searches import (
    count as count,
    estimate as estimate,
    hint as hint,
    packings as packings,
    solve as solve,
    tally as tally,
)

__version__: str
