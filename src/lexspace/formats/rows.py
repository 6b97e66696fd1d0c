"""What the readers of vectors share: limits, mapped files and keys."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

import numpy as np
import polars as pl

from lexspace.arrays import Bytes
from lexspace.errors import LexspaceError, at_line
from lexspace.inputs.files import compression, reading
from lexspace.notes import warn

MOST_ROWS = 1_000_000_000
MOST_DIMENSIONS = 1_000_000
CHUNK = 1 << 20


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


class Scanned:
    """A file to read through once, and then to map.

    What is unpacked of a compressed file goes into a temporary one, so a bad file is refused before it fills the disk.
    """

    def __init__(self, source: IO[bytes], path: Path, copy: IO[bytes] | None) -> None:
        self._source, self._path, self._copy = source, path, copy

    def read(self, size: int) -> bytes:
        return self._copied(self._source.read(size))

    def readline(self, size: int) -> bytes:
        return self._copied(self._source.readline(size))

    def whole(self) -> IO[bytes]:
        """All of the unpacked file."""
        if self._copy is None:
            self._source.seek(0)
            return self._source
        while self.read(CHUNK):
            pass
        self._copy.seek(0)
        return self._copy

    def mapped(self) -> Bytes:
        """All its bytes. The map outlives the file."""
        file = self.whole()
        return np.asarray(np.memmap(file, np.uint8, "r")) if file.seek(0, os.SEEK_END) else np.zeros(0, np.uint8)

    def _copied(self, data: bytes) -> bytes:
        if self._copy is not None:
            try:
                self._copy.write(data)
                self._copy.flush()
            except OSError as error:
                folder = tempfile.gettempdir()
                raise LexspaceError(f"cannot unpack {self._path} in {folder}: {error.strerror}. Set TMPDIR.") from None
        return data


@contextmanager
def scanning(path: Path, packed: IO[bytes] | None = None) -> Iterator[Scanned]:
    """Open a file, or its `packed` member."""
    with ExitStack() as files:
        source = packed or files.enter_context(reading(path))
        copy = files.enter_context(tempfile.TemporaryFile()) if packed or compression(path) else None
        yield Scanned(source, path, copy)


def decode_keys(lines: bytes) -> pl.Series:
    """Keys that each end in a newline. word2vec cuts long keys, even inside a character, which becomes U+FFFD."""
    return pl.Series("key", [lines.decode(errors="replace")]).str.split("\n").explode()[:-1]


def join_keys(parts: list[pl.Series], path: Path) -> pl.Series:
    keys = pl.concat(parts, rechunk=True)
    if damaged := keys.str.contains("\ufffd", literal=True).sum():
        warn(f"{path}: {damaged} keys are not valid UTF-8, and are read with \ufffd for the bad bytes.")
    return keys
