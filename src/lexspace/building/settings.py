"""What a build counts, and how much memory it may use."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

import psutil

from lexspace.contexts.definitions import Definition
from lexspace.contexts.units import NameList
from lexspace.corpus.documents import Conditions
from lexspace.errors import LexspaceError
from lexspace.installation import source_digest
from lexspace.progress import log

_COUNTING_CODE = ("corpus", "contexts", "building")
LARGEST_PART = 64 << 20
_SMALLEST_PART = 2 << 20
_LIBRARIES = 400 << 20  # what Python, NumPy, Numba and Polars take before any work is done
_MEMORY_PER_WORD, _MEMORY_PER_CONTEXT = 350, 60
_MEMORY_PER_BYTE = 12  # of a part, while it is counted


@dataclass(frozen=True)
class Settings:
    """All that decides a shard's counts."""

    definitions: list[Definition]
    names: NameList
    where: Conditions
    sentences: bool
    skip_bad: bool
    encoding: str | None
    columns: str | None

    def key(self) -> str:
        facts = vars(self) | {
            "names": self.names.spellings,
            "code": [source_digest(folder) for folder in _COUNTING_CODE],
        }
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
        pieces = (total - _LIBRARIES) // (_MEMORY_PER_BYTE * _SMALLEST_PART)
        if pieces < 1:
            log.warning("A build needs about 500 MB at least, which is more than --memory allows.")
        workers = max(1, min(workers, pieces))
        return cls(total, workers, min(LARGEST_PART, _SMALLEST_PART << max(1, pieces // workers).bit_length() - 1))

    def check(self, words: int, contexts: int) -> None:
        """These two are held whole, whatever the budget."""
        needed = _LIBRARIES + max(words * _MEMORY_PER_WORD, contexts * _MEMORY_PER_CONTEXT)
        if needed > max(self.total, 2 * _LIBRARIES):
            log.warning("This corpus's vocabulary takes about %.1f GB, more than --memory allows.", needed / 1e9)

    @property
    def block_cells(self) -> int:
        """How many partial counts one worker merges at a time."""
        return max(self.part_bytes // 32, 64)


def _bytes(memory: str | int) -> int:
    found = re.fullmatch(r"(\d+(?:[.,]\d+)?)\s*(?:([kmgt])i?)?b?", str(memory).strip().lower())
    if not found or not (found[2] or len(found[1]) > 6):
        raise LexspaceError(f"--memory takes a size such as 4GB or 500MB, not {memory!r}.")
    return int(float(found[1].replace(",", ".")) * 1000 ** " kmgt".index(found[2] or " "))


def _machine_memory() -> int:
    limit = Path("/sys/fs/cgroup/memory.max")  # a container's or a batch job's share
    allowed = limit.read_text().strip() if limit.is_file() else ""
    return min(psutil.virtual_memory().total, int(allowed) if allowed.isdigit() else 1 << 60)
