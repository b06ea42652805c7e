"""All packings of a search as pictures, which for codes and JSON is far faster than drawing each."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

from packsat.decoders.records.bulk import BulkLines
from packsat.decoders.rendering import Renderer, blockers_text
from packsat.encoders.cover.model import Rows
from packsat.models.compression import compressed
from packsat.models.errors import InputError, TimeLimitError
from packsat.models.packing import Packing
from packsat.models.progress import ProgressCallback
from packsat.questions import search_for, suited_to
from packsat.search.buildable.building import none_by_slides
from packsat.search.enumeration import Enumeration
from packsat.search.one_packing import find_packing
from packsat.search.options import OptionValues
from packsat.search.plan import BoardPlan
from packsat.search.question import Question
from packsat.search.results import Count
from packsat.search.running.checkpoints.checkpoint import Checkpoint
from packsat.search.running.checkpoints.fingerprint import list_purpose
from packsat.search.running.checkpoints.partial_file import PartialFile
from packsat.search.running.job import LEFT_OUT
from packsat.search.running.ledger import Ledger
from packsat.search.verdict import explain

Shown = TypeVar("Shown")


class Listing:
    """Leaves out what cannot be built as asked. A time limit ends it quietly, so what it gave is kept."""

    def __init__(
        self,
        question: Question,
        options: OptionValues,
        renderer: Renderer,
        limit: int | None = None,
        progress: ProgressCallback | None = None,
        client: object = None,
    ) -> None:
        search = search_for(suited_to(renderer, question), "list", options, client)
        self._as_asked = search.but(replace(search.question, buildable=question.buildable))
        self._enumerate = partial(Enumeration, progress=progress, client=client)
        self.enumeration = self._enumerate(search)
        self._renderer, self._limit = renderer, limit
        self._purpose = list_purpose(renderer.name, renderer.style.open, renderer.gzip)
        self._bulk: dict[BoardPlan, BulkLines | None] = {}
        self.given = self.skipped = 0
        self.first_refusal = ""
        self.complete = False
        self.why_partial = ""  # the time limit, or packings with too many states

    def result(self) -> Count:
        return self.enumeration.counted(self.given, self.complete)

    def packings(self) -> Generator[Packing, None, None]:
        with closing(self._up_to_the_limit(self._packings_of, None)) as batches:
            yield from chain.from_iterable(batches)

    def pictures(self, ledger: Ledger | None = None) -> Generator[Sequence[str], None, None]:
        """Yields a few at a time, uncompressed."""
        return self._up_to_the_limit(self._pictures_of, ledger)

    def write_resumably(self, path: Path, checkpoint: Path) -> None:
        """Writes the list to a file beside `path`, which takes its place when the list is complete."""
        separator, name = self._renderer.format.separator, self._renderer.name
        if separator is None:
            raise InputError(f"`checkpoint` needs a format that goes into one file, which {name} does not")
        with closing(PartialFile(path, checkpoint)) as file, closing(Checkpoint(checkpoint, file)) as ledger:
            if self._purpose in ledger.stored_facts().values():  # the first release tried no slides for steps
                self.enumeration = self._enumerate(self._as_asked)
            with closing(self.pictures(ledger)) as batches:
                for pictures in batches:
                    text = (separator if file.packings else "") + separator.join(pictures)
                    file.append(compressed(text) if self._renderer.gzip else text.encode(), len(pictures))
            self.given = file.packings
            if self.complete:
                ledger.save()
                file.publish()

    def _up_to_the_limit(
        self, show: Callable[[BoardPlan, Rows], Iterator[Sequence[Shown]]], ledger: Ledger | None
    ) -> Generator[Sequence[Shown], None, None]:
        """Yields what `show` makes of each batch, and records how the list has ended."""
        try:
            with closing(self.enumeration.batches(ledger, self._purpose)) as batches:
                for shown in chain.from_iterable(show(plan, rows) for plan, rows in batches):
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

    def _packings_of(self, plan: BoardPlan, rows: Rows) -> Iterator[list[Packing]]:
        for packing in self.enumeration.decoded(plan, rows):
            if self._renderer.can_build(packing):
                yield [packing]
            else:
                self.first_refusal = self.first_refusal or blockers_text(packing, self._renderer.style.open)
                self.skipped += 1

    def _pictures_of(self, plan: BoardPlan, rows: Rows) -> Iterator[Sequence[str]]:
        bulk = self._bulk_for(plan)
        # If a row fails the check in bulk, the way below finds it again and names its fault.
        if bulk is not None and (lines := bulk.lines(rows)) is not None:
            yield lines
            return
        draw = replace(self._renderer, gzip=False)
        for packings in self._packings_of(plan, rows):
            yield [str(draw(packing)) for packing in packings]

    def _bulk_for(self, plan: BoardPlan) -> BulkLines | None:
        """Returns the quick writer of whole batches, or None if each packing must be drawn."""
        if plan not in self._bulk:
            name, question = self._renderer.name, self.enumeration.search.question
            shows_moves = self._renderer.wants_order or (question.buildable and name != "code")
            serves = question.start is None and not shows_moves and BulkLines.serves(plan.layout, name)
            self._bulk[plan] = BulkLines(plan.layout, name) if serves else None
        return self._bulk[plan]


def why_none(question: Question, options: OptionValues, stats: Mapping[str, float] | None) -> str:
    """Returns the reason that `solve` would give, for a question whose list has come out empty.

    The list's `stats` tell whether it left out packings that cannot be built. Without them, this searches.
    """
    search = search_for(question, "find", {**options, "up_to": "mirror"})
    try:
        has_packings = question.buildable and (find_packing(search) if stats is None else stats.get(LEFT_OUT))
    except TimeLimitError:  # the list has proved the no, and only its cause is open
        return "there is no packing that can be built by slides along the axes"
    return none_by_slides(question) if has_packings else explain(search)
