"""Writing a file so that it appears whole or not at all, and never in the place of an input."""

import errno
import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path
from typing import BinaryIO

from packsat.models.compression import compressing
from packsat.models.errors import InputError


def require_writable(path: Path) -> None:
    """Finds a bad output before any work is done for it."""
    with reported(path):
        if path.is_dir():
            raise InputError("cannot be written: it is a folder", path)
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError("cannot be written: it is read-only", path)
        if not is_stream(path):
            temporary = _temporary_beside(path)
            temporary.touch(exist_ok=False)
            temporary.unlink()


def require_apart(outputs: Iterable[Path | None], inputs: Iterable[object]) -> None:
    """Refuses an output that is one of the inputs under any name. Inputs that are no files are skipped."""
    for output, name in product(outputs, inputs):
        if output is not None and isinstance(name, str | os.PathLike) and _is_same_file(output, name):
            raise InputError("cannot be written: it is also an input; choose another name", output)


def _is_same_file(output: Path, name: str | os.PathLike[str]) -> bool:
    with suppress(OSError, ValueError, RuntimeError, AttributeError):  # then there is no such file
        read = os.fstat(sys.stdin.fileno()) if name == "-" else Path(name).expanduser().stat()
        return output.is_file() and os.path.samestat(output.stat(), read)
    return False


@contextmanager
def compressing_by_name(path: Path) -> Iterator[BinaryIO]:
    """Gives a file as `replacing` does, which compresses its content if the name ends in .gz."""
    with replacing(path) as file, compressing(file, path.suffix.lower() == ".gz") as stream:
        yield stream


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Gives a file that takes the place of `path` if the block ends without an error."""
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


def write_set(path: Path, contents: Sequence[str | bytes]) -> list[Path]:
    """Writes one content to set.stl, or several to set-1.stl and so on, and returns the paths."""
    paths = [path]
    if len(contents) > 1:
        if is_stream(path):
            raise InputError(f"cannot be written: it is no file, and {len(contents)} are needed", path)
        paths = [numbered(path, number, "-") for number in range(1, len(contents) + 1)]
        for each in paths:
            require_writable(each)
    for each, content in zip(paths, contents, strict=True):
        write_atomically(each, content)
    return paths


def numbered(path: Path, number: int, mark: str = ".") -> Path:
    """Returns out.1.wrl for out.wrl, and out.1.wrl.gz for out.wrl.gz."""
    ending = "".join(path.suffixes[-2:] if path.suffix.lower() == ".gz" else path.suffixes[-1:])
    return path.with_name(f"{path.name.removesuffix(ending)}{mark}{number}{ending}")


def is_stream(path: Path) -> bool:
    """Returns whether it is a device or a pipe, which must be written to and never replaced."""
    return path.exists() and (not path.is_file() or str(path) in ("/dev/stdout", "/dev/stderr"))


@contextmanager
def reported(path: Path) -> Iterator[None]:
    """Turns the system's refusal to write into an InputError that names the file."""
    try:
        yield
    except OSError as error:
        if error.errno is None or isinstance(error, BrokenPipeError):
            raise
        if error.errno == errno.EINVAL and path.is_fifo():  # how Windows reports a closed pipe
            raise BrokenPipeError from error
        raise InputError(f"cannot be written: {error.strerror}", path) from error


def _temporary_beside(path: Path) -> Path:
    return path.resolve().with_name(f".packsat-{secrets.token_hex(6)}.tmp")
