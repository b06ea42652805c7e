"""Numba's settings for the kernels, and the notice of their one-time compile."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so reference counting, which would dominate their inner loops, is off.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """A function that Python calls. Its machine code is cached on disk, if any folder is writable."""
    try:
        return cast(Function, njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:
        return cast(Function, njit(**_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """A function that only kernels call."""
    return cast(Function, njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


@cache
def _announce() -> None:
    logging.getLogger("packsat").warning(
        "Compiling the bitset search for this processor. This takes some seconds, and is kept for later runs."
    )


class _CompileNotice(event.Listener):  # type: ignore[misc]
    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("packsat."):
            _announce()

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
