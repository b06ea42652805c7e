"""When two packings count as the same."""

from typing import Literal

from packsat.models.lattice import IDENTITY, Motion

UpTo = Literal["none", "rotation", "mirror"]


def merges(up_to: UpTo, motion: Motion) -> bool:
    """Whether the convention takes a packing and its image under the motion to be the same."""
    return motion == IDENTITY or up_to == "mirror" or (up_to == "rotation" and motion.is_rotation)
