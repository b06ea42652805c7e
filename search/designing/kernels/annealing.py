"""One turn of one walker: change the cut a little, score it, and keep it or go back.

A cut's score is its level, with two hints at which of two equal levels is the easier to raise: more states
before the removal, and fewer pieces that are free at the removal. A cut that is stuck is never kept.
"""

from math import log
from typing import NamedTuple

from packsat.native.compiling import inlined, kernel
from packsat.native.words import Words, peek_singly
from packsat.search.designing.kernels.chance import below
from packsat.search.designing.kernels.cuts import Cutter, change
from packsat.search.designing.kernels.rivals import Packer, has_rival
from packsat.search.designing.kernels.slides import Slider, looseness, split, update_tables

_STATES_WEIGHT = 2.0
_LOOSENESS_WEIGHT = 0.2
_LOOSENESS_WEIGHT_AT_1 = 0.5  # all cuts of level 1 have one state, so nothing else leads on to level 2
_UNGROWN = -1000.0  # below the score of any cut that has no misfit
_DRAWS = 1 << 30


class Aim(NamedTuple):
    level: int  # the turn ends at a design of this level; with 1, any design will do
    record: int  # a design is reported only if its level is higher
    needs_slides: bool
    allows_copies: bool
    temperature: float  # in levels
    work: int  # for the turn, in steps of a nanosecond or two


@inlined
def _copy(source: Words, target: Words) -> None:
    for at in range(len(source)):
        target[at] = source[at]


@inlined
def _take_apart(slider: Slider, seeks_level: bool, least: float) -> tuple[int, float, int]:
    """Returns the level, the score and the work. The level is 0 if the cut is stuck or scores too little.

    Unless it `seeks_level`, it tries only removals, which is quick and gives a design that is easy to build.
    """
    pieces, waiting = len(slider.waiting), slider.waiting
    for piece in range(pieces):
        slider.states[0, piece] = 0
    waiting[0], count = (1 << pieces) - 1, 1
    level, score, work = 0, 1.0, 0
    while count:
        count -= 1
        part = waiting[count]
        if part & part - 1 == 0:  # a single piece
            continue
        leaving, moves, states = split(slider, part, len(slider.states) if seeks_level else 1)
        work += 16 * states * pieces * pieces
        if level == 0 and seeks_level:
            weight = _LOOSENESS_WEIGHT_AT_1 if moves == 1 else _LOOSENESS_WEIGHT
            score = moves + _STATES_WEIGHT * log(states) - weight * looseness(slider, part)
        if leaving == 0 or score < least:
            return 0, score, work
        waiting[count], waiting[count + 1] = leaving, part & ~leaving
        level, count = level or moves, count + 2
    return level, score, work


@kernel
def walk(
    cutter: Cutter,
    slider: Slider,
    packer: Packer,
    aim: Aim,
    cuts: Words,
    score: float,
    random: Words,
    stop: Words,
) -> tuple[float, int, int]:
    """Returns the walker's new score, its record, and the work that it did.

    The rows of `cuts` are where the walker stands, room for a change, and the design of its record.
    """
    kept, trial, best = cuts[0], cuts[1], cuts[2]
    record, work = aim.record, 0
    while work < aim.work and record < aim.level and not peek_singly(stop, 0):
        work += 8 * len(kept)
        _copy(kept, trial)
        if not change(cutter, trial, random):
            continue
        # Drawing the least acceptable score first lets most cuts be dropped after their first split.
        least = score + aim.temperature * log((1 + below(random, _DRAWS)) / _DRAWS)
        level, new_score, misfit = 1, 1.0, trial[-1]
        if aim.needs_slides:
            update_tables(slider, trial)
            level, new_score, effort = _take_apart(slider, misfit == 0 and aim.level > 1, least)
            work += effort
        if misfit:
            new_score = _UNGROWN - misfit
        elif level > record:  # counting is slow, and most cuts are unique, so only a record is counted
            is_spoilt, effort = has_rival(packer, trial, aim.allows_copies, stop)
            work += effort
            if is_spoilt:
                new_score -= level - record
            else:
                record = level
                _copy(trial, best)
        if level and new_score >= least:
            score = new_score
            _copy(trial, kept)
    return score, record, work
