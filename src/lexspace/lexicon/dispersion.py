"""How unevenly a collocation is spread over a corpus. One text can repeat a phrase far more often than chance."""

import numpy as np
import polars as pl

from lexspace.arrays import Floats, Ints
from lexspace.space.text import StoredText

_BLOCKS = 200
_LEAST_BLOCK = 100  # tokens


def count_variances(text: StoredText, word: int, collocates: pl.DataFrame) -> Floats:
    """The variance of each count in a table of collocates. For one that is spread evenly, it is about the count.

    Documents are the units that vary. Where they are too few to tell, as when a corpus marks none, equal blocks of
    text serve as well, and the larger estimate holds.
    """
    rows = collocates.select("relation", collocate="words").with_row_index("row").explode("collocate")
    arcs, documents, tokens = text.arcs_of(word)
    arcs = arcs.join(rows, on=["relation", "collocate"])
    row = arcs["row"].to_numpy().astype(np.int64)
    variances = _variances(row, arcs["document"].to_numpy(), collocates.height)
    if documents < _BLOCKS:
        blocks = arcs["token"].to_numpy() // max(tokens // _BLOCKS, _LEAST_BLOCK)
        variances = np.maximum(variances, _variances(row, blocks, collocates.height))
    return variances


def _variances(rows: Ints, units: Ints, size: int) -> Floats:
    """For each row, the sum over units of (count - expected count)², given the row and unit of every occurrence."""
    unit_sizes = np.bincount(units).astype(float)
    shares = np.bincount(rows, minlength=size) / len(rows)
    cells, counts = np.unique(rows * len(unit_sizes) + units, return_counts=True)
    row, unit = np.divmod(cells, len(unit_sizes))
    expected = shares[row] * unit_sizes[unit]
    # The square is multiplied out, so that the units without an occurrence need no visit.
    return np.bincount(row, counts * (counts - 2 * expected), size) + shares**2 * np.sum(unit_sizes**2)
