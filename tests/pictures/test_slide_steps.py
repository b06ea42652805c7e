"""Steps, sheets and JSON for packings that have moves."""

import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from move_samples import BACK, DOWN, FORWARD, UP, boxed, burr, drawer, hook_and_cage, moved, remove, slide
from picture_samples import HOSTILE_NAMES, hostile_packing, large_boxes, packing_of, random_packing
from slide_replay import build
from step_replay import ReplayError

import packsat
from packsat.assembly.straight import straight_moves
from packsat.decoders.drawing.style import Style
from packsat.decoders.registry import FORMATS
from packsat.decoders.rendering import Renderer
from packsat.models.errors import InputError, NoAssemblyOrderError
from packsat.models.limits import TooLargeError


def _cubes():
    return packing_of({name: [(x, 0, 0)] for x, name in enumerate("ABCDEF")}, (6, 1, 1))


def _nested():
    """A sub-assembly within a sub-assembly, and moves of most of the pieces."""
    inner = remove(UP, 3, 4), slide(BACK, 3), remove(UP, 3), remove(DOWN, 1), remove(FORWARD, 2)
    return moved(_cubes(), slide(UP, 1, 2, 3, 4, 5), remove(UP, 1, 2, 3, 4, 5), *inner, given=(0,))


def _lopsided():
    return replace(_nested(), given=())


def _flat_drawer():
    return drawer((2, 1))


def _sentences(packing, **options):
    return re.findall(r"^Step .*\n(.*)", packsat.render(packing, "steps", **options), re.MULTILINE)


def _sheet_texts(packing):
    root = ElementTree.fromstring(packsat.render(packing, "sheets"))
    return [node.text for node in root.findall(".//{*}text")]


SAMPLES = [burr, drawer, hook_and_cage, _nested, _lopsided, _flat_drawer]


@pytest.mark.parametrize("sample", SAMPLES)
def test_the_printed_steps_build_the_packing(sample):
    packing = sample()
    assert build(packsat.render(packing, "steps")) == {p.name: frozenset(p.cells) for p in packing.pieces}


def test_the_reader_of_steps_notices_a_wrong_one():
    for sample, right, wrong in [
        (burr, "slides 1 cell up", "slides 2 cells up"),
        (burr, "from below, moving up (+z)", "from above, moving down (-z)"),
        (drawer, "from above, moving down (-z)", "from below, moving up (+z)"),
    ]:
        with pytest.raises(ReplayError):
            build(packsat.render(sample(), "steps").replace(right, wrong))


def test_a_group_starts_together_and_a_sub_assembly_is_built_apart():
    assert _sentences(hook_and_cage()) == [
        "Start with pieces A and B, which stay together, arranged as shown",
        "Start with piece C, turned as shown",
        "Piece T goes in from the right, moving left (-x)",
        "Pieces C and T go in together from above, moving down (-z)",
        "Pieces C and T slide together 2 cells down (-z)",
    ]
    assert "Step 2 of 5, apart from the rest, joining C and T" in _sheet_texts(hook_and_cage())


def test_the_smaller_side_moves_unless_it_is_fixed():
    assert _sentences(_lopsided())[-1] == "Piece A slides 1 cell up (+z)"
    assert _sentences(_nested())[-1] == "Pieces B, C, D, E and F slide together 1 cell down (-z)"


def test_the_plan_shows_the_walls_and_what_has_moved():
    text = packsat.render(drawer(), "steps")
    assert "The box has an opening at the top." in text
    assert "#  #  #  #    #  .  K* #    #  .  #  #\n" in text


@pytest.mark.parametrize("sample", [burr, drawer, _flat_drawer])
def test_the_sheets_say_what_the_text_says(sample):
    sentences = _sentences(sample())
    assert [text for text in _sheet_texts(sample()) if text in sentences] == sentences


def test_a_straight_order_as_moves_gives_the_same_steps():
    for packing in (random_packing(seed, (3, 2, 2), 3) for seed in range(4)):
        with_moves = moved(packing, *straight_moves(packing))
        for format in "steps", "sheets":
            assert packsat.render(with_moves, format) == packsat.render(packing, format)


def test_saved_straight_moves_are_followed_unless_a_side_is_named():
    packing = moved(_cubes(), *(remove(BACK, at) for at in range(5)))
    assert _sentences(packing)[-1] == "Piece A goes in from the back, moving forward (-y)"
    assert all("from above" in sentence for sentence in _sentences(packing, open="top"))


def test_moves_make_a_packing_buildable_but_not_through_one_side():
    assert Renderer("steps", Style(), False).can_build(burr())
    assert not Renderer("steps", Style(open="top"), False).can_build(burr())
    with pytest.raises(NoAssemblyOrderError, match=r"one straight slide each.*`buildable`"):
        Renderer("steps", Style(), False)(replace(burr(), moves=None, level=None))


