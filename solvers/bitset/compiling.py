"""Numba's settings for the kernels, and the notice of their one-time compile."""

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event
from numba.core.caching import FunctionCache

from packsat.models.errors import notices

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so reference counting, which would dominate their inner loops, is off.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _KernelCache(FunctionCache):  # type: ignore[misc]
    """Numba's cache on disk, with three changes."""

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """Numba watches only the kernel's own file, and would run stale code when the others change."""
        return super()._index_key(signature, codegen), _digest_of_sources()

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Loading needs none of the compiler's set-up, which takes a third of a second."""
        try:
            return self._load_overload(signature, context)
        except (OSError, EOFError, pickle.UnpicklingError):
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """A full disk costs only another compile."""
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            super().save_overload(signature, compiled)


@cache
def _digest_of_sources() -> int:
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))


def kernel(function: Function) -> Function:
    """A function that Python calls. Its machine code is kept on disk, if any folder for that is writable."""
    dispatcher = njit(**_OPTIONS)(function)
    with suppress(RuntimeError):
        dispatcher._cache = _KernelCache(function)
    return cast(Function, dispatcher)


def inlined(function: Function) -> Function:
    """A function that only kernels call."""
    return cast(Function, njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


@cache
def _announce() -> None:
    notices.warning(
        "Compiling the bitset search for this processor. This takes some seconds, and is kept for later runs."
    )


class _CompileNotice(event.Listener):  # type: ignore[misc]
    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("packsat."):
            _announce()

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
