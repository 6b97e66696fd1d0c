"""Loops compiled by Numba: cached on disk, free of the GIL, and announced the one time that they compile."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from lexspace.progress import log

Function = TypeVar("Function", bound=Callable[..., Any])

_njit: Any = partial(numba.njit, error_model="numpy", no_cfunc_wrapper=True)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls."""
    dispatcher = _njit(nogil=True)(function)
    with suppress(RuntimeError):  # no folder is writable, so each process compiles for itself
        dispatcher.enable_caching()
    return cast(Function, dispatcher)


def helper(function: Function, **options: object) -> Function:
    """Compile a function that only kernels call. It allocates nothing, which spares its arrays reference counts."""
    return cast(Function, _njit(no_cpython_wrapper=True, _nrt=False, forceinline=True, **options)(function))


class _Announcer(event.Listener):
    announced = False

    def on_start(self, started: event.Event) -> None:
        if not self.announced and started.data["dispatcher"].py_func.__module__.startswith("lexspace"):
            self.announced = True
            log.warning("Compiling for this machine. This takes some seconds, and happens once.")

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
