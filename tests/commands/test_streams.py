"""Standard streams that are closed, full or unable to encode a character."""

import errno
import io
import os
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pytest
from running import app, run_program

from packsat.cli.exits import run_to_the_end

pytestmark = pytest.mark.usefixtures("in_scratch")

FAULTY = ["check", "domino.txt", "faulty.json"]


@pytest.fixture(autouse=True)
def files(in_scratch):
    Path("domino.txt").write_text("2 1")
    packing = '{"size": [2, 1], "pieces": [{"name": "Pièce \u0144", "cells": [[0, 0], [1, 0]]}]}'
    Path("faulty.json").write_text(packing, encoding="utf-8")


class FailingPipe(io.FileIO):
    """Fails with this error number until its descriptor is pointed elsewhere."""

    def __init__(self, number):
        reading, writing = os.pipe()
        os.close(reading)
        super().__init__(writing, "w")
        self.number, self.identity = number, os.fstat(writing)

    def write(self, content):
        if os.path.samestat(os.fstat(self.fileno()), self.identity):
            raise OSError(self.number, os.strerror(self.number))
        return len(content)


def run_with(arguments, encoding="utf-8", **failures):
    """The exit code and what reached each stream. Closing them fails if anything is still stuck."""
    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        sinks = {"stdout": io.BytesIO(), "stderr": io.BytesIO()}
        for name, sink in sinks.items():
            raw = io.BufferedWriter(FailingPipe(failures[name])) if name in failures else sink
            patch.setattr(sys, name, stack.enter_context(io.TextIOWrapper(raw, encoding)))
        with pytest.raises(SystemExit) as end:
            run_to_the_end(partial(app, arguments))
        return end.value.code, *(sink.getvalue().decode(encoding) for sink in sinks.values())


@pytest.mark.parametrize("error", [errno.EPIPE, errno.EINVAL, errno.ENOSPC])
def test_messages_that_cannot_be_written_change_nothing(error, tune):
    tune(seconds_before_log_line=0, seconds_between_updates=0)
    assert run_with(["count", "soma"], stderr=error)[:2] == (0, f"240{os.linesep}")
    assert run_with(["solve", "mutilated-chessboard"], stderr=error)[0] == 1
    assert run_with(["solve", "nothing"], stderr=error)[0] == 2
    assert run_with(["solve", "--nothing"], stderr=error)[0] == 2


@pytest.mark.parametrize("error", [errno.EPIPE, errno.EINVAL], ids=["unix", "windows"])
@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["solve", "soma", "--all", "-f", "code"], 0),
        (["encode", "soma"], 0),
        (["--help"], 0),
        (FAULTY, 1),
        (["solve", "soma", "--unique"], 1),
        (["count", "soma", "--json", "--time-limit", "0"], 3),
    ],
)
def test_a_reader_who_leaves_does_not_change_the_answer(error, arguments, code):
    result, _, messages = run_with(arguments, stdout=error)
    assert (result, "Error" in messages, "Listed" in messages) == (code, False, False)


@pytest.mark.parametrize(
    "arguments", [["count", "soma", "-q"], ["encode", "soma"], ["list"], ["--version"], FAULTY]
)
def test_a_result_that_cannot_be_written_is_exit_2(arguments):
    code, _, messages = run_with(arguments, stdout=errno.ENOSPC)
    assert (code, messages.count("standard output cannot be written")) == (2, 1)


def test_what_cannot_be_encoded_is_escaped():
    assert run_with(["list", "--sources"], "cp1252")[0] == 0
    code, faults, _ = run_with(FAULTY, "ascii")
    assert (code, r"Pi\xe8ce \u0144" in faults) == (1, True)


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="only here can a program start without a stream")
def test_streams_that_are_closed_from_the_start():
    def without(descriptor, *arguments):
        return run_program(*arguments, preexec_fn=partial(os.close, descriptor))

    result = without(2, *FAULTY)
    assert (result.returncode, len(result.stdout.splitlines())) == (1, 1)
    assert without(1, "show", "domino.txt").returncode == 2
    assert without(1, "show", "domino.txt", "-o", "out").returncode == 0
    assert without(0, "check", "domino.txt", "-").returncode == 2
