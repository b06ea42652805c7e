"""From a file's content to a draft: unzips it, tells its format, and hands it to that format's reader."""

import gzip
import io
import re
import zlib
from contextlib import suppress

from packsat.formats.draft import Draft, gather
from packsat.formats.drawn.grid_signs import plain_lattice
from packsat.formats.drawn.letters import read_drawn_pieces
from packsat.formats.drawn.shapes import read_picture
from packsat.formats.lists.cut_list import read_cut_list
from packsat.formats.lists.rectangles import read_rectangles
from packsat.formats.lists.table import find_table
from packsat.formats.named.sets import find_set
from packsat.formats.text import decode, tidy
from packsat.formats.toml.reader import read_toml
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.errors import InputError
from packsat.models.grids import SQUARE
from packsat.models.lattice import Lattice

_GZIP_MARK = b"\x1f\x8b"
# A section's header, or a key whose value is text, a list or a table. '[mm];[mm]' is a row of units.
_TOML_LINE = re.compile(
    r"""^[ \t]*+(\[\[?[ \t]*+["']?[a-z]++["']?[ \t]*+(\](?![,;\t] ?\[)|$)|[\w."']++[ \t]*+=[ \t]*+["'\[{])""",
    re.IGNORECASE | re.MULTILINE,
)
# Two numbers side by side, as in 2x3 or 2 3.
_SIDES = re.compile(r'\d"?[ \t]*+[x×*,;|][ \t]*+"?\d|\d[ \t]++\d')


def read_puzzle(content: bytes | str, problem: int | None = None) -> Draft:
    text = _text_of(content)
    return _read_xml_or_toml(text, problem) or _read_table(text) or read_rectangles(text)


def draft_or_text(content: bytes | str) -> Draft | str:
    """TOML and BurrTools files name their grid. Any other stays text until the grid is known."""
    text = _text_of(content)
    return _read_xml_or_toml(text) or text


def read_plain_pieces(text: str, grid: Lattice, one_layer: bool) -> Draft:
    """A list of rectangles, or a picture of pieces. `one_layer` says that the board has no other."""
    if draft := _read_table(text):
        return draft
    if _SIDES.search(text):
        if re.search(r"[x×*,;#]", text):
            return read_rectangles(text)
        if grid.is_cubic:
            return _sides_or_digits(text, one_layer)
    return _drawn(text, one_layer, plain_lattice(text, grid))


def read_plain_board(text: str, grid: Lattice) -> Board:
    return read_picture(text, plain_lattice(text, grid)).as_board()


def _text_of(content: bytes | str) -> str:
    if len(content) > limits.FILE_BYTES:
        raise limits.TooLargeError(f"too large: it is over the limit of {limits.FILE_BYTES:,} bytes")
    if isinstance(content, str):
        return tidy(content)
    if not content.startswith(_GZIP_MARK):
        return tidy(decode(content))
    text = tidy(decode(_unzip(content)))
    if not _is_xml(text):
        raise InputError("it is gzip data, but not a BurrTools file; unzip it first")
    return text


def _unzip(data: bytes) -> bytes:
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            content = file.read(limits.FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"damaged gzip data: {error}") from None
    if len(content) > limits.FILE_BYTES:
        raise limits.TooLargeError(
            f"too large: unzipped, it is over the limit of {limits.FILE_BYTES:,} bytes"
        )
    return content


def _is_xml(text: str) -> bool:
    return text.lstrip().startswith("<")


def _read_xml_or_toml(text: str, problem: int | None = None) -> Draft | None:
    if _is_xml(text):
        from packsat.formats.burrtools.reader import read_burrtools

        return read_burrtools(text, problem)
    if problem is not None:
        raise InputError("--problem is for BurrTools files, and this is not one")
    return read_toml(text, find_set) if _TOML_LINE.search(text) else None


def _read_table(text: str) -> Draft | None:
    table = find_table(text)
    return read_cut_list(table) if table else None


def _drawn(text: str, one_layer: bool, lattice: Lattice = SQUARE) -> Draft:
    return Draft(gather(read_drawn_pieces(text, lattice, one_layer)))


def _sides_or_digits(text: str, one_layer: bool) -> Draft:
    """Digits with spaces between them are sides, or else a picture in which digits name the pieces."""
    try:
        sides = read_rectangles(text)
    except InputError:
        with suppress(InputError):
            return _drawn(text, one_layer)
        raise
    try:
        _drawn(text, one_layer=False)  # a blank line between sides does not make them a picture
    except InputError:
        return sides
    raise InputError(
        "it can be read in two ways: the digits may be sides, or draw pieces; write sides like 2x3, "
        "or draw with letters"
    )
