"""How a process of our own gets its memory."""

import ctypes
import sys

_TRIM_THRESHOLD, _MMAP_MAX, _ARENA_MAX = -1, -4, -8  # glibc's numbers for the options of `mallopt`


def reuse_freed_memory() -> None:
    """glibc hands each large array back to the kernel, which must then clear the pages again for the next one.

    Work that makes and drops the same arrays many times spends a fifth of its time on that.
    """
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_MMAP_MAX, 0)
        mallopt(_ARENA_MAX, 1)  # a thread's own arena cannot hold a large array
        mallopt(_TRIM_THRESHOLD, 1 << 30)
