"""The choices that shape a picture or file. Each format reads those that concern it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Style:
    colour: bool = False  # terminal colours in text formats
    open: str | None = None  # the one side through which pieces may go in; None allows all
    tunnels: bool = True
    unit: float = 18.0  # a cube's side in mm
    clearance: float = 0.3  # the gap between neighbouring pieces in mm
