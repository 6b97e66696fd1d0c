"""Two sparse products with dense results. SciPy would build each in steps, which takes ten times as long."""

from typing import Any, NamedTuple

import numpy as np

from lexspace.arrays import Floats, Ints
from lexspace.compiled import kernel

NO_LANDMARK = -1
_LINE = 16  # numbers


class Compressed(NamedTuple):
    """A sparse matrix by rows or by columns. Numba indexes quickest by numbers without a sign."""

    starts: Ints
    places: Ints
    values: Floats

    @classmethod
    def of(cls, matrix: Any) -> "Compressed":
        parts = (
            matrix.indptr.astype(np.uint64),
            matrix.indices.astype(np.int32, copy=False).view(np.uint32),
            matrix.data,
        )
        for part in (views := [part.view() for part in parts]):
            part.flags.writeable = False  # as a mapped file is, or Numba would compile each loop twice
        return cls(*views)


@kernel
def add_lower_products(rows: Compressed, columns: Compressed, first: int, stop: int, products: Floats) -> None:
    """Add these rows' products with themselves and with all earlier rows. `columns` is the same matrix."""
    for row in range(first, stop):
        totals = products[row]
        for at in range(rows.starts[row], rows.starts[row + 1]):
            column, value = rows.places[at], rows.values[at]
            for other in range(columns.starts[column], columns.starts[column + 1]):
                if columns.places[other] > row:
                    break
                totals[columns.places[other]] += value * columns.values[other]


@kernel
def mirror_lower(products: Floats, first: int, stop: int) -> None:
    """Copy these rows' cells below the diagonal to their places above it, a cache line of rows at a time."""
    for top in range(first, stop, _LINE):
        bottom = min(top + _LINE, stop)
        for column in range(bottom):
            for row in range(max(top, column + 1), bottom):
                products[np.uint32(column), np.uint32(row)] = products[np.uint32(row), np.uint32(column)]


@kernel
def add_projections(
    words: Compressed,
    used: Ints,
    index: Compressed,
    landmarks: Ints,
    coefficients: Floats,
    axis: Floats,
    projections: Floats,
) -> None:
    """Column by column: find the column's place on the axes from the landmarks that have it, and add it to its words.

    `used` has the columns that are not empty, and `landmarks` each indexed word's row among the coefficients.
    """
    for column in used:
        axis[:] = 0
        for at in range(index.starts[column], index.starts[column + 1]):
            landmark, value = landmarks[index.places[at]], index.values[at]
            if landmark != NO_LANDMARK:
                for dimension in range(len(axis)):
                    axis[dimension] += value * coefficients[np.uint32(landmark), dimension]
        for at in range(words.starts[column], words.starts[column + 1]):
            word, value = words.places[at], words.values[at]
            for dimension in range(len(axis)):
                projections[word, dimension] += value * axis[dimension]
