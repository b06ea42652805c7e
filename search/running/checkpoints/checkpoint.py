"""A ledger in an SQLite file, from which a stopped run resumes.

Table `meta` has a random id, the fingerprint of the search, the number of cubes and the mark of the output.
Table `cubes` has each cube as JSON and, once it is finished, its share as a fraction in text. A tally also
has a table `totals`, with the keys of each finished cube and their parts as JSON. Every row has a checksum.
"""

import hashlib
import json
import secrets
import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path

from packsat.encoders.tree.tree import Cube
from packsat.models.errors import InputError
from packsat.models.tuning import TUNING
from packsat.models.words import digits, from_digits
from packsat.search.running.checkpoints.fingerprint import EDITION
from packsat.search.running.checkpoints.partial_file import NOTHING_WRITTEN, PartialFile
from packsat.search.running.job import JobCube
from packsat.search.running.ledger import Ledger
from packsat.search.tallies.filing import PARTS, Totals

FORMAT_VERSION = 1

_CUBE_KEYS = ("chosen", "banned", "multiplicity", "anchors", "rivals", "weight")  # part of the format
_APPLICATION_ID = int.from_bytes(b"pkst")
_SMALLEST_DATABASE = 512
_TABLES = (
    "CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL, checksum TEXT NOT NULL)",
    "CREATE TABLE cubes (id INTEGER PRIMARY KEY, cube TEXT NOT NULL, share TEXT, checksum TEXT NOT NULL)",
)
_TOTALS_TABLE = "CREATE TABLE IF NOT EXISTS totals (id INTEGER PRIMARY KEY, totals TEXT, checksum TEXT)"


