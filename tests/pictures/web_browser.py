"""The web page in headless Chromium, with no network, and with a clock that the test moves."""

import json
import os
from contextlib import contextmanager

from picture_samples import program
from selenium import webdriver
from selenium.webdriver.common.by import By

DESKTOP, PHONE = (1100, 700), (360, 640)

_FLAGS = """--headless --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --use-angle=swiftshader --enable-unsafe-swiftshader"""

# The page gets a frame only from `tick`.
_CLOCK = """{
  let [now, waiting] = [0, []];
  window.requestAnimationFrame = (draw) => waiting.push(draw);
  window.tick = (milliseconds) => {
    now += milliseconds;
    waiting.splice(0).forEach((draw) => draw(now));
  };
}"""

# The count, the middle and the bounds of the pixels in strong colour, which leaves out the pale pieces.
_STRONG_PIXELS = """
  const { width, height } = byId("view");
  const copy = new OffscreenCanvas(width, height).getContext("2d");
  copy.drawImage(byId("view"), 0, 0);
  const { style, offsetLeft, offsetWidth, offsetHeight } = byId("card");
  if (style.visibility === "visible") copy.clearRect(offsetLeft, 0, offsetWidth, offsetHeight);
  const pixels = copy.getImageData(0, 0, width, height).data;
  const found = { count: 0, x: 0, y: 0, left: width, right: 0, top: height, bottom: 0 };
  for (let at = 0; at < width * height; at++) {
    const [red, green, blue] = [pixels[4 * at], pixels[4 * at + 1], pixels[4 * at + 2]];
    if (Math.max(red, green, blue) - Math.min(red, green, blue) < 50) continue;
    const [x, y] = [at % width, Math.floor(at / width)];
    found.count += 1;
    found.x += (x - found.x) / found.count;
    found.y += (y - found.y) / found.count;
    [found.left, found.right] = [Math.min(found.left, x), Math.max(found.right, x)];
    [found.top, found.bottom] = [Math.min(found.top, y), Math.max(found.bottom, y)];
  }
  return found;
"""


@contextmanager
def chromium(*flags):
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    for flag in [*_FLAGS.split(), *flags]:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root without it
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver"))) as driver:
        driver.set_network_conditions(offline=True, latency=0, throughput=0)
        driver.get("about:blank")
        driver.get_log("performance")
        yield driver


class Page:
    def __init__(self, driver, path, size=PHONE, less_motion=False):
        self.driver, self.path, self.run = driver, path, driver.execute_script
        width, height = size
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": size == PHONE}
        driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        motion = {"name": "prefers-reduced-motion", "value": "reduce" if less_motion else "no-preference"}
        driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [motion]})
        added = driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": _CLOCK})
        driver.get(path.as_uri())
        driver.execute_cdp_cmd("Page.removeScriptToEvaluateOnNewDocument", added)
        self.tick()

    def __getitem__(self, name):
        return self.driver.find_element(By.ID, name)

    def tick(self, milliseconds=0):
        self.run("tick(arguments[0])", milliseconds)

    def click(self, name, then=0):
        self[name].click()
        self.tick()  # an animation starts with this frame
        if then:
            self.tick(then)

    def press(self, key, then=0):
        webdriver.ActionChains(self.driver).send_keys(key).perform()
        self.tick()
        if then:
            self.tick(then)

    def untick(self, index):
        self.driver.find_elements(By.CSS_SELECTOR, "#pieces input")[index].click()
        self.tick()

    def shifts(self):
        """For each piece that was last drawn, how far it was from its place in the packing."""
        return dict(self.run("return stage.picture.poses.map(({ piece, shift }) => [piece.title, shift])"))

    def strong_pixels(self):
        return self.run(_STRONG_PIXELS)

    def check_logs(self):
        """The page logged no error, and asked for nothing but itself."""
        logged = self.driver.get_log("browser")
        assert [each for each in logged if each["level"] == "SEVERE" or "INVALID" in each["message"]] == []
        events = [json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")]
        urls = {e["params"]["request"]["url"] for e in events if e["method"] == "Network.requestWillBeSent"}
        assert {url for url in urls if not url.startswith("data:")} == {self.path.as_uri()}
