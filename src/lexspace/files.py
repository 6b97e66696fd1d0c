"""Compressed input, folders of input, and output that appears whole or not at all."""

import bz2
import gzip
import io
import lzma
import os
import re
import secrets
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TypeAlias, cast

import zstandard

from lexspace.errors import LexspaceError

PathLike: TypeAlias = str | os.PathLike[str]

_MAGIC = re.compile(rb"(?P<gz>\x1f\x8b)|(?P<bz2>BZh[1-9][1\x17])|(?P<xz>\xfd7zXZ)|(?P<zst>\x28\xb5\x2f\xfd)")
_OPENERS: dict[str, Any] = {"gz": gzip.open, "bz2": bz2.open, "xz": lzma.open, "zst": zstandard.open}
_NOT_DATA = re.compile(r"(readme|licen[cs]e|copying|changelog|contributing)([._-].*)?|thumbs\.db|desktop\.ini", re.I)
_WEB_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype html|html[\s>])", re.I)


def suffix(path: PathLike) -> str:
    """The extension that tells the format: lower case, and without that of a compressor.

    >>> suffix("Nouns.TSV.gz")
    '.tsv'
    """
    name = Path(Path(path).name.lower())
    return (name.with_suffix("") if name.suffix[1:] in _OPENERS else name).suffix


def compression(path: PathLike) -> str | None:
    """The compressor that a file's first bytes name, whatever its extension says."""
    with Path(path).open("rb") as file:
        found = _MAGIC.match(file.read(6))
    return found.lastgroup if found else None


class _WholeZstd(io.RawIOBase):
    """zstandard's own reader takes a truncated file for a complete one."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("rb")
        self._frame = zstandard.ZstdDecompressor().decompressobj()
        self._ready = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._ready:
            packed = (self._frame.eof and self._frame.unused_data) or self._file.read(1 << 14)
            if not packed:
                if self._frame.eof:
                    return 0
                raise EOFError("it ends in the middle of a compressed block")
            if self._frame.eof:
                self._frame = zstandard.ZstdDecompressor().decompressobj()
            self._ready = memoryview(self._frame.decompress(packed))
        size = min(len(buffer), len(self._ready))
        buffer[:size], self._ready = self._ready[:size], self._ready[size:]
        return size

    def close(self) -> None:
        self._file.close()
        super().close()


@contextmanager
def reading(path: PathLike) -> Iterator[IO[bytes]]:
    """A file's bytes, decompressed. A missing, truncated or damaged file becomes an error that names it."""
    path = Path(path)
    try:
        kind = compression(path)
        with (
            io.BufferedReader(_WholeZstd(path)) if kind == "zst" else _OPENERS.get(kind or "", open)(path, "rb") as file
        ):
            if _WEB_PAGE.match(file.peek(64)):
                raise LexspaceError(f"{path} is a web page, not data. If it was downloaded, download it again.")
            yield file
    except (EOFError, zlib.error, lzma.LZMAError, zstandard.ZstdError, OSError) as error:
        if not isinstance(error, OSError) or error.errno is None:
            raise LexspaceError(f"{path} is truncated or damaged: {error}. Copy or download it again.") from None
        if error.filename is not None and Path(error.filename) == path:
            raise LexspaceError(f"cannot read {path}: {error.strerror}.") from None
        raise


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """A scratch path that takes the place of `path` once the block has finished without an error."""
    path = Path(path)
    if path.is_dir():
        raise LexspaceError(f"{path} is a folder. Name a file to write.")
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{secrets.token_hex(4)}.{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def writing(path: PathLike) -> Iterator[IO[bytes]]:
    """Write a file whole or not at all, compressed if its extension says so."""
    opener = _OPENERS.get(Path(path).suffix.lower()[1:], open)
    with replacing(path) as scratch, scratch.open("wb") as raw:
        if opener is open:
            yield raw
        else:
            # gzip would record the time and the scratch name, and equal output should be equal bytes.
            with gzip.GzipFile("", "wb", 6, raw, mtime=0) if opener is gzip.open else opener(raw, "wb") as file:
                yield cast(IO[bytes], file)


def protect_inputs(output: PathLike, inputs: Iterable[object]) -> None:
    """Refuse an output that is an input, holds one, or lies inside a stored space. Non-paths are passed over."""
    target = Path(output).resolve()
    for given in inputs:
        if isinstance(given, str | os.PathLike) and os.path.exists(given):  # noqa: PTH110 (never raises)
            source = Path(given).resolve()
            inside_space = target.is_relative_to(source) and (source / "space.json").exists()
            if source.is_relative_to(target) or inside_space or (target.exists() and target.samefile(source)):
                raise LexspaceError(f"writing {output} would overwrite the input {given}. Choose another name.")


def data_files(inputs: Iterable[PathLike]) -> list[Path]:
    """The files named, and those under the folders named, each once.

    A folder's hidden files, README and licence are left out, as are any spaces and their work folders.
    """
    found: dict[Path, Path] = {}
    for given in map(Path, inputs):
        if not given.exists():
            raise LexspaceError(f"{given} does not exist.")
        paths = sorted(_walk(given)) if given.is_dir() else [given]
        if not paths:
            raise LexspaceError(f"{given} holds no data files.")
        for path in paths:
            found.setdefault(path.resolve(), path)
    return list(found.values())


def _walk(top: Path) -> Iterator[Path]:
    seen = set()  # links may lead in a circle
    for folder, folders, names in os.walk(top, followlinks=True):
        again = (real := Path(folder).resolve()) in seen
        seen.add(real)
        if again or "space.json" in names or "work.lock" in names:
            folders.clear()
            continue
        folders[:] = [name for name in sorted(folders) if not name.startswith((".", "__MACOSX"))]
        yield from (Path(folder, name) for name in names if not (name.startswith(".") or _NOT_DATA.fullmatch(name)))
