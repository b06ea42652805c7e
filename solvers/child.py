"""The program of a worker process: units come in on standard input, and reports go out."""

import os
import pickle
import sys
from collections.abc import Sequence
from queue import SimpleQueue
from threading import Thread
from typing import BinaryIO

import cloudpickle

from packsat.solvers.job import Job, Unit

Requests = SimpleQueue[tuple[Sequence[Job] | None, Unit]]


def main() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a solver prints must not mix with the replies
    requests: Requests = SimpleQueue()
    Thread(target=_serve, args=(requests, replies), daemon=True).start()
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    except (EOFError, pickle.UnpicklingError):
        os._exit(0)  # the parent is gone, so stop even in the middle of a search


def _serve(requests: Requests, replies: BinaryIO) -> None:
    def reply(message: object) -> None:
        cloudpickle.dump(message, replies)
        replies.flush()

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


if __name__ == "__main__":
    main()
