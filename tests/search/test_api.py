"""The public functions: laziness, callbacks, limits and repeatable output."""

import doctest
import pkgutil
import subprocess
import sys
import threading
from importlib import import_module
from itertools import islice

import pytest

import packsat
from packsat.solvers.registry import BACKENDS

every_backend = pytest.mark.parametrize("backend", BACKENDS)


def workers_alive():
    return [thread for thread in threading.enumerate() if thread.name.startswith("packsat")]


def wait_for_workers():
    for thread in workers_alive():
        thread.join(60)


@every_backend
def test_closing_stops_a_search_that_would_never_end(backend):
    endless = packsat.loads("[board]\nbox = [12, 12]\n[[pieces]]\nbox = [2, 1]\ncount = 72")
    packings = packsat.packings(endless, backend=backend, threads=2)
    assert len(set(islice(packings, 5))) == 5
    packings.close()
    wait_for_workers()
    assert not workers_alive()
    assert (list(packings), packings.complete, packings.found) == ([], False, 5)


@every_backend
def test_a_callback_can_stop_the_search(backend):
    seen = []

    def take_three(packing):
        seen.append(packing)
        return packsat.STOP if len(seen) == 3 else None

    result = packsat.count("soma", backend=backend, on_solution=take_three)
    assert (result.count, result.complete, result.backend, len(set(seen))) == (3, False, backend, 3)
    with pytest.raises(ValueError, match="stopped early"):
        int(result)


def test_a_callback_sees_every_packing_and_its_errors_come_out():
    seen = []
    assert int(packsat.count("soma", on_solution=seen.append)) == len(set(seen)) == 240
    with pytest.raises(ZeroDivisionError):
        packsat.count("soma", on_solution=lambda _: 1 / 0)


@every_backend
def test_a_time_limit_is_never_taken_for_an_answer(backend):
    assert not packsat.count("ct", backend=backend, time_limit=0.5).complete
    assert packsat.solve("ct", backend=backend, time_limit=0).status == "unknown"
    with pytest.raises(packsat.TimeLimitError):
        list(packsat.packings("ct", backend=backend, time_limit=0.5))
    wait_for_workers()


@pytest.mark.parametrize("seed", range(3))
def test_the_pentacube_box(seed):
    packing = packsat.solve("pentacubes-10x5x3", backend="bitset", seed=seed).packing
    assert (len(packing.pieces), len({cell for piece in packing.pieces for cell in piece.cells})) == (31, 150)


def test_a_wrong_packing_is_never_shown(monkeypatch):
    backend = BACKENDS["bitset"].load()
    monkeypatch.setattr(backend, "find_one", lambda model, *_: range(model.depth))
    monkeypatch.setattr(backend, "find_all", lambda model, _, __, found: found.add(range(model.depth)))
    with pytest.raises(packsat.InternalError, match="wrong packing"):
        packsat.solve("soma", backend="bitset")
    with pytest.raises(packsat.InternalError, match="wrong packing"):
        next(packsat.packings("pentominoes-6x10", up_to="none"))


@pytest.mark.slow
@every_backend
def test_an_unguarded_script_gets_the_same_output_on_any_threads(backend, tmp_path):
    script = tmp_path / "unguarded.py"
    script.write_text(f"""
import packsat
from packsat.models.tuning import TUNING
TUNING.nodes_per_cube = TUNING.fewest_nodes_for_processes = 100
print("started")
for threads in (1, 3):
    with packsat.packings("soma-bathtub", backend={backend!r}, threads=threads, seed=5) as found:
        print([packsat.render(packing, "code") for packing in found], found.found, found.stats["cubes"] > 3)
""")
    output = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True).stdout
    started, alone, together = output.splitlines()
    assert (started, alone) == ("started", together)
    assert alone.endswith(" 79 True")


@pytest.mark.slow
@every_backend
def test_a_script_may_end_in_the_middle_of_a_search(backend):
    code = f"import packsat; found = packsat.packings('pentominoes-6x10', backend={backend!r}); next(found)"
    ended = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, timeout=200, check=False
    )
    assert (ended.returncode, "Traceback" in ended.stderr) == (0, False)


def test_progress_rises_to_the_whole(tune):
    tune(seconds_between_updates=0, nodes_per_cube=2e4)
    updates = []
    packsat.count("pentominoes-6x10", progress=updates.append)
    shares, found = [each.share for each in updates], [each.found for each in updates]
    assert (shares, found) == (sorted(shares), sorted(found))
    assert (shares[-1], found[-1]) == (1, 2339)
    assert any(0.2 < each.share < 0.8 and each.seconds_left > 0 for each in updates)


def test_an_estimate_is_near_the_count_and_a_short_count_is_exact():
    guess = packsat.estimate("pentominoes-3x4x5", time_limit=2)
    assert guess.count.low <= guess.count.value <= guess.count.high
    assert 3940 / 5 < guess.count.value < 3940 * 5
    assert packsat.estimate("soma", time_limit=100).exact == 240


def test_puzzles_and_packings_display_themselves():
    puzzle = packsat.load("soma")
    assert "<svg" in puzzle._repr_svg_()
    assert "<svg" in packsat.solve(puzzle, backend="bitset").packing._repr_svg_()


def test_every_public_name_exists():
    assert all(getattr(packsat, name) is not None for name in packsat.__all__)


@pytest.mark.slow
def test_the_examples_in_docstrings():
    names = [module.name for module in pkgutil.walk_packages(packsat.__path__, "packsat.")]
    results = [doctest.testmod(import_module(name)) for name in names if name != "packsat.__main__"]
    assert sum(result.failed for result in results) == 0 < sum(result.attempted for result in results)
