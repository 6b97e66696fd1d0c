"""Files that appear whole or not at all, and never in the place of an input or inside a space."""

import errno
import gzip
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, cast

from lexspace.errors import LexspaceError
from lexspace.inputs.files import COMPRESSORS, PathLike
from lexspace.ownership import enclosing_space

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_LONGEST_NAME = 60  # characters of a file's name in that of its scratch file, which must not get too long


def check_output(output: PathLike, inputs: Iterable[object] = ()) -> None:
    """Refuse an output that is an input, holds one, or lies inside a space. Inputs that are no paths do not count."""
    target = Path(output).resolve()
    for given, source in existing_paths(inputs):
        if source.is_relative_to(target) or (target.exists() and target.samefile(source)):
            raise LexspaceError(f"writing {output} would overwrite the input {given}. Choose another name.")
    if space := enclosing_space(target):
        raise LexspaceError(f"{output} would lie inside the space {space}. Choose a place outside it.")


def existing_paths(inputs: Iterable[object]) -> Iterator[tuple[object, Path]]:
    """Those of a call's arguments that name a file or folder, each with its real path."""
    for given in inputs:
        if isinstance(given, str | os.PathLike):
            path = os.path.expanduser(given)  # noqa: PTH111 (never raises)
            if os.path.exists(path):  # noqa: PTH110 (never raises)
                yield given, Path(path).resolve()


def check_output_file(output: PathLike, inputs: Iterable[object] = ()) -> None:
    """`check_output`, for an output that is one file."""
    check_output(output, inputs)
    if Path(output).is_dir():
        raise LexspaceError(f"{output} is a folder. Name a file to write.")
    if Path(output).exists() and not Path(output).is_file():
        raise LexspaceError(f"{output} is a pipe or a device. Name a file to write.")
    if in_the_way := next(filter(Path.is_file, Path(output).parents), None):
        raise LexspaceError(f"cannot write {output}: {in_the_way} is a file, not a folder.")


@contextmanager
def writing(path: PathLike) -> Iterator[IO[bytes]]:
    """Write a file for the user, compressed if its extension says so."""
    check_output_file(path)
    compressor = COMPRESSORS.get(Path(path).suffix.lower()[1:])
    try:
        with replacing(path) as scratch, scratch.open("wb") as raw:
            if compressor is None:
                yield raw
            elif compressor is gzip:
                # gzip would record the time and the scratch name, and equal output should be equal bytes.
                with gzip.GzipFile("", "wb", 6, raw, mtime=0) as file:
                    yield cast(IO[bytes], file)
            else:
                with compressor.open(raw, "wb") as file:
                    yield file
    except OSError as error:
        if error.errno in NO_ROOM:
            raise LexspaceError(f"the disk is full while writing {path}. Make room, or write elsewhere.") from None
        raise LexspaceError(f"cannot write {path}: {error.strerror or error}.") from None


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """A scratch path that takes the place of `path` once the block has finished without an error."""
    target = Path(path).resolve()  # a link stays, and leads to the new file
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{secrets.token_hex(4)}.{target.name[-_LONGEST_NAME:]}")
    try:
        if target.exists():
            scratch.touch(mode=0o600)  # what replaces a private file is private from its first byte
        yield scratch
        copy_permissions(target, scratch)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def scratch_target(path: Path) -> str | None:
    """If `replacing` left this file behind, the name that it was to have."""
    found = re.fullmatch(r"\.[0-9a-f]{8}\.(.+)", path.name)
    return found[1] if found else None


def copy_permissions(old: Path, new: Path) -> None:
    """Give a file the mode of the one that it replaces, and so far as allowed its owner and group."""
    if not old.exists():
        return
    if hasattr(os, "chown"):
        status = old.stat()
        with suppress(OSError):
            os.chown(new, -1, status.st_gid)
            os.chown(new, status.st_uid, -1)
    with suppress(OSError):  # some file systems have no modes
        shutil.copymode(old, new)
