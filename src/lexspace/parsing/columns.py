"""The tokens of several `Doc`s as integer columns, on which the pipeline's shortcuts and the writer work."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from lexspace.arrays import Ints, offsets

LEXICAL = ("ORTH", "LOWER", "NORM", "PREFIX", "SUFFIX", "SHAPE", "SPACY", "IS_SPACE")
LABELS = ("TAG", "POS", "MORPH", "LEMMA", "DEP")
_COLUMNS = (*LEXICAL, *LABELS, "HEAD", "SENT_START")
_MIX = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, as in Fibonacci hashing


class NoShortcut(Exception):
    """A component is not of the kind that a shortcut reproduces, so spaCy has to run it."""


def require(condition: object) -> None:
    if not condition:
        raise NoShortcut


class DocColumns:
    """Columns are named and coded as in `Doc.to_array`: strings are hashes, and a head is an offset."""

    def __init__(self, docs: list[Any]) -> None:
        self.docs = docs
        self.vocab = docs[0].vocab
        self.bounds = offsets(np.array([len(doc) for doc in docs]))
        table = np.concatenate([doc.to_array(list(_COLUMNS)) for doc in docs])
        self._columns = dict(zip(_COLUMNS, np.ascontiguousarray(table.T), strict=True))
        self.vectors = np.zeros((len(table), 0), np.float32)

    def __len__(self) -> int:
        return int(self.bounds[-1])

    def __getitem__(self, name: str) -> Ints:
        return self._columns[name]

    def heads(self) -> Ints:
        """Each token's head, as a place in the batch. A root is its own head."""
        return np.arange(len(self)) + self["HEAD"].view(np.int64)

    def annotated_docs(self) -> list[Any]:
        """The `Doc`s, with all that has been written to the columns."""
        names = [name for name in LABELS if self[name].any()]
        if "DEP" in names:
            names.append("HEAD")
        for doc, start, stop in zip(self.docs, self.bounds, self.bounds[1:], strict=False):
            doc.tensor = self.vectors[start:stop]
            if names:
                doc.from_array(names, np.column_stack([self[name][start:stop] for name in names]))
        return self.docs


Shortcut: TypeAlias = Callable[[DocColumns], None]


def combinations(*columns: Ints) -> tuple[Ints, Ints]:
    """One row for each combination of hashes that occurs, and for every row the number of its combination."""
    key = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        key = (key ^ (key >> np.uint64(29))) * _MIX + column
    kinds, kind_of = np.unique(key, return_inverse=True)
    rows = np.empty(len(kinds), np.int64)
    rows[kind_of] = np.arange(len(key))
    return rows, kind_of
