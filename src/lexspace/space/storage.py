"""A space on disk: a folder of JSON, NumPy and Parquet files, described in docs/space-format.md."""

import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib import format as npy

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
    """Write the manifest, with the size of every file and a checksum of those that hold the counts."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    sizes = {path.relative_to(folder).as_posix(): path.stat().st_size for path in paths}
    checksums = {path.name: _checksum(path) for path in paths if path.parent == folder}
    manifest = {"format": _FORMAT, "version": FORMAT_VERSION, **facts, "checksums": checksums, "files": sizes}
    lines = (f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in manifest.items())
    (folder / _MANIFEST).write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum


class Store:
    """An open space folder."""

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder)
        if not (self.folder / _MANIFEST).is_file():
            raise LexspaceError(f"{folder} is not a space: it has no {_MANIFEST}. `lexspace build` makes one.")
        try:
            self.facts: dict[str, Any] = json.loads((self.folder / _MANIFEST).read_bytes())
            if self.facts["version"] > FORMAT_VERSION:
                raise LexspaceError(
                    f"{folder} has format version {self.facts['version']}, and this lexspace reads up to version "
                    f"{FORMAT_VERSION}. Upgrade lexspace."
                )
            for name, size in self.facts["files"].items():
                if (self.folder / name).stat().st_size != size:
                    raise self.damaged(f"{name} does not have its recorded size")
        except FileNotFoundError as error:
            raise self.damaged(f"{Path(error.filename).name} is missing") from None
        except (json.JSONDecodeError, UnicodeError, KeyError, TypeError, AttributeError):
            raise self.damaged(f"{_MANIFEST} cannot be read") from None

    def damaged(self, cause: str) -> LexspaceError:
        return LexspaceError(f"{self.folder} is damaged: {cause}. Copy or build it again.")

    def array(self, name: str) -> Ints:
        try:
            return np.asarray(np.load(self.folder / f"{name}.npy", mmap_mode="r"))
        except (ValueError, OSError, EOFError, SyntaxError):
            raise self.damaged(f"{name}.npy cannot be read") from None

    def verify(self) -> None:
        for name, checksum in self.facts["checksums"].items():
            if _checksum(self.folder / name) != checksum:
                raise self.damaged(f"{name} has changed since it was written")


def open_space(folder: PathLike) -> "CountSpace":
    from lexspace.space.counted import CountSpace

    return CountSpace.stored(Store(folder))
