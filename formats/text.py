"""The one way to open an input: from a file's bytes to plain lines, however an editor saved them."""

import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

from packsat.models import limits
from packsat.models.errors import InputError, notify, shown

File = str | os.PathLike[str] | IO[str] | IO[bytes]  # "-" is standard input

# What editors save. Among all encodings, a file of a few lines gives too little to choose by.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "cp1252"]
_ENCODINGS += ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
_HEAD_BYTES = limits.FILE_BYTES + 1  # the encoding is told from so many, which hold a whole puzzle file
_BLOCK = 1 << 16  # characters
_LONGEST_LINE = 64_000_000
_GZIP_MARK = b"\x1f\x8b"
_DOCUMENTS = {
    b"{\\rtf": "a formatted document (RTF); save it as plain text (in TextEdit: Format, Make Plain Text)",
    b"PK\x03\x04": "a spreadsheet, a document or a zip archive; save it as CSV or plain text, or unzip it",
    b"\xd0\xcf\x11\xe0": "an Excel or Word file; save it as CSV or plain text",
    b"%PDF-": "a PDF document; copy its text into a plain text file",
    b"\x89PNG": "an image; type what it shows into a plain text file",
    b"\xff\xd8\xff": "an image; type what it shows into a plain text file",
}
# Most code pages agree on the signs that are left out. After a letter, they may be letters of DOS or a Mac.
_DOUBTFUL = re.compile("[^\x00-\x7f°·×\u2013-\u20ac]|(?<=[A-Za-z])(?![\u2019\u201d])[\u2013-\u20ac]")
_PLAIN_LINE = re.compile(rb"[ -~\t]*+\r?\n|[ -~\t]++")
_UNDECODED = re.compile("\ufffd")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_CODE_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)  # left by copying from a web page
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_PLAIN = {
    "\r\n": "\n",
    **dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n"),
    **dict.fromkeys([*"\xa0\u202f\u205f\u3000", *map(chr, range(0x2000, 0x200B))], " "),
    **dict.fromkeys("\ufeff\u200b", ""),
}


@contextmanager
def open_text(source: File | bytes, may_trickle: bool = False) -> Iterator[Iterator[str]]:
    """Gives the tidy text of a file or of its bytes, zipped or not, in blocks: a list may be huge.

    If the input `may_trickle` through a pipe, as a list from a slow search does, plain lines come at once.
    """
    try:
        with _binary(source) as file:
            yield _blocks_of(file, name_of(source), may_trickle and not file.seekable())
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"damaged gzip data: {error}") from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None


def _blocks_of(file: IO[bytes], name: str, trickles: bool) -> Iterator[str]:
    """Yields the tidy text. Lines of plain ASCII are the same in most encodings, so they need not wait."""
    import chardet  # slow to start, and the catalogue does not need it

    first, number = b"", 1
    while trickles and _PLAIN_LINE.fullmatch(first := file.readline(_BLOCK)):
        _refuse_documents(first)
        yield tidy(first.decode(), number)
        number += first.endswith(b"\n")
    data = _Previewed(first, file if first or not trickles else io.BytesIO())
    if data.head.startswith(_GZIP_MARK):
        data = _Previewed(b"", gzip.GzipFile(fileobj=io.BufferedReader(data)))
    _refuse_documents(data.head)
    # Doubled, because chardet needs five characters to see UTF-16, and takes a last 'é' for cut-off UTF-8.
    # Binary data has no encoding. It is decoded all the same, so that `tidy` names the line.
    found = chardet.detect(data.head * 2, max_bytes=_HEAD_BYTES, include_encodings=_ENCODINGS)
    encoding = (found["encoding"] or "Windows-1252").replace("ascii", "utf-8")
    text = io.TextIOWrapper(io.BufferedReader(data), encoding, errors="replace")
    yield from _with_notice(_tidy_blocks(text, number), encoding, name)


