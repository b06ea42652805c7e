"""Runs searches on threads, and streams each one's progress and answer to its page as lines of JSON.

A search lives as long as its response: if the page goes away, the connection closes and the search stops.
"""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any, Literal

import packsat
from packsat.app.words import in_plain_words
from packsat.models.errors import LOGGER, InputError, NoAssemblyOrderError, TimeLimitError
from packsat.models.progress import Progress, progress_text

# A browser opens six connections to one server. Each search holds one, and the page needs the others.
MOST_SEARCHES = 4

_SECONDS_BETWEEN_LINES = 0.25
# A search that is compiling cannot stop, and the page need not wait for it. One that has reported progress
# may have something to show, so it is waited for.
_SECONDS_TO_STOP = 1.5


@dataclass(frozen=True)
class Answer:
    """Its `kind` keeps a proved "none" apart from what is "unknown", and both from a "refused" request."""

    kind: Literal["found", "none", "unknown", "refused"]
    headline: str
    detail: str = ""
    data: dict[str, Any] = field(default_factory=dict)


class Job:
    """What a search is given: its `cancel` event, and ways to tell the page how it goes."""

    def __init__(self) -> None:
        self.cancel = Event()
        self.notices: dict[str, None] = {}
        self.items: SimpleQueue[object] = SimpleQueue()  # such as packings, for the page to show at once
        self.share: float | None = None
        self.words = ""
        self.answer: Answer | None = None

    def progress(self, progress: Progress) -> None:
        self.share, self.words = progress.share, in_plain_words(progress_text(progress))

    def notice(self, notice: str) -> None:
        self.notices[in_plain_words(notice)] = None

    def run(self, search: Callable[["Job"], Answer]) -> None:
        try:
            with packsat.notices_to(self.notice):
                self.answer = search(self)
        except InputError as error:
            self.answer = Answer("refused", in_plain_words(str(error)))
        except NoAssemblyOrderError as error:
            self.answer = Answer("none", "There are no steps", in_plain_words(str(error)))
        except TimeLimitError as error:
            self.answer = not_known(str(error))
        except Exception as error:
            LOGGER.exception("packsat failed. This is a fault in the program.")
            self.answer = Answer("refused", "packsat failed. This is a fault in the program.", str(error))


def not_known(reason: str) -> Answer:
    return Answer("unknown", "Not known", in_plain_words(f"{reason}, which proves nothing"))


class Jobs:
    def __init__(self) -> None:
        self.running: dict[str, Job] = {}  # by the ticket that its page has chosen
        self.is_warming_up = False

    def status(self) -> dict[str, object]:
        return {"is_warming_up": self.is_warming_up, "searches": len(self.running)}

    def stop(self, ticket: str) -> None:
        if job := self.running.get(ticket):
            job.cancel.set()

    def stop_all(self) -> None:
        for ticket in list(self.running):
            self.stop(ticket)

    async def lines(
        self, ticket: str, search: Callable[[Job], Answer]
    ) -> AsyncGenerator[dict[str, object], None]:
        """Runs the search, and yields its state a few times a second. The last state has the answer."""
        job, ended, loop = Job(), asyncio.Event(), asyncio.get_running_loop()
        if len(self.running) >= MOST_SEARCHES or ticket in self.running:
            busy = f"{MOST_SEARCHES} searches are running already. Stop one, or wait for it."
            yield {"answer": Answer("refused", busy), "items": [], "notices": []}
            return

        def work() -> None:
            job.run(search)
            del self.running[ticket]
            if not loop.is_closed():
                loop.call_soon_threadsafe(ended.set)

        self.running[ticket] = job
        Thread(target=work, daemon=True).start()
        try:
            async for line in _states(job, ended):
                yield line
        finally:
            job.cancel.set()


async def _states(job: Job, ended: asyncio.Event) -> AsyncIterator[dict[str, object]]:
    started = last_wanted = time.monotonic()
    answer = None
    while answer is None:
        with suppress(TimeoutError):
            await asyncio.wait_for(ended.wait(), _SECONDS_BETWEEN_LINES)
        now, answer = time.monotonic(), job.answer if ended.is_set() else None
        if not job.cancel.is_set() or job.words:
            last_wanted = now
        elif answer is None and now - last_wanted > _SECONDS_TO_STOP:
            answer = not_known("the search was stopped")
        yield {
            "share": job.share,
            "words": job.words,
            "seconds": now - started,
            "items": [job.items.get() for _ in range(job.items.qsize())],
            "notices": list(job.notices),
            "answer": answer,
        }
