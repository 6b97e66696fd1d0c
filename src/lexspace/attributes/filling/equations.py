"""Numbers that follow exactly from others, as a total does from its parts. Their gaps are computed, not estimated."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lexspace.arrays import Floats, Ints

_MOST_COLUMNS = 60
_MOST_ROWS, _SPARE_ROWS = 2000, 15  # complete ones; beyond the number of columns
_EXACT = 1e-7  # of a column's deviation
_NEEDED, _NEEDED_IN_A_SUM = 1e-5, 1e-3
_SEVEN_DIGITS = 2e-6  # the World Bank gives no more
_MOST_SLACK = 0.02  # of the total's deviation; with more, a mere likeness would pass for a sum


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
        is_needed = np.abs(slopes) > _NEEDED
        guesses = scores[:, others[is_needed]] @ slopes[is_needed]
        # It must hold wherever it can be checked, not only in the complete rows.
        if is_needed.any() and np.nanmax(np.abs(guesses - scores[:, column])) < _EXACT:
            guesses = centre[column] + scale[column] * guesses
        else:
            signs = np.round(slopes * scale[column] / np.where(scale > 0, scale, np.inf)[others])
            guesses = _rounded_sum(values[:, column], values[:, others], signs * (np.abs(slopes) > _NEEDED_IN_A_SUM))
        if len(entities := np.flatnonzero(np.isnan(values[:, column]) & ~np.isnan(guesses))):
            yield Solved(column, entities, guesses[entities])


def _rounded_sum(total: Floats, others: Floats, signs: Floats) -> Floats:
    """The sum and difference of some other columns, if it gives the total but for their rounding. Or else NaN."""
    parts, signs = others[:, signs != 0], signs[signs != 0]
    if len(signs) < 2 or np.abs(signs).max() > 1:
        return np.full(len(total), np.nan)
    sums = parts @ signs
    slack = sum(_last_place(own) / 2 for own in (total, *parts.T)) + _SEVEN_DIGITS * np.abs(parts).sum(axis=1)
    holds = not (np.abs(sums - total) > slack).any() and np.nanmedian(slack) < _MOST_SLACK * np.nanstd(total)
    return sums if holds else np.full(len(total), np.nan)


def _last_place(numbers: Floats) -> float:
    """Such as 0.01, for numbers with two decimals."""
    known = numbers[~np.isnan(numbers)]
    return next((10.0**-decimals for decimals in range(7) if np.array_equal(known.round(decimals), known)), 0)
