"""Reading and checking saved packings. The first line tells JSON, codes and a SAT solver's answer apart."""

import codecs
import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from packsat.decoders.records import code, json_lines
from packsat.models.errors import InputError
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.replay import first_fault_in_moves
from packsat.models.verifier import Verifier

File = str | os.PathLike[str]

_LONGEST_LINE = 64_000_000
_SOLVER_ANSWER = re.compile(r"(?:[csv]|SAT|UNSAT|INDET)(?:\s|$)")


def examined(puzzle: Puzzle, file: File, partial: bool = False) -> Iterator[tuple[str, Packing, str | None]]:
    """The place of each packing in the file, the packing, and its first fault."""
    verifier = Verifier(puzzle)
    name = "standard input" if file == "-" else os.fspath(file)
    try:
        for place, packing in _unverified(puzzle, file):
            if partial:  # someone may have deleted pieces from a saved packing, and left its moves
                packing = replace(packing, moves=None, level=None, given=())
            fault = verifier.first_fault(packing, partial) or first_fault_in_moves(packing)
            yield f"{name}: {place}", packing, fault
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except (UnicodeError, gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{name}: not a text file of packings, or a damaged one") from None
    except OSError as error:
        raise InputError(f"{name}: cannot be read: {error.strerror}") from None


def _unverified(puzzle: Puzzle, file: File) -> Iterator[tuple[str, Packing]]:
    with _opened(file) as text:
        lines = _lines(text)
        head = []
        for line in lines:
            head.append(line)
            if line.strip():
                break
        packings = _reader_for("".join(head).lstrip())(chain(head, lines), puzzle)
        first = next(packings, None)
        if first is None:
            raise InputError("it holds no packing")
        yield from chain([first], packings)


def _reader_for(first_line: str) -> Callable[[Iterable[str], Puzzle], Iterator[tuple[str, Packing]]]:
    if _SOLVER_ANSWER.match(first_line):
        from packsat.decoders.records import sat_answers  # it needs NumPy, which the others do without

        return sat_answers.read_packings
    return json_lines.read_packings if first_line.startswith(("{", "[")) else code.read_packings


def _lines(text: io.TextIOBase) -> Iterator[str]:
    while line := text.readline(_LONGEST_LINE):
        if len(line) == _LONGEST_LINE:
            raise InputError(f"a line is longer than {_LONGEST_LINE:,} characters")
        yield line


@contextmanager
def _opened(file: File) -> Iterator[io.TextIOBase]:
    """The first bytes tell whether the file is compressed, and whether it is UTF-16."""
    with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb") as raw:
        stream: io.BufferedReader[Any] = io.BufferedReader(raw)
        if stream.peek(2).startswith(b"\x1f\x8b"):
            stream = io.BufferedReader(gzip.GzipFile(fileobj=stream))
        wide = stream.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        yield io.TextIOWrapper(stream, "utf-16" if wide else "utf-8-sig")
