"""One run at a time in a folder, with a message for each way in which the folder can fail it."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from lexspace.errors import LexspaceError
from lexspace.outputs.files import NO_ROOM

_UNWRITABLE = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOTDIR, errno.EEXIST)


@contextmanager
def locked(lock: Path, run: str, output: Path) -> Iterator[None]:
    """Make the folder of `lock`, and keep any other `run` out of it."""
    try:
        lock.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(lock, timeout=0):
            yield
    except Timeout:
        raise LexspaceError(f"another {run} is writing {output}. Wait for it, or choose another name.") from None
    except OSError as error:
        is_short_write = type(error) is OSError and error.errno is None  # as NumPy reports one
        if error.errno in NO_ROOM or is_short_write:
            raise LexspaceError(
                f"the disk is full while writing under {lock.parent} ({error}). Make room and run the same command "
                "again: finished work is kept."
            ) from None
        if error.errno in _UNWRITABLE:
            raise LexspaceError(f"cannot write {error.filename}: {error.strerror}.") from None
        raise
