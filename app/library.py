"""The requests that list, open, review and save puzzles and positions.

A puzzle is on one of two shelves: the "catalogue", or "mine", which is the folder.
"""

import json
from base64 import b64decode
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter

import packsat
from packsat.app.folder import ChangedError, Folder, Stored
from packsat.app.words import in_plain_words
from packsat.decoders.drawing.colours import palette_colour
from packsat.decoders.drawing.style import Style
from packsat.decoders.play_data import grid_data, table_data
from packsat.formats.grids import TYPED_GRIDS
from packsat.formats.named.puzzles import puzzle_names, puzzle_text
from packsat.formats.rules import FORMS
from packsat.formats.sketches import Part, Sketch, is_drawn, mirrored_part, read_sketch, write_sketch
from packsat.formats.values import folded
from packsat.models import limits
from packsat.models.errors import InputError, notify, require_choice, within
from packsat.models.grids import SIDES, SPHERE_ON_TRIANGLES
from packsat.models.lattice import Cell
from packsat.sketches import Review, as_editable, problems_in, review, sets_on

Shelf = Literal["catalogue", "mine"]
Data = dict[str, Any]

# Most people come with one of these in their hands.
_SHOWN_FIRST = [
    "kanoodle",
    "kanoodle-pyramid",
    "iq-puzzler-pro",
    "a-puzzle-a-day",
    "genius-square",
    "soma",
    "pentominoes-6x10",
    "bedlam",
    "six-piece-burr",
    "tetrahexes-coin",
    "hexiamonds-snowflake",
    "iq-puzzler-pro-pyramid",
]
_PIECES_AT_A_GLANCE = 4


@dataclass
class _Laid:
    name: str
    cells: list[Cell]


@dataclass
class _Position:
    """What the page relies on in a saved position."""

    pieces: list[_Laid]
    blocked: list[Cell]


