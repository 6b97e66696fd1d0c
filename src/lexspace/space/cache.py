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
from platformdirs import user_cache_path

from lexspace import __version__
from lexspace.arrays import Floats
from lexspace.space.storage import Store, save_arrays

Arrays = dict[str, Floats]
_KEPT = 24


class Cache:
    """Arrays kept inside the space or, if that is read-only or part of lexspace, in the user's cache folder."""

    def __init__(self, store: Store | None) -> None:
        self._store = store
        self._held: dict[str, Arrays] = {}
        self._lock = threading.RLock()

    def get(self, key: object, make: Callable[[], Arrays]) -> Arrays:
        identity = __version__, self._store and self._store.facts["checksums"], key
        name = hashlib.sha256(repr(identity).encode()).hexdigest()[:20]
        with self._lock:
            if name not in self._held:
                self._held[name] = self._read(name) or self._make(name, make)
            return self._held[name]

    def _homes(self) -> list[Path]:
        if not self._store:
            return []
        bundled = self._store.folder.resolve().is_relative_to(Path(__file__).resolve().parents[1])
        return [self._store.folder / "cache"] * (not bundled) + [user_cache_path("lexspace")]

    def _read(self, name: str) -> Arrays | None:
        for home in self._homes():
            with suppress(OSError, ValueError, EOFError):
                names = json.loads((home / name / "arrays.json").read_text())
                return {own: np.asarray(np.load(home / name / f"{own}.npy", mmap_mode="r")) for own in names}
        return None

    def _make(self, name: str, make: Callable[[], Arrays]) -> Arrays:
        if self._store:
            self._store.verify()
        arrays = make()
        for home in self._homes():
            scratch = home / f"{name}.{secrets.token_hex(4)}"
            try:
                scratch.mkdir(parents=True)
                save_arrays(scratch, **arrays)
                (scratch / "arrays.json").write_text(json.dumps(list(arrays)))
                for old in [home / name, *sorted(home.iterdir(), key=lambda path: -path.stat().st_mtime)[_KEPT:]]:
                    shutil.rmtree(old, ignore_errors=True)
                scratch.rename(home / name)
                break
            except OSError:
                shutil.rmtree(scratch, ignore_errors=True)
        return arrays
