"""The choices that shape a picture or file. Each format reads those that concern it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, fields

from packsat.models.errors import InputError, require_choice, shown

_LONGEST_BED = 100_000  # in mm
PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}  # in mm


@dataclass(frozen=True)
class Style:
    colour: bool = False  # terminal colours in text formats
    open: str | None = None  # the one side through which pieces may go in; None allows all
    tunnels: bool = True
    unit: float = 18.0  # a cube's side in mm
    clearance: float = 0.3  # the gap between neighbouring pieces in mm
    bed: tuple[float, ...] | None = None  # the width, depth and perhaps height of a bed or sheet, in mm
    with_box: bool = False
    slack: float = 0.3  # how far the box's walls stand back from the board's cells, in mm
    wall: float | None = None  # their thickness in mm; None: what suits a printer, or a cutter
    kerf: float = 0.15  # the width that a cutter's beam burns away, in mm
    thickness: float = 6.0  # the height of a flat puzzle's printed pieces, in mm
    paper: str = "a4"
    format: str = ""  # the format's name, for a module that serves several

    @property
    def is_for_printer(self) -> bool:
        """Returns whether the parts of a mesh are to be turned and laid out for printing."""
        return self.bed is not None or self.with_box

    def changed_options(self) -> list[str]:
        """Returns the names of the options that the user has changed. The colour suits every format."""
        changed = (field.name for field in fields(self) if getattr(self, field.name) != field.default)
        return [name for name in changed if name not in ("colour", "format")]


def paper_name(paper: str) -> str:
    """Returns the key of `PAPERS` for a name in any letter case."""
    require_choice("paper", paper.lower(), PAPERS)
    return paper.lower()


def bed_sides(bed: str | Iterable[float] | None) -> tuple[float, ...] | None:
    """Returns the sides in mm, from "220x220", "220 x 220 x 250 mm" or a list of numbers."""
    if bed is None:
        return None
    with suppress(TypeError, ValueError, OverflowError):
        parts = re.split("[x×*]", bed.lower().replace("mm", "")) if isinstance(bed, str) else bed
        sides = tuple(map(float, parts))
        if len(sides) in (2, 3) and all(0 < side <= _LONGEST_BED for side in sides):
            return sides
    raise InputError(
        f"`bed` takes two or three sides in mm, above 0 and up to {_LONGEST_BED}, "
        f"such as 220x220 or 220x220x250, not {shown(bed)}"
    )
