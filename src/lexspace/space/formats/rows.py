"""What the readers of vectors share: limits, mapped files, and rows that are read when they are asked for."""

import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
import polars as pl

from lexspace.arrays import Bytes, Floats, Ints
from lexspace.errors import LexspaceError, at_line
from lexspace.files import compression, reading
from lexspace.progress import log

MOST_ROWS = 1_000_000_000
MOST_DIMENSIONS = 1_000_000
CHUNK = 1 << 20


@dataclass(frozen=True)
class LazyRows:
    """A matrix in a file. Indexing it with an array of row numbers reads those rows."""

    shape: tuple[int, int]
    read: Callable[[Ints], Floats]

    def __getitem__(self, rows: Ints) -> Floats:
        return self.read(rows)


def check_header(path: Path, rows: int, columns: int, most_columns: int = MOST_DIMENSIONS) -> None:
    if not (0 < rows <= MOST_ROWS and 0 < columns <= most_columns):
        limits = f"1 to {MOST_ROWS:,} rows of 1 to {most_columns:,} dimensions"
        raise at_line(
            path, 1, f"the header announces {rows:,} rows of {columns:,} dimensions. The limits are {limits}."
        )


def check_count(path: Path, found: int, announced: int) -> None:
    if found != announced:
        fix = "Is the file truncated?" if found < announced else "Correct the header."
        raise LexspaceError(f"{path} holds {found:,} rows, but its header announces {announced:,}. {fix}")


class Unpacked:
    """A file's bytes, to scan once and to map. A compressed file is first unpacked into a temporary one."""

    def __init__(self, path: Path) -> None:
        with reading(path) as file:
            self.file = spool(file, path) if compression(path) else path.open("rb")
        self.bytes = mapped(self.file)

    def __enter__(self) -> "Unpacked":
        self.file.seek(0)
        return self

    def __exit__(self, *error: object) -> None:
        self.file.close()  # the map outlives it


def spool(source: IO[bytes], path: Path) -> IO[bytes]:
    copy = tempfile.TemporaryFile()  # noqa: SIM115 (the caller closes it)
    try:
        shutil.copyfileobj(source, copy, CHUNK)
        copy.flush()
    except OSError as error:
        if error.errno is None:
            raise
        raise LexspaceError(f"cannot unpack {path} in {tempfile.gettempdir()}: {error.strerror}. Set TMPDIR.") from None
    return copy


def mapped(file: IO[bytes]) -> Bytes:
    return np.asarray(np.memmap(file, np.uint8, "r")) if file.seek(0, 2) else np.zeros(0, np.uint8)


def decode_keys(lines: bytes) -> pl.Series:
    """Keys that each end in a newline. word2vec cuts long keys, even inside a character, which becomes U+FFFD."""
    return pl.Series("key", [lines.decode(errors="replace")]).str.split("\n").explode()[:-1]


def join_keys(parts: list[pl.Series], path: Path) -> pl.Series:
    keys = pl.concat(parts, rechunk=True)
    if damaged := keys.str.contains("\ufffd", literal=True).sum():
        log.warning("%s: %d keys are not valid UTF-8, and are read with \ufffd for the bad bytes.", path, damaged)
    return keys