def test_given_pieces_get_no_step_and_stand_in_the_way():
    packing = replace(packing_of({"A": [(0, 0, 0)], "G": [(0, 0, 1)]}, (1, 1, 2)), given=(1,))
    assert "Already in place: G at (0,0,1)" in packsat.render(packing, "steps")
    assert _sentences(packing) == ["Piece A goes in from the front, moving back (+y)"]


@pytest.mark.parametrize("format", [name for name, format in FORMATS.items() if not format.binary])
def test_every_format_takes_sound_moves_and_refuses_wrong_ones(format):
    assert packsat.render(_flat_drawer(), format)
    with pytest.raises(InputError, match="moves are wrong: move 1 runs piece 0"):
        packsat.render(moved(_flat_drawer(), remove(UP, 0)), format)


def test_hostile_names_stay_text_on_the_sheets():
    loose = [at for at in range(len(HOSTILE_NAMES)) if at != 1]
    packing = moved(hostile_packing(), remove(UP, *loose), *(remove(UP, at) for at in loose[1:]))
    assert '1 "a" <b>' in " ".join(_sheet_texts(packing))
    assert "\x1b" not in packsat.render(packing, "steps")


def test_a_long_slide_is_refused_in_text_and_large_boxes_slide_on_sheets():
    far = moved(_cubes(), slide((0, 0, 10**9), 0), *(remove(BACK, at) for at in range(5)))
    with pytest.raises(TooLargeError, match="characters"):
        packsat.render(far, "steps")
    assert _sheet_texts(far)
    boxes = moved(large_boxes(), slide((0, 0, 500), 1), *(remove(UP, at) for at in (1, 2, 3)))
    assert "Piece B slides 500 cells down (-z)" in _sheet_texts(boxes)


def test_a_straight_order_into_a_box_shows_the_box():
    packing = boxed({"K": [(0, 0, 0)]}, (1, 1, 1), "left")
    assert _sentences(packing) == ["Piece K goes in from the left, moving right (+x)"]
    assert any(text.startswith("The box is open at the left") for text in _sheet_texts(packing))


@pytest.mark.slow
def test_a_hundred_moves_fit_every_format():
    to_and_fro = [slide(DOWN, 0), slide(UP, 0)] * 50
    packing = moved(burr(), *to_and_fro, *burr().moves, level=(105,))
    assert len(build(packsat.render(packing, "steps"))) == 6
    assert all("Step 110 of 110" in packsat.render(packing, format) for format in ("sheets", "html"))


@pytest.mark.parametrize("sample", SAMPLES)
def test_moves_come_back_from_json(sample, tmp_path):
    packing = sample()
    packsat.render(packing, output=tmp_path / "saved.json")
    (read,) = packsat.read_packings(packing.puzzle, tmp_path / "saved.json")
    assert (read.moves, read.level, read.given) == (packing.moves, packing.level, packing.given)


def test_the_json_has_the_documented_keys():
    assert packsat.render(drawer(), "json").endswith(
        '}], "level": [2], "moves": [{"pieces": [0], "by": [-1, 0, 0]}, '
        '{"pieces": [0], "by": [0, 0, 1], "remove": true}]}\n'
    )
    assert list(json.loads(packsat.render(replace(_cubes(), given=(0,)), "json"))) == ["size", "pieces"]


def _saved(tmp_path, packing, **changes):
    path = tmp_path / "saved.json"
    path.write_text(json.dumps(json.loads(packsat.render(packing, "json")) | changes))
    return path


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"moves": 3}, '"moves" must be a list'),
        ({"moves": [[0]]}, "move 1: a move is an object"),
        ({"moves": [{"pieces": [0], "by": [0, 0, 1], "removed": True}]}, "no other key"),
        ({"moves": [{"pieces": [0], "by": [0, 0, 1], "remove": 1}]}, '"remove" must be true or false'),
        ({"moves": [{"pieces": [False], "by": [0, 0, 1]}]}, '"pieces" must be a list of whole numbers'),
        ({"moves": [{"pieces": [0], "by": [0, 0, 0.5]}]}, "two or three whole numbers"),
        ({"level": "2"}, '"level" must be a list of whole numbers'),
        ({"given": [None]}, '"given" must be a list of whole numbers'),
    ],
)
def test_a_bad_value_in_json_gets_one_message(changes, message, tmp_path):
    with pytest.raises(InputError, match=f"saved.json: line 1: .*{message}"):
        packsat.check(drawer().puzzle, _saved(tmp_path, drawer(), **changes))


def test_check_replays_saved_moves_and_a_start_ignores_them(tmp_path):
    packing = burr()
    assert packsat.check(packing.puzzle, _saved(tmp_path, packing)) == []
    (fault,) = packsat.check(packing.puzzle, _saved(tmp_path, packing, level=[4]))
    assert fault.endswith("line 1: its level is [4], but move 5 is the first removal")
    some = json.loads(packsat.render(packing, "json"))["pieces"][:2]
    (start,) = packsat.read_packings(packing.puzzle, _saved(tmp_path, packing, pieces=some), partial=True)
    assert start.moves is None
