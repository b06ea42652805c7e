"""Stopping a checkpointed run in the middle."""

from running import run

from packsat.search.running.checkpoints.checkpoint import Checkpoint


class StopError(Exception):
    pass


def half_done(monkeypatch, *arguments, checkpoint="run.db", cubes=9):
    """Runs a command, and makes it fail once so many cubes have finished and the next has been written."""
    finish, left = Checkpoint.finish, iter(range(cubes, -1, -1))

    def finish_or_stop(self, *result):
        if next(left, None) == 0:
            raise StopError
        finish(self, *result)

    with monkeypatch.context() as patch:
        patch.setattr(Checkpoint, "finish", finish_or_stop)
        assert "StopError" in run(*arguments, "--checkpoint", checkpoint).stderr
