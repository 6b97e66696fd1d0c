"""The folders of a build: the space, and beside it the work that lets a later build go on from this one."""

import errno
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from lexspace.errors import LexspaceError
from lexspace.space.storage import is_space


@dataclass(frozen=True)
class Place:
    space: Path
    parses: Path
    parts: Path
    scratch: Path
    staged: Path
    replaced: Path

    def publish(self) -> None:
        """Put the staged space in place. Should this be cut short, `claim` brings the earlier one back."""
        _refuse_other_folder(self.space)
        if self.space.exists():
            self.space.rename(self.replaced)
        self.staged.rename(self.space)

    def tidy(self) -> None:
        if self.replaced.exists() and not self.space.exists():
            self.replaced.rename(self.space)
        for folder in (self.scratch, self.staged, self.replaced):
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def claim(output: Path) -> Iterator[Place]:
    """Hold the place for one build."""
    space = output.resolve()
    _refuse_other_folder(space)
    work = space.with_name(f"{space.name}.work")
    mark = work / "work.lock"
    if work.exists() and not mark.exists() and (work.is_file() or any(work.iterdir())):
        raise LexspaceError(f"{work} is in the way: a build keeps its work there. Move it, or choose another name.")
    place = Place(space, *(work / name for name in ("parses", "parts", "scratch", "staged", "replaced")))
    try:
        work.mkdir(parents=True, exist_ok=True)
        mark.touch()
        with FileLock(work / "build.lock", timeout=0):
            place.tidy()
            try:
                place.scratch.mkdir()
                place.staged.mkdir()
                yield place
            finally:
                place.tidy()
    except Timeout:
        raise LexspaceError(f"another build is writing {output}. Wait for it, or choose another name.") from None
    except OSError as error:
        # NumPy reports a short write without an error number.
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, None):
            raise LexspaceError(
                f"the disk is full while writing under {work} ({error}). Make room and run the same command again: "
                "finished work is kept."
            ) from None
        if error.errno in (errno.EACCES, errno.EROFS, errno.ENOTDIR, errno.EEXIST):
            raise LexspaceError(f"cannot write {error.filename}: {error.strerror}.") from None
        raise


def _refuse_other_folder(space: Path) -> None:
    if space.exists() and not is_space(space) and (space.is_file() or any(space.iterdir())):
        raise LexspaceError(f"{space} exists and is not a space, so it will not be replaced. Choose another name.")
