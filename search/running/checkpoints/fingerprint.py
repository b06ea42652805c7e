"""What a checkpoint must have in common with a search to resume it.

Stored checkpoints depend on every key and every digest here, so none may change.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from packsat.encoders.cover.layout import Layout
from packsat.encoders.symmetry.actions import Action
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape, listed_cells
from packsat.search.question import Question

# Which packings count as the same, and which one is shown, has a number. The first edition stored none.
EDITION = {"rules": "2"}


def fingerprint(
    question: Question, purpose: str, task: str, boards: Sequence[tuple[Layout, Sequence[Action]]]
) -> dict[str, str]:
    """Returns the facts to store. Each key can end the message "it belongs to another"."""
    labels = [layout.board.labels for layout, actions in boards if any(each.moves_labels for each in actions)]
    facts = [*_description(question.rest), *_building(question), *_names(question), *labels]
    facts += [_rules(layout) for layout, _ in boards if question.puzzle.rules]
    return {
        "puzzle": _digest(json.dumps(facts).encode()),
        "convention": question.up_to,
        "command or format": f"buildable {purpose}" if question.buildable else purpose,
        "choice of options": _digest(b"".join(task.encode() + _numbering(*each) for each in boards)),
    }


def list_purpose(format: str, side: str | None, gzip: bool) -> str:
    """Returns the purpose of a list, which resumes only into the same sort of file."""
    return f"{format} {side} {gzip}"


def as_begun(question: Question, stored: Mapping[str, str]) -> Question:
    """Returns the question as the release that began a checkpoint understood it.

    The first edition ignores labels, and does not turn a packing to suit the open side.
    """
    return question if not stored or "rules" in stored else replace(question, minds_labels=False, side=None)


def _description(puzzle: Puzzle) -> list[object]:
    pieces = [
        [
            p.name,
            _shape(p.shape),
            p.least,
            p.most,
            p.turn,
            listed_cells(p.place) if p.place else [],
            p.distinct,
        ]
        for p in _unsplit(puzzle.pieces)
    ]
    description: list[object] = [pieces, puzzle.rectangles]
    if (board := puzzle.board) is not None:
        fits = None if board.fits is None else sorted(board.fits)
        description += [_shape(board.shape), board.flat, sorted(board.optional), board.gaps, fits]
    if not puzzle.lattice.is_cubic:
        description += [puzzle.lattice.name, puzzle.lattice.layers]
    return description


def _unsplit(pieces: Sequence[Piece]) -> list[Piece]:
    """Returns the entries as older checkpoints have them: a BurrTools entry is not split among its groups."""
    whole: list[Piece] = []
    for piece in pieces:
        last = whole[-1] if whole else None
        if last and last.group.isdigit() and last.name == piece.name and last.most and piece.most:
            whole[-1] = replace(
                last, least=last.least + piece.least, most=last.most + piece.most, distinct=True
            )
        else:
            whole.append(piece)
    return whole


def _building(question: Question) -> list[object]:
    """Returns the walls and groups, or nothing if there are none, as in the checkpoints from before those."""
    opening = question.rest.board and question.rest.board.opening
    groups = [piece.group for piece in question.puzzle.pieces]
    copies = [[piece.least, piece.most] for piece in question.puzzle.pieces]
    # BurrTools numbers its groups. Its files had checkpoints before these were read, and must keep them.
    has_groups = any(group and (question.buildable or not group.isdigit()) for group in groups)
    if opening is None and not has_groups:
        return []
    return [sorted(opening) if isinstance(opening, frozenset) else opening, groups, copies]


def _names(question: Question) -> list[object]:
    """Returns the words that a tally's keys are made of. No other search depends on them."""
    labels = question.rest.board.labels if question.rest.board else ()
    return [labels, [piece.name for piece in question.given]] if question.tally_by else []


def _rules(layout: Layout) -> list[object]:
    """Returns what the rules have done to the model, since a function's name does not tell what it yields."""
    rules = layout.model.rules
    arrays = [rules.literals, rules.sizes, rules.least, rules.most] if rules else []
    return [
        _digest(np.asarray(each, "<i4").tobytes())
        for each in (layout.orientation_of, layout.origins, *arrays)
    ]


def _shape(shape: Shape) -> list[object]:
    return [shape.origin, shape.size] if isinstance(shape, Box) else [shape.cells, shape.colours]


def _numbering(layout: Layout, actions: Sequence[Action]) -> bytes:
    """Returns the numbering of placements, items and actions, since stored cubes name them by number."""
    model = layout.model
    arrays = [model.starts, model.cells, model.kind_of, layout.orientation_of]
    arrays += [action.placements for action in actions]
    return b"".join(np.asarray(array, "<i4").tobytes() for array in arrays)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
