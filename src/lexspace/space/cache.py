"""What is derived from a space's counts. It can always be made again, so it may be lost or unwritable."""

import hashlib
import json
import secrets
import shutil
import threading
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from lexspace import __version__
from lexspace.arrays import Floats
from lexspace.space.storage import Store, save_arrays

Arrays = dict[str, Floats]
_KEPT = 16


class Cache:
    """Named sets of arrays, each made once."""

    def __init__(self, store: Store | None) -> None:
        self._identity = store and store.identity
        self._homes = store.cache_folders() if store else []
        self._held: dict[str, Arrays] = {}
        self._lock = threading.RLock()

    def get(self, key: object, make: Callable[[], Arrays]) -> Arrays:
        identity = __version__, self._identity, key
        name = hashlib.sha256(repr(identity).encode()).hexdigest()[:20]
        with self._lock:
            if name not in self._held:
                self._held[name] = self._read(name) or self._make(name, make)
            return self._held[name]

    def _read(self, name: str) -> Arrays | None:
        for home in self._homes:
            with suppress(OSError, ValueError, EOFError):
                names = json.loads((home / name / "arrays.json").read_text())
                return {own: np.asarray(np.load(home / name / f"{own}.npy", mmap_mode="r")) for own in names}
        return None

    def _make(self, name: str, make: Callable[[], Arrays]) -> Arrays:
        arrays = make()
        for home in self._homes:
            scratch = home / f"{name}.{secrets.token_hex(4)}"
            try:
                scratch.mkdir(parents=True)
                save_arrays(scratch, **arrays)
                (scratch / "arrays.json").write_text(json.dumps(list(arrays)))
                for old in [home / name, *sorted(home.glob("*/"), key=lambda path: -path.stat().st_mtime)[_KEPT:]]:
                    shutil.rmtree(old, ignore_errors=True)
                scratch.rename(home / name)
                break
            except OSError:
                shutil.rmtree(scratch, ignore_errors=True)
        return arrays
