"""The folder of puzzles: saving, opening files, and never losing either side of a conflict."""

import os
from base64 import b64encode

import pytest
from running import run
from serving import FaultError, fail_as_a_full_disk, served

import packsat

TRAY = 'title = "Tray"\n\n[board]\nbox = [2, 2]\n\n[[pieces]]\nname = "A"\nbox = [2, 1]\ncount = 2\n'


def upload(client, content, file_name="tray.toml", **more):
    data = content.encode() if isinstance(content, str) else content
    return client.call("upload", file_name=file_name, content=b64encode(data).decode(), **more)


def opened(client, name="tray.toml"):
    return client.call("open", shelf="mine", name=name)


def save(client, title, version):
    sketch = {**opened(client)["sketch"]["value"], "title": title}
    return client.outcome("save", name="tray.toml", value=sketch, version=version)


@pytest.fixture
def version(client):
    upload(client, TRAY)
    return opened(client)["sketch"]["version"]


def title_on_disk(client):
    return packsat.load(client.folder / "tray.toml").title


def test_a_save_is_an_ordinary_puzzle_file(client, version):
    save(client, "Plate", version)
    assert (title_on_disk(client), packsat.count(client.folder / "tray.toml", up_to="none").count) == (
        "Plate",
        2,
    )
    assert [path.name for path in client.folder.iterdir()] == ["tray.toml"]


def test_a_second_tab_does_not_save_over_the_first(client, version):
    newer = save(client, "First", version)["result"]
    assert save(client, "Second", version)["is_conflict"]
    assert title_on_disk(client) == "First"
    assert "result" in save(client, "Second", newer)
    assert save(client, "First again", newer)["is_conflict"]


