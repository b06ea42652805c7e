"""From the bytes of a file to plain lines, however an editor saved them."""

import codecs
import re
from contextlib import suppress

from packsat.models.errors import InputError

# The UTF-32 marks come first, because one of them begins like a UTF-16 mark.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_CODE_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)  # left by copying from a web page
_PLAIN = {
    "\r\n": "\n",
    **dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n"),
    **dict.fromkeys([*"\xa0\u202f\u205f\u3000", *map(chr, range(0x2000, 0x200B))], " "),
    **dict.fromkeys("\ufeff\u200b", ""),
}


def decode(data: bytes) -> str:
    for encoding in _likely_encodings(data):
        with suppress(UnicodeDecodeError):
            return data.decode(encoding)
    return data.decode("latin-1")


def tidy(text: str) -> str:
    """One kind of line end and one kind of space. Refuses what is not text."""
    text = text.removesuffix("\x1a")  # DOS ends a file with this mark
    for odd, plain in _PLAIN.items():
        text = text.replace(odd, plain)
    text = _CODE_FENCE.sub("", text)
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise InputError(f"line {line}: binary data (character {ord(control[0]):#04x}), not a puzzle")
    return text


def _likely_encodings(data: bytes) -> list[str]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return [encoding]
    # Without a mark, UTF-16 shows in the zero that goes with each plain letter.
    start = data[:200]
    for zeros, encoding in ((start[1::2], "utf-16-le"), (start[::2], "utf-16-be")):
        if zeros.count(0) > len(zeros) / 2:
            return [encoding]
    return ["utf-8", "cp1252"]
