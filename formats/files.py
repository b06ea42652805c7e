"""Writing a file so that it appears whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from packsat.models.errors import InputError


def require_writable(path: Path) -> None:
    """Finds a bad output before any work is done for it."""
    with reported(path):
        if path.is_dir():
            raise InputError(f"{path}: cannot be written: it is a folder")
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"{path}: cannot be written: it is read-only")
        if not is_stream(path):
            temporary = _temporary_beside(path)
            temporary.touch(exist_ok=False)
            temporary.unlink()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block ends without an error."""
    with reported(path):
        if is_stream(path):
            with path.open("wb") as stream:
                yield stream
            return
        temporary = _temporary_beside(path)
        try:
            with temporary.open("xb") as file:
                yield file
            if path.exists():
                shutil.copymode(path, temporary)
            temporary.replace(path.resolve())
        finally:
            temporary.unlink(missing_ok=True)


def write_atomically(path: Path, content: str | bytes) -> None:
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def is_stream(path: Path) -> bool:
    """A device or a pipe, which must be written to and never replaced."""
    return path.exists() and (not path.is_file() or str(path) in ("/dev/stdout", "/dev/stderr"))


@contextmanager
def reported(path: Path) -> Iterator[None]:
    """Turns the system's refusal to write into an InputError that names the file."""
    try:
        yield
    except OSError as error:
        if error.errno is None or isinstance(error, BrokenPipeError):
            raise
        raise InputError(f"{path}: cannot be written: {error.strerror}") from error


def _temporary_beside(path: Path) -> Path:
    return path.resolve().with_name(f".packsat-{secrets.token_hex(6)}.tmp")
