"""Activations on disk, so that a second question to a model neither runs it nor loads it."""

import hashlib
import json
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from lexspace.arrays import Floats, load_array
from lexspace.installation import source_digest, user_cache_folder
from lexspace.space.layered import Layer

_MOST_BYTES = 10 << 30  # past this, the entries that were used longest ago go


class CacheEntry:
    """What one model made of one list of prompts. It can always be made again, so it may be lost or unwritable."""

    def __init__(self, key: object) -> None:
        identity = source_digest("formats/language_models"), key
        self._folder = user_cache_folder() / "activations" / hashlib.sha256(repr(identity).encode()).hexdigest()[:20]

    def read_facts(self) -> Any:
        with suppress(OSError, ValueError):
            return json.loads((self._folder / "facts.json").read_text())

    def write_facts(self, facts: Any) -> None:
        with suppress(OSError), self._scratch() as scratch:
            (scratch / "facts.json").write_text(json.dumps(facts))

    def read_layer(self, layer: int) -> Layer | None:
        read = partial(load_array, self._folder / f"{layer}.npy", "r")
        try:
            read()
        except (OSError, ValueError, EOFError):
            return None
        with suppress(OSError):
            self._folder.touch()
        return read

    def has_room(self, size: int) -> bool:
        """A mapped file on a full disk would end the process, so this is asked first."""
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._evict(size)
            with self._scratch():
                return shutil.disk_usage(self._folder).free > 2 * size
        except OSError:
            return False

    @contextmanager
    def writing(self, shapes: Mapping[int, tuple[int, int]]) -> Iterator[list[Floats]]:
        """A matrix of zeros for each layer. They enter the cache whole, or not at all."""
        with self._scratch() as scratch:
            matrices: list[Floats] = [
                np.lib.format.open_memmap(scratch / f"{layer}.npy", "w+", np.float32, shape)
                for layer, shape in shapes.items()
            ]
            yield matrices
            matrices.clear()  # a file that is mapped cannot be renamed everywhere

    @contextmanager
    def _scratch(self) -> Iterator[Path]:
        scratch = self._folder / secrets.token_hex(4)
        try:
            scratch.mkdir(parents=True)
            yield scratch
            for file in scratch.iterdir():
                file.replace(self._folder / file.name)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def _evict(self, size: int) -> None:
        others = [folder for folder in self._folder.parent.iterdir() if folder != self._folder]
        for folder in sorted(others, key=lambda folder: folder.stat().st_mtime, reverse=True):
            size += sum(file.stat().st_size for file in folder.rglob("*.npy"))
            if size > _MOST_BYTES:
                shutil.rmtree(folder, ignore_errors=True)
