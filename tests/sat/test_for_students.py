"""What a learner reads: the names of variables, the statistics, and results in a notebook."""

from dataclasses import replace

from running import run
from sat_samples import SEVERAL_SHEETS, THREE_RECTANGLES

import packsat

L_AND_A_GAP = """
[board]
box = [2, 2]
gaps = 1
[[pieces]]
name = "L"
cells = [[0, 0], [1, 0], [0, 1]]
"""


def names_in(text):
    return [variable.name for variable in packsat.encode(packsat.loads(text), "cpsat").model.proto.variables]


def test_variables_say_the_piece_and_the_place():
    assert {"L on (0,0) (0,1) (1,0)", "gap at (1,1)"} <= set(names_in(L_AND_A_GAP))
    assert "L on (0,0):red (0,1) (1,0)" in names_in(L_AND_A_GAP + 'colours = ["red", "", ""]')
    names = names_in(SEVERAL_SHEETS)
    assert {"1x4 as 4x1 at (0,2) in 4x3", "sheet 4x3"} <= set(names)
    assert len(set(names)) == len(names)


def test_the_statistics_say_when_cells_are_compressed():
    assert "compressed, 18 into 7" in run("solve", "--stats", stdin=THREE_RECTANGLES).stderr
    assert "compress" not in run("count", "--stats", stdin=L_AND_A_GAP).stderr


def test_a_result_shows_its_picture_or_says_what_is_known():
    found = packsat.solve(packsat.loads(THREE_RECTANGLES))
    assert (found._repr_html_(), found._repr_svg_()) == (None, found.packing._repr_svg_())
    none = replace(packsat.solve(packsat.loads("2 2  3 3")), reason="piece '<i>' fits nowhere")
    assert none._repr_svg_() is None
    assert "<b>None</b>" in none._repr_html_()
    assert "&lt;i&gt;" in none._repr_html_()
    assert "<b>Not known</b>" in packsat.solve("soma", time_limit=0)._repr_html_()


def test_a_count_shows_its_number():
    count = packsat.count(packsat.loads(THREE_RECTANGLES))
    assert "<b>3 packings</b> up to rotation and reflection" in count._repr_html_()
    assert "<b>At least 1 packing</b>" in replace(count, count=1, complete=False)._repr_html_()
    assert "0" * 5000 in replace(count, count=10**5000)._repr_html_()


def test_an_optimum_shows_its_picture_and_whether_it_is_proved():
    best = packsat.fit(packsat.loads(THREE_RECTANGLES))
    assert "<b>Area: 18</b> (proved optimal)</p><svg" in best._repr_html_()
    assert "not proved optimal: the bound is 17" in replace(best, bound=17)._repr_html_()
