"""Challenge cards, against the brute force and against published numbers."""

import io
import json
from collections import Counter
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from threading import Event
from xml.etree.ElementTree import fromstring

import pytest
from contract import loaded, loaded_with_rules
from random_puzzles import seeds, solved_puzzle
from random_rules import ruled_puzzle
from running import assert_refused, run

import packsat
from packsat.assembly.stacking import can_be_lowered
from packsat.assembly.tilting import can_be_tilted_in
from packsat.models.budget import NO_LIMIT
from packsat.questions import question_of, search_for
from packsat.search.cards import census
from packsat.search.cards.rating import rated
from packsat.search.plan import plans_of

pytestmark = pytest.mark.usefixtures("in_scratch")

GRIDS = ["square", "square", "hexagon", "square", "triangle", "sphere"]
DOMINOES = {"board": {"box": [4, 4]}, "pieces": [{"box": [2, 1], "count": 8}]}


def read(brute, position):
    return brute.read(json.loads(packsat.render(position, "json")))


def images(brute, position):
    return [
        frozenset(
            (kinds[kind], frozenset((image[cell], it) for cell, it in cells)) for kind, cells in position
        )
        for image, kinds in brute._symmetries("mirror")
    ]


@seeds([2, 3, 13], 24, long=48)
def test_against_the_brute_force(seed, tune):
    tune(seconds_to_list_for_cards=[0, 2, 2][seed % 5 % 3])
    grid = GRIDS[seed % 6]
    puzzle, brute = loaded(seed, seed % 4 > 0, grid), solved_puzzle(seed, seed % 4 > 0, grid)[1]
    if seed % 2:
        puzzle, brute = loaded_with_rules(seed, grid), ruled_puzzle(seed, grid)[2]
    if grid in ("hexagon", "triangle") and not puzzle.flat:
        with pytest.raises(packsat.InputError, match="cannot tell whether a solid of"):
            packsat.cards(puzzle)
        return
    for card in packsat.cards(puzzle, 6, seed=seed):
        assert [each for each in brute.packings if each > read(brute, card.position)] == [
            read(brute, card.solution)
        ]
    cards = packsat.cards(puzzle, 40, given="fewest")
    positions = [read(brute, card.position) for card in cards]
    for at, card in enumerate(cards):  # a motion that needs a missing mirror twin makes another challenge
        pairs = zip(images(brute, positions[at]), images(brute, read(brute, card.solution)), strict=True)
        assert {position for position, whole in pairs if whole in brute.packings}.isdisjoint(positions[:at])
    assert [card.difficulty for card in cards] == sorted(card.difficulty for card in cards)
    for size in range(max(map(len, brute.packings), default=0)):
        uses = Counter(frozenset(part) for packing in brute.packings for part in combinations(packing, size))
        if unique := {part for part, number in uses.items() if number == 1} - brute.packings:
            shown = set().union(*(images(brute, each) for each in positions))
            assert "it cannot" in cards.reason or len(cards) == 40 or unique <= shown
            assert not puzzle.flat or unique >= set(positions)  # else the fewest may be unbuildable
            break
    else:
        assert not cards
    assert cards.complete
    assert not (puzzle.flat and "it cannot" in cards.reason)


def plan_of(puzzle):
    search = search_for(question_of(puzzle), "list", {})
    return plans_of(search, "list")[0], search.budget


@pytest.mark.parametrize(
    ("puzzle", "counts"),
    [
        ("soma", [0, 0, 5664, 114_000]),
        ("pentominoes-6x10", [0, 60, 64_776]),
        pytest.param("kanoodle-pyramid", [0, 80, 9664], marks=pytest.mark.slow),
        pytest.param("kanoodle", [0, 0, 62_632], marks=pytest.mark.slow),
    ],
)
def test_the_positions_with_one_completion(puzzle, counts):
    positions = census.Census(*plan_of(puzzle)).positions
    assert [sum(1 for _ in positions(size)) for size in range(len(counts))] == counts


