"""All packings of a search as pictures, for the command line."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from packsat.decoders.answers import Decoder
from packsat.decoders.records.bulk import BulkLines
from packsat.decoders.rendering import Renderer, blockers_text, compressed
from packsat.encoders.cover.model import Rows
from packsat.models.errors import InputError, InternalError, TimeLimitError
from packsat.models.packing import Packing
from packsat.search.enumeration import Search
from packsat.search.running.ledger import Ledger
from packsat.search.running.partial_file import PartialFile


class Listing:
    """Leaves out what cannot be built as asked. A time limit ends it quietly, so what it gave is kept."""

    def __init__(self, search: Search, renderer: Renderer, limit: int | None = None) -> None:
        self.search = search
        self._renderer = renderer
        self._limit = limit
        self._bulk: dict[Decoder, BulkLines | None] = {}
        self.given = self.skipped = 0
        self.first_refusal = ""
        self.complete = self.timed_out = False

    def packings(self) -> Generator[Packing, None, None]:
        try:
            with closing(self.search.packings()) as packings:
                for packing in filter(self._can_show, packings):
                    self.given += 1
                    yield packing
                    if self.given == self._limit:
                        return
            self.complete = True
        except TimeLimitError:
            self.timed_out = True

    def pictures(self, ledger: Ledger | None = None) -> Generator[Sequence[str], None, None]:
        """A few at a time, uncompressed."""
        purpose = f"{self._renderer.name} {self._renderer.style.open} {self._renderer.gzip}"
        try:
            with closing(self.search.batches(ledger or Ledger(), purpose)) as batches:
                for pictures in (each for decoder, rows in batches for each in self._drawn(decoder, rows)):
                    pictures = pictures[: self._limit and self._limit - self.given]
                    self.given += len(pictures)
                    yield pictures
                    if self.given == self._limit:
                        return
            self.complete = True
        except TimeLimitError:
            self.timed_out = True

    def write_resumably(self, path: Path, checkpoint: Path) -> None:
        """The list grows in a file beside `path`, and takes its place when it is complete."""
        from packsat.search.running.checkpoint import Checkpoint

        separator = self._renderer.format.separator
        if separator is None:
            raise InputError(
                f"--checkpoint needs a format that goes into one file, which {self._renderer.name} does not"
            )
        with closing(PartialFile(path, checkpoint)) as file, closing(Checkpoint(checkpoint, file)) as ledger:
            with closing(self.pictures(ledger)) as batches:
                for pictures in batches:
                    text = separator * bool(file.packings) + separator.join(pictures)
                    file.append(compressed(text) if self._renderer.gzip else text.encode(), len(pictures))
            self.given = file.packings
            if self.complete:
                ledger.save()
                file.publish()

    def _drawn(self, decoder: Decoder, rows: Rows) -> Generator[Sequence[str], None, None]:
        if bulk := self._bulk_for(decoder):
            if lines := bulk.lines(rows):
                yield lines
                return
            for row in rows.tolist():
                self.search.verified(decoder.packing(row))  # which names the fault
            raise InternalError(f"the {self.search.backend} back end gave a wrong packing")
        draw = replace(self._renderer, gzip=False)
        for row in rows.tolist():
            self.search.execution.mind_the_time()
            if self._can_show(packing := self.search.verified(decoder.packing(row))):
                yield [str(draw(packing))]

    def _bulk_for(self, decoder: Decoder) -> BulkLines | None:
        if decoder not in self._bulk:
            name = self._renderer.name
            plain = self.search.completion is None and not self._renderer.wants_order
            serves = plain and BulkLines.serves(decoder.layout, name)
            self._bulk[decoder] = BulkLines(decoder.layout, name) if serves else None
        return self._bulk[decoder]

    def _can_show(self, packing: Packing) -> bool:
        if self._renderer.can_build(packing):
            return True
        self.first_refusal = self.first_refusal or blockers_text(packing, self._renderer.style.open)
        self.skipped += 1
        return False
