"""The program of a worker process: units come in on standard input, and reports go out."""

import os
import pickle
import sys
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from threading import Thread

from packsat.search.running.job import Job, Unit
from packsat.search.running.process import replier

Requests = SimpleQueue[tuple[Sequence[Job] | None, Unit]]


def serve() -> None:
    requests: Requests = SimpleQueue()
    Thread(target=_perform, args=(requests, replier()), daemon=True).start()
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    except (EOFError, pickle.UnpicklingError):
        os._exit(0)  # the parent is gone, so stop even in the middle of a search


def _perform(requests: Requests, reply: Callable[[object], None]) -> None:
    jobs: Sequence[Job] = ()
    try:
        while True:
            new_jobs, unit = requests.get()
            jobs = new_jobs or jobs
            try:
                for report in jobs[unit.job].perform(unit.cube):
                    reply(report)
                reply(None)
            except Exception as error:
                reply(error)
    finally:
        os._exit(1)
