"""Text, drawings and steps on the other grids, and what is refused there."""

import re
from dataclasses import replace
from itertools import permutations
from math import dist, sqrt
from xml.etree.ElementTree import fromstring

import pytest
from grid_samples import BOARDS, block, cut_up, decorated, packing_on, pyramid, sample
from picture_samples import HOSTILE_NAMES
from running import assert_refused, run

import packsat
from packsat.assembly.steps import assembly_of
from packsat.decoders.text.grid import GridLayout
from packsat.models.grids import HEXAGON, SPHERE, SPHERE_ON_TRIANGLES, TRIANGLE
from packsat.models.limits import TooLargeError
from packsat.models.shape import on_layers_of, shape_of

SVG = "{http://www.w3.org/2000/svg}"
RING = {"A": [(0, 2, 0), (1, 2, 0), (2, 1, 0)], "B": [(0, 1, 0), (1, 0, 0), (2, 0, 0)]}
LOZENGES = 'grid = "triangle"\n[board]\nshape = "hexagon 1"\n[[pieces]]\npicture = "^v"\ncount = 3\n'


def groups_by_title(svg):
    groups = fromstring(svg).iter(f"{SVG}g")
    return [(group[0].text, group) for group in groups if len(group) and group[0].tag == f"{SVG}title"]


def polygons_of(path):
    parts = path.get("d").rstrip("Z").split("M")[1:]
    return [[tuple(map(float, point.split())) for point in part.rstrip("Z").split("L")] for part in parts]


def area(polygon):
    pairs = zip(polygon, polygon[1:] + polygon[:1], strict=True)
    return abs(sum(a * d - b * c for (a, b), (c, d) in pairs)) / 2


def test_hexagons_are_staggered_whatever_the_labels():
    packing = packing_on(HEXAGON, RING, [*RING["A"], *RING["B"], (1, 1, 0)], gaps=True)
    assert packsat.render(packing) == " A A\nB . A\n B B\n"
    longer = packing_on(HEXAGON, {"A1": RING["A"], "B": RING["B"]})
    assert packsat.render(longer) == "  A1  A1\nB       A1\n  B   B\n"


@pytest.mark.parametrize("name", BOARDS)
def test_each_label_stands_where_the_layout_says(name):
    packing = decorated(name, labelled=False)
    rows, layout = packsat.render(packing).splitlines(), GridLayout(packing.board.shape, 1)
    labels = {cell: piece.name for piece in packing.pieces for cell in piece.cells}
    for cell in packing.board.shape.cells:
        row, column = layout.place(cell)
        assert rows[row][column] == labels.get(cell, ".")
    assert len("".join(rows).replace(" ", "")) == packing.board.shape.volume


def test_show_tells_which_way_triangles_point_and_counts_the_cells():
    pieces = {"A": [(1, 0, 0), (2, 0, 0)], "long name": [(3, 0, 0)]}
    cells = [(x, 0, 0) for x in range(1, 5)]
    packing = packing_on(TRIANGLE, pieces, cells, placed=["long name"], optional=frozenset(cells[3:]))
    text = packsat.render(packing.puzzle)
    assert text.startswith("A: 1 piece\nv ^\n")
    assert text.endswith("Board: 4 triangles, of which 1 may stay empty\nv  ^  A  ^+\nA = long name\n")


def test_show_lays_a_triangle_of_balls_flat():
    triangle = shape_of([(0, 0, 0), (1, 0, 0), (0, 1, 0)], lattice=SPHERE_ON_TRIANGLES)
    puzzle = packing_on(SPHERE, {"A": on_layers_of(SPHERE, triangle).cells}).puzzle
    assert packsat.render(puzzle).startswith("A: 1 piece\n #\n# #\n\nBoard: 3 balls in 2 square layers")


@pytest.mark.parametrize(("name", "corners", "factor"), [("hexagons", 6, 1.5), ("triangles", 3, 0.25)])
def test_cells_are_regular_polygons_inside_one_outline(name, corners, factor):
    packing = sample(name)
    groups = dict(groups_by_title(packsat.render(packing, "svg")))
    for piece in packing.pieces:
        cells, outline = map(polygons_of, groups[piece.name].findall(f"{SVG}path"))
        side = dist(*outline[0])
        assert [len(cell) for cell in cells] == [corners] * piece.shape.volume
        assert sum(map(area, cells)) == pytest.approx(len(cells) * factor * sqrt(3) * side**2, rel=0.005)
        beyond = [other for cell in piece.cells for other in piece.shape.lattice.neighbours(cell)]
        assert len(outline) == sum(other[2] == 0 and other not in piece.shape for other in beyond)


def test_spots_lead_from_a_ball_to_its_piece_in_the_next_layer():
    packing = packing_on(SPHERE, {"A": [(1, 0, 0), (0, 0, 1)]}, pyramid(2), gaps=True)
    lower, upper = (
        list(group.iter(f"{SVG}circle")) for _, group in groups_by_title(packsat.render(packing, "svg"))
    )
    for (*_, ball, spot), fill, sign in (lower, "#222222", -1), (upper, "#ffffff", 1):
        assert spot.get("fill") == fill
        assert all(sign * (float(spot.get(axis)) - float(ball.get(axis))) > 5 for axis in ("cx", "cy"))


