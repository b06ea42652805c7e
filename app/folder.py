"""The folder of the person's puzzles. The app reads and writes nowhere else.

A file's *version* is a checksum of its bytes. A save names the version that it builds on, and is refused if
the file has another by now.
"""

import os
import re
from contextlib import suppress
from hashlib import sha256
from itertools import chain, count
from pathlib import Path
from threading import RLock
from typing import NamedTuple

from packsat.formats.files import replacing, reported, require_writable
from packsat.formats.text import open_text
from packsat.models import limits
from packsat.models.errors import InputError, shown

_ENDINGS = (".toml", ".xmpuzzle")
_LONGEST_STEM = 50
_DEVICE_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\w")


class ChangedError(Exception):
    """The file has been changed or removed since it was read."""


class Stored(NamedTuple):
    text: str
    version: str  # "" if there is no such file


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = Path(os.path.expanduser(path)).resolve()  # noqa: PTH111 (Path's own raises for an unknown user)
        with reported(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
        self._lock = RLock()

    def names(self) -> list[str]:
        """Returns the names of the puzzle files, the last changed first. A link could lead elsewhere."""
        changed: dict[str, float] = {}
        with suppress(OSError):  # the folder may have been removed
            for path in self.path.iterdir():
                with suppress(OSError):
                    if path.suffix.lower() in _ENDINGS and path.name[0] != "." and not path.is_symlink():
                        changed |= {path.name: path.stat().st_mtime} if path.is_file() else {}
        return sorted(changed, key=changed.__getitem__, reverse=True)

    def puzzle_file(self, name: str) -> Path:
        """Returns the path of a listed puzzle. Only this turns a name from a request into a path."""
        if name not in self.names():
            raise InputError(f"there is no puzzle {shown(name)} in your folder")
        return self.path / name

    def position_file(self, puzzle: str) -> Path:
        """Returns the file for what lies on the table of a puzzle of the folder or of the catalogue."""
        return self._inside(".positions", f"{sha256(puzzle.encode()).hexdigest()[:32]}.json")

    def read(self, path: Path) -> Stored:
        if (content := _content_of(path)) is None:
            return Stored("", "")
        with open_text(content) as blocks:
            text = ""
            for block in blocks:
                limits.require_within(len(text := text + block), limits.FILE_BYTES, "characters")
        return Stored(text, _version_of(content))

    def save(self, path: Path, text: str, version: str) -> str:
        """Replaces the file of that version, and returns the new version. A save may safely be repeated."""
        with self._lock:
            now, new = _version_of(_content_of(path)), _version_of(text.encode())
            if now not in (version, new):
                raise ChangedError
            if now != new:
                self._write(path, text.encode())
            return new

    def add(self, title: str, content: bytes, ending: str = ".toml") -> str:
        """Writes a new file, and returns its name, which is like the title and suits every system."""
        stem = re.sub(r"[\W_]+", "-", title.casefold())[:_LONGEST_STEM].strip("-") or "puzzle"
        with self._lock:
            path = _unused(
                self.path / f"{stem}{'-puzzle' * bool(_DEVICE_ON_WINDOWS.fullmatch(stem))}{ending}"
            )
            self._write(path, content)
            # An earlier puzzle of this name may have left its position.
            with suppress(OSError, InputError):
                self.position_file(path.name).unlink()
        return path.name

    def name_of(self, content: bytes) -> str | None:
        """Returns the name of a puzzle file that has just this content, if there is one."""
        for name in self.names():
            with suppress(InputError):
                if _content_of(self.path / name) == content:
                    return name
        return None

    def remove(self, name: str) -> Path:
        """Moves the puzzle into a folder of removed ones, and returns its new path."""
        with self._lock:
            path, target = self.puzzle_file(name), _unused(self._inside("removed", name))
            with reported(target):
                target.parent.mkdir(exist_ok=True)
                return path.rename(target)

    def _inside(self, folder: str, name: str) -> Path:
        if (path := self.path / folder / name).resolve() != path:
            raise InputError("it is a link, and the app follows none", path)
        return path

    def _write(self, path: Path, content: bytes) -> None:
        with reported(path):
            path.parent.mkdir(parents=True, exist_ok=True)
        require_writable(path)
        with replacing(path) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())  # or a power cut could leave an empty file in the old one's place


def _content_of(path: Path) -> bytes | None:
    try:
        with path.open("rb") as file:
            content = file.read(limits.FILE_BYTES + 1)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path.name) from None
    limits.require_within(len(content), limits.FILE_BYTES, "bytes in a file")
    return content


def _version_of(content: bytes | None) -> str:
    return "" if content is None else sha256(content).hexdigest()


def _unused(path: Path) -> Path:
    """Returns the path, with a number in its name if it is taken."""
    choices = chain([path], (path.with_stem(f"{path.stem}-{number}") for number in count(2)))
    return next(each for each in choices if not os.path.lexists(each))
