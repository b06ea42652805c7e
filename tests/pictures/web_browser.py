"""The web page in headless Chromium or Firefox, with no network, and with a clock that the test moves.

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
from picture_samples import program

DESKTOP, PHONE = (1100, 700), (360, 640)
SPACE, END, HOME, LEFT, RIGHT = " ", "\ue010", "\ue011", "\ue012", "\ue014"  # WebDriver's codes for keys
# Milliseconds after Next: the piece is alone, has the others around it, is halfway, has arrived, is at rest.
ALONE, AT_START, HALFWAY, ARRIVED, AT_REST = 500, 1400, 1950, 2500, 3000
IN_PLACE = [0, 0, 0]

_PATIENCE = 90  # seconds
_PROBE = Path(__file__).with_name("probe.js").read_text("utf-8")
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
        browser.tab = browser.call("browsingContext.create", type="tab")["context"]
        events = ["log.entryAdded", "network.beforeRequestSent"]
        browser.call("session.subscribe", events=events, contexts=[browser.tab])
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


class Page:
    """The names of elements are the ids in the player's markup."""

    def __init__(self, browser, address, size=PHONE, first="", density=1):
        """The script `first` runs before the page's own."""
        self._browser, self._first = browser, first
        self._call("browsingContext.navigate", url="about:blank", wait="complete")
        viewport = dict(zip(("width", "height"), size, strict=True))
        self._call("browsingContext.setViewport", viewport=viewport, devicePixelRatio=density)
        browser.events.clear()
        self._load("browsingContext.navigate", url=address)

    def _call(self, method, **params):
        return self._browser.call(method, context=self._browser.tab, **params)

    def _load(self, method, **params):
        source = f"() => {{ {_PROBE}\n{self._first} }}"
        added = self._browser.call("script.addPreloadScript", functionDeclaration=source)
        self._call(method, wait="complete", **params)
        self._browser.call("script.removePreloadScript", **added)
        self.tick()

    def reload(self):
        self._load("browsingContext.reload")

    def run(self, expression):
        """Its value, which must be plain data or a promise of that."""
        source = f"(async () => JSON.stringify(await ({expression}) ?? null))()"
        target = {"context": self._browser.tab}
        answer = self._browser.call("script.evaluate", expression=source, target=target, awaitPromise=True)
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return json.loads(answer["result"]["value"])

    def get(self, name, what="textContent"):
        return self.run(f"probe.find({name!r}).{what}")

    def rect(self, name):
        return self.run(f"probe.rectOf(probe.find({name!r}))")

    def is_in_sight(self, name):
        return self.run(f"probe.isInSight(probe.find({name!r}))")

    def tick(self, milliseconds=0):
        """The number of frames that were drawn."""
        return self.run(f"probe.tick({milliseconds})")

    def perform(self, *sources):
        self._call("input.performActions", actions=list(sources))
        self.tick()  # an animation starts with this frame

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

    def click(self, name, then=0):
        self.drag(spot_in(self.rect(name)))
        if then:
            self.tick(then)

    def press(self, key, then=0):
        actions = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self.perform({"type": "key", "id": "keys", "actions": actions})
        if then:
            self.tick(then)

    def next_step(self, *moments):
        """Presses Next, and stops the clock at each of these moments."""
        self.click("next")
        for earlier, moment in zip((0, *moments), moments, strict=False):
            self.tick(moment - earlier)
            yield moment

    def untick(self, index):
        self.drag(spot_in(self.run(f"probe.rectOf([...probe.find('pieces').children].at({index}))")))

    def go_to(self, step):
        self.run(f"packsatPlayer.goTo({step})")
        self.tick()

    def shifts(self):
        """For each piece that was last drawn, how far it was from its place in the packing."""
        return self.run("probe.shifts()")

    def strong_pixels(self):
        return self.run("probe.summary()")

    def settle(self):
        """Lets the page see new sizes, and the browser show what the page then draws."""
        self.run("probe.painted().then(() => probe.tick(0)).then(probe.painted)")

    def screenshot(self):
        self.settle()
        return base64.b64decode(self._call("browsingContext.captureScreenshot")["data"])

    def requests(self):
        urls = (event["request"]["url"] for event in self._browser.events if "request" in event)
        return {url.partition("#")[0] for url in urls if not url.startswith(("data:", "about:"))}

    def errors(self):
        """Those that were logged, and any of WebGL."""
        logged = [event["text"] for event in self._browser.events if event.get("level") == "error"]
        of_webgl = self.run("window.packsatPlayer?.stage.gl?.getError()")
        return logged + ([of_webgl] if of_webgl else [])


def spot_in(rect, across=0.5):
    return rect["x"] + across * rect["width"], rect["y"] + rect["height"] / 2


def _move_to(spot):
    return {"type": "pointerMove", "x": round(spot[0]), "y": round(spot[1]), "duration": 0}


def _stroke(spots):
    first, *others = map(_move_to, spots)
    return [first, {"type": "pointerDown", "button": 0}, *others, {"type": "pointerUp", "button": 0}]