@pytest.mark.parametrize("name", BOARDS)
def test_a_drawing_marks_gaps_optional_cells_and_colours(name):
    packing = decorated(name, labelled=False)
    drawn, shown = packsat.render(packing, "svg"), packsat.render(packing.puzzle, "svg")
    empty = len(packing.board.optional)
    assert drawn.count("stroke-dasharray") == shown.count("stroke-dasharray") == empty
    assert (drawn.count('stroke-width="1.2"'), shown.count('stroke-width="1.2"')) == (empty, 0)
    assert drawn.count("#d62828") >= 3  # on the piece, on the board and in the key
    assert {title for title, _ in groups_by_title(drawn)} == {piece.name for piece in packing.pieces}
    assert not re.search(r"Board: \d+x", shown)


@pytest.mark.parametrize("lattice", [HEXAGON, SPHERE])
def test_names_stay_text(lattice):
    pieces = {name: [(x, 0, 0)] for x, name in enumerate(HOSTILE_NAMES)}
    packing = packing_on(lattice, pieces, placed=HOSTILE_NAMES[4:5], title=" ".join(HOSTILE_NAMES))
    for subject, format in (packing, "svg"), (packing, "sheets"), (packing.puzzle, "svg"):
        assert '1 "a" <b>' in "".join(fromstring(packsat.render(subject, format)).itertext())
    for subject, format in (packing, "steps"), (packing, "vrml"), (packing.puzzle, "grid"):
        assert "\x1b" not in packsat.render(subject, format)


def lies_over(upper, lower):
    position = upper.lattice.position
    pairs = ((position(a), position(b)) for a in upper.cells for b in lower.cells)
    return any(a[2] > b[2] and dist(a[:2], b[:2]) < 0.99 for a, b in pairs)


def test_a_pile_is_lowered_straight_down_whenever_some_order_allows_it():
    outcomes = set()
    for name, seed in ((name, seed) for name in ("pyramid", "tetrahedron") for seed in range(12)):
        packing = sample(name, seed)
        shapes = [piece.shape for piece in packing.pieces]
        over = {(a, b) for a, b in permutations(range(len(shapes)), 2) if lies_over(shapes[a], shapes[b])}
        orders = permutations(range(len(shapes)))
        possible = any(all(order.index(a) > order.index(b) for a, b in over) for order in orders)
        steps = assembly_of(packing, None).steps
        assert sorted(at for step in steps for at in step.moving) == list(range(len(shapes)))
        for step in steps:
            assert set(step.under) == {a for a, b in over if a in step.resting and b in step.moving}
        assert ("tilted" not in packsat.render(packing, "steps")) == possible
        outcomes.add(possible)
    assert outcomes == {True, False}


def test_a_piece_waits_for_the_tangle_under_it():
    # A and B each lie over the other. C lies lowest of all, but it also lies over A.
    pieces = {"A": [(0, 0, 0), (5, 0, 4)], "B": [(0, 0, 1), (5, 0, 3)], "C": [(9, 9, 0), (-1, -1, 1)]}
    steps = assembly_of(packing_on(SPHERE, pieces), None).steps
    assert [(*step.moving, step.under) for step in steps] == [(0, ()), (2, ()), (1, (0,))]


def test_placed_and_given_pieces_are_in_before_the_first_step():
    lattice, cells = BOARDS["hexagons"]
    packing = replace(packing_on(lattice, cut_up(lattice, cells, most_cells=3), placed="B"), given=(0,))
    text = packsat.render(packing, "steps")
    assert re.findall("Already in place: (.)", text) == ["B", "A"]
    steps = re.split(r"Step \d of \d\n|Finished", text)[1:-1]
    assert len(steps) == len(packing.pieces) - 2
    for step in steps:
        (piece,) = (piece for piece in packing.pieces if step.startswith(f"Piece {piece.name} "))
        assert step.count("*") == step.count(f"{piece.name}*") == piece.shape.volume
    assert packsat.render(packing, "sheets").count(">Step ") == len(steps)


@pytest.mark.parametrize("options", [[], ["--all"], ["--unique"]])
def test_steps_ask_nothing_of_the_search(options):
    result = run("solve", "-", "--format", "steps", *options, stdin=LOZENGES)
    assert result.exit_code == 0, result.output
    assert "Step 3 of 3" in result.stdout


@pytest.mark.parametrize(
    ("options", "instead"), [("-f iso", "grid or svg"), ("-f dots", "grid or svg"), ("--open top", "steps")]
)
def test_what_is_for_cubes_is_refused(options, instead):
    assert_refused(run("solve", "-", *options.split(), stdin=LOZENGES), "not for triangles", instead)


@pytest.mark.parametrize("name", ["hexagonal prisms", "triangular prisms", "rhombic", "tetra-octa"])
@pytest.mark.parametrize("format", ["steps", "sheets"])
def test_other_solids_have_no_steps(name, format):
    with pytest.raises(packsat.InputError, match="use `format=svg`"):
        packsat.render(sample(name), format)


def test_no_tunnels_is_named_as_idle(caplog):
    packsat.render(sample("hexagons"), "vrml", tunnels=False)
    assert caplog.messages == ["`tunnels=False` has no effect: only cubes have tunnels."]


@pytest.mark.parametrize("format", ["vrml", "html", "stl", "svg", "sheets", "grid"])
def test_too_many_balls_are_refused(format):
    column = block(SPHERE, 1, 1, 2001)
    packing = packing_on(SPHERE, {"A": column[:1]}, column, gaps=True)
    tall = replace(packing, pieces=(replace(packing.pieces[0], shape=packing.board.shape),))
    with pytest.raises(TooLargeError, match=r"2,?001 (balls|layers).*`format="):
        packsat.render(tall, format)
