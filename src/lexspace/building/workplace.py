"""The folders of a build: the space, and beside it the work that lets a later build go on from this one."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from lexspace.building.locks import locked
from lexspace.errors import LexspaceError
from lexspace.outputs.files import check_output, copy_permissions, existing_paths
from lexspace.ownership import MANIFEST, WORK_LOCK, WORK_MARK, is_space, is_work_folder, space_files
from lexspace.space.cache import clear_cache
from lexspace.space.storage import mark_verified, refuse_newer_format


@dataclass(frozen=True)
class Workplace:
    space: Path
    work: Path

    @classmethod
    def of(cls, output: Path) -> "Workplace":
        space = output.resolve()
        return cls(space, space.parent / f"{space.name}.work")

    @property
    def parses(self) -> Path:
        return self.work / "parses"

    @property
    def parts(self) -> Path:
        return self.work / "parts"

    @property
    def _temporary(self) -> Path:
        """It holds the three folders below, and lasts for one build."""
        return self.work / ".lexspace-build"

    @property
    def scratch(self) -> Path:
        return self._temporary / "scratch"

    @property
    def staged(self) -> Path:
        """The new space, until it is whole."""
        return self._temporary / "staged"

    @property
    def _replaced(self) -> Path:
        """The files of the earlier space, until the new one is in place."""
        return self._temporary / "replaced"

    def check(self, inputs: Iterable[object]) -> None:
        """Refuse a build that could cost the user a file."""
        was_cut_short = self._replaced.exists()
        # A rebuild touches only a space's own files, so inputs may lie among them.
        check_output(self.space, () if is_space(self.space) or was_cut_short else inputs)
        if self.space == Path.cwd().resolve():
            raise LexspaceError("the output is the current folder. Give the space its own, as in -o my.space.")
        if is_space(self.space):
            refuse_newer_format(self.space)
        elif _is_taken(self.space) and not was_cut_short:
            raise LexspaceError(
                f"{self.space} exists and is not a space, so it will not be replaced. Choose another name."
            )
        if _is_taken(self.work) and not is_work_folder(self.work):
            raise LexspaceError(
                f"{self.work} is in the way: a build keeps its work there. Move it, or choose another name."
            )

    def check_parses_are_free(self, inputs: Iterable[object]) -> None:
        """A parse of raw text takes the place of the earlier one, which must then not be an input."""
        for given, path in existing_paths(inputs):
            if path.is_relative_to(self.parses):
                raise LexspaceError(
                    f"parsing the raw text would replace the input {given}. Copy it elsewhere, or choose another name."
                )

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Hold the place for one build."""
        with locked(self.work / WORK_LOCK, "build", self.space):
            (self.work / WORK_MARK).touch()
            self._tidy()
            try:
                self.scratch.mkdir(parents=True)
                self.staged.mkdir()
                yield
            finally:
                self._tidy()

    def publish(self) -> None:
        """Put the staged space in place. An earlier one is exchanged file by file, which spares a user's files."""
        self.check(())
        if self.space.exists():
            self._exchange()
        else:
            self.staged.rename(self.space)
        mark_verified(self.space)

    def _exchange(self) -> None:
        """The manifest leaves first and comes last, so no mix of two spaces ever opens."""
        old = [MANIFEST, *space_files(self.space)] if is_space(self.space) else []
        new = [*space_files(self.staged), MANIFEST]
        for name in new:
            copy_permissions(self.space / name, self.staged / name)
        clear_cache(self.space)
        self._replaced.mkdir()
        try:
            _move(old, self.space, self._replaced)
            (self._replaced / "complete").touch()
            _move(new, self.staged, self.space)
        except OSError as error:
            raise LexspaceError(
                f"cannot replace {error.filename}: {error.strerror}. If a program has the space open, close it (in "
                "Python, delete the Space), and run the same command again: finished work is kept."
            ) from None

    def _tidy(self) -> None:
        if self._replaced.exists():
            if (self.staged / MANIFEST).exists():
                self._undo_exchange()
            _remove_empty_folders(self.space / "text")
            shutil.rmtree(self._replaced)
        shutil.rmtree(self._temporary, ignore_errors=True)

    def _undo_exchange(self) -> None:
        """Bring the earlier space back, after an exchange that failed or was killed."""
        complete = self._replaced / "complete"
        if complete.exists():
            _move(space_files(self.space), self.space, self.staged)
            complete.unlink()
        _move(space_files(self._replaced), self._replaced, self.space)
        if (self._replaced / MANIFEST).exists():
            _move([MANIFEST], self._replaced, self.space)


def _is_taken(path: Path) -> bool:
    return path.exists() and (not path.is_dir() or any(path.iterdir()))


def _move(names: Iterable[str], source: Path, target: Path) -> None:
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).rename(target / name)


def _remove_empty_folders(text: Path) -> None:
    """Those of the parts that the space no longer has."""
    parts = [folder for folder in text.glob("*") if folder.name.isdecimal()]
    for folder in [*parts, text]:
        with suppress(OSError):
            folder.rmdir()
