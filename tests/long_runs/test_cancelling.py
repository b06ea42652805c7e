"""A caller can cancel a search from another thread, and can receive the notices of its own call."""

import queue
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import inf

import psutil
import pytest

import packsat
from packsat.cli.exits import with_flags
from packsat.models.budget import Budget
from packsat.models.errors import notice_after, notify
from packsat.search.running.job import Job
from packsat.search.running.process import Child
from packsat.solvers.registry import BACKENDS

CANCELLED = "the search was cancelled"
# It has no packing, and no quick argument shows that.
HARD = {
    "board": {"box": [25, 13]},
    "pieces": [{"set": "pentominoes", "without": list("FILNPTUVWXZ"), "count": 65}],
}


@pytest.fixture
def cancel(monkeypatch):
    """An event that another thread sets once a back end has been given its first cube."""
    event, record = threading.Event(), Budget.record

    def recording(budget, amounts):
        if "cubes" in amounts:
            threading.Timer(0.05, event.set).start()
        record(budget, amounts)

    monkeypatch.setattr(Budget, "record", recording)
    return event


def leftovers():
    threads = [each.name for each in threading.enumerate() if each.name.startswith("packsat")]
    return threads, {child.pid for child in psutil.Process().children(recursive=True)}


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("search", [packsat.solve, packsat.count, packsat.hint])
def test_a_cancelled_search_is_not_known_and_leaves_nothing_behind(search, backend, cancel):
    packsat.count("soma")  # a compile cannot be cancelled
    before = leftovers()
    result = search(HARD, backend=backend, threads=2, cancel=cancel)
    assert result.reason == CANCELLED
    assert not result.complete if search is packsat.count else result.status == "unknown"
    assert leftovers() == before


def test_cp_sat_gets_a_large_model_in_a_process_that_can_be_killed(cancel, tune, monkeypatch):
    tune(most_coverings_in_a_thread=0)
    monkeypatch.setattr("packsat.solvers.cpsat.backend.find_one", None)  # but not in the other process
    before = leftovers()
    assert packsat.solve(HARD, backend="cpsat", cancel=cancel).reason == CANCELLED
    assert leftovers() == before


def already_set():
    event = threading.Event()
    event.set()
    return event


@pytest.mark.parametrize(
    "search",
    [
        partial(packsat.tally, "soma", "gaps"),
        partial(packsat.maximize, "mutilated-chessboard"),
        partial(packsat.fit, pieces="tetrominoes"),
        partial(packsat.prove, "mutilated-chessboard", "proof.drat"),
        lambda cancel: packsat.encode("soma").count(cancel=cancel),
    ],
)
def test_the_other_searches_say_that_they_were_cancelled(search, in_scratch):
    assert search(cancel=already_set()).reason == CANCELLED


@pytest.mark.parametrize(
    "call",
    [
        lambda cancel: list(packsat.packings("soma", cancel=cancel)),
        lambda cancel: list(packsat.encode("soma", "cpsat").packings(cancel=cancel)),
        lambda cancel: packsat.compare("soma", cancel=cancel),
        lambda cancel: packsat.estimate("soma", cancel=cancel),
        lambda cancel: packsat.render(
            next(packsat.packings("six-piece-burr-level-5")), "steps", cancel=cancel
        ),
    ],
)
def test_what_has_no_partial_result_raises(call):
    with pytest.raises(packsat.TimeLimitError, match=CANCELLED):
        call(already_set())


def test_an_estimate_that_is_cancelled_while_probing_has_no_upper_bound(cancel):
    assert packsat.estimate("one-sided-9x10", time_limit=600, cancel=cancel).count.high == inf


def test_each_thread_gets_the_notices_of_its_own_call(caplog):
    both_listen = threading.Barrier(2)

    def notices_of(up_to):
        heard = []
        with packsat.notices_to(heard.append):
            both_listen.wait()
            packsat.solve("soma", backend="bitset", up_to=up_to)
            both_listen.wait()
        return heard

    packsat.solve("soma", backend="bitset")
    caplog.clear()
    with ThreadPoolExecutor(2) as pool:
        for up_to, heard in zip(
            ["none", "rotation"], pool.map(notices_of, ["none", "rotation"]), strict=True
        ):
            assert heard == [f"`up_to={up_to}` has no effect: only one packing is sought."]
    assert not caplog.messages


def test_a_notice_from_a_worker_reaches_the_caller(monkeypatch):
    perform, heard = Job.perform, []
    monkeypatch.setattr(Job, "perform", lambda *arguments: notify("100% busy") or perform(*arguments))
    with packsat.notices_to(heard.append):
        packsat.count("soma")
    assert "100% busy" in heard


def test_a_notice_from_a_child_process_reaches_the_caller():
    heard = []
    with packsat.notices_to(heard.append), Child(lambda request, *_: notify(request)) as child:
        list(child.ask("from afar", Budget()))
    assert heard == ["from afar"]


def test_a_notice_comes_only_from_a_block_that_lasts():
    heard = queue.SimpleQueue()
    with packsat.notices_to(heard.put):
        with notice_after(600, "early"):
            pass
        with notice_after(0, "late"):
            assert heard.get(timeout=60) == "late"


def test_an_estimate_does_not_time_the_start_of_processes(monkeypatch):
    monkeypatch.setattr("packsat.search.running.executor.Child", None)
    assert packsat.estimate("soma", backend="pysat", time_limit=0.1, cancel=threading.Event()).seconds.value


def test_an_idle_option_is_still_checked():
    with pytest.raises(packsat.InputError, match="choose from"):
        packsat.solve("soma", up_to="bogus")


def test_the_command_line_shows_options_as_its_flags():
    message = "`up_to=none`, `cubes=False`, `with_box`, `start`, `hint()` and the piece '`gaps`' in `soma`"
    assert (
        with_flags(message)
        == "--up-to none, --no-cubes, --with-box, --from, 'packsat hint' and the piece '`gaps`' in `soma`"
    )
