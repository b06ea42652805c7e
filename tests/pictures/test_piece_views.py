"""Every cell of a step's piece can be seen without turning the picture."""

from math import dist

import pytest
from picture_samples import packing_of, random_packing
from PIL import Image, ImageDraw

import packsat
from packsat.decoders.drawing.surfaces import corners_of
from packsat.decoders.geometry.vectors import dot
from packsat.decoders.geometry.viewpoints import USUAL_VIEW, views_of
from packsat.decoders.solid import web_bodies, web_page
from packsat.decoders.solid.web_data import packing_data
from packsat.models.board import Board
from packsat.models.grids import DIRECTIONS
from packsat.models.shape import shape_of

PAINTS = {"a": [220, 0, 0], "b": [0, 220, 0], "c": [0, 0, 220], "d": [220, 220, 0], "e": [220, 0, 220]}

# What a view shows does not depend on the browser, and the page's other tests draw in both.
in_each_browser = pytest.mark.parametrize(
    "browser",
    [pytest.param("chromium", marks=pytest.mark.slow), pytest.param("firefox", marks=pytest.mark.long)],
    indirect=True,
)


def orientations_in(name, volume=None):
    pieces = [piece for piece in packsat.load(name).pieces if volume in (None, piece.shape.volume)]
    return [shape for piece in pieces for shape in piece.orientations(flat=False)]


def pentacubes():
    return orientations_in("pentacubes-10x5x3", 5)


def seen_areas(shape, view, scale=20):
    """Paints the cubes from back to front. A whole face, seen straight on, has an area of 1."""
    right, up, towards = view.axes
    image = Image.new("L", (12 * scale, 12 * scale))
    pen = ImageDraw.Draw(image)
    for number, cell in sorted(enumerate(shape.cells, 1), key=lambda each: dot(each[1], towards)):
        for normal in DIRECTIONS:
            corners = corners_of((cell, normal))
            pen.polygon([(scale * (6 + dot(at, right)), scale * (6 - dot(at, up))) for at in corners], number)
    return [count / scale**2 for count in image.histogram()[1 : shape.volume + 1]]


def test_all_orientations_of_the_pentacubes_show_all_their_cubes():
    assert len(pentacubes()) == 534
    for shape in pentacubes():
        areas = [seen_areas(shape, view) for view in views_of([shape]) if view]
        assert min(map(max, zip(*areas, strict=True))) > 0.3, shape.cells
    assert any(min(seen_areas(shape, USUAL_VIEW)) < 0.05 for shape in pentacubes())


@pytest.mark.parametrize("name", ["kanoodle-pyramid", "iq-puzzler-pro-pyramid"])
def test_no_ball_has_its_middle_behind_another(name):
    def is_hidden(centre, centres, view):
        x, y, nearness = (dot(centre, axis) for axis in view.axes)
        others = ([dot(other, axis) for axis in view.axes] for other in centres)
        return any(other[2] > nearness and dist(other[:2], (x, y)) < 0.46 for other in others)

    hidden_as_usual = 0
    for shape in orientations_in(name):
        centres, views = list(map(shape.lattice.position, shape.cells)), list(filter(None, views_of([shape])))
        assert not any(all(is_hidden(centre, centres, view) for view in views) for centre in centres), shape
        hidden_as_usual += any(is_hidden(centre, centres, USUAL_VIEW) for centre in centres)
    assert hidden_as_usual


def _page_of_all(shapes, monkeypatch):
    """Each shape has a step to itself, and each of its cells one of the paints."""
    monkeypatch.setattr("packsat.decoders.solid.web_data.paints_of", lambda puzzle: PAINTS)
    monkeypatch.setattr(web_bodies, "tinted", lambda base, paint: paint)
    lattice, pages = shapes[0].lattice, []
    board = Board(
        shape_of({cell for shape in shapes for cell in shape.cells} | {(0, 0, 1)}, (), lattice), False
    )
    for shape in shapes:
        painted = shape_of(shape.cells, list(PAINTS)[: shape.volume], lattice)
        pages.append(packing_data(packing_of({"A": painted}, (), board=board)))
    steps = [{**data["steps"][0], "pieces": [at], "part": at + 1} for at, data in enumerate(pages)]
    return web_page._page(
        {**pages[0], "pieces": [it["pieces"][0] for it in pages], "steps": steps, "plan": None}
    )


def _check_pixels(page, shapes):
    for step, shape in enumerate(shapes, 1):
        parts = page.run(f"probe.countsAt({step}, {list(PAINTS.values())})")
        second = parts.get("second", [0] * len(PAINTS))
        for front in parts["card"], parts["view"]:
            assert min(map(max, front[: shape.volume], second)) >= 40, (shape.cells, parts)


@in_each_browser
def test_pentacubes_that_need_another_view_show_all_their_cubes_in_the_browser(visit, monkeypatch):
    shapes = [shape for shape in pentacubes() if views_of([shape]) != (USUAL_VIEW, None)][::6]
    _check_pixels(visit(_page_of_all(shapes, monkeypatch), first="probe.reduceMotion()"), shapes)


@in_each_browser
def test_pieces_of_balls_show_all_their_balls(visit, monkeypatch):
    shapes = orientations_in("kanoodle-pyramid")[::9]
    _check_pixels(visit(_page_of_all(shapes, monkeypatch), first="probe.reduceMotion()"), shapes)


@in_each_browser
def test_the_plan_on_a_phone_has_every_cell_of_the_piece(visit):
    packing = random_packing(0, (10, 5, 3))
    page = visit(packing, density=2)
    for number, step in list(enumerate(packing_data(packing)["steps"], 1))[::4]:
        page.go_to(number)
        assert page.run("probe.cellsInPlan()") == packing.pieces[step["pieces"][0]].shape.volume
    assert page.is_in_sight("caption")
