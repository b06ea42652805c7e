"""Numba's settings for the kernels, their machine code on disk, and the notice of their one-time compile.

A kernel may use functions and constants only from its own folder and from this one. Other values must come as
arguments, because a change elsewhere does not lead to a new compile.
"""

import hashlib
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite
import numba
from numba.core import event

from packsat.models.errors import notify

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so reference counting, which would dominate their inner loops, is off.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def kernel(function: Function) -> Function:
    """Returns the function compiled, for Python to call. Its machine code is cached on disk if possible."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    if function.__closure__ is None:  # the checksum of the sources would miss a closure's values
        with suppress(Exception):
            store = _CodeStore(function)
            # Numba has no public hook for this. Its own two methods here do nothing, so if it stops calling
            # them, every run compiles.
            dispatcher._cache.load_overload = _none_on_failure(store.load)
            dispatcher._cache.save_overload = _none_on_failure(store.save)
    return cast(Function, dispatcher)


def inlined(function: Function) -> Function:
    """Returns the function compiled, for kernels alone to call."""
    return cast(Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


def pasted(function: Function) -> Function:
    """Returns a large function for kernels to call. Unlike `inlined`, it is not also compiled by itself."""
    return cast(Function, numba.njit(inline="always")(function))


class _CodeStore:
    """A kernel's machine code, in one file for each signature and processor.

    Numba's own cache would run damaged code, and stale code after a failed save or a change in another file.
    Here a file starts with a checksum of both the code and all that it was compiled from and for. So a file
    that is stale, damaged or half written is never used, and the next compile replaces it.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        source = Path(function.__code__.co_filename)
        self._name = f"{source.stem}.{function.__name__}"
        self._folder = Path(numba.njit(cache=True)(function).stats.cache_path)
        # The sources are read at import, since they may be edited before the first call.
        self._origin = (_digest_of_sources(source.parent), numba.__version__, llvmlite.__version__)

    def load(self, signature: Any, context: Any) -> Any:
        """Returns the cached code, or None. It skips the compiler's set-up, a third of a second."""
        path = self._path(signature, context)
        content = path.read_bytes()
        checksum, code = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
        if checksum != self._checksum(path, code):
            return None
        return numba.core.compiler.CompileResult._rebuild(context, *pickle.loads(code))

    def save(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:
            return  # the code holds addresses that are valid only in this process
        path = self._path(signature, compiled.target_context)
        code = numba.core.serialize.dumps(compiled._reduce())
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)  # it may be another user's, or being written by another process
        path.write_bytes(self._checksum(path, code) + code)

    def _path(self, signature: Any, context: Any) -> Path:
        target = (signature, context.codegen().magic_tuple(), sys.implementation.cache_tag)
        return self._folder / f"{self._name}.{hashlib.sha256(repr(target).encode()).hexdigest()[:16]}.kernel"

    def _checksum(self, path: Path, code: bytes) -> bytes:
        return hashlib.sha256(repr((path.name, self._origin)).encode() + code).digest()


def _none_on_failure(method: Callable[..., Any]) -> Callable[..., Any]:
    """Returns the method with errors turned into None, so that a fault in the cache costs only a compile."""

    def guarded(*arguments: Any, **keywords: Any) -> Any:
        with suppress(Exception):
            return method(*arguments, **keywords)
        return None

    return guarded


@cache
def _digest_of_sources(folder: Path) -> str:
    # An editor's hidden files are no sources.
    sources = [path for each in (Path(__file__).parent, folder) for path in sorted(each.glob("[!.]*.py"))]
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in sources)).hexdigest()


@cache
def _announce() -> None:
    notify("Compiling for this processor. This takes some seconds, and is kept for later runs.")


class _CompileNotice(event.Listener):  # type: ignore[misc]
    def on_start(self, started: Any) -> None:
        with suppress(AttributeError, KeyError):  # Numba also reports the compiles of the user's own code
            if started.data["dispatcher"].py_func.__module__.startswith("packsat."):
                _announce()

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
