"""The one gzip writer. It stores no name or time stamp, so that equal content gives equal files."""

import gzip
import io
from contextlib import AbstractContextManager, nullcontext
from typing import BinaryIO, cast


def compressing(file: BinaryIO, wanted: bool = True) -> AbstractContextManager[BinaryIO]:
    """Returns a stream that compresses into the file, or the file itself if that is not wanted."""
    return cast(BinaryIO, gzip.GzipFile("", "wb", 6, file, mtime=0)) if wanted else nullcontext(file)


def compressed(content: str | bytes) -> bytes:
    with compressing(file := io.BytesIO()) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)
    return file.getvalue()
