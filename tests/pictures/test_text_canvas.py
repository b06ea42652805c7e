"""Text steps draw again only what changes from one picture to the next."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest
from picture_samples import packing_of, random_packing

import packsat
from packsat.decoders.text import canvas
from packsat.decoders.text.canvas import Canvas, TextItem, draw_items
from packsat.models.shape import Box


@pytest.mark.parametrize("seed", range(5))
def test_a_picture_does_not_depend_on_the_pictures_before_it(seed):
    random, drawn, items = Random(seed), Canvas(0), {}
    shapes = [piece.shape for piece in random_packing(seed, (4, 3, 3)).pieces]
    for _ in range(25):
        items = dict(items)
        for at in random.sample(range(len(shapes)), random.randint(1, 3)):
            item = TextItem(shapes[at], f"P{at}", colour=(at, 0, 0))
            items[at] = replace(item, fill=random.choice(" \\"))
            if random.random() < 0.4:
                del items[at]
        assert drawn.draw(items) == draw_items(list(items.values()), 0)


def test_the_faces_drawn_for_a_step_do_not_grow_with_the_assembly(monkeypatch):
    stamp, faces = canvas._stamp, []
    monkeypatch.setattr(canvas, "_stamp", lambda *face: faces.append(face) or stamp(*face))
    cubes = {str(cell): Box((1, 1, 1), cell) for cell in product(range(6), repeat=3)}
    text = packsat.render(packing_of(cubes, (6, 6, 6)), "steps")
    assert "Step 216 of 216" in text
    assert len(faces) < 40 * 216  # the surface of the whole cube has 108
