"""Totals for distinct strings, gathered from one part after another."""

import numpy as np

from lexspace.arrays import Bytes, Ints
from lexspace.corpus.interning import Interner


class Tally:
    def __init__(self, columns: int) -> None:
        self._interner = Interner()
        self._totals = np.zeros((columns, 0), np.int64)

    def __len__(self) -> int:
        return len(self._interner)

    def add(self, lines: Bytes, amounts: Ints) -> Ints:
        """Add a row of amounts to the totals of each line. Returns the lines' numbers."""
        numbers = self._interner.add(lines)
        room = self._totals.shape[1]
        if len(self) > room:
            self._totals = np.pad(self._totals, ((0, 0), (0, 3 * len(self) // 2 - room)))
        for totals, column in zip(self._totals, amounts.T, strict=True):
            np.add.at(totals, numbers, column.astype(np.int64))
        return numbers

    def finish(self) -> tuple[Bytes, Ints]:
        """The lines in the order of their numbers, and their totals. This frees the hash table."""
        lines, totals = self._interner.strings.text(), self._totals[:, : len(self)].T
        self._interner = Interner()
        return lines, totals
