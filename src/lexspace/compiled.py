"""Loops compiled by Numba: cached on disk, free of the GIL, and announced the one time that they compile."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from lexspace.installation import source_digest, spare_cache_folder
from lexspace.progress import log

Function = TypeVar("Function", bound=Callable[..., Any])

_SHARED_BY_KERNELS = ("corpus", "contexts")  # the folders whose helpers and constants other folders' kernels use

_njit: Any = partial(numba.njit, error_model="numpy", no_cfunc_wrapper=True)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls."""
    # Numba notices a change in a kernel's own file only. The name of its cache stands for the files that it draws on.
    own_folder = function.__module__.split(".")[1]
    digests = [source_digest(folder)[:6] for folder in (own_folder, *_SHARED_BY_KERNELS)]
    function.__qualname__ += "_" + "".join(digests)
    dispatcher = _njit(nogil=True)(function)
    try:
        dispatcher._cache = _QuickCache(function)
    except RuntimeError:  # neither the install nor the user's cache folder can be written
        _cache_in_spare_folder(dispatcher, function)
    return cast(Function, dispatcher)


def helper(function: Function, **options: object) -> Function:
    """Compile a function that only kernels call. It allocates nothing, which spares its arrays reference counts."""
    return cast(Function, _njit(no_cpython_wrapper=True, _nrt=False, forceinline=True, **options)(function))


class _QuickCache(FunctionCache):
    """Numba's own first imports all that it could compile, which takes a third of a short command's time."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)  # all that code which is compiled already needs
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def _cache_in_spare_folder(dispatcher: Any, function: Callable[..., Any]) -> None:
    folder = spare_cache_folder()
    if folder is None:
        _Announcer.outlook = "and happens at every run, since no cache can be written. Set NUMBA_CACHE_DIR"
        return
    settings: Any = numba.config
    chosen, settings.CACHE_DIR = settings.CACHE_DIR, str(folder / "compiled")
    try:
        dispatcher._cache = _QuickCache(function)
    finally:
        settings.CACHE_DIR = chosen


class _Announcer(event.Listener):
    announced = False
    outlook = "and happens once"

    def on_start(self, started: event.Event) -> None:
        is_ours = started.data["dispatcher"].py_func.__module__.startswith("lexspace")
        if is_ours and not self.announced:
            self.announced = True
            log.warning("Compiling for this machine. This takes some seconds, %s.", self.outlook)

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