def name_of(source: File | bytes) -> str:
    """Returns what messages call the input."""
    if not isinstance(source, str | os.PathLike):
        return str(getattr(source, "name", "the text"))
    return "standard input" if os.fspath(source) == "-" else os.fspath(source) or "''"


def tidy(text: str, first_line: int = 1) -> str:
    """Returns the text with one kind of line end and one kind of space. Refuses what is not text."""
    text = text.removesuffix("\x1a")  # DOS ends a file with this mark
    for odd, plain in _PLAIN.items():
        text = text.replace(odd, plain)
    text = _TERMINAL_COLOUR.sub("", _CODE_FENCE.sub("", text) if "```" in text else text)
    if control := _CONTROL.search(text):
        line = first_line + text.count("\n", 0, control.start())
        raise InputError(f"binary data (character {ord(control[0]):#04x}), not text", f"line {line}")
    return text


def in_blocks(text: str) -> Iterator[str]:
    """Returns text that needs no decoding as `open_text` would give it."""
    text = tidy(text)
    return (text[start : start + _BLOCK] for start in range(0, len(text), _BLOCK))


def lines_of(blocks: Iterable[str]) -> Iterator[str]:
    """Yields the lines of an opened text, each with its line end."""
    unfinished: list[str] = []
    for block in blocks:
        *ends, rest = block.split("\n")
        for end in ends:
            yield "".join([*unfinished, end, "\n"])
            unfinished.clear()
        unfinished.append(rest)
        if sum(map(len, unfinished)) > _LONGEST_LINE:
            raise InputError(f"a line is longer than {_LONGEST_LINE:,} characters")
    if last := "".join(unfinished):
        yield last


class _Previewed(io.RawIOBase):
    """A stream whose `head` can be looked at before it is read. A pipe cannot be rewound."""

    def __init__(self, already_read: bytes, stream: Any) -> None:
        self.head: bytes = already_read + stream.read(_HEAD_BYTES - len(already_read))
        self._head = io.BytesIO(self.head)
        # A terminal that is read again after its end would wait for more.
        self._rest = stream if len(self.head) == _HEAD_BYTES else io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._head.readinto(buffer) or self._rest.readinto(buffer)


def _binary(source: File | bytes) -> AbstractContextManager[IO[bytes]]:
    if isinstance(source, bytes):
        return io.BytesIO(source)
    if not isinstance(source, str | os.PathLike):
        content = source.read()
        # The byte order mark leaves no doubt about the encoding.
        return io.BytesIO(content.encode("utf-8-sig", "replace") if isinstance(content, str) else content)
    if os.fspath(source) == "-":
        return nullcontext(sys.stdin.buffer) if sys.stdin else io.BytesIO()
    return Path(os.path.expanduser(source)).open("rb")  # noqa: PTH111 (Path's own raises for an unknown user)


def _refuse_documents(head: bytes) -> None:
    for mark, what in _DOCUMENTS.items():
        if head.startswith(mark):
            raise InputError(f"it is {what}")


def _tidy_blocks(text: IO[str], line: int) -> Iterator[str]:
    """Yields the tidy text in blocks, which end with a line unless it is very long. The first is `line`."""
    while block := text.read(_BLOCK) + text.readline(_BLOCK):
        block = tidy(block, line)
        line += block.count("\n")
        yield block


def _with_notice(blocks: Iterator[str], encoding: str, name: str) -> Iterator[str]:
    """Yields the same blocks, and says so once if some letters may have come out wrong."""
    is_unicode = encoding.lower().startswith("utf")
    for block in blocks:
        if doubt := (_UNDECODED if is_unicode else _DOUBTFUL).search(block):
            before, after = block[: doubt.start()][-20:], block[doubt.start() :][:20]
            word = re.split(r'[\s,;"<>]', before)[-1] + re.split(r'[\s,;"<>]', after)[0]
            how = f"read as {encoding}" if is_unicode else f"not Unicode, so it was read as {encoding}"
            notify(f"{name}: It is {how}, which gives {shown(word)}. If that is wrong, save it as UTF-8.")
            yield block
            break
        yield block
    yield from blocks
