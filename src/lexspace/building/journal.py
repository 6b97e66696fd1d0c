"""The record, kept in a folder, of which of its files a run has finished. Parsing and counting both resume from it."""

import json
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from lexspace.outputs.files import replacing, scratch_target


class Journal:
    """Its first line is the run's plan. A line follows for each file or subfolder, with its size and what it holds."""

    def __init__(self, path: Path) -> None:
        self.folder = path.parent
        self.plan: dict[str, Any] = {}
        self.entries: dict[str, dict[str, Any]] = {}
        self._path = path
        # Whatever cannot be read, such as a line torn by a crash, counts as not done.
        with suppress(FileNotFoundError, ValueError, TypeError), path.open("rb") as file:
            self.plan = dict(json.loads(file.readline()))
            for line in file:
                self.entries.update(json.loads(line))

    def is_finished(self, name: str) -> bool:
        path = self.folder / name
        return name in self.entries and path.exists() and size_on_disk(path) == self.entries[name]["bytes"]

    def restart(self, plan: dict[str, Any], keep: Collection[str]) -> None:
        """Replace the plan. Remove what is recorded and not to be kept, and what a crash left half written."""
        for path in list(self.folder.glob("*")):
            is_stale = path.name in self.entries and path.name not in keep
            if is_stale or scratch_target(path) in self.entries:
                remove(path)
        self.plan = plan
        self.entries = {name: entry for name, entry in self.entries.items() if name in keep}
        with replacing(self._path) as scratch:
            scratch.write_text(f"{json.dumps(plan)}\n{json.dumps(self.entries)}\n")

    def add(self, name: str, size: int, **facts: Any) -> None:
        self.entries[name] = {**facts, "bytes": size}
        with self._path.open("a") as file:
            file.write(json.dumps({name: self.entries[name]}) + "\n")


def size_on_disk(path: Path) -> int:
    if path.is_dir():
        return sum(file.stat().st_size for file in path.rglob("*") if file.is_file())
    return path.stat().st_size


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink()
