"""Statistics of matrices in which NaN is an unknown cell."""

from collections import defaultdict

import numpy as np

from lexspace.arrays import Bools, Floats, Ints


def known_mean(values: Floats) -> Floats:
    """The mean of each column's known cells, or 0 if it has none."""
    return np.nansum(values, axis=0, dtype=float) / np.maximum((~np.isnan(values)).sum(axis=0), 1)


def known_median(values: Floats) -> Floats:
    """The median of each column's known cells. Far quicker than `np.nanmedian`, and silent on an empty column."""
    ordered, counts = np.sort(values, axis=0), (~np.isnan(values)).sum(axis=0)
    columns = np.arange(values.shape[1])
    return (ordered[(counts - 1) // 2, columns] + ordered[counts // 2, columns]) / 2


def alike_columns(known: Bools) -> list[Ints]:
    """The columns, grouped by the rows that they know."""
    groups = defaultdict(list)
    for column, pattern in enumerate(np.packbits(known.T, axis=1)):
        groups[pattern.tobytes()].append(column)
    return [np.array(columns) for columns in groups.values()]
