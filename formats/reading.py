"""From a file's text to a draft: tells its format, and hands it to that format's reader."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from packsat.formats.draft import Draft, gather
from packsat.formats.drawn.letters import read_drawn_pieces
from packsat.formats.drawn.shapes import plain_lattice, read_picture
from packsat.formats.lists.cut_list import read_cut_list
from packsat.formats.lists.rectangles import read_rectangles
from packsat.formats.lists.table import find_table
from packsat.formats.named.sets import find_set
from packsat.formats.toml.reader import read_toml
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.errors import InputError, shown
from packsat.models.grids import SQUARE
from packsat.models.lattice import Lattice

# A section's header, or a key whose value is text, a list or a table. '[mm];[mm]' is a row of units.
_TOML_LINE = re.compile(
    r"""^[ \t]*+(\[\[?[ \t]*+["']?[a-z]++["']?[ \t]*+(\](?![,;\t] ?\[)|$)|[\w."']++[ \t]*+=[ \t]*+["'\[{])""",
    re.IGNORECASE | re.MULTILINE,
)
# Two numbers side by side, as in 2x3 or 2 3.
_SIDES = re.compile(r'\d"?[ \t]*+[x×*,;|][ \t]*+"?\d|\d[ \t]++\d')
_XML_START = re.compile(r"\s*+<")
_JSON_START = re.compile(r'(?:[\s\[]|//.*+)*+\{\s*+"[^"\n]*+"\s*+:')
# A row of marks such as 'X..', or of one letter such as 'AAA'.
_DRAWN_ROW = re.compile(r"^ *+(?:[#Xx*█■.]{2,}+|([A-Za-z])\1++|[A-Za-z]*+\.[A-Za-z.]++) *+$", re.MULTILINE)
_NUMBER_FIRST = re.compile(r"^[^\w\n]*+\d", re.MULTILINE)
_CAPTION = re.compile(r"^ *+[A-Z](?!(\w)\1)[a-z]{3,}+(?: \w++)*+:? *+$", re.MULTILINE)  # such as 'Piece 1'
_WRITE_TOML = 'write a TOML file, such as `convert("soma", "example.toml")` gives'


def as_draft(found: Draft | str) -> Draft:
    """Returns a draft as it is, and a text as the cut list or the rectangles that it holds."""
    if isinstance(found, Draft):
        return found
    if table := find_table(found):
        return read_cut_list(table)
    if is_drawing(found):
        raise InputError(
            f"it is a plain drawing, and a puzzle needs a board and pieces: {_WRITE_TOML}; "
            "a drawing without any words can also go to `pieces` or `board`"
        )
    return read_rectangles(found)


def draft_or_text(blocks: Iterator[str], problem: int | None = None) -> Draft | str:
    """Returns the draft of a TOML or BurrTools file, and the text of any other, which names no grid."""
    text = _beginning(blocks)
    if _XML_START.match(text):
        from packsat.formats.burrtools.reader import read_burrtools

        return read_burrtools(chain([text.lstrip()], blocks), problem)
    if len(text) > limits.FILE_BYTES:
        raise limits.TooLargeError(f"too large: it is over the limit of {limits.FILE_BYTES:,} characters")
    if problem is not None:
        raise InputError("`problem` is for BurrTools files, and this is not one")
    _refuse_json(text)
    return read_toml(text, find_set) if _TOML_LINE.search(text) else text


def toml_in(blocks: Iterator[str]) -> str | None:
    """Returns the text of a TOML file, and None for any other file or one that is too long."""
    text = _beginning(blocks)
    is_other = _XML_START.match(text) or _JSON_START.match(text) or len(text) > limits.FILE_BYTES
    return text if not is_other and _TOML_LINE.search(text) else None


def read_plain_pieces(text: str, grid: Lattice, one_layer: bool) -> Draft:
    """Returns the draft of a list of rectangles or a picture of pieces. `one_layer` describes the board."""
    if table := find_table(text):
        return read_cut_list(table)
    if _SIDES.search(text):
        if re.search(r"[x×*,;#]", text):
            return read_rectangles(text)
        if grid.is_cubic:
            return _sides_or_digits(text, one_layer)
    try:
        return _drawn_pieces(text, one_layer, plain_lattice(text, grid))
    except InputError:
        if caption := _CAPTION.search(text):
            raise InputError(
                f"{shown(caption[0].strip())} is a caption, and a plain drawing holds only marks: "
                f"draw each piece in its own letter, or {_WRITE_TOML}"
            ) from None
        raise


def read_plain_board(text: str, grid: Lattice) -> Board:
    return read_picture(text, plain_lattice(text, grid)).as_board()


def _beginning(blocks: Iterator[str]) -> str:
    """Returns the first block of XML, which is parsed as it comes, or else the text up to its limit."""
    text = ""
    for block in blocks:
        text += block
        if len(text) > limits.FILE_BYTES or ("<" in block and _XML_START.match(text)):
            break
    return text


def _refuse_json(text: str) -> None:
    if not _JSON_START.match(text):
        return
    if re.search(r'"size"\s*+:\s*+\[[\d\s,]*+\]\s*+,\s*+"pieces"', text):
        raise InputError(
            "it is a saved packing (JSON), not a puzzle; draw it, check it or give it as `start`"
        )
    raise InputError(
        "it is JSON, which is no format for puzzles; write sizes as CSV with a header such as "
        f"'name,width,height,quantity', or {_WRITE_TOML}"
    )


def is_drawing(text: str) -> bool:
    # A list of sides may have a rule of # as a comment, but no line of a drawing begins with a number.
    rows = [row[0].strip() for row in _DRAWN_ROW.finditer(text)]
    is_only_a_rule = len(set(rows)) == 1 and not rows[0].strip("#") and any(map(str.isdigit, text))
    return bool(rows) and not is_only_a_rule and not (_SIDES.search(text) or _NUMBER_FIRST.search(text))


def _drawn_pieces(text: str, one_layer: bool, lattice: Lattice = SQUARE) -> Draft:
    return Draft(gather(read_drawn_pieces(text, lattice, one_layer)))


def _sides_or_digits(text: str, one_layer: bool) -> Draft:
    """Returns the pieces of digits with spaces between them, read as sides or else as a picture."""
    try:
        sides = read_rectangles(text)
    except InputError:
        with suppress(InputError):
            return _drawn_pieces(text, one_layer)
        raise
    try:
        _drawn_pieces(text, one_layer=False)  # a blank line between sides does not make them a picture
    except InputError:
        return sides
    raise InputError(
        "it can be read in two ways: the digits may be sides, or draw pieces; write sides like 2x3, "
        "or draw with letters"
    )
