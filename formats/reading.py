"""Tells the formats apart by their content, and hands it to the right reader."""

import re

from packsat.formats.draft import Draft
from packsat.formats.rectangles import read_rectangles
from packsat.formats.text import decode, tidy
from packsat.formats.toml_reader import read_toml
from packsat.models import limits

_TOML = re.compile(r"""^[ \t]*+(\[\[?[ \t]*+["']?[a-z]|(title|board|pieces)\b[\w. \t]*+=)""", re.I | re.M)


def read_puzzle(content: bytes | str) -> Draft:
    limits.require_within(len(content), limits.FILE_BYTES, "bytes")
    text = tidy(decode(content) if isinstance(content, bytes) else content)
    return read_toml(text) if _TOML.search(text) else read_rectangles(text)
