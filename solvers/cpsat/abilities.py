"""What the CP-SAT back end can do, known without importing it."""

from packsat.solvers.backend import Backend, Settings, Task


class CpSat(Backend):
    def checked(self, settings: Settings, task: Task) -> Settings:
        if settings.cpsat_params:
            from packsat.solvers.cpsat.parameters import require_usable

            require_usable(settings.cpsat_params, enumerating=task != "find")
        return settings
