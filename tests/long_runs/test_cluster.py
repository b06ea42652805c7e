"""A real Dask scheduler and workers, on the loopback address."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack
from types import SimpleNamespace

import psutil
import pytest
from running import assert_refused, run

import packsat


@pytest.fixture
def cluster(tmp_path):
    file = tmp_path / "scheduler.json"

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        process = stack.enter_context(subprocess.Popen([*command, "--scheduler-file", file], cwd=tmp_path))
        stack.callback(process.kill)
        return process

    with ExitStack() as stack:
        scheduler = start("scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0")
        workers = [
            start("worker", "--nthreads", "1", "--no-nanny", "--dashboard-address", "127.0.0.1:0")
            for _ in range(2)
        ]
        while not (file.exists() and file.read_text().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.1)
        yield SimpleNamespace(
            address=json.loads(file.read_text())["address"], workers=workers, scheduler=scheduler
        )


@pytest.mark.slow
def test_a_worker_killed_midway_changes_nothing(cluster):
    from distributed import Client

    def kill_one(progress):
        if 0.3 < progress.share < 1:
            cluster.workers[0].kill()

    with Client(cluster.address) as client:
        client.wait_for_workers(2)
        assert int(packsat.count("bedlam", client=client, progress=kill_one)) == 19186
        assert cluster.workers[0].wait(10) != 0
        # The worker that is left drops a stopped run's cubes, or it could not do the next.
        assert not packsat.count("one-sided-9x10", backend="cpsat", client=client, time_limit=5).complete
        assert int(packsat.count("soma-bathtub", backend="pysat", client=client, time_limit=120)) == 79
        ruled = packsat.load("pentominoes-6x10", rules=["colourable 3", lambda view: [([1, 2], 0, 1)]])
        assert int(packsat.count(ruled, client=client)) == 1022
    listed = ["solve", "pentominoes-6x10", "--all", "-f", "code"]
    assert run(*listed, "--scheduler", cluster.address).stdout == run(*listed).stdout
    assert (
        run("count", "dominoes-8x8", "--up-to", "none", "--scheduler", cluster.address).stdout == "12988816\n"
    )


@pytest.mark.slow
def test_a_lost_scheduler_is_a_clear_error(cluster):
    with pytest.raises(packsat.InternalError, match="incomplete"):
        packsat.count(
            "ct", client=cluster.address, progress=lambda _: cluster.scheduler.kill(), time_limit=200
        )


def test_a_bad_address_is_refused():
    assert_refused(run("count", "soma", "--scheduler", "nonsense://127.0.0.1:1"), "scheduler")


@pytest.mark.slow
def test_nothing_listens_without_a_cluster():
    listening = []

    def look(_):
        family = [psutil.Process(), *psutil.Process().children()]
        listening.append(
            [each for member in family for each in member.net_connections() if each.status == "LISTEN"]
        )

    packsat.count("ct", backend="pysat", threads=2, time_limit=3, progress=look)
    assert listening
    assert not any(listening)


@pytest.mark.slow
def test_workers_look_ahead(cluster, tune):
    tune(seconds_worth_looking_ahead=0, nodes_per_cube=500)
    result = packsat.count("soma", backend="cpsat", client=cluster.address)
    assert (int(result), result.stats["small cubes"] > 0) == (240, True)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "by"), [("calendar-any-two", "gaps"), ("soma-lidded-box", "level")])
def test_a_tally(cluster, name, by):
    assert packsat.tally(name, by, client=cluster.address).rows == packsat.tally(name, by).rows
