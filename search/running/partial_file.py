"""The file in which a checkpointed list grows."""

import os
import zlib
from pathlib import Path
from typing import BinaryIO

from packsat.formats.files import is_stream, reported
from packsat.models.errors import InputError

_CHUNK = 1 << 20


class PartialFile:
    """A checkpoint stores its mark (length, checksum and number of packings), and can rewind it to that."""

    def __init__(self, path: Path, checkpoint: Path) -> None:
        self._path, self._partial = path, path.with_name(f"{path.name}.partial")
        if is_stream(path) or checkpoint.resolve() in (path.resolve(), self._partial.resolve()):
            raise InputError(f"{path}: with --checkpoint, the output must be a plain file of its own")
        self._file: BinaryIO | None = None
        self._length = self._checksum = self.packings = 0

    def append(self, content: bytes, packings: int) -> None:
        assert self._file is not None, "the checkpoint rewinds it first"
        with reported(self._partial):
            self._file.write(content)
        self._length += len(content)
        self._checksum = zlib.crc32(content, self._checksum)
        self.packings += packings

    def mark(self) -> str:
        return f"{self._length} {self._checksum} {self.packings}"

    def rewind(self, mark: str | None, finished: bool) -> None:
        """Drops what was written after the mark; with None, starts afresh."""
        self._length, self._checksum, self.packings = map(int, (mark or "0 0 0").split())
        with reported(self._partial):
            if self._length and not self._begins_as_marked(self._partial):
                is_published = finished and self._begins_as_marked(self._path)
                if is_published and self._path.stat().st_size == self._length:
                    return
                lost = self._path if finished else self._partial
                raise InputError(
                    f"{lost}: it no longer holds the packings that the checkpoint has recorded; "
                    "restore it, or delete the checkpoint to start again"
                )
            self._file = self._partial.open("ab")
            self._file.truncate(self._length)

    def sync(self) -> None:
        if self._file is not None:
            with reported(self._partial):
                self._file.flush()
                os.fsync(self._file.fileno())

    def publish(self) -> None:
        """Without packings there is nothing to put in the place of an older file."""
        if self._file is not None:
            self.close()
            with reported(self._path):
                if self._length:
                    self._partial.replace(self._path.resolve())
                else:
                    self._partial.unlink()

    def close(self) -> None:
        file, self._file = self._file, None
        if file is not None:
            with reported(self._partial):
                file.close()

    def _begins_as_marked(self, path: Path) -> bool:
        if not path.is_file() or path.stat().st_size < self._length:
            return False
        checksum = 0
        with path.open("rb") as file:
            for start in range(0, self._length, _CHUNK):
                checksum = zlib.crc32(file.read(min(_CHUNK, self._length - start)), checksum)
        return checksum == self._checksum
