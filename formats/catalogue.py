"""The puzzles that come with packsat, and what is known about them. No solver reads the latter."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import get_args

from packsat.formats.data_files import data_names, data_text
from packsat.models.convention import UpTo


@dataclass(frozen=True)
class Entry:
    """`counts` has the known counts by convention; `status` says how far they can be trusted."""

    name: str
    title: str
    counts: Mapping[UpTo, int] = field(hash=False)
    status: str
    source: str
    notes: str


def puzzle_names() -> list[str]:
    return data_names("puzzles")


def puzzle_text(name: str) -> str:
    return data_text(f"puzzles/{name}")


def entries() -> list[Entry]:
    return [
        Entry(
            name,
            tomllib.loads(puzzle_text(name))["title"],
            {up_to: int(known[up_to]) for up_to in get_args(UpTo) if up_to in known},
            known["status"],
            known["source"],
            known.get("notes", ""),
        )
        for name, known in tomllib.loads(data_text("known")).items()
    ]
