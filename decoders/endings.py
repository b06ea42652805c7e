"""What the ending of a file's name promises, so that no format is written under the name of another."""

from pathlib import Path

from packsat.decoders.registry import FORMATS
from packsat.models.errors import InputError

# The first ending of each is the one that messages suggest. A table has none of its own.
_ENDINGS = {
    "dimacs": (".cnf", ".dimacs"),
    "cpsat": (".pbtxt", ".textproto", ".txtpb"),
    "opb": (".opb",),
    "dlx": (".dlx",),
    "drat": (".drat", ".drup"),
    "csv": (".csv",),
}
# Endings of pictures that packsat cannot write, by the format that comes nearest.
_FOREIGN_PICTURES = {
    "png": ".jpg .jpeg .gif .bmp .tif .tiff .webp .avif .heic .ico",
    "pdf": ".ps .eps .doc .docx .odt .rtf .ppt .pptx .epub",
    "svg": ".ai .emf .wmf",
    "dxf": ".dwg .lbrn .lbrn2",
    "stl": ".obj .ply .off .amf .step .stp .iges .igs .scad .gcode",
    "vrml": ".x3d .gltf .glb .dae .fbx .blend",
    "html": ".mp4 .mov .avi .webm",
    "json": ".xls .xlsx .ods",
}
_FOREIGN = {
    "formulas": ".pbo .wbo .wcnf .qdimacs .icnf .knf .lp .mps .mzn .fzn .dzn .smt .smt2 .xcsp .aig .pb",
    "proofs": ".lrat .frat .grat .lrup .pbp .veripb .lfsc .alethe",
    "data": ".tsv .xml .yaml .yml .toml .xmpuzzle .tex .parquet .db .sqlite",
    "archives": ".zip .xz .bz2 .lzma .zst .7z .tar .tgz",
    **_FOREIGN_PICTURES,
}
TAKEN_ENDINGS = {
    *(ending for endings in _ENDINGS.values() for ending in endings),
    *(ending for endings in _FOREIGN.values() for ending in endings.split()),
    *(ending for format in FORMATS.values() for ending in format.endings),
}


def format_by_ending(path: Path | None, *choices: str) -> str:
    """Returns the choice that the file's ending stands for, or the first if it stands for none, like .txt.

    The ending of any other format is refused. Letter case and a last .gz do not count.
    """
    ending = "" if path is None else Path(path.name.lower().removesuffix(".gz")).suffix
    if ending not in TAKEN_ENDINGS:
        return choices[0]
    if named := next((choice for choice in choices if ending in _ENDINGS.get(choice, ())), None):
        return named
    offers = ", ".join(f"{_ENDINGS.get(choice, ['.txt'])[0]} for {choice}" for choice in choices)
    raise InputError(f"{ending} is the ending of another format; use {offers}", path)


def picture_by_ending(ending: str, is_format_named: bool) -> str | None:
    """Returns the name of the output format that has this ending, or None if it stands for none.

    The ending of a file that packsat cannot write is refused.
    """
    for nearest, foreign in _FOREIGN_PICTURES.items():
        if ending in foreign.split():
            instead = FORMATS[nearest].endings[0]
            raise InputError(f"packsat cannot write {ending} files; the nearest that it can is {instead}")
    name = next((name for name, format in FORMATS.items() if ending in format.endings), None)
    if name is None and ending in TAKEN_ENDINGS and not is_format_named:
        raise InputError(
            f"{ending} is the ending of another format; use .txt for a picture, or .json for data"
        )
    return name