@pytest.mark.slow
def test_the_fewest_pieces():
    soma, tray = (packsat.cards(name, 200, given="fewest") for name in ("soma", "pentominoes-6x10"))
    assert (len(soma), len(tray), soma.complete, tray.complete) == (117, 15, True, True)
    assert soma.reason.startswith("Only 117 positions of 2 pieces have exactly one completion that packsat")
    assert "by slides. For 1 other it cannot" in soma.reason
    assert all(packsat.count("soma", start=card.position, buildable=True).count == 1 for card in soma)


def reference_rating(model):
    """The measure, word for word."""
    counts = [
        (len(each), item)
        for item, each in enumerate(model.by_item)
        if item < model.cell_count or model.least[item - model.cell_count]
    ]
    if not counts:
        return 0
    fewest, item = min(counts)
    below = (reference_rating(model.assuming([each])[0]) for each in model.by_item[item].tolist())
    return (fewest if fewest > 1 else 0) + sum(below)


def test_the_difficulty_is_the_least_over_the_symmetries():
    plan, budget = plan_of("pentominoes-4x15")
    varied = 0
    for card in packsat.cards("pentominoes-4x15", 4, given=4):
        position = [plan.layout.placement_of(piece) for piece in card.position.pieces]
        turned = [action.placements[position].tolist() for action in plan.actions]
        ratings = [reference_rating(plan.model.assuming(each)[0]) for each in turned]
        assert [rated(plan.model, each, 10**6, budget).difficulty for each in turned] == ratings
        assert card.difficulty == min(ratings)
        varied += len(set(ratings)) > 1
    assert varied


@pytest.mark.slow
def test_cards_run_from_easy_to_hard_and_repeat_with_their_seed():
    cards = packsat.cards("kanoodle", 10, seed=3, threads=1)
    assert (cards[0].tier, cards[-1].tier, len({card.solution for card in cards})) == (
        "starter",
        "expert",
        10,
    )
    assert list(cards) == list(packsat.cards("kanoodle", 10, seed=3, threads=2))
    assert packsat.cards("kanoodle", 1)[0] not in cards


@pytest.mark.slow
def test_cards_of_balls():
    assert len({card.tier for card in packsat.cards("kanoodle-pyramid", 5)}) > 2
    result = run("cards", "kanoodle-pyramid", "--given", "fewest")
    assert "Only 2 positions of 1 piece have" in result.stderr
    assert "a slide and a tilt for each piece. For 8 others it cannot" in result.stderr


def pile(*pieces, given=()):
    """A packing of balls in square layers, with these pieces on a board of just their cells."""
    entries = [{"name": f"p{at}", "cells": cells} for at, cells in enumerate(pieces)]
    board = {"cells": [cell for cells in pieces for cell in cells]}
    puzzle = packsat.load({"grid": "sphere", "board": board, "pieces": entries})
    position = json.dumps({"size": puzzle.board.size, "pieces": entries})
    return replace(next(packsat.read_packings(puzzle, io.StringIO(position))), given=given)


def test_what_a_hand_can_do_with_balls():
    under = pile([(0, 0, 1)], [(0, 0, 0)], given=(0,))
    assert (can_be_lowered(under), can_be_tilted_in(under, NO_LIMIT)) == (False, True)
    cage = [(x, y, 1) for x in (0, 1) for y in (0, 1)] + [(0, 1, 0), (2, 1, 0), (1, 0, 0), (1, 2, 0)]
    assert can_be_tilted_in(pile(cage, [(1, 1, 0)]), NO_LIMIT)
    assert not can_be_tilted_in(pile(cage, [(1, 1, 0)], given=(0,)), NO_LIMIT)


