"""The app's server, and requests to it over the loopback address."""

import errno
import json
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from urllib.parse import urlsplit
from uuid import uuid4

from running import start_program

from packsat.app.server import App

PATIENCE = 120  # seconds


def fail_as_a_full_disk(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


@contextmanager
def served(folder, port=0, puzzle=None):
    """The server on a thread of this process."""
    with App(folder, port, puzzle) as app:
        thread = Thread(target=app.serve)
        thread.start()
        try:
            wait_until(lambda: app.server.started)
            yield Client(app.address, app.folder.path)
        finally:
            app.server.should_exit = True
            thread.join()


@contextmanager
def warm_program():
    """The real command in a process of its own, on an empty folder, once it has compiled its searches."""
    with TemporaryDirectory() as folder, start_program("app", "--no-browser", "--folder", folder) as process:
        try:
            client = Client(process.stdout.readline().strip(), Path(folder))
            while client.call("status")["is_warming_up"]:
                time.sleep(0.5)
            yield client
        finally:
            process.terminate()


class FaultError(Exception):
    """The server has refused a call, in words for the page."""


class Client:
    def __init__(self, address, folder):
        self.address, self.folder = address, folder
        self.port, self.root = urlsplit(address).port, urlsplit(address).path

    @contextmanager
    def response(self, method, path, body=None, **headers):
        """A path without a leading slash is below the secret."""
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)) as connection:
            named = {name.replace("_", "-"): value for name, value in headers.items()}
            connection.request(method, path if path.startswith("/") else self.root + path, body, named)
            with connection.getresponse() as response:
                yield response

    def status_of(self, method, path, body=None, **headers):
        with self.response(method, path, body, **headers) as response:
            return response.status

    def outcome(self, function, /, **values):
        with self.response("POST", f"api/{function}", json.dumps(values)) as response:
            return json.load(response)

    def call(self, function, /, **values):
        if "fault" in (outcome := self.outcome(function, **values)):
            raise FaultError(outcome["fault"])
        return outcome["result"]

    def text_of(self, name):
        return self.call("open", shelf="catalogue", name=name)["text"]

    @contextmanager
    def searching(self, function, ticket=None, **values):
        """Gives the states of a search as they come. The page is gone when the block ends."""
        with self.response("POST", f"search/{function}/{ticket or uuid4()}", json.dumps(values)) as response:
            yield map(json.loads, response)

    def search(self, function, **values):
        """The answer, with all `items` and `notices` that came with it."""
        with self.searching(function, **values) as states:
            states = list(states)
        items = [item for state in states for item in state["items"]]
        return {**states[-1]["answer"], "items": items, "notices": states[-1]["notices"]}

    def ask(self, function, name, **asked):
        return self.search(function, asked={"text": self.text_of(name), **asked})