class Library:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def basics(self) -> Data:
        """Returns what does not change while the app runs."""
        entries = {entry.name: entry for entry in packsat.catalogue()}
        catalogue = [entries[name] for name in dict.fromkeys([*_SHOWN_FIRST, *entries])]
        lattices = [*TYPED_GRIDS.values(), SPHERE_ON_TRIANGLES]
        return {
            "folder": str(self._folder.path),
            "catalogue": [{"name": it.name, "title": it.title, "about": it.description} for it in catalogue],
            "grids": {f"{it.name} {it.layers}".strip(): grid_data(it) for it in lattices},
            "measures": {name: getattr(Style, name) for name in ("unit", "clearance", "kerf", "thickness")},
            "sides": list(SIDES),
            "rules": {name: [fewest, min(most, limits.PIECES)] for name, (fewest, most, _) in FORMS.items()},
            "sets": {grid: sets_on(grid) for grid in TYPED_GRIDS},
        }

    def mine(self) -> list[str]:
        return self._folder.names()

    def glance(self, shelf: Shelf, name: str) -> Data:
        """Returns enough of a puzzle for a small picture, which shows nothing of a solution."""
        _, sketch = self._read(shelf, name)
        if sketch is None:
            return {"sketch": None, "colours": [], "pieces": 0}
        colours = list(map(palette_colour, range(_PIECES_AT_A_GLANCE)))
        counts = [piece.get("count", 1) for piece in sketch.pieces]
        short = replace(sketch, pieces=sketch.pieces[:_PIECES_AT_A_GLANCE])
        return {
            "sketch": short,
            "colours": colours,
            "pieces": sum(it if isinstance(it, int) else 1 for it in counts),
        }

    def open(self, shelf: Shelf, name: str) -> Data:
        """Returns the puzzle's file, its sketch if it is TOML, and what lies on its table."""
        (text, version), sketch = self._read(shelf, name)
        position: Data = {"value": None, "version": ""}
        # There may be none, and a damaged one must not lock the puzzle.
        with suppress(InputError, ValueError):
            saved, position["version"] = self._folder.read(self._folder.position_file(name))
            TypeAdapter(_Position).validate_json(saved)
            position["value"] = json.loads(saved)
        return {"text": text, "sketch": {"value": sketch, "version": version}, "position": position}

    def _read(self, shelf: Shelf, name: str) -> tuple[Stored, Sketch | None]:
        if shelf == "catalogue":
            require_choice("puzzle", name, puzzle_names())
            return Stored(puzzle_text(name), ""), read_sketch(puzzle_text(name))
        path = self._folder.puzzle_file(name)
        with within(name):
            stored = self._folder.read(path)
            return stored, read_sketch(stored.text) if path.suffix.lower() == ".toml" else None

    def review(self, sketch: Sketch) -> Review:
        found = review(sketch)
        return replace(
            found, fault=found.fault and replace(found.fault, cause=in_plain_words(found.fault.cause))
        )

    def mirrored(self, sketch: Sketch, index: int) -> Part:
        return mirrored_part(sketch, index)

    def expand(self, grid: str, section: Literal["board", "pieces"], key: str, value: str) -> Sketch:
        """Returns the sketch of a file that has only this key, such as a box or a set, to list its cells."""
        require_choice("key", key, ("box", "shape", "set"))
        header = "[board]" if section == "board" else "[[pieces]]"
        try:
            return read_sketch(f"grid = {json.dumps(grid)}\n{header}\n{key} = {json.dumps(value)}")
        except InputError as error:
            raise InputError(error.cause) from None  # the person has seen no such file

    def table(self, text: str) -> Data:
        return table_data(packsat.loads(text))

    def add(self, sketch: Sketch) -> str:
        """Saves a new puzzle, and returns its name."""
        return self._folder.add(sketch.title, _readable(sketch).encode())

    def save(self, name: str, value: Sketch, version: str) -> str:
        """Returns the new version."""
        if name not in self._folder.names() or not name.lower().endswith(".toml"):
            raise ChangedError
        if not is_drawn(value.board):
            # A file cannot hold a board without cells. It keeps its last one, and so that board's settings.
            # Another tab's board must not be taken, or this save could pass for a repeat of that tab's.
            with suppress(InputError):
                stored, last = self._read("mine", name)
                if stored.version == version and last and is_drawn(last.board):
                    value = replace(value, board=last.board, flat=last.flat)
        return self._folder.save(self._folder.puzzle_file(name), _readable(value), version)

    def save_position(self, name: str, value: Data, version: str) -> str:
        """Returns the new version."""
        if name not in puzzle_names():
            self._folder.puzzle_file(name)
        return self._folder.save(self._folder.position_file(name), json.dumps(value), version)

    def remove(self, name: str) -> str:
        """Returns where the file is now."""
        return str(self._folder.remove(name))

    def upload(self, file_name: str, content: str, problem: int | None = None) -> Data:
        """Copies a file into the folder. Of one with several problems, it first returns their number."""
        with within(file_name):
            data = b64decode(content + "==")
            if problem is None and (problems := problems_in(data)) > 1:
                return {"problems": problems}
            return {"name": self._copy_in(file_name, data, problem)}

    def first_puzzle(self, name: str) -> tuple[Shelf, str]:
        """Returns the shelf and name of the puzzle on the command line. One from elsewhere is copied in."""
        path = Path(name).expanduser()
        if not path.is_file():
            if name in self._folder.names():
                return "mine", name
            if folded(name) in puzzle_names():
                return "catalogue", folded(name)
            return "mine", self._copy_in("puzzle", packsat.dumps(name).encode())
        if path.resolve().parent == self._folder.path and path.resolve().name in self._folder.names():
            return "mine", path.resolve().name
        with within(name):
            copy = self._copy_in(path.name, path.read_bytes())
        notify(f"The app works on a copy, {self._folder.path / copy}. {name} stays as it is.")
        return "mine", copy

    def _copy_in(self, file_name: str, content: bytes, problem: int | None = None) -> str:
        editable, ending = as_editable(content, problem)
        title = f"{file_name.removesuffix('.gz').rsplit('.', 1)[0]} {problem or ''}"
        return self._folder.name_of(editable) or self._folder.add(title, editable, ending)


def _readable(sketch: Sketch) -> str:
    """Returns the sketch's file, once it is sure that the file opens again."""
    read_sketch(text := write_sketch(sketch))
    return text
