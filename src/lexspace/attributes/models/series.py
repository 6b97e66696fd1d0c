"""Attributes that are one indicator in several years, such as `gdp::2019` or `gdp_2019`."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lexspace.arrays import Bools, Floats, Ints

_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|2[01])\d\d(?!\d)")
_LONGEST_GAP = 3  # unknown years in a row that a line may bridge


@dataclass(frozen=True, eq=False)
class YearSeries:
    attributes: Ints
    years: Ints


def find_series(names: Sequence[str], binary: Bools) -> list[YearSeries]:
    """Numeric attributes whose names differ only in a year."""
    found: dict[str, dict[int, int]] = defaultdict(dict)
    for attribute, name in enumerate(names):
        if not binary[attribute] and (years := _YEAR.findall(name)):
            found[name.replace(years[-1], "\0")][int(years[-1])] = attribute
    return [_in_order(attribute_by_year) for attribute_by_year in found.values() if len(attribute_by_year) > 1]


def _in_order(attribute_by_year: dict[int, int]) -> YearSeries:
    years = sorted(attribute_by_year)
    return YearSeries(attributes=np.array([attribute_by_year[year] for year in years]), years=np.array(years))


def interpolate(values: Floats, all_series: Sequence[YearSeries], *, anywhere: bool = False) -> Floats:
    """Linear interpolation between known years close by, else NaN. `anywhere` also carries the first and last year."""
    result = values.copy()
    for series in all_series:
        block, steps = values[:, series.attributes], np.arange(len(series.years))
        unknown = np.isnan(block)
        before = np.maximum.accumulate(np.where(unknown, 0, steps), axis=1)
        after = np.minimum.accumulate(np.where(unknown, steps[-1], steps)[:, ::-1], axis=1)[:, ::-1]
        earlier, later = np.take_along_axis(block, before, 1), np.take_along_axis(block, after, 1)
        share = (series.years - series.years[before]) / np.maximum(series.years[after] - series.years[before], 1)
        line = earlier + share * (later - earlier)
        if anywhere:
            result[:, series.attributes] = np.where(np.isnan(line), np.fmax(earlier, later), line)
        else:
            result[:, series.attributes] = np.where(after - before > _LONGEST_GAP + 1, np.nan, line)
    return result
