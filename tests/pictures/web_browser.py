"""The web page in a browser, with a clock that the test moves."""

from pathlib import Path

from browsers import Tab, spot_in

DESKTOP, PHONE = (1100, 700), (360, 640)
SPACE, END, HOME, LEFT, RIGHT = " ", "\ue010", "\ue011", "\ue012", "\ue014"  # WebDriver's codes for keys
# Milliseconds after Next: the piece is alone, has the others around it, is halfway, has arrived, is at rest.
ALONE, AT_START, HALFWAY, ARRIVED, AT_REST = 500, 1400, 1950, 2500, 3000
IN_PLACE = [0, 0, 0]

_PROBE = Path(__file__).with_name("probe.js").read_text("utf-8")


class Page(Tab):
    """The names of elements are the ids in the player's markup."""

    def __init__(self, browser, address, size=PHONE, first="", density=1):
        super().__init__(browser, address, size, f"{_PROBE}\n{first}", density)

    def _load(self, method, **params):
        super()._load(method, **params)
        self.tick()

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
        super().perform(*sources)
        self.tick()  # an animation starts with this frame

    def click(self, name, then=0):
        self.drag(spot_in(self.rect(name)))
        if then:
            self.tick(then)

    def press(self, key, then=0):
        super().press(key)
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
        return super().screenshot()

    def errors(self):
        """Those that were logged, and any of WebGL."""
        of_webgl = self.run("window.packsatPlayer?.stage.gl?.getError()")
        return super().errors() + ([of_webgl] if of_webgl else [])
