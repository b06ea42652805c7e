"""One turn of one walker: change the cut a little, score it, and keep it or go back."""

from math import inf, log
from typing import NamedTuple

from packsat.native.compiling import inlined, kernel
from packsat.native.words import Words, peek_singly
from packsat.search.designing.kernels.chance import below
from packsat.search.designing.kernels.cuts import Cutter, change
from packsat.search.designing.kernels.rivals import Packer, has_rival
from packsat.search.designing.kernels.slides import Slider, split, update_tables

_GRAINS = 1 << 30


class Aim(NamedTuple):
    level: int  # the turn ends at a design of this level; with 1, any design will do
    record: int  # a design is reported only if its level is higher
    needs_slides: bool
    allows_copies: bool
    work: int  # for the turn, in steps of roughly a nanosecond
    temperature: float
    weight: float


@inlined
def _copy(source: Words, target: Words) -> None:
    for at in range(len(source)):
        target[at] = source[at]


@inlined
def _take_apart(slider: Slider, most_states: int, weight: float, least: float) -> tuple[int, float, int]:
    """Returns the level, the score and the work. The level is 0 if the cut is stuck or scores too little."""
    pieces, waiting = len(slider.waiting), slider.waiting
    for piece in range(pieces):
        slider.states[0, piece] = 0
    waiting[0], count = (1 << pieces) - 1, 1
    level, score, work = 0, 0.0, 0
    while count:
        count -= 1
        part = waiting[count]
        if part & part - 1 == 0:
            continue
        leaving, moves, states = split(slider, part, most_states)
        work += 16 * states * pieces * pieces
        if level == 0:
            level, score = moves, moves + weight * log(states)
        if leaving == 0 or score < least:
            return 0, score, work
        waiting[count], waiting[count + 1] = leaving, part & ~leaving
        count += 2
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
    """Returns the walker's new score, the record, and the number of changes that were tried."""
    kept, trial, best = cuts[0], cuts[1], cuts[2]
    record, work, changes = aim.record, 0, 0
    while work < aim.work and record < aim.level and not peek_singly(stop, 0):
        work, changes = work + 8 * len(kept), changes + 1
        _copy(kept, trial)
        if not change(cutter, trial, random):
            continue
        is_grown = trial[-1] == 0
        least = score + aim.temperature * log((1 + below(random, _GRAINS)) / _GRAINS)
        level, new_score = 1, 1.0
        if aim.needs_slides:
            update_tables(slider, trial)
            most_states = len(slider.states) if is_grown and aim.level > 1 else 1
            level, new_score, effort = _take_apart(slider, most_states, aim.weight, least)
            work += effort
        if level == 0:
            continue
        if not is_grown:
            new_score = -trial[-1]
        elif level > record:
            is_spoilt, effort = has_rival(packer, trial, aim.allows_copies, stop)
            work += effort
            if is_spoilt:
                new_score -= level - record
            else:
                record = level
                _copy(trial, best)
        if new_score >= least:
            score = new_score
            _copy(trial, kept)
    return score, record, changes
