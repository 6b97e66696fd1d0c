"""This copy of lexspace: what its code is, and where it may keep what it derives."""

import hashlib
import os
import tempfile
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent


@cache
def source_digest(subpackage: str = "") -> str:
    """Changes with any code or constant of the package, or of one folder in it. What is cached is filed under it."""
    digest = hashlib.sha256()
    for path in sorted((PACKAGE / subpackage).rglob("*.py"), key=Path.as_posix):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:12]


def user_cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("lexspace")


def spare_cache_folder() -> Path | None:
    """A temporary folder that only this user can enter, for when neither the install nor the home can be written."""
    if os.name != "posix":
        return None
    try:
        folder = Path(tempfile.gettempdir(), f"lexspace-{os.getuid()}")
        folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.lstat()
    except OSError:
        return None
    # Compiled code is loaded from here, so a folder that somebody else prepared must not be used.
    is_private = status.st_uid == os.getuid() and not status.st_mode & 0o077
    return folder if is_private else None
