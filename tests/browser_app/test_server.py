"""Starting the app, its guards, and the life of a search."""

import signal
import socket
import sys
from contextlib import ExitStack
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest
from running import assert_refused, run, start_program
from serving import FaultError, served, wait_until

from packsat.app.guard import MOST_REQUEST_BYTES
from packsat.app.jobs import MOST_SEARCHES

TRAY = "[board]\nbox = [2, 1]\n[[pieces]]\nbox = [2, 1]\n"


def test_it_listens_on_the_loopback_address_only(shared):
    own = psutil.Process().net_connections()
    assert {it.laddr.ip for it in own if it.laddr.port == shared.port} == {"127.0.0.1"}


@pytest.mark.parametrize(
    "request_line", ["GET ", "GET app/page/main.js", "POST api/mine", "POST search/count/1"]
)
def test_every_request_needs_the_secret_and_the_apps_own_host_and_origin(shared, request_line):
    method, path = request_line.split(" ")
    own = f"localhost:{shared.port}"
    assert shared.status_of(method, path) == 200
    assert shared.status_of(method, path, Host=own, Origin=f"http://{own}") == 200
    for wrong in "/", "/secret/", f"{shared.root[:-2]}/", f"{shared.root[:-1]}x/", "/%C3%A9/":
        assert shared.status_of(method, wrong + path) == 403
    for host in "puzzles.example", f"puzzles.example:{shared.port}", "127.0.0.1:1":
        assert shared.status_of(method, path, Host=host, Origin=f"http://{host}") == 403
    for origin in "http://puzzles.example", "null", "http://127.0.0.1:1":
        assert shared.status_of(method, path, Origin=origin) == 403


def test_each_start_has_another_secret(shared, client):
    assert client.status_of("GET", shared.root) == 403


def test_the_page_may_load_nothing_from_elsewhere_nor_tell_its_address(shared):
    with shared.response("GET", "") as response:
        assert "default-src 'self'" in response.headers["Content-Security-Policy"]
        assert response.headers["Referrer-Policy"] == "same-origin"


@pytest.mark.parametrize("path", ["app/server.py", "app/page/../server.py", "app/page/%2e%2e/server.py"])
def test_only_the_pages_files_are_served(shared, path):
    assert shared.status_of("GET", path) == 404


def test_a_request_is_refused_by_its_length_before_it_is_read(shared):
    assert shared.status_of("POST", "api/upload", Content_Length=MOST_REQUEST_BYTES + 1) == 413
    assert shared.status_of("POST", "api/upload", Transfer_Encoding="chunked") == 411


def test_a_malformed_request_is_refused(shared):
    assert [shared.status_of("POST", "api/mine", body) for body in ("{", "[1]", "[" * 9999)] == [400] * 3
    assert shared.status_of("POST", "api/first_puzzle", '{"name": "soma"}') == 404
    for values in {}, {"shelf": "attic", "name": "soma"}, {"shelf": "mine", "name": 3}:
        with pytest.raises(FaultError):
            shared.call("open", **values)
    assert shared.search("count", asked=3)["kind"] == "refused"


def test_stop_ends_a_count_with_what_it_has_and_other_requests_go_on_meanwhile(client):
    with client.searching("count", "long", asked={"text": client.text_of("one-sided-9x10")}) as states:
        next(state for state in states if "at least" in state["words"])
        assert client.ask("count", "soma")["headline"] == "240 solutions"
        client.call("stop", ticket="long")
        answer = list(states)[-1]["answer"]
    assert (answer["kind"], answer["headline"][:23]) == ("unknown", "Stopped early: at least")


def test_a_search_ends_when_its_page_has_gone(client):
    with client.searching("count", asked={"text": client.text_of("one-sided-9x10")}) as states:
        next(states)
        assert client.call("status")["searches"] == 1
    wait_until(lambda: client.call("status")["searches"] == 0)


@pytest.mark.slow
def test_the_number_of_searches_is_bounded(client):
    asked = {"text": client.text_of("one-sided-9x10")}
    with ExitStack() as stack:
        for _ in range(MOST_SEARCHES):
            next(stack.enter_context(client.searching("count", asked=asked)))
        answer = client.ask("count", "soma")
        assert (answer["kind"], "running already" in answer["headline"]) == ("refused", True)
    wait_until(lambda: client.call("status")["searches"] == 0)
    assert client.ask("count", "soma")["kind"] == "found"


def test_a_busy_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert_refused(run("app", "--port", port, "--folder", tmp_path), f"port {port} is in use", "--port")


@pytest.mark.parametrize("module", ["pydantic", "starlette", "uvicorn"])
def test_a_missing_extra_is_named(module, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, module, None)
    assert_refused(run("app", "--folder", tmp_path), "the extra 'app'")


def test_a_wrong_puzzle_or_folder_is_named(tmp_path):
    assert_refused(run("app", "kanodle", "--port", 0, "--folder", tmp_path), "kanoodle")
    (tmp_path / "file").touch()
    assert_refused(run("app", "--port", 0, "--folder", tmp_path / "file"), "file")


def test_a_puzzle_on_the_command_line_is_opened_and_one_from_elsewhere_is_copied_once(tmp_path):
    (file := tmp_path / "My Tray.toml").write_text(TRAY, "utf-8")
    folder = tmp_path / "puzzles"
    for puzzle, screen in [("Soma", "catalogue/soma"), *[(str(file), "mine/my-tray.toml")] * 2]:
        with served(folder, puzzle=puzzle) as client:
            assert client.address.endswith(f"#/{screen}/")
    assert [path.read_text("utf-8") for path in folder.iterdir()] == [TRAY]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_the_command_prints_its_address_first_and_ends_at_ctrl_c(tmp_path):
    with start_program("app", "--no-browser", "--port", 0, "--folder", tmp_path) as process:
        try:
            address, opener = process.stdout.readline().strip(), build_opener(ProxyHandler({}))
            with opener.open(f"{address}api/status", b"{}") as response:
                assert b'"is_warming_up":true' in response.read()
            process.send_signal(signal.SIGINT)
            _, errors = process.communicate(timeout=60)
        finally:
            process.kill()
    assert str(tmp_path) in errors
    assert "Traceback" not in errors
    assert process.returncode in (0, 130)
