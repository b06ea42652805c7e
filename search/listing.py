"""All packings of a search as pictures, for the command line."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TypeVar

from packsat.decoders.answers import Decoder
from packsat.decoders.records.bulk import BulkLines
from packsat.decoders.rendering import Renderer, blockers_text, compressed
from packsat.encoders.cover.model import Rows
from packsat.models.errors import InputError, TimeLimitError
from packsat.models.packing import Packing
from packsat.search.enumeration import Enumeration
from packsat.search.plan import list_purpose
from packsat.search.results import Count
from packsat.search.running.checkpoint import Checkpoint
from packsat.search.running.job import LEFT_OUT
from packsat.search.running.ledger import Ledger
from packsat.search.running.partial_file import PartialFile

Shown = TypeVar("Shown")


class Listing:
    """Leaves out what cannot be built as asked. A time limit ends it quietly, so what it gave is kept."""

    def __init__(
        self, enumeration: Enumeration, renderer: Renderer, limit: int | None, is_only_for_steps: bool
    ) -> None:
        """`is_only_for_steps` means that the search takes buildable packings just because the format must."""
        self.enumeration = enumeration
        self._renderer = renderer
        self._limit = limit
        self._purpose = list_purpose(renderer.name, renderer.style.open, renderer.gzip)
        self._is_only_for_steps = is_only_for_steps
        self._bulk: dict[Decoder, BulkLines | None] = {}
        self.given = self.skipped = 0
        self.first_refusal = ""
        self.complete = False
        self.why_partial = ""  # the time limit, or packings with too many states

    def result(self) -> Count:
        return self.enumeration.counted(self.given, self.complete)

    def packings(self) -> Generator[Packing, None, None]:
        with closing(self._up_to_the_limit(self._packings_of, Ledger())) as batches:
            yield from chain.from_iterable(batches)

    def pictures(self, ledger: Ledger | None = None) -> Generator[Sequence[str], None, None]:
        """A few at a time, uncompressed."""
        return self._up_to_the_limit(self._pictures_of, ledger or Ledger())

    def write_resumably(self, path: Path, checkpoint: Path) -> None:
        """The list grows in a file beside `path`, and takes its place when it is complete."""
        separator = self._renderer.format.separator
        if separator is None:
            raise InputError(
                f"--checkpoint needs a format that goes into one file, which {self._renderer.name} does not"
            )
        with closing(PartialFile(path, checkpoint)) as file, closing(Checkpoint(checkpoint, file)) as ledger:
            if self._is_only_for_steps and self._purpose in ledger.stored_facts().values():
                self.enumeration.search.buildable = False  # an early release listed only straight orders
            with closing(self.pictures(ledger)) as batches:
                for pictures in batches:
                    text = (separator if file.packings else "") + separator.join(pictures)
                    file.append(compressed(text) if self._renderer.gzip else text.encode(), len(pictures))
            self.given = file.packings
            if self.complete:
                ledger.save()
                file.publish()

    def _up_to_the_limit(
        self, show: Callable[[Decoder, Rows], Iterator[Sequence[Shown]]], ledger: Ledger
    ) -> Generator[Sequence[Shown], None, None]:
        try:
            with closing(self.enumeration.batches(ledger, self._purpose)) as batches:
                for shown in chain.from_iterable(show(decoder, rows) for decoder, rows in batches):
                    if self._limit is not None:
                        shown = shown[: self._limit - self.given]
                    self.given += len(shown)
                    yield shown
                    if self.given == self._limit:
                        return
            self.complete = True
            if stuck := int(self.enumeration.search.budget.stats.get(LEFT_OUT, 0)):
                self.skipped, self.first_refusal = stuck, "no slides will do"
        except TimeLimitError as error:
            self.why_partial = str(error)

    def _packings_of(self, decoder: Decoder, rows: Rows) -> Iterator[list[Packing]]:
        for packing in self.enumeration.decoded(decoder, rows):
            if self._renderer.can_build(packing):
                yield [packing]
            else:
                self.first_refusal = self.first_refusal or blockers_text(packing, self._renderer.style.open)
                self.skipped += 1

    def _pictures_of(self, decoder: Decoder, rows: Rows) -> Iterator[Sequence[str]]:
        bulk = self._bulk_for(decoder)
        # If a row fails the check in bulk, the way below finds it again and names its fault.
        if bulk is not None and (lines := bulk.lines(rows)) is not None:
            yield lines
            return
        draw = replace(self._renderer, gzip=False)
        for packings in self._packings_of(decoder, rows):
            yield [str(draw(packing)) for packing in packings]

    def _bulk_for(self, decoder: Decoder) -> BulkLines | None:
        if decoder not in self._bulk:
            name, search = self._renderer.name, self.enumeration.search
            shows_moves = self._renderer.wants_order or (search.buildable and name != "code")
            plain = search.completion is None and not shows_moves
            serves = plain and BulkLines.serves(decoder.layout, name)
            self._bulk[decoder] = BulkLines(decoder.layout, name) if serves else None
        return self._bulk[decoder]
