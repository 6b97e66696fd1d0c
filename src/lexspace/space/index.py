"""The first-order vectors of a part of speech, column by column: a context leads to all the words that have it."""

from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lexspace.arrays import Floats, Ints, batches, ranges
from lexspace.space.cells import Cells

if TYPE_CHECKING:
    from scipy.sparse import csc_array, csr_array

_CELLS_AT_A_TIME = 1 << 17  # they fit the processor's cache


class Index(NamedTuple):
    words: Ints
    """The commonest first."""
    column_starts: Ints
    rows: Ints
    values: Floats
    class_size: Ints  # one number: how many words the class has in all

    @classmethod
    def of(cls, words: Ints, unit: "csr_array", class_size: int) -> "Index":
        columns = unit.tocsc()
        return cls(words, columns.indptr, columns.indices, columns.data, np.array([class_size]))

    def matrix(self) -> "csc_array":
        from scipy.sparse import csc_array

        return csc_array((self.values, self.rows, self.column_starts), (len(self.words), len(self.column_starts) - 1))

    def products(self, vector: Cells) -> Floats:
        """Of each word with one vector."""
        starts, stops = self.column_starts[vector.columns].astype(np.int64), self.column_starts[vector.columns + 1]
        totals = np.zeros(len(self.words))
        for first, stop in pairwise(batches(stops - starts, _CELLS_AT_A_TIME)):
            some = slice(first, stop)
            places = ranges(starts[some], stops[some])
            products = self.values.take(places) * np.repeat(vector.values[some], stops[some] - starts[some])
            totals += np.bincount(self.rows.take(places), products, len(totals))
        return totals

    def places(self, words: Ints) -> Ints | None:
        """Where these words are, if all of them are indexed."""
        found = np.flatnonzero(np.isin(self.words, words))
        place_of = dict(zip(self.words[found].tolist(), found.tolist(), strict=True))
        return np.array([place_of[word] for word in words.tolist()]) if len(found) == len(set(words)) else None
