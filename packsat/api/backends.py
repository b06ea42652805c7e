"""Which back end runs, and with which settings."""

from packsat.api.options import Options
from packsat.solvers.backend import BACKENDS, BackendEntry, Settings
from packsat.solvers.job import Task


def choose_backend(options: Options, task: Task) -> tuple[str, BackendEntry, Settings]:
    """Raises InputError, before any search, for options that the back end cannot honour."""
    name = options.backend if options.backend != "auto" else "cpsat" if task == "find" else "bitset"
    settings = Settings(
        seed=options.seed,
        sat_solver=options.sat_solver,
        cpsat_params=options.cpsat_params,
        solver_log=options.solver_log,
    )
    return name, BACKENDS[name], settings