def test_a_change_in_an_editor_is_not_saved_over_even_at_the_same_time_and_size(client, version):
    newer = save(client, "Mine", version)["result"]
    before = (path := client.folder / "tray.toml").stat()
    path.write_bytes(path.read_bytes().replace(b"Mine", b"Hers"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert save(client, "Mine again", newer)["is_conflict"]
    assert title_on_disk(client) == "Hers"


def test_a_page_that_missed_the_answer_to_its_save_learns_the_version_by_repeating_it(client, version):
    assert save(client, "First", version)["result"] == save(client, "First", version)["result"]
    assert save(client, "Later", version)["is_conflict"]


def test_a_board_that_is_erased_for_a_moment_keeps_its_settings(client):
    upload(client, TRAY.replace("box = [2, 2]", 'box = [2, 2, 1]\ngaps = 1\nopening = "top"'))
    before = opened(client)["sketch"]
    erased = {**before["value"], "board": {**before["value"]["board"], "cells": []}}
    client.call("save", name="tray.toml", value=erased, version=before["version"])
    assert opened(client)["sketch"]["value"] == before["value"]


def test_an_erased_board_does_not_hide_that_another_tab_has_changed_it(client, version):
    sketch = opened(client)["sketch"]["value"]
    wider, erased = ({**sketch, "board": board} for board in ({"box": [4, 2]}, {"cells": []}))
    client.call("save", name="tray.toml", value=wider, version=version)
    assert client.outcome("save", name="tray.toml", value=erased, version=version)["is_conflict"]


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_save_that_fails_leaves_the_file_whole_and_says_why(client, version, monkeypatch, step):
    with monkeypatch.context() as patch:
        patch.setattr(os, step, fail_as_a_full_disk)
        assert "space left on device" in save(client, "Plate", version)["fault"]
    assert {path.name: path.read_text("utf-8") for path in client.folder.iterdir()} == {"tray.toml": TRAY}
    assert "result" in save(client, "Plate", version)


def test_a_drawing_that_could_not_be_opened_again_is_not_saved(client, version):
    sketch = opened(client)["sketch"]["value"]
    sketch["pieces"][0]["count"] = -1
    assert "fault" in client.outcome("save", name="tray.toml", value=sketch, version=version)
    assert opened(client)["text"] == TRAY


@pytest.mark.parametrize(
    "title",
    ["../../up", "/root/x", "C:\\x", "..", "CON", "a:b", "<img src=x>", "a\"'\\", "青", "x" * 300, ".hidden"],
)
def test_any_title_is_kept_and_names_a_plain_file_in_the_folder(shared, title):
    name = shared.call("add", sketch={"title": title})
    assert opened(shared, name)["sketch"]["value"]["title"] == title
    assert name.removesuffix(".toml").replace("-", "").isalnum()
    assert name != "con.toml"
    assert (shared.folder / name).is_file()


def test_a_new_puzzle_takes_no_name_that_is_in_use(client, version):
    assert client.call("add", sketch={"title": "TRAY"}) == "tray-2.toml"
    assert upload(client, TRAY + "# another\n", "../tray.toml") == {"name": "tray-3.toml"}
    assert opened(client)["text"] == TRAY


def test_no_name_or_link_leads_out_of_the_folder(client, tmp_path):
    (outside := tmp_path / "outside.toml").write_text(TRAY, "utf-8")
    (client.folder / "link.toml").symlink_to(outside)
    (client.folder / ".positions").symlink_to(tmp_path)
    saving = {"value": {}, "version": ""}
    for name in "../outside.toml", str(outside), "link.toml", "..", "":
        calls = [
            *(
                (function, {"shelf": shelf})
                for function in ("open", "glance")
                for shelf in ("mine", "catalogue")
            ),
            *[("save", saving), ("save_position", saving), ("remove", {})],
        ]
        assert all("fault" in client.outcome(function, name=name, **values) for function, values in calls)
    assert "fault" in client.outcome("save_position", name="soma", **saving)
    assert client.search("count", asked={"text": str(outside)})["kind"] == "refused"
    assert {path.name for path in tmp_path.iterdir()} == {"outside.toml", "puzzles"}
    assert (client.call("mine"), outside.read_text("utf-8")) == ([], TRAY)


def test_a_position_outlives_the_server_and_a_damaged_one_is_passed_over(tmp_path):
    position = {"pieces": [], "blocked": [[0, 0, 0]]}
    with served(tmp_path) as client:
        client.call("save_position", name="soma", value=position, version="")
        assert client.outcome("save_position", name="soma", value={}, version="")["is_conflict"]
    with served(tmp_path) as client:
        assert client.call("open", shelf="catalogue", name="soma")["position"]["value"] == position
        for damaged in "{", "[]", '{"pieces": [{"name": "A"}], "blocked": []}':
            next((tmp_path / ".positions").iterdir()).write_text(damaged)
            assert client.call("open", shelf="catalogue", name="soma")["position"]["value"] is None


def test_a_removed_puzzle_is_only_moved_and_no_tab_brings_it_back(client, version):
    sketch = opened(client)["sketch"]["value"]
    assert client.call("remove", name="tray.toml") == str(client.folder / "removed" / "tray.toml")
    assert client.outcome("save", name="tray.toml", value=sketch, version=version)["is_conflict"]
    assert (client.call("mine"), (client.folder / "removed" / "tray.toml").read_text("utf-8")) == ([], TRAY)


@pytest.mark.parametrize(
    ("content", "count"),
    [
        (TRAY.replace("\n", "\r\n").encode("utf-16"), 1),
        ("2 2\n2 3\n4 2\n", packsat.count(packsat.loads("2 2\n2 3\n4 2\n")).count),
        ("name,width,height,quantity\nshelf,2,1,1\n", 1),
    ],
    ids=["toml", "sizes", "csv"],
)
def test_a_text_file_opens_as_its_puzzle(client, content, count):
    assert packsat.count(client.folder / upload(client, content)["name"]).count == count


def test_a_burrtools_file_opens_as_its_puzzle(client, tmp_path):
    run("convert", "soma", tmp_path / "soma.xmpuzzle")
    assert upload(client, (tmp_path / "soma.xmpuzzle").read_bytes(), "soma.xmpuzzle") == {"name": "soma.toml"}
    assert packsat.count(client.folder / "soma.toml").count == 240


def test_a_plain_drawing_opens_as_a_board_or_as_pieces(client):
    board, pieces = (
        opened(client, upload(client, it)["name"])["sketch"]["value"] for it in ("##\n#.", "AA\nB.")
    )
    assert (len(board["board"]["cells"]), board["pieces"]) == (3, [])
    assert [(piece["name"], len(piece["cells"])) for piece in pieces["pieces"]] == [("A", 2), ("B", 1)]


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n\x1a\n\0\0", TRAY.replace("box", "bx").encode()])
def test_a_bad_file_is_named_and_not_copied(client, content):
    with pytest.raises(FaultError, match=r"^my packing\.toml: "):
        upload(client, content, "my packing.toml")
    assert client.call("mine") == []
