"""One web page that works offline: play the steps of a packing, turn it, pull it apart, hide pieces.

This module fills `player/page.html` with the data of `web_data.py`, and with the player's style and scripts.
"""

import json
import re
from html import escape
from importlib.resources import files
from string import Template

from packsat.decoders.drawing.style import Style
from packsat.decoders.registry import OutputFile
from packsat.decoders.solid.web_data import Data, packing_data, puzzle_data
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle

_IMPORT = re.compile(r'^import \{[\w\s,]*\} from "\./(\w+\.js)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=const |class |function )", re.MULTILINE)


def draw(subject: Packing | Puzzle, style: Style) -> list[OutputFile]:
    data = packing_data(subject, style.open) if isinstance(subject, Packing) else puzzle_data(subject)
    return [OutputFile(_page(data))]


def _page(data: Data) -> str:
    return Template(_source("page.html")).substitute(
        title=escape(data["title"]),
        # Inside a script element, only "<" can end it or begin a comment.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        style=_source("player.css"),
        script=_joined("page.js", set()),
    )


def _joined(module: str, included: set[str]) -> str:
    """Returns a module with the text of those that it imports in place of its imports.

    Browsers do not let a page that is opened as a file import other files. Since the modules become one,
    no two of them may declare the same name at their top level.
    """
    if module in included:
        return ""
    included.add(module)
    return _IMPORT.sub(lambda found: _joined(found[1], included), _EXPORT.sub("", _source(module)))


def _source(name: str) -> str:
    return (files("packsat.decoders.solid") / "player" / name).read_text("utf-8")
