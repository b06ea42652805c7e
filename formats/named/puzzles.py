"""The catalogue of puzzles, and access to the data files that hold it and the sets."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import get_args

from packsat.models.lattice import UpTo

_DATA = files("packsat.formats") / "data"


@dataclass(frozen=True)
class Entry:
    """A puzzle of the catalogue. `counts` has its known counts, by convention.

    Their `status` is "confirmed" (by two independent programs), "published" or "proved". Without counts
    it is "solvable" or "unknown".
    """

    name: str
    title: str
    counts: Mapping[UpTo, int] = field(hash=False)
    status: str
    source: str
    notes: str
    description: str


def puzzle_names() -> list[str]:
    return data_names("puzzles")


def puzzle_text(name: str) -> str:
    return data_text(f"puzzles/{name}")


def catalogue_entries() -> list[Entry]:
    return [
        Entry(
            name,
            tomllib.loads(puzzle_text(name))["title"],
            {up_to: int(known[up_to]) for up_to in get_args(UpTo) if up_to in known},
            known["status"],
            known["source"],
            known.get("notes", ""),
            known["description"],
        )
        for name, known in tomllib.loads(data_text("known")).items()
    ]


@cache
def data_names(folder: str) -> list[str]:
    names = (entry.name for entry in (_DATA / folder).iterdir())
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


def data_text(name: str) -> str:
    return (_DATA / f"{name}.toml").read_text(encoding="utf-8")
