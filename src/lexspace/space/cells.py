"""Some rows of a sparse matrix, as three arrays. Unlike SciPy's matrices, they cost nothing to import."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lexspace.arrays import Bools, Floats, Ints, offsets, ranges

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Cells(NamedTuple):
    """In row order."""

    rows: Ints
    columns: Ints
    values: Floats

    @classmethod
    def none(cls) -> "Cells":
        return cls(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))

    @classmethod
    def concatenated(cls, pieces: Iterable["Cells"]) -> "Cells":
        """End to end, and so in row order only once they are `summed`."""
        return cls(*map(np.concatenate, zip(cls.none(), *pieces, strict=True)))

    def where(self, keep: Bools) -> "Cells":
        return self if keep.all() else Cells(self.rows[keep], self.columns[keep], self.values[keep])

    def of_rows(self, rows: Ints) -> "Cells":
        """Row `i` is `rows[i]`."""
        starts, stops = np.searchsorted(self.rows, rows), np.searchsorted(self.rows, rows, "right")
        places = ranges(starts, stops)
        return Cells(np.repeat(np.arange(len(rows)), stops - starts), self.columns[places], self.values[places])

    def unit(self) -> "Cells":
        """With each row scaled to length 1."""
        lengths = np.sqrt(np.bincount(self.rows, self.values**2))
        return self._replace(values=self.values / lengths[self.rows])

    def summed(self, width: int) -> "Cells":
        """With the cells of one row and column added up, whatever their order was."""
        keys, merged = np.unique(self.rows * width + self.columns, return_inverse=True)
        cells = Cells(keys // width, keys % width, np.bincount(merged, self.values))
        return cells.where(cells.values != 0)

    def joined(self, other: "Cells") -> "Cells":
        """With another's cells, which lie in later columns, at the end of each row."""
        places = np.searchsorted(self.rows, other.rows, "right")
        return Cells(*(np.insert(own, places, added) for own, added in zip(self, other, strict=True)))

    def is_filled(self, height: int) -> Bools:
        """Which rows have a cell."""
        return np.bincount(self.rows, minlength=height) > 0

    def matrix(self, height: int, width: int) -> "csr_array":
        from scipy.sparse import csr_array

        index = np.int32 if max(width, len(self.rows)) <= np.iinfo(np.int32).max else np.int64
        starts = offsets(np.bincount(self.rows, minlength=height)).astype(index)
        return csr_array((self.values, self.columns.astype(index), starts), (height, width))
