"""The file in which a checkpointed list grows, and the claim that keeps other lists out of it.

The list for `all.code` grows in `all.code.partial`. Beside that, `all.code.partial.owner` has the id and the
name of its checkpoint, and is locked while a run writes. Only a complete, checked list becomes `all.code`.
"""

import os
import sys
import zlib
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from packsat.formats.files import is_stream, reported
from packsat.models.errors import InputError

NOTHING_WRITTEN = "0 0 0"

_CHUNK = 1 << 20


class PartialFile:
    """A list being written. A checkpoint stores its mark, and can rewind it to that."""

    def __init__(self, path: Path, checkpoint: Path) -> None:
        self._path, self._checkpoint = path, checkpoint
        self._partial = path.with_name(f"{path.name}.partial")
        self._owner = path.with_name(f"{path.name}.partial.owner")
        if is_stream(path) or checkpoint.resolve() in map(Path.resolve, (path, self._partial, self._owner)):
            raise InputError("with `checkpoint`, the output must be a plain file of its own", path)
        self._claim: BinaryIO | None = None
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
        """Returns the file's state as text: its length, checksum and number of packings."""
        return f"{self._length} {self._checksum} {self.packings}"

    def rewind(self, checkpoint_id: str, mark: str, finished: bool = False) -> None:
        """Claims the file for this checkpoint, and drops what was written after the mark."""
        self._length, self._checksum, self.packings = map(int, mark.split())
        with reported(self._partial):
            self._claim = _locked(self._owner, self._path)
            owner_id, _, owner = self._claim.read().decode(errors="replace").partition("\n")
            # A list without an owner file was copied, or begun by a release that gave checkpoints no id.
            is_unclaimed = not owner and (self._length > 0 or not checkpoint_id)
            checkpoint_id = checkpoint_id or self._checkpoint.name
            is_ours = owner_id == checkpoint_id or is_unclaimed
            is_waiting = is_ours and self._partial.exists()
            if finished and not is_waiting and (not self._length or self._is_the_list(self._path)):
                return  # an earlier run has published it
            if _size(self._partial) and not is_ours:
                whose = f"the checkpoint {owner}" if owner else "another checkpoint"
                raise InputError(
                    f"it holds the unfinished list of {whose}; "
                    "resume that, choose another output, or delete this file",
                    self._partial,
                )
            if self._length and not self._begins_as_marked(self._partial):
                raise self._loss_error(self._path if finished else self._partial)
            if not owner or owner_id != checkpoint_id:
                self._claim.truncate(0)
                self._claim.write(f"{checkpoint_id}\n{self._checkpoint}".encode(errors="replace"))
                os.fsync(self._claim.fileno())
            self._file = self._partial.open("ab")
            self._file.truncate(self._length)

    def sync(self) -> None:
        if self._file is not None:
            with reported(self._partial):
                self._file.flush()
                os.fsync(self._file.fileno())

    def publish(self) -> None:
        """Checks the list, and renames it to the output. An empty list leaves an older file in place."""
        if self._file is not None and self._length:
            self._close_list()
            with reported(self._path):
                if not self._is_the_list(self._partial):
                    raise self._loss_error(self._partial)
                self._partial.replace(self._path.resolve())

    def close(self) -> None:
        """Unlocks. The two files stay only if there is an unfinished list."""
        if self._claim is None:
            return
        with self._claim as claim:
            self._close_list()
            with suppress(OSError):
                if not _size(self._partial):
                    self._partial.unlink(missing_ok=True)
                if not (self._partial.exists() and _size(self._owner)):
                    if sys.platform == "win32":  # Windows deletes no file that is open
                        claim.close()
                    self._owner.unlink()

    def _close_list(self) -> None:
        file, self._file = self._file, None
        if file is not None:
            with reported(self._partial):
                file.close()

    def _loss_error(self, path: Path) -> InputError:
        return InputError(
            "it no longer holds the packings that the checkpoint has recorded; "
            f"restore it, or delete it and {self._checkpoint} to start again",
            path,
        )

    def _is_the_list(self, path: Path) -> bool:
        return _size(path) == self._length and self._begins_as_marked(path)

    def _begins_as_marked(self, path: Path) -> bool:
        if _size(path) < self._length:
            return False
        checksum = 0
        with path.open("rb") as file:
            for start in range(0, self._length, _CHUNK):
                checksum = zlib.crc32(file.read(min(_CHUNK, self._length - start)), checksum)
        return checksum == self._checksum


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def _locked(owner: Path, output: Path) -> BinaryIO:
    """Returns the owner file, open and locked. The system lifts the lock however the run ends."""
    file = owner.open("a+b", buffering=0)
    file.seek(0)
    with suppress(BlockingIOError, PermissionError, FileNotFoundError):
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if os.path.samestat(os.fstat(file.fileno()), owner.stat()):  # a run that just ended may delete it
            return file
    file.close()
    raise InputError(f"another run is writing its list to {owner.stem}; choose another output", output)
