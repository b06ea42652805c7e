"""The formats that a puzzle can be written in, by the ending of the file's name."""

from collections.abc import Callable

from packsat.formats.burrtools_writer import write_burrtools
from packsat.formats.toml_writer import write_toml
from packsat.models.puzzle import Puzzle

# A writer returns the file, and a phrase for each thing that the file does not keep.
Writer = Callable[[Puzzle], tuple[bytes, list[str]]]

WRITERS: dict[str, Writer] = {".toml": write_toml, ".xmpuzzle": write_burrtools}
