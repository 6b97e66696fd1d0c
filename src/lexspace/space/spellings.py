"""Strings in the order of their folded forms, so that lookup is a binary search in a memory map."""

import sys
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexspace.arrays import Bytes, Ints, ranges
from lexspace.space.lookup import fold
from lexspace.strings import from_lines


@dataclass(frozen=True, eq=False)
class SortedSpellings:
    spellings: Bytes
    spelling_starts: Ints

    def __len__(self) -> int:
        return len(self.spelling_starts) - 1

    def spelling(self, row: int) -> str:
        starts = self.spelling_starts.data
        return str(self.spellings.data[starts[row] : starts[row + 1] - 1], "utf-8", "replace")

    def spell(self, rows: Ints) -> pl.Series:
        rows = rows.astype(np.int64)
        starts, stops = (self.spelling_starts[own].astype(np.int64) for own in (rows, rows + 1))
        return from_lines(self.spellings[ranges(starts, stops)])

    def folding_to(self, folded: str) -> range:
        start = stop = self._place(folded)
        while stop < len(self) and fold(self.spelling(stop)) == folded:
            stop += 1
        return range(start, stop)

    def beginning_with(self, folded: str) -> Ints:
        return np.arange(self._place(folded), self._place(folded + chr(sys.maxunicode)))

    def _place(self, folded: str) -> int:
        return bisect_left(range(len(self)), folded, key=lambda row: fold(self.spelling(row)))
