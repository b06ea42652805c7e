"""Arguments that stand for no value."""

import pytest

import packsat

PUZZLE = packsat.loads('[board]\nbox = [2, 2]\n[[pieces]]\npicture = "##"\ncount = 2')


@pytest.mark.parametrize("nothing", [None, False, 0, "", ()])
def test_nothing_switches_an_option_off(nothing):
    assert packsat.solve(PUZZLE, cpsat_params=nothing, buildable=nothing).packing
    assert packsat.count(PUZZLE, progress=nothing, threads=1).count == 1


@pytest.mark.parametrize("format", ["svg", "stl"])
def test_none_is_the_usual_unit_and_clearance(format):
    packing = packsat.solve(PUZZLE).packing
    assert packsat.render(packing, format, unit=None, clearance=None) == packsat.render(packing, format)
