"""A user's file as bytes, whether it is compressed or not."""

import bz2
import gzip
import lzma
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TypeAlias

from lexspace.errors import LexspaceError
from lexspace.notes import record_input

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

PathLike: TypeAlias = str | os.PathLike[str]

COMPRESSORS: dict[str, Any] = {"gz": gzip, "bz2": bz2, "xz": lzma, "zst": zstd}
"""By their extension. Each has an `open`."""

HTML_SUFFIXES = (".html", ".htm", ".xhtml")

_MAGIC = re.compile(rb"(?P<gz>\x1f\x8b)|(?P<bz2>BZh[1-9][1\x17])|(?P<xz>\xfd7zXZ)|(?P<zst>\x28\xb5\x2f\xfd)")
_WEB_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype html|html[\s>])", re.I)
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError)
_BLOCK = 1 << 22


def suffix(path: PathLike) -> str:
    """The extension that tells the format: lower case, and without that of a compressor.

    >>> suffix("Nouns.TSV.gz")
    '.tsv'
    """
    name = Path(Path(path).name.lower())
    if name.suffix[1:] in COMPRESSORS:
        name = name.with_suffix("")
    return name.suffix


def compression(path: PathLike) -> str | None:
    """The compressor that a file's first bytes name, whatever its extension says."""
    path = Path(path)
    # A file is opened several times, and a pipe would lose what each look has read.
    if path.is_fifo() or path.is_char_device() or path.is_socket():
        raise LexspaceError(f"{path} is a pipe or a device, not a file. Save its content to a file first.")
    with path.open("rb") as file:
        found = _MAGIC.match(file.read(6))
    return found.lastgroup if found else None


@contextmanager
def reading(path: PathLike) -> Iterator[IO[bytes]]:
    """A file's bytes, decompressed. A missing, truncated or damaged file becomes an error that names it."""
    path = Path(path)
    record_input(path)
    try:
        compressor = compression(path)
        opener = COMPRESSORS[compressor].open if compressor else open
        with opener(path, "rb") as file:
            if suffix(path) not in HTML_SUFFIXES and _WEB_PAGE.match(file.peek(64)):
                fix = "If it was downloaded, download it again. To read it as a text, end its name in .html."
                raise LexspaceError(f"{path} is a web page, not data. {fix}")
            yield file
    except _DAMAGE as error:
        raise damaged(path, error) from None
    except OSError as error:
        if error.errno is None:  # gzip and bz2 report bad data so
            raise damaged(path, error) from None
        if error.filename is not None and Path(error.filename) == path:
            raise LexspaceError(f"cannot read {path}: {error.strerror}.") from None
        raise


def damaged(path: object, cause: object) -> LexspaceError:
    return LexspaceError(f"{path} is truncated or damaged: {cause}. Copy or download it again.")


def read_whole(path: PathLike, most: int, kind: str) -> bytes:
    """All of a file's bytes, unless they are more than `most`, which is the limit for this `kind` of file."""
    with reading(path) as file:
        data = file.read(min(most + 1, 16 * _BLOCK))
        size = len(data)
        # The rest is only measured, so that a small archive that unpacks past the limit costs no memory.
        while size <= most and (block := file.read(_BLOCK)):
            size += len(block)
    if size > most:
        raise LexspaceError(f"{path} holds more than {in_bytes(most)}, the limit for {kind}.")
    if size == len(data):
        return data
    with reading(path) as file:
        return file.read()


def in_bytes(size: int) -> str:
    """A limit, for a message.

    >>> in_bytes(2 << 30), in_bytes(32 << 20)
    ('2 GB', '32 MB')
    """
    return f"{size >> 30} GB" if size >> 30 else f"{size >> 20} MB"
