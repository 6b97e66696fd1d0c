"""Knowing whether a file is still the one that was read."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from lexspace.errors import LexspaceError


class Stamp(NamedTuple):
    """What differs once a file has been edited or replaced."""

    path: str
    size: int
    modified: int
    changed: int  # unlike `modified`, no copying program can set it back
    inode: int

    @classmethod
    def of(cls, path: Path) -> "Stamp":
        status = path.stat()
        return cls(str(path.absolute()), status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)

    def now(self) -> "Stamp | None":
        """The stamp that the path has at present. None if the file is gone."""
        return Stamp.of(Path(self.path)) if os.path.exists(self.path) else None  # noqa: PTH110 (never raises)


@contextmanager
def unchanged(stamps: Sequence[Stamp]) -> Iterator[None]:
    """Refuse what a block has read if one of its files changed meanwhile. That is then also the cause of any error."""
    try:
        yield
    except Exception:
        _refuse_changes(stamps)
        raise
    _refuse_changes(stamps)


def _refuse_changes(stamps: Sequence[Stamp]) -> None:
    for stamp in stamps:
        if stamp.now() != stamp:
            raise LexspaceError(f"{stamp.path} changed while it was being read. Run the command again.") from None
