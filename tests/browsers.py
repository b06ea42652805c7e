"""Headless Chromium and Firefox, with no network.

Both browsers speak WebDriver BiDi, which is JSON over a web socket. Selenium would need a driver
program that matches each browser's version, and fetches it from the network. This needs only the browsers.
"""

import base64
import json
import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import websocket
from running import program

_PATIENCE = 90  # seconds
_CHROMIUM_FLAGS = [
    *["--headless", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--no-first-run"],
    *["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
# Firefox switches off its updates and statistics itself when it is remote controlled.
_FIREFOX_SETTINGS = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "webgl.force-enabled": True,  # also without a graphics card
}


@contextmanager
def _started(command, ready, folder, **variables):
    """Runs a program, and gives the first group of the pattern `ready` once it has printed that."""
    log = folder / f"{Path(command[0]).name}.log"
    with log.open("w") as file:
        process = subprocess.Popen(command, stdout=file, stderr=file, env=os.environ | variables)
    try:
        deadline = time.monotonic() + _PATIENCE
        while not (found := re.search(ready, log.read_text(errors="replace"), re.MULTILINE)):
            assert process.poll() is None, log.read_text(errors="replace")
            assert time.monotonic() < deadline, f"{command[0]} does not start"
            time.sleep(0.05)
        yield found[1]
    finally:
        process.terminate()
        process.wait()


def _chromium(stack, folder):
    flags = [*_CHROMIUM_FLAGS, f"--user-data-dir={folder / 'profile'}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")  # Chromium does not start as root without it
    options = {"binary": program("chromium"), "args": flags}
    command = [program("chromedriver"), "--port=0"]
    port = stack.enter_context(_started(command, r"successfully on port (\d+)\.", folder))
    return port, {"goog:chromeOptions": options}


def _firefox(stack, folder):
    command = [program("firefox-esr", "firefox"), "--headless", "--no-remote", "--profile", str(folder)]
    settings = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in _FIREFOX_SETTINGS.items())
    (folder / "user.js").write_text("".join(settings))
    variables = {}
    if sys.platform == "linux":  # there even a headless Firefox needs an X server for WebGL
        server = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
        variables["DISPLAY"] = ":" + stack.enter_context(_started(server, r"^(\d+)\n", folder))
    command += ["--remote-debugging-port", "0"]
    return stack.enter_context(_started(command, r"listening on ws://\S+:(\d+)\n", folder, **variables)), {}


BROWSERS = {"chromium": _chromium, "firefox": _firefox}


@contextmanager
def browser_named(name):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        port, capabilities = BROWSERS[name](stack, folder)
        address = f"ws://127.0.0.1:{port}/session"
        socket = websocket.create_connection(address, _PATIENCE, suppress_origin=True, http_no_proxy=["*"])
        browser = Browser(stack.enter_context(closing(socket)))
        browser.call("session.new", capabilities={"alwaysMatch": capabilities})
        stack.callback(browser.call, "session.end")
        browser.tab = browser.new_tab()
        yield browser


class Browser:
    def __init__(self, socket):
        self._socket, self.tab, self.events, self._calls = socket, None, [], 0

    def call(self, method, **params):
        self._calls += 1
        self._socket.send(json.dumps({"id": self._calls, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv())).get("id") != self._calls:
            self.events.append(message.get("params", {}))
        assert message["type"] == "success", message
        return message["result"]

    def new_tab(self):
        tab = self.call("browsingContext.create", type="tab")["context"]
        self.call("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"], contexts=[tab])
        return tab


class Tab:
    """Shows a page, and runs the script `first` before the page's own."""

    def __init__(self, browser, address, size, first="", density=1, tab=None):
        self._browser, self._first, self._tab = browser, first, tab or browser.tab
        self._call("browsingContext.navigate", url="about:blank", wait="complete")
        viewport = dict(zip(("width", "height"), size, strict=True))
        self._call("browsingContext.setViewport", viewport=viewport, devicePixelRatio=density)
        browser.events.clear()
        self._load("browsingContext.navigate", url=address)

    def _call(self, method, **params):
        return self._browser.call(method, context=self._tab, **params)

    def _load(self, method, **params):
        added = self._browser.call(
            "script.addPreloadScript", functionDeclaration=f"() => {{ {self._first} }}"
        )
        self._call(method, wait="complete", **params)
        self._browser.call("script.removePreloadScript", **added)

    def reload(self):
        self._load("browsingContext.reload")

    def close(self):
        self._call("browsingContext.close")

    def _evaluate(self, source):
        target = {"context": self._tab}
        answer = self._browser.call("script.evaluate", expression=source, target=target, awaitPromise=True)
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return answer["result"]

    def run(self, expression):
        """Its value, which must be plain data or a promise of that."""
        return json.loads(
            self._evaluate(f"(async () => JSON.stringify(await ({expression}) ?? null))()")["value"]
        )

    def perform(self, *sources):
        self._call("input.performActions", actions=list(sources))

    def point(self, spot):
        self.perform({"type": "pointer", "id": "mouse", "actions": [_move_to(spot)]})

    def drag(self, *spots):
        """With one spot it is a click."""
        self.perform({"type": "pointer", "id": "mouse", "actions": _stroke(spots)})

    def touch(self, *fingers):
        """Each finger is a list of the spots that it passes."""
        touch = {"type": "pointer", "parameters": {"pointerType": "touch"}}
        self.perform(
            *({**touch, "id": f"finger {at}", "actions": _stroke(it)} for at, it in enumerate(fingers))
        )

    def scroll(self, spot, down):
        turn = {**_move_to(spot), "type": "scroll", "deltaX": 0, "deltaY": down}
        self.perform({"type": "wheel", "id": "wheel", "actions": [turn]})

    def press(self, *keys):
        actions = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.perform({"type": "key", "id": "keys", "actions": actions})

    def screenshot(self):
        return base64.b64decode(self._call("browsingContext.captureScreenshot")["data"])

    def requests(self):
        urls = (event["request"]["url"] for event in self._browser.events if "request" in event)
        return {url.partition("#")[0] for url in urls if not url.startswith(("data:", "about:"))}

    def errors(self):
        return [event["text"] for event in self._browser.events if event.get("level") == "error"]


def spot_in(rect, across=0.5):
    return rect["x"] + across * rect["width"], rect["y"] + rect["height"] / 2


def _move_to(spot):
    return {"type": "pointerMove", "x": round(spot[0]), "y": round(spot[1]), "duration": 0}


def _stroke(spots):
    first, *others = map(_move_to, spots)
    return [first, {"type": "pointerDown", "button": 0}, *others, {"type": "pointerUp", "button": 0}]
