"""The back ends. Reading this table imports no solver."""

from packsat.solvers.backend import Backend
from packsat.solvers.bitset.abilities import Bitset
from packsat.solvers.cpsat.abilities import CpSat
from packsat.solvers.pysat.abilities import PySat

_DECLARED = (
    CpSat(
        "cpsat",
        "packsat.solvers.cpsat.backend",
        format="cpsat",
        rank_to_find=1,
        rank_to_enumerate=2,
        nodes_per_cube=1e4,
        options=("cpsat_params", "solver_log", "untuned"),
        optimises=True,
        small_cube_encoding="exactly-one",
    ),
    PySat(
        "pysat",
        "packsat.solvers.pysat.backend",
        format="dimacs",
        rank_to_find=2,
        rank_to_enumerate=3,
        nodes_per_cube=3e4,
        options=("sat_solver", "solver_log", "untuned"),
        holds_gil=True,
        small_cube_encoding="pairwise",
        proves=True,
    ),
    Bitset(
        "bitset",
        "packsat.solvers.bitset.backend",
        format="dlx",
        rank_to_find=3,
        rank_to_enumerate=1,
        nodes_per_cube=2e5,
        cubes_per_probe=12,
        filters_rules=True,
    ),
)

BACKENDS: dict[str, Backend] = {backend.name: backend for backend in _DECLARED}
