"""Starts the app: its folder, its port, its secret address, and the compile in the background."""

import errno
import secrets
import socket
import sys
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Self
from urllib.parse import quote

import uvicorn

import packsat
from packsat.app.folder import Folder
from packsat.app.guard import Guard
from packsat.app.jobs import Jobs
from packsat.app.library import Library
from packsat.app.routes import routes_for
from packsat.models.errors import LOGGER, InputError

_LOOPBACK = "127.0.0.1"
# A browser keeps unsaved changes by port, so a restart should get the same one.
_USUAL_PORT = 8417
# A search that plans or compiles in Python lets a request have the interpreter after so many seconds.
_SWITCH_INTERVAL = 0.001


class App:
    """It listens from the start, and answers once it is `run`. Its `address` opens the `puzzle`, if any."""

    def __init__(self, folder: Path, port: int | None = None, puzzle: str | None = None) -> None:
        self._socket = _listening(port)
        self.folder, self.jobs = Folder(folder), Jobs()
        self.library = Library(self.folder)
        port, secret = self._socket.getsockname()[1], secrets.token_urlsafe(24)
        screen = "" if puzzle is None else "#/{}/{}/".format(*map(quote, self.library.first_puzzle(puzzle)))
        self.address = f"http://{_LOOPBACK}:{port}/{secret}/{screen}"
        guarded = Guard(routes_for(self.library, self.jobs, secret), port, secret)
        config = uvicorn.Config(
            guarded, log_config=None, access_log=False, lifespan="off", ws="none", proxy_headers=False
        )
        self.server = _Server(config, self.jobs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    def run(self) -> None:
        """Serves until Ctrl-C."""
        sys.setswitchinterval(_SWITCH_INTERVAL)
        self.jobs.is_warming_up = True
        Thread(target=self._warm_up, daemon=True).start()
        self.serve()

    def serve(self) -> None:
        self.server.run([self._socket])

    def _warm_up(self) -> None:
        """Runs a small search of each kind, the likeliest first, which compiles or loads its kernels."""
        try:
            with packsat.notices_to(LOGGER.warning), suppress(packsat.TimeLimitError):
                position = packsat.hint("kanoodle", threads=1).position
                packsat.solve("kanoodle", start=position, threads=1)
                packsat.count("kanoodle", threads=1)
                packsat.count("dominoes-8x8", threads=1)
                packsat.solve("six-piece-burr", buildable=True, threads=1)
                packsat.cards("pentominoes-3x20", 1, threads=1)
                packsat.design(box="3x3x3", parts=3, holes=1, level=2, threads=1)
                packsat.solve("hexominoes-15x15-slot", threads=1)
        finally:
            self.jobs.is_warming_up = False


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, jobs: Jobs) -> None:
        super().__init__(config)
        self._jobs = jobs

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Uvicorn waits for the open responses, and that of a search lasts as long as the search."""
        self._jobs.stop_all()
        await super().shutdown(sockets)


def _listening(port: int | None) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listening(0)
        cause = (
            "is in use, perhaps by another packsat app"
            if error.errno == errno.EADDRINUSE
            else "is not allowed"
        )
        raise InputError(f"port {port} {cause}; choose another `port`, or leave that out") from None