def test_a_card_tells_if_a_piece_hangs_in_the_air():
    shapes = [{"cells": [(0, 0), (1, 0), (0, 1)]}, {"box": [2, 1]}, {"box": [2, 2]}]
    tower = packsat.cards({"board": {"box": [2, 2, 3], "gaps": 3}, "pieces": shapes}, 9)
    soma = packsat.cards("soma", 4)
    assert (any(card.must_be_held for card in tower), any(card.must_be_held for card in soma)) == (
        True,
        False,
    )
    assert "Note: Hold the pieces" in packsat.render(tower)
    for card in (card for card in [*tower, *soma] if not card.must_be_held):
        filled = {cell for piece in card.position.pieces for cell in piece.cells}
        for piece in card.position.pieces:
            assert any(z == 0 or (x, y, z - 1) in filled.difference(piece.cells) for x, y, z in piece.cells)


@pytest.mark.parametrize("format", ["json", "grid"])
def test_each_card_can_be_read_back(format):
    result = run("cards", "pentominoes-3x20", "--number", 3, "--format", format)
    assert "not tested on people" in result.stderr
    texts = result.stdout.split("\n\n") if format == "grid" else result.stdout.splitlines()
    assert len(texts) == 3
    for text in texts:
        Path("card.txt").write_text(text)
        assert run("count", "pentominoes-3x20", "--from", "card.txt", "--up-to", "none").stdout == "1\n"
        assert format == "grid" or json.loads(text)["difficulty"] >= 0


def test_the_booklet():
    pieces = [{"name": "<D>", "box": [2, 1], "count": 10}]
    puzzle = packsat.load(
        {"title": "A & <b>", "board": {"box": [5, 4]}, "pieces": pieces}, rules=["colourable 3"]
    )
    cards = packsat.cards(puzzle, 4)
    words = [text for text in fromstring(packsat.render(cards, "svg")).itertext() if text.strip()]
    assert {"A & <b>", "1 · Starter", "Pieces left", "Solution 4"} <= set(words)
    assert "3 colours must be enough" in " ".join(words)
    assert "not tested on people" in " ".join(words)
    assert words.index("1 / 2") < words.index("Solutions")
    packsat.render(cards, output="cards.pdf")
    assert Path("cards.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("format", ["grid", "svg"])
def test_a_card_says_what_its_uniqueness_rests_on(format):
    pieces = [
        {"set": "tetrominoes", "without": ["I", "O"], "turn": "upright"},
        {"name": "D", "box": [2, 1], "turn": "none"},
    ]
    text = packsat.render(packsat.cards({"board": {"box": [5, 3], "gaps": 1}, "pieces": pieces}, 1), format)
    assert all(
        it in text
        for it in ["Do not turn over: L, S and T.", "in any way: D.", "Up to 1 cell may stay empty."]
    )


def test_none_too_few_and_not_known_stay_apart(monkeypatch):
    none = run("cards", "soma", "--given", 1)
    assert (none.exit_code, none.stderr) == (1, "No position of 1 piece has exactly one completion.\n")
    assert run("cards", "soma-w-wall").exit_code == 1
    few = run("cards", "pentominoes-3x20", "--given", "fewest", "--number", 500)
    assert (few.exit_code, "Only " in few.stderr) == (0, True)
    assert run("cards", "soma", "--time-limit", 0).exit_code == 3
    monkeypatch.setattr(census, "_MOST_ENTRIES", 100)
    unknown = run("cards", "soma", "--given", 1)
    assert (unknown.exit_code, "It is not known" in unknown.stderr) == (3, True)


def test_cancelling_keeps_the_cards_so_far():
    cancel = Event()
    cards = packsat.cards(DOMINOES, 9, cancel=cancel, progress=lambda it: it.found == 2 and cancel.set())
    assert (len(cards), cards.complete) == (2, False)

    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stopped:
        packsat.cards(DOMINOES, 9, progress=interrupt)
    assert len(stopped.value.best) == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--given", 7], "leaves nothing to place"),
        (["--given", "few"], "a number of pieces, or 'fewest'"),
        (["--number", 0], "at least 1"),
        (["--number", 10**6], "too large"),
        (["--output", "cards.stl"], "cannot be written as 'stl'"),
        (["--output", "cards.pdf", "--format", "json"], "the ending is that of the format pdf"),
    ],
)
def test_refusals(options, words):
    assert_refused(run("cards", "soma", *options), words)
    assert not list(Path().iterdir())
