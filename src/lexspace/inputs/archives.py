"""Zip files, unpacked within stated limits."""

import io
import re
import zipfile
import zlib
from pathlib import Path
from typing import IO

from lexspace.errors import LexspaceError, examples, first_line
from lexspace.inputs.files import damaged, in_bytes

MOST_BYTES = 20 << 30
MOST_MEMBERS = 1_000_000
_TABLE = re.compile(r"(?!metadata_|readme|licen[cs]e|\.).*\.([ct]sv|txt|xlsx|parquet)", re.I)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


def open_archive(source: Path | IO[bytes], name: object, most_bytes: int = MOST_BYTES) -> zipfile.ZipFile:
    """The sizes that it declares can be trusted, since `zipfile` reads no further."""
    try:
        archive = zipfile.ZipFile(source)
    except _DAMAGE as error:
        raise damaged(name, first_line(error)) from None
    members = archive.infolist()
    if len(members) > MOST_MEMBERS or sum(member.file_size for member in members) > most_bytes:
        archive.close()
        limits = f"{in_bytes(most_bytes)} or {MOST_MEMBERS:,} files"
        raise LexspaceError(f"{name} unpacks to more than {limits}, the limit for such a file.")
    return archive


def unpack(path: Path, folder: Path) -> None:
    with open_archive(path, path) as archive:
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise LexspaceError(f"{path} is encrypted. Unpack it, and give the folder.")
        try:
            archive.extractall(folder)  # it makes no links, and keeps every name inside the folder
        except _DAMAGE as error:
            raise damaged(path, first_line(error)) from None
        except OSError as error:
            raise LexspaceError(f"cannot unpack {path} in {folder}: {error.strerror or error}.") from None


def only_table(data: bytes, name: str, most_bytes: int) -> tuple[str, bytes]:
    """The name and content of the table in a zip file. The World Bank's have two more, which describe it."""
    with open_archive(io.BytesIO(data), name, most_bytes) as archive:
        tables = [member for member in archive.namelist() if _TABLE.fullmatch(member.rpartition("/")[2])]
        if len(tables) != 1:
            raise LexspaceError(f"{name} must hold one table, but has {examples(tables) or 'none'}. Unpack it.")
        try:
            return f"{name}/{tables[0]}", archive.read(tables[0])
        except (*_DAMAGE, RuntimeError) as error:  # the last for a password
            raise damaged(name, first_line(error)) from None
