"""The app's page in a browser. A control is given by its name, and a cell by its coordinates."""

import json
import time
from contextlib import suppress
from pathlib import Path

from browsers import Tab

DESKTOP, PHONE = (1280, 800), (360, 640)
ENTER, RIGHT = "\ue007", "\ue014"  # WebDriver's codes for keys

_FINDING = Path(__file__).with_name("finding.js").read_text("utf-8")
_PATIENCE = 90  # seconds


class AppTab(Tab):
    def __init__(self, browser, address, screen="", size=DESKTOP, **settings):
        super().__init__(browser, f"{address}#/{screen}", size, **settings)

    def run(self, expression):
        """The helpers are put into the page when they are needed, since it may have loaded itself anew."""
        return super().run(f"window.finding || (() => {{ {_FINDING} }})(), {expression}")

    def wait(self, expression):
        deadline = time.monotonic() + _PATIENCE
        while not (value := self._run_unless_loading(expression)):
            assert time.monotonic() < deadline, f"{expression} on: {self.run('document.body.innerText')}"
            time.sleep(0.02)
        return value

    def _run_unless_loading(self, expression):
        """The page may be loading itself anew, which ends a script."""
        with suppress(AssertionError):
            return self.run(expression)

    def read(self, words):
        """Waits until the page shows these words."""
        self.wait(f"document.body.innerText.includes({json.dumps(words)})")

    def spot(self, name):
        return self.wait(f"finding.spotOf({_named(name)})")

    def click(self, *names):
        for name in names:
            self.drag(self.spot(name))

    def paint(self, *cells):
        """Drags the mouse through these cells."""
        self.spot(cells[0])
        self.drag(*map(self.spot, cells))

    def type(self, name, text):
        self.click(name)
        self.run(f"finding.control({_named(name)}).select()")
        self.press(*text)

    def choose(self, name, value):
        self.spot(name)
        menu = f"Object.assign(finding.control({_named(name)}), {{ value: {json.dumps(value)} }})"
        self.run(f"{menu}.dispatchEvent(new Event('change'))")

    def upload(self, name, path):
        self.spot(name)
        field = self._evaluate(f"finding.control({_named(name)}).nextElementSibling")
        self._call("input.setFiles", element={"sharedId": field["sharedId"]}, files=[str(path)])

    def ask(self, name):
        """Clicks the button, and returns the kind and the words of its answer."""
        self.run("document.querySelector('.answer')?.remove()")
        self.click(name)
        return self.answer()

    def answer(self):
        self.wait("!!document.querySelector('.answer')")
        return self.run(
            "(it => [it.classList[1], it.lastChild.innerText])(document.querySelector('.answer'))"
        )

    def cells_with(self, words):
        """Those of which a screen reader is told so."""
        cells = f"[...document.querySelectorAll('[data-cell][aria-label$=\": {words}\"]')]"
        return {tuple(json.loads(f"[{it}]")) for it in self.run(f"{cells}.map(it => it.dataset.cell)")}


def _named(name):
    return json.dumps(name if isinstance(name, str) else (*name, 0)[:3])
