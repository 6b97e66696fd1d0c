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
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib import format as npy
from platformdirs import user_cache_path

from lexspace.arrays import Ints
from lexspace.errors import LexspaceError
from lexspace.files import PathLike

if TYPE_CHECKING:
    from lexspace.space.counted import CountSpace

FORMAT_VERSION = 1
_MANIFEST = "space.json"
_FORMAT = "lexspace"


def is_space(folder: Path) -> bool:
    """Whether lexspace wrote this folder. A damaged space is still one, and may be built over."""
    manifest = folder / _MANIFEST
    return manifest.is_file() and (
        _FORMAT.encode() in manifest.read_bytes()[:40] or (folder / "row_starts.npy").exists()
    )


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
    manifest = {"format": _FORMAT, "version": FORMAT_VERSION, **facts, "files": files}
    lines = (f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in manifest.items())
    (folder / _MANIFEST).write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    (folder / "cache").mkdir()
    (folder / "cache" / Store(folder, verify=False).verified_mark).touch()


def _checksums(paths: list[Path]) -> list[int]:
    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(_checksum, paths))


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum


class Store:
    """An open space folder. Its checksums are tested once after its files were copied or touched."""

    def __init__(self, folder: PathLike, *, verify: bool = True) -> None:
        self.folder = Path(folder)
        self._headers: dict[str, tuple[np.dtype[Any], int]] = {}
        if not (self.folder / _MANIFEST).is_file():
            raise LexspaceError(f"{folder} is not a space: it has no {_MANIFEST}. `lexspace build` makes one.")
        manifest = (self.folder / _MANIFEST).read_bytes()
        times = []
        try:
            self.facts: dict[str, Any] = json.loads(manifest)
            if self.facts["version"] > FORMAT_VERSION:
                raise LexspaceError(
                    f"{folder} has format version {self.facts['version']}, and this lexspace reads up to version "
                    f"{FORMAT_VERSION}. Upgrade lexspace."
                )
            for name, (size, _) in self.facts["files"].items():
                status = os.stat(f"{folder}/{name}")  # noqa: PTH116 (there may be thousands)
                if status.st_size != size:
                    raise self.damaged(f"{name} does not have its recorded size")
                times.append(status.st_mtime_ns)
        except FileNotFoundError as error:
            raise self.damaged(f"{Path(error.filename).name} is missing") from None
        except (json.JSONDecodeError, UnicodeError, KeyError, TypeError, AttributeError):
            raise self.damaged(f"{_MANIFEST} cannot be read") from None
        self.identity = hashlib.sha256(manifest).hexdigest()
        self.verified_mark = "verified-" + hashlib.sha256(repr((self.identity, times)).encode()).hexdigest()[:20]
        if verify and not any(os.path.exists(home / self.verified_mark) for home in self.cache_folders()):  # noqa: PTH110
            self._verify()

    def cache_folders(self) -> list[Path]:
        """Where derived files go: into the space or, if that is read-only or bundled, into the user's cache."""
        bundled = self.folder.resolve().is_relative_to(Path(__file__).resolve().parents[1])
        return [self.folder / "cache"] * (not bundled) + [user_cache_path("lexspace")]

    def damaged(self, cause: str) -> LexspaceError:
        return LexspaceError(f"{self.folder} is damaged: {cause}. Copy or build it again.")

    def array(self, name: str) -> Ints:
        """A one-dimensional array, by memory map. `np.load` would parse its header each time."""
        with open(f"{self.folder}/{name}.npy", "rb") as file:  # noqa: PTH123
            if name not in self._headers:
                npy.read_magic(file)
                self._headers[name] = npy.read_array_header_1_0(file)[2], file.tell()
            dtype, offset = self._headers[name]
            return np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), dtype, offset=offset)

    def _verify(self) -> None:
        files = self.facts["files"]
        for name, checksum in zip(files, _checksums([self.folder / name for name in files]), strict=True):
            if checksum != files[name][1]:
                raise self.damaged(f"{name} has changed since it was written")
        for home in self.cache_folders():
            with suppress(OSError):
                home.mkdir(parents=True, exist_ok=True)
                (home / self.verified_mark).touch()
                return


def open_space(folder: PathLike, name: str | None = None) -> "CountSpace":
    from lexspace.space.counted import CountSpace

    return CountSpace.stored(Store(folder), name or str(folder))
