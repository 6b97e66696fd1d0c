"""Numbers that follow exactly from others, as a total does from its parts. Their gaps are computed, not estimated."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lexspace.arrays import Floats, Ints

_MOST_COLUMNS = 60
_MOST_ROWS, _SPARE_ROWS = 2000, 15  # complete ones; beyond the number of columns
_EXACT = 1e-7  # of a column's deviation
_NEEDED = 1e-5


class Solved(NamedTuple):
    column: int
    entities: Ints
    values: Floats


def solve(values: Floats) -> Iterator[Solved]:
    complete = values[~np.isnan(values).any(axis=1)][:_MOST_ROWS]
    if not 2 <= values.shape[1] <= _MOST_COLUMNS or len(np.unique(complete, axis=0)) < values.shape[1] + _SPARE_ROWS:
        return
    centre, scale = complete.mean(axis=0), complete.std(axis=0)
    scores = (values - centre) / np.where(scale > 0, scale, np.nan)
    fitted = np.nan_to_num((complete - centre) / np.where(scale > 0, scale, 1))
    for column in np.flatnonzero(np.isnan(values).any(axis=0) & (scale > 0)).tolist():
        others = np.delete(np.arange(values.shape[1]), column)
        slopes = np.linalg.lstsq(fitted[:, others], fitted[:, column], rcond=_EXACT)[0]
        terms, slopes = others[np.abs(slopes) > _NEEDED], slopes[np.abs(slopes) > _NEEDED]
        guesses = scores[:, terms] @ slopes
        # It must hold wherever it can be checked, not only in the complete rows.
        if len(terms) and np.nanmax(np.abs(guesses - scores[:, column])) < _EXACT:
            entities = np.flatnonzero(np.isnan(values[:, column]) & ~np.isnan(guesses))
            yield Solved(column, entities, centre[column] + scale[column] * guesses[entities])
