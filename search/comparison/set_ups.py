"""Which pairings of back end, encoding and SAT solver a comparison runs."""

from collections.abc import Iterator
from contextlib import suppress

from packsat.encoders.formulas.encodings import ENCODINGS, encoding_named
from packsat.models.errors import InputError, require_choice
from packsat.search.options import Options, choose_backend, encoding_name
from packsat.solvers.backend import Backend
from packsat.solvers.pysat.abilities import available_solvers, sat_solver_named
from packsat.solvers.registry import BACKENDS

SetUp = tuple[str, str | None, str | None]  # a back end, an encoding and a SAT solver


def set_ups_of(backends: list[str], encodings: list[str], solvers: list[str]) -> list[SetUp]:
    """Returns the combinations that work. Raises InputError if a given name is in none of them."""
    for backend in backends:
        require_choice("back end", backend, [*BACKENDS, "all"])
    asked = [name for name in encodings if name != "all" and encoding_named(name)]
    asked_solvers = [sat_solver_named(name) for name in solvers if name != "all"]
    if "all" in encodings:
        encodings = [name for name, each in ENCODINGS.items() if not each.only_finds or name in asked]
    solvers = list(available_solvers()) if "all" in solvers else asked_solvers
    if not backends:
        formats = {format for name in encodings for format in ENCODINGS[name].formats}
        backends = [
            name
            for name, backend in BACKENDS.items()
            if backend.format in formats or (solvers and "sat_solver" in backend.options)
        ]
    if not backends or "all" in backends:
        backends = list(BACKENDS)
    set_ups = [set_up for backend in backends for set_up in _pairings(BACKENDS[backend], encodings, solvers)]
    for name in [*asked, *asked_solvers]:
        if not any(name in set_up[1:] for set_up in set_ups):
            raise InputError(f"{name} goes with none of the other back ends, encodings and solvers named")
    return list(dict.fromkeys(set_ups))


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


def look_aheads_of(set_up: SetUp, wanted: bool | str, options: Options) -> list[bool]:
    """Returns a flag for each run to be made of this set-up: whether it looks ahead."""
    if wanted and not options.cubes:
        raise InputError("look-ahead works on cubes, so it does not go with `cubes=False`")
    if not (wanted and BACKENDS[set_up[0]].small_cube_encoding):
        return [False]
    return [False, True] if wanted == "both" else [True]
