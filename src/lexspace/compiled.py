"""Loops compiled by Numba: cached on disk, free of the GIL, and announced the one time that they compile."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba
from numba.core import event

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
        dispatcher.enable_caching()
    except RuntimeError:  # neither the install nor the user's cache folder can be written
        _cache_in_spare_folder(dispatcher)
    return cast(Function, dispatcher)


def helper(function: Function, **options: object) -> Function:
    """Compile a function that only kernels call. It allocates nothing, which spares its arrays reference counts."""
    return cast(Function, _njit(no_cpython_wrapper=True, _nrt=False, forceinline=True, **options)(function))


def _cache_in_spare_folder(dispatcher: Any) -> None:
    folder = spare_cache_folder()
    if folder is None:
        _Announcer.outlook = "and happens at every run, since no cache can be written. Set NUMBA_CACHE_DIR"
        return
    settings: Any = numba.config
    chosen, settings.CACHE_DIR = settings.CACHE_DIR, str(folder / "compiled")
    try:
        dispatcher.enable_caching()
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
