"""From the bytes of a file to plain lines, however an editor saved them."""

import re

from packsat.models.errors import InputError

# What editors save. Among all encodings, a file of a few lines gives too little to choose by.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "cp1252", "latin-1"]
ENCODINGS += ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_CODE_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)  # left by copying from a web page
_PLAIN = {
    "\r\n": "\n",
    **dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n"),
    **dict.fromkeys([*"\xa0\u202f\u205f\u3000", *map(chr, range(0x2000, 0x200B))], " "),
    **dict.fromkeys("\ufeff\u200b", ""),
}


def decode(data: bytes) -> str:
    import chardet  # slow to start, and the catalogue does not need it

    # Doubled, because chardet needs five characters to see UTF-16, and takes a last 'é' for cut-off UTF-8.
    sample = data * 2
    found = chardet.detect(
        sample, max_bytes=len(sample) + 1, include_encodings=ENCODINGS, prefer_superset=True
    )
    # Binary data has no encoding. It is decoded all the same, so that `tidy` can name the line.
    return data.decode(found["encoding"] or "cp1252", errors="replace")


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
