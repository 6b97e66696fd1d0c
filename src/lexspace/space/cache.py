"""What is derived from a space's counts. It can always be made again, so it may be lost or unwritable."""

import hashlib
import json
import secrets
import shutil
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from lexspace.arrays import Floats, load_array
from lexspace.installation import source_digest
from lexspace.ownership import cache_entries
from lexspace.space.storage import Store, save_arrays

Arrays = dict[str, Floats]
_MOST_ENTRIES = 48  # in one folder: enough for every part of speech under two recipes


class Cache:
    """Named sets of arrays, each made once."""

    def __init__(self, store: Store | None) -> None:
        self._store = store
        self._held: dict[object, Arrays] = {}
        self._lock = threading.RLock()

    def get(self, key: object, make: Callable[[], Arrays]) -> Arrays:
        with self._lock:
            if key not in self._held:
                self._held[key] = _read_or_make(self._store, key, make) if self._store else make()
            return self._held[key]


def clear_cache(space: Path) -> None:
    """Remove what was derived from a space that is about to be replaced."""
    for entry in cache_entries(space / "cache"):
        if entry.is_dir():
            shutil.rmtree(entry, ignore_errors=True)
        else:
            entry.unlink()


def _read_or_make(store: Store, key: object, make: Callable[[], Arrays]) -> Arrays:
    # The code stands in the name for every constant and formula that shapes an entry.
    identity = source_digest("space"), store.identity, key
    name = hashlib.sha256(repr(identity).encode()).hexdigest()[:20]
    for home in store.cache_folders():
        with suppress(OSError, ValueError, EOFError):
            return _read(home / name)
    arrays = make()
    if store.is_current():  # nothing of an earlier corpus may get into a rebuilt space
        for home in store.cache_folders():
            with suppress(OSError):
                _write(arrays, home / name)
                break
    return arrays


def _read(entry: Path) -> Arrays:
    names = json.loads((entry / "arrays.json").read_text())
    return {name: np.asarray(load_array(entry / f"{name}.npy", mmap_mode="r")) for name in names}


def _write(arrays: Arrays, entry: Path) -> None:
    scratch = entry.with_name(f"{entry.name}.{secrets.token_hex(4)}")
    try:
        scratch.mkdir(parents=True)
        (scratch / source_digest("space")).touch()
        save_arrays(scratch, **arrays)
        (scratch / "arrays.json").write_text(json.dumps(list(arrays)))
        for old in [entry, *_surplus(entry.parent)]:
            shutil.rmtree(old, ignore_errors=True)
        scratch.rename(entry)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _surplus(home: Path) -> list[Path]:
    """The oldest entries, and the finished ones that another version of the code made."""
    folders = filter(Path.is_dir, cache_entries(home))
    newest_first = sorted(folders, key=lambda folder: folder.stat().st_mtime, reverse=True)
    outdated = [own for own in newest_first if not own.suffix and not (own / source_digest("space")).exists()]
    return newest_first[_MOST_ENTRIES:] + outdated
