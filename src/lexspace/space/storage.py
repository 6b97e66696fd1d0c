"""A space on disk: a folder of JSON, NumPy and Parquet files, described in docs/space-format.md."""

import hashlib
import json
import mmap
import os
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
import polars as pl
from numpy.lib import format as npy

from lexspace.arrays import HEADER_LOCK, Ints
from lexspace.corpus.tags import WORD_CLASSES
from lexspace.errors import LexspaceError
from lexspace.inputs.files import PathLike
from lexspace.installation import PACKAGE, spare_cache_folder, user_cache_folder
from lexspace.ownership import FORMAT_NAME, MANIFEST

FORMAT_VERSION = 2
_CHECKSUM_THREADS = 4


def totals_name(word_class: int) -> str:
    """The array of each column's total over a class of words."""
    return f"totals_{WORD_CLASSES[word_class].lower()}"


def save_arrays(folder: Path, **arrays: Ints) -> None:
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)


@contextmanager
def array_writer(path: Path, dtype: type) -> Iterator[Callable[[Ints], object]]:
    """Write a `.npy` file piece by piece. NumPy leaves room in the header for its length to grow."""
    header: dict[str, Any] = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": (0,)}
    with path.open("wb") as file:
        npy.write_array_header_1_0(file, header)
        start = file.tell()
        yield lambda array: file.write(array.data)
        header["shape"] = ((file.tell() - start) // np.dtype(dtype).itemsize,)
        file.seek(0)
        npy.write_array_header_1_0(file, header)


def seal(folder: Path, facts: dict[str, Any]) -> None:
    """Write the manifest, with the size and checksum of every file."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    files = {
        path.relative_to(folder).as_posix(): [path.stat().st_size, checksum]
        for path, checksum in zip(paths, _checksums(paths), strict=True)
    }
    manifest = {"format": FORMAT_NAME, "version": FORMAT_VERSION, **facts, "files": files}
    lines = (f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in manifest.items())
    (folder / MANIFEST).write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def mark_verified(folder: Path) -> None:
    """Spare a space that was sealed just now the test of its checksums."""
    Store(folder, verify=False).mark_verified()


def refuse_newer_format(folder: Path) -> None:
    """A later release's space can be neither read nor, since its files are not known, replaced."""
    try:
        version = int(json.loads((folder / MANIFEST).read_bytes())["version"])
    except (ValueError, KeyError, TypeError):
        return  # damaged
    if version > FORMAT_VERSION:
        raise LexspaceError(
            f"{folder} has format version {version}, and this lexspace reads up to version {FORMAT_VERSION}. "
            "Upgrade lexspace."
        )


class Store:
    """An open space folder. It gives only the files that the space had when it was opened."""

    def __init__(self, folder: PathLike, *, verify: bool = True) -> None:
        self.name = str(folder)
        self.folder = Path(folder).absolute()  # the program may change its directory
        if not (self.folder / MANIFEST).is_file():
            raise LexspaceError(f"{folder} is not a space: it has no {MANIFEST}. `lexspace build` makes one.")
        manifest = (self.folder / MANIFEST).read_bytes()
        self.identity = hashlib.sha256(manifest).hexdigest()
        self._headers: dict[str, tuple[np.dtype[Any], int]] = {}
        try:
            self.facts: dict[str, Any] = json.loads(manifest)
            if self.facts["version"] > FORMAT_VERSION:
                refuse_newer_format(Path(folder))
            self._stamps = {name: self._stamp_of(name, size) for name, (size, _) in self.facts["files"].items()}
        except (json.JSONDecodeError, UnicodeError, KeyError, TypeError, AttributeError):
            raise self.damaged(f"{MANIFEST} cannot be read") from None
        if verify and not self._was_verified():
            self._verify()

    def cache_folders(self) -> Iterator[Path]:
        """Where derived files go: into the space or, if that is read-only or bundled, into the user's cache."""
        if not self.folder.resolve().is_relative_to(PACKAGE):
            yield self.folder / "cache"
        own = user_cache_folder()
        yield own
        nearest = next(folder for folder in (own, *own.parents) if os.path.exists(folder))  # noqa: PTH110 (never raises)
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)) and (spare := spare_cache_folder()):
            yield spare

    def is_current(self) -> bool:
        """Whether the folder still holds this space."""
        try:
            return hashlib.sha256((self.folder / MANIFEST).read_bytes()).hexdigest() == self.identity
        except OSError:
            return False

    def damaged(self, cause: str) -> LexspaceError:
        return LexspaceError(f"{self.name} is damaged: {cause}. Copy or build it again.")

    @contextmanager
    def opened(self, name: str) -> Iterator[IO[bytes]]:
        """One of the space's files, unless a rebuild has put another in its place."""
        replaced = f"{self.name} was rebuilt, moved or removed after it was opened. Load it again."
        try:
            file = open(f"{self.folder}/{name}", "rb")  # noqa: PTH123, SIM115 (there may be thousands)
        except FileNotFoundError:
            raise LexspaceError(replaced) from None
        with file:
            stamp = _stamp(os.fstat(file.fileno()))
            if stamp != self._stamps[name]:
                if [stamp[0], _checksum(file)] != self.facts["files"][name]:
                    raise LexspaceError(replaced)
                self._stamps[name] = stamp
                file.seek(0)
            yield file

    def array(self, name: str) -> Ints:
        """A one-dimensional array, by memory map. `np.load` would parse its header each time."""
        with self.opened(f"{name}.npy") as file:
            if name not in self._headers:
                npy.read_magic(file)
                with HEADER_LOCK:
                    _, _, dtype = npy.read_array_header_1_0(file)
                self._headers[name] = dtype, file.tell()
            dtype, offset = self._headers[name]
            return np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), dtype, offset=offset)

    def table(self, name: str, columns: list[str] | None = None) -> pl.DataFrame:
        with self.opened(name) as file:
            return pl.read_parquet(file, columns=columns)

    def mark_verified(self) -> None:
        for home in self.cache_folders():
            with suppress(OSError):
                home.mkdir(parents=True, exist_ok=True)
                (home / self._verified_mark()).touch()
                return

    def _stamp_of(self, name: str, size: int) -> tuple[int, int, int]:
        try:
            status = os.stat(f"{self.folder}/{name}")  # noqa: PTH116 (there may be thousands)
        except FileNotFoundError:
            raise self.damaged(f"{name} is missing") from None
        if status.st_size != size:
            raise self.damaged(f"{name} does not have its recorded size")
        return _stamp(status)

    def _verified_mark(self) -> str:
        """Checksums are tested once after the files were copied or touched."""
        times = [modified for _, modified, _ in self._stamps.values()]
        return "verified-" + hashlib.sha256(repr((self.identity, times)).encode()).hexdigest()[:20]

    def _was_verified(self) -> bool:
        mark = self._verified_mark()
        return any(os.path.exists(home / mark) for home in self.cache_folders())  # noqa: PTH110 (never raises)

    def _verify(self) -> None:
        files = self.facts["files"]
        checksums = _checksums([self.folder / name for name in files])
        for (name, (_, recorded)), checksum in zip(files.items(), checksums, strict=True):
            if checksum != recorded:
                raise self.damaged(f"{name} has changed since it was written")
        self.mark_verified()


def _stamp(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_size, status.st_mtime_ns, status.st_ino


def _checksums(paths: list[Path]) -> list[int]:
    def of_path(path: Path) -> int:
        with path.open("rb") as file:
            return _checksum(file)

    with ThreadPoolExecutor(_CHECKSUM_THREADS) as pool:
        return list(pool.map(of_path, paths))


def _checksum(file: IO[bytes]) -> int:
    checksum = 0
    while block := file.read(1 << 20):
        checksum = zlib.crc32(block, checksum)
    return checksum
