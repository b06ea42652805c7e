"""The player's modules, served as they are, and mounted in another page."""

import json
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from threading import Thread

import pytest
from browsers import spot_in
from move_samples import burr
from web_browser import DESKTOP, RIGHT, Page

from packsat.decoders.solid.web_data import packing_data

pytestmark = pytest.mark.slow

# It uses some of the player's ids, and has rules that would spoil the player.
HOST = """<!DOCTYPE html>
<link rel="icon" href="data:,">
<style>div { margin: 0 } #caption, canvas { display: none } section { float: left; height: 600px }</style>
<button id="next">The host's own</button>
<br>
<section id="narrow" style="width: 340px"></section>
<section id="wide" style="width: 720px; height: 400px"></section>
"""


class Files(SimpleHTTPRequestHandler):
    def guess_type(self, path):
        """On Windows, the registry may have another type for scripts."""
        return "text/javascript" if path.endswith(".js") else super().guess_type(path)


@pytest.fixture
def host(browser, tmp_path):
    """A page with two players, which share their data."""
    shutil.copytree(str(files("packsat.decoders.solid") / "player"), tmp_path / "player")
    (tmp_path / "index.html").write_text(HOST)
    (tmp_path / "data.json").write_text(json.dumps(packing_data(burr())))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=tmp_path)) as server:
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/"
        try:
            page = Page(browser, address, DESKTOP)
            page.before = _outside(page)
            page.run("probe.mountTwo()")
            page.settle()
            yield page
            assert page.errors() == []
            assert f"{address}player/plan.js" in page.requests()
            assert all(url.startswith(address) for url in page.requests())
        finally:
            server.shutdown()


def _outside(page):
    return page.run("probe.hostPage()")


def _click(page, player, name):
    page.drag(spot_in(page.run(f"probe.rectOf(probe.find({name!r}, probe.players[{player}]))")))


def _stops(page):
    return page.run("probe.players.map((player) => player.timeline.stop)")


def test_two_players_keep_to_themselves(host):
    assert _stops(host) == [0, 3]
    host.press(RIGHT)
    assert (_stops(host), host.run("probe.keysOfTheHost")) == ([0, 3], 1)
    _click(host, 0, "next")
    host.press(RIGHT, then=5000)
    assert (_stops(host), host.run("probe.keysOfTheHost")) == ([2, 3], 1)
    _click(host, 1, "next")
    host.tick(5000)
    assert (_stops(host), host.run("probe.reported")) == ([2, 4], [4])
    assert all(count > 500 for count in host.run("probe.players.map((it) => probe.summary(it).count)"))
    assert host.run("probe.players.every((it) => probe.isInSight(probe.find('caption', it)))")
    assert _outside(host) == host.before
    assert host.run("JSON.stringify(probe.data)") == host.run("JSON.stringify(await probe.fetchData())")


def test_each_player_is_laid_out_by_its_own_size(host):
    stages = host.run("probe.players.map((it) => probe.rectOf(probe.find('stage', it)).width)")
    assert stages == [340, 720 - 280]


def test_an_unmounted_player_leaves_nothing_and_stops(host):
    _click(host, 0, "play")
    assert host.tick(100) == 1
    host.run("probe.players[0].unmount()")
    host.settle()
    assert host.tick(100) == 0
    assert host.run("document.getElementById('narrow').childNodes.length") == 0
    assert host.run("probe.players.map((it) => it.stage.gl.isContextLost())") == [True, False]
    _click(host, 1, "next")
    assert _stops(host) == [1, 4]