class Checkpoint(Ledger):
    """Locks the file until `close`. A file that is refused is left unchanged."""

    def __init__(self, path: Path, output: PartialFile | None = None, is_tally: bool = False) -> None:
        super().__init__()
        self._path, self._output, self._is_tally = path, output, is_tally
        self._fingerprint: Mapping[str, str] = {}
        self._unsaved: dict[int, Totals] = {}  # the finished cubes that are not yet in the file
        self._mark = ""
        self._is_frozen = False
        self._saved_at = time.monotonic()
        if path.is_file() and 0 < path.stat().st_size < _SMALLEST_DATABASE:
            raise self._refusal("it is not a checkpoint, or it is damaged")
        with self._reported():
            self._database = sqlite3.connect(path.absolute(), timeout=0, isolation_level=None)
        try:
            with self._reported():
                self._database.execute("PRAGMA locking_mode = EXCLUSIVE")
                self._database.execute("BEGIN EXCLUSIVE")
        except InputError:
            self._database.close()
            raise

    def stored_facts(self) -> Mapping[str, str]:
        with suppress(sqlite3.Error, UnicodeDecodeError):  # `resume` will report a damaged file
            return dict(self._database.execute("SELECT key, value FROM meta"))
        return {}

    def resume(self, fingerprint: Callable[[], Mapping[str, str]]) -> bool:
        self._fingerprint = fingerprint()
        with self._reported():
            has_tables = self._value("SELECT count(*) FROM sqlite_master")
            if not has_tables and not self._value("PRAGMA application_id"):
                return False
            meta = self._read()
        for key, value in self._fingerprint.items():
            if meta.get(key) != value:
                raise self._refusal(f"it belongs to another {key}")
        if self._is_tally:
            with self._reported():
                self._read_totals()
        self._mark = meta["mark"]
        if self._output:
            self._output.rewind(meta.get("id", ""), self._mark, finished=len(self.shares) == len(self.cubes))
        return True

    def begin(self, cubes: Sequence[JobCube]) -> None:
        super().begin(cubes)
        facts = {**self._fingerprint, "cubes": str(len(cubes)), "id": secrets.token_hex(8), **EDITION}
        if self._output:
            self._mark = NOTHING_WRITTEN
            self._output.rewind(facts["id"], self._mark)
        with self._reported():
            self._database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            self._database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            for table in _TABLES:
                self._database.execute(table)
            self._write(facts, {at: Counter() for at in range(len(cubes))})

    def finish(self, index: int, share: Fraction, totals: Totals) -> None:
        if self._is_frozen:
            return
        # In one statement, so that an interrupt cannot leave a finished cube with the mark of the one before.
        mark = self._output.mark() if self._output else ""
        self.shares[index], self._mark, self._unsaved = share, mark, self._unsaved | {index: totals}
        self.totals.update(totals)

    def leave_open(self) -> None:
        """Stops recording a list: it resumes from one point of its file, so later cubes are redone too."""
        self._is_frozen = self._output is not None

    def save_if_due(self) -> None:
        if time.monotonic() - self._saved_at > TUNING.seconds_between_saves:
            self.save()

    def close(self) -> None:
        try:
            self.save()
        finally:
            self._database.close()

    def save(self) -> None:
        if not self._unsaved:
            return
        if self._output:
            self._output.sync()
        with self._reported():
            if not self._database.in_transaction:
                self._database.execute("BEGIN")
            self._write({}, self._unsaved)
        self._unsaved, self._saved_at = {}, time.monotonic()

    def _write(self, meta: Mapping[str, str], cubes: Mapping[int, Totals]) -> None:
        facts = [_with_checksum(*fact) for fact in {**meta, "mark": self._mark}.items()]
        rows = [
            _with_checksum(at, _cube_text(self.cubes[at]), _share_text(self.shares.get(at))) for at in cubes
        ]
        self._database.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?, ?)", facts)
        self._database.executemany("INSERT OR REPLACE INTO cubes VALUES (?, ?, ?, ?)", rows)
        if tallied := [_with_checksum(at, _totals_text(totals)) for at, totals in cubes.items() if totals]:
            self._database.execute(_TOTALS_TABLE)
            self._database.executemany("INSERT OR REPLACE INTO totals VALUES (?, ?, ?)", tallied)
        self._database.execute("COMMIT")

    def _read(self) -> dict[str, str]:
        """Loads the cubes and their shares, and returns the table `meta`."""
        if self._value("PRAGMA application_id") != _APPLICATION_ID:
            raise self._refusal("it is a database of another program")
        if (version := self._value("PRAGMA user_version")) != FORMAT_VERSION:
            raise self._refusal(f"it has format {version}, and this packsat reads only {FORMAT_VERSION}")
        facts = self._database.execute("SELECT * FROM meta").fetchall()
        rows = self._database.execute("SELECT * FROM cubes ORDER BY id").fetchall()
        meta = {fact[0]: fact[1] for fact in facts}
        if (
            self._value("PRAGMA integrity_check") != "ok"
            or any(row != _with_checksum(*row[:-1]) for row in facts + rows)
            or meta.get("cubes") != str(len(rows))
            or "mark" not in meta
        ):
            raise self._refusal("it is damaged")
        self.cubes = [_cube_from(cube) for _, cube, _, _ in rows]
        self.shares = {index: _share_from(share) for index, _, share, _ in rows if share is not None}
        return meta

    def _read_totals(self) -> None:
        """Reads the tally one cube at a time, since all cubes' rows together may not fit into memory."""
        has_table = self._value("SELECT count(*) FROM sqlite_master WHERE name = 'totals'")
        for row in self._database.execute("SELECT * FROM totals") if has_table else ():
            if row != _with_checksum(*row[:-1]):
                raise self._refusal("it is damaged")
            self.totals.update({key: from_digits(parts) for key, parts in json.loads(row[1]).items()})
        if self.totals.total() != sum(self.shares.values()) * PARTS:
            raise self._refusal("it is damaged")

    def _value(self, query: str) -> object:
        return self._database.execute(query).fetchone()[0]

    def _refusal(self, cause: str) -> InputError:
        return InputError(f"cannot be used as the checkpoint: {cause}", self._path)

    @contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, UnicodeDecodeError) as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith("SQLITE_BUSY"):
                raise self._refusal("another run is using it") from error
            if name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
                raise self._refusal(f"it cannot be written ({error})") from error
            raise self._refusal(f"it is not a checkpoint, or it is damaged ({error})") from error


def _with_checksum(*values: object) -> tuple[object, ...]:
    return (*values, hashlib.sha256(json.dumps(values, default=repr).encode()).hexdigest()[:16])


def _share_text(share: Fraction | None) -> str | None:
    if share is None:
        return None
    return "/".join(map(digits, share.as_integer_ratio())).removesuffix("/1")


def _share_from(text: str) -> Fraction:
    numerator, _, denominator = text.partition("/")
    return Fraction(from_digits(numerator), from_digits(denominator or "1"))


def _totals_text(totals: Totals) -> str:
    return json.dumps({key: digits(parts) for key, parts in totals.items()}, separators=(",", ":"))


def _cube_text(each: JobCube) -> str:
    stored = {"board": each.job} | {key: getattr(each.cube, key) for key in _CUBE_KEYS}
    return json.dumps(stored, separators=(",", ":"))


def _cube_from(text: str) -> JobCube:
    stored = json.loads(text)
    stored |= {key: tuple(value) for key, value in stored.items() if isinstance(value, list)}
    return JobCube(stored["board"], Cube(**{key: stored[key] for key in _CUBE_KEYS}))
