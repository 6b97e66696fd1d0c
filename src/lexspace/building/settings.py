"""What a build counts, and how much memory it may use."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

import psutil

from lexspace.contexts.definitions import Definition
from lexspace.contexts.names import NameList
from lexspace.corpus.conditions import Condition
from lexspace.errors import LexspaceError
from lexspace.installation import source_digest
from lexspace.notes import warn

LARGEST_PART = 64 << 20
_SMALLEST_PART = 2 << 20
_COUNTING_CODE = ("inputs", "corpus", "contexts", "building")

# Measured, in bytes.
_LIBRARIES = 400 << 20  # what Python, NumPy, Numba and Polars take before any work is done
_MEMORY_PER_WORD, _MEMORY_PER_CONTEXT = 350, 60
_MEMORY_PER_BYTE = 12  # of a part, while it is counted
_PART_BYTES_PER_CELL = 32  # merging so many fewer cells takes as much memory as counting the part

_SIZE = re.compile(r"(\d+(?:[.,]\d+)?)\s*(?:([kmgt])i?)?b?")
_UNITS = {None: 1, "k": 10**3, "m": 10**6, "g": 10**9, "t": 10**12}


@dataclass(frozen=True)
class Settings:
    """All that decides a shard's counts."""

    definitions: list[Definition]
    names: NameList
    where: list[Condition]
    sentences: bool
    skip_bad: bool
    encoding: str | None
    columns: str | None

    def key(self) -> str:
        facts = vars(self) | {"names": self.names.spellings, "code": list(map(source_digest, _COUNTING_CODE))}
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Budget:
    """A memory budget, as the sizes that keep within it."""

    total: int
    workers: int
    part_bytes: int

    @classmethod
    def of(cls, memory: str | int | None, workers: int) -> "Budget":
        total = _machine_memory() // 2 if memory is None else _bytes(memory)
        room = (total - _LIBRARIES) // _MEMORY_PER_BYTE  # for this many bytes of parts at a time
        if room < _SMALLEST_PART:
            warn("A build needs about 500 MB at least, which is more than --memory allows.")
        workers = max(1, min(workers, room // _SMALLEST_PART))
        # Powers of two, so that a slightly different budget cuts the corpus alike and can reuse its counts.
        part_bytes = _SMALLEST_PART
        while 2 * part_bytes * workers <= room:
            part_bytes *= 2
        return cls(total, workers, min(part_bytes, LARGEST_PART))

    def check(self, words: int, contexts: int) -> None:
        """These two are held whole, whatever the budget."""
        needed = _LIBRARIES + max(words * _MEMORY_PER_WORD, contexts * _MEMORY_PER_CONTEXT)
        if needed > max(self.total, 2 * _LIBRARIES):
            warn(f"This corpus's vocabulary takes about {needed / 1e9:.1f} GB, more than --memory allows.")

    @property
    def block_cells(self) -> int:
        """How many partial counts one worker merges at a time."""
        return self.part_bytes // _PART_BYTES_PER_CELL


def _bytes(memory: str | int) -> int:
    found = _SIZE.fullmatch(str(memory).strip().lower())
    size = int(float(found[1].replace(",", ".")) * _UNITS[found[2]]) if found else 0
    if not found or (not found[2] and size < _UNITS["m"]):  # a bare 4 is hardly meant as bytes
        raise LexspaceError(f"--memory takes a size such as 4GB or 500MB, not {memory!r}.")
    return size


def _machine_memory() -> int:
    machine = psutil.virtual_memory().total
    limit = Path("/sys/fs/cgroup/memory.max")  # a container's or a batch job's share
    allowed = limit.read_text().strip() if limit.is_file() else ""
    return min(machine, int(allowed)) if allowed.isdigit() else machine
