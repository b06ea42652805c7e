"""What the ending of a file's name promises, so that no format is written under the name of another."""

from pathlib import Path

from packsat.decoders.registry import FOREIGN_EXTENSIONS, FORMATS
from packsat.models.errors import InputError

# The first ending of each is the one that messages suggest. A table has none of its own.
_ENDINGS = {
    "dimacs": (".cnf", ".dimacs"),
    "cpsat": (".pbtxt", ".textproto", ".txtpb"),
    "dlx": (".dlx",),
    "drat": (".drat", ".drup"),
    "csv": (".csv",),
}
_FOREIGN = {
    "formulas": ".opb .pbo .wbo .wcnf .qdimacs .icnf .knf .lp .mps .mzn .fzn .dzn .smt .smt2 .xcsp .aig .pb",
    "proofs": ".lrat .frat .grat .lrup .pbp .veripb .lfsc .alethe",
    "data": ".tsv .xml .yaml .yml .toml .xmpuzzle .md .tex .parquet .db .sqlite",
    "archives": ".zip .xz .bz2 .lzma .zst .7z .tar .tgz",
    **FOREIGN_EXTENSIONS,
}
_TAKEN = {
    *(ending for endings in _ENDINGS.values() for ending in endings),
    *(ending for endings in _FOREIGN.values() for ending in endings.split()),
    *(ending for format in FORMATS.values() for ending in format.extensions),
}


def format_by_ending(path: Path | None, *choices: str) -> str:
    """Returns the choice that the name stands for. That is the first if it says nothing, as .txt does.

    The ending of any other format is refused. Letter case and a last .gz do not count.
    """
    ending = "" if path is None else Path(path.name.lower().removesuffix(".gz")).suffix
    if ending not in _TAKEN:
        return choices[0]
    if named := next((choice for choice in choices if ending in _ENDINGS.get(choice, ())), None):
        return named
    offers = ", ".join(f"{_ENDINGS.get(choice, ['.txt'])[0]} for {choice}" for choice in choices)
    raise InputError(f"{path}: {ending} is the ending of another format; use {offers}")
