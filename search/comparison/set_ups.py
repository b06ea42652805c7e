"""Which pairings of back end, encoding and SAT solver a comparison runs, and in which ways."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from packsat.encoders.formulas.encodings import ENCODINGS, encoding_named
from packsat.models.errors import InputError, notify, require_choice
from packsat.search.comparison.trial import Trial
from packsat.search.options import Options, choose_backend, encoding_name
from packsat.solvers.backend import Backend
from packsat.solvers.pysat.abilities import available_solvers, sat_solver_named
from packsat.solvers.registry import BACKENDS

SetUp = tuple[str, str | None, str | None]  # a back end, an encoding and a SAT solver
Switch = bool | Literal["both"]

_CANNOT_BE_UNTUNED = "`untuned` is for cpsat or pysat on placements, and does not go with {}"


def set_ups_of(
    backends: list[str], encodings: list[str], solvers: list[str], options: Options, untuned: Switch
) -> list[SetUp]:
    """Returns the combinations that work. Raises InputError if a given name is in none of them."""
    for backend in backends:
        require_choice("back end", backend, [*BACKENDS, "all"])
    asked = [name for name in encodings if name != "all" and encoding_named(name)]
    asked_solvers = [sat_solver_named(name) for name in solvers if name != "all"]
    if "all" in encodings:
        encodings = [name for name, each in ENCODINGS.items() if not each.only_finds or name in asked]
    solvers = list(available_solvers()) if "all" in solvers else asked_solvers
    backends = backends or _concerned(encodings, sat_solver=solvers, cpsat_params=options.cpsat_params)
    if not backends or "all" in backends:
        backends = _every_backend(backends, untuned)
    set_ups = [set_up for backend in backends for set_up in _pairings(BACKENDS[backend], encodings, solvers)]
    for name in [*asked, *asked_solvers]:
        if not any(name in set_up[1:] for set_up in set_ups):
            raise InputError(f"{name} goes with none of the other back ends, encodings and solvers named")
    return list(dict.fromkeys(set_ups))


def _concerned(encodings: list[str], **options: object) -> list[str]:
    """Returns the back ends that take one of the encodings, or one of the options that are not empty."""
    formats = {format for name in encodings for format in ENCODINGS[name].formats}
    return [
        name
        for name, backend in BACKENDS.items()
        if backend.format in formats or any(options.get(option) for option in backend.options)
    ]


def _every_backend(named: list[str], untuned: Switch) -> list[str]:
    """Returns all back ends. If every run is untuned, one that cannot be stays only if it is named."""
    unable = [name for name, each in BACKENDS.items() if "untuned" not in each.options and name not in named]
    left_out = [] if False in _values(untuned) else unable
    if named and left_out:
        notify(f"Leaving out {', '.join(left_out)}, which cannot run `untuned`.")
    return [name for name in BACKENDS if name not in left_out]


def _pairings(backend: Backend, encodings: list[str], solvers: list[str]) -> Iterator[SetUp]:
    own_encodings: list[str | None] = [
        name for name in encodings if backend.format in ENCODINGS[name].formats
    ]
    own_solvers: list[str | None] = [*solvers] if "sat_solver" in backend.options else []
    for encoding in own_encodings or [encoding_name(Options(), backend)]:
        for solver in own_solvers or [None]:
            with suppress(InputError):  # this solver cannot take this encoding
                _, settings = choose_backend(
                    Options(backend.name, encoding=encoding, sat_solver=solver), "find"
                )
                yield backend.name, encoding, settings.sat_solver


def blank_trials(set_ups: list[SetUp], options: Options, look_ahead: Switch, untuned: Switch) -> list[Trial]:
    """Returns a trial for each way to run each set-up, as yet without puzzle, seed and figures."""
    if look_ahead and _values(untuned) == [True]:
        raise InputError("`untuned` leaves the whole formula to the solver, so it excludes `look_ahead`")
    if look_ahead and not options.cubes:
        raise InputError("look-ahead works on cubes, so it does not go with `cubes=False`")
    trials = [trial for set_up in set_ups for trial in _ways(set_up, options, look_ahead, untuned)]
    if options.cpsat_params and not any(trial.cpsat_params for trial in trials):
        raise InputError("a CP-SAT parameter is for cpsat, which is not among the set-ups compared")
    if untuned and not any(trial.untuned for trial in trials):
        raise InputError(_CANNOT_BE_UNTUNED.format(_without_own_settings(set_ups[0])))
    if look_ahead and not any(trial.look_ahead for trial in trials):
        notify("`look_ahead` is for cpsat and pysat, so it changes nothing here.")
    return trials


def _ways(set_up: SetUp, options: Options, look_ahead: Switch, untuned: Switch) -> Iterator[Trial]:
    backend, obstacle = BACKENDS[set_up[0]], _without_own_settings(set_up)
    params = options.cpsat_params if "cpsat_params" in backend.options else {}
    blank = Trial("", *set_up, 0, cpsat_params=" ".join(f"{k}={v}" for k, v in params.items()) or None)
    if False in _values(untuned):
        for looks_ahead in _values(look_ahead if backend.small_cube_encoding else False):
            yield replace(blank, look_ahead=looks_ahead, symmetry=options.symmetry, cubes=options.cubes)
    elif obstacle:
        raise InputError(_CANNOT_BE_UNTUNED.format(obstacle))
    if untuned and not obstacle:
        yield replace(blank, untuned=True, symmetry=False, cubes=False)


def _without_own_settings(set_up: SetUp) -> str | None:
    """Returns the part of the set-up that cannot run untuned, or None."""
    backend, encoding, _ = set_up
    if "untuned" not in BACKENDS[backend].options:
        return f"the {backend} back end"
    return f"the encoding {encoding}" if ENCODINGS[str(encoding)].only_finds else None


def _values(switch: Switch) -> list[bool]:
    return [False, True] if switch == "both" else [bool(switch)]
