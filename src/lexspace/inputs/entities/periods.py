"""Attributes that are one indicator at several times, such as `gdp::2019`, `gdp_2019Q3` or `sales Mar 2023`."""

import calendar
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from string import digits

import numpy as np
import polars as pl

from lexspace.arrays import Floats, Ints
from lexspace.inputs.tables.dates import date_readings

_MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_abbr) if name}
_YEAR = r"(?:1[5-9]|2[01])\d\d"
_MONTH = rf"(?<![a-z])(?:{'|'.join([*calendar.month_name[1:], 'sept', *_MONTHS])})"
_SHAPES = {
    "day": rf"{_YEAR}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]{_YEAR}|\d\d?[ -]{_MONTH}[ -]{_YEAR}",
    "quarter": rf"{_YEAR}[-_ ]?Q[1-4]|Q[1-4][-_ /]?{_YEAR}",
    "week": rf"{_YEAR}[-_ ]?W\d\d?",
    "month": rf"{_YEAR}(?:[-_/.]|-?M)\d\d?|\d\d?[/.]{_YEAR}|{_MONTH}[-_ .]*{_YEAR}|{_YEAR}[-_ ]{_MONTH}"
    rf"|{_YEAR}(?:0[1-9]|1[0-2])|{_MONTH}[-' ]\d\d(?![,-])|^{_MONTH}$",
    "year": rf"{_YEAR}|(?<![a-z])FY ?\d\d",
}
PERIOD = re.compile(rf"(?<!\d)(?:{'|'.join(f'(?P<{name}>{shape})' for name, shape in _SHAPES.items())})(?!\d)", re.I)
_PER_YEAR = {"quarter": 4, "week": 52, "month": 12}


@dataclass(frozen=True, eq=False)
class Series:
    attributes: Ints  # in the order of time
    times: Floats  # in usual steps
    season: int  # in how many steps a pattern may come again; 0 for none
    is_percentage: bool = False


def find_series(names: Sequence[str]) -> list[Series]:
    """Among names that differ only in a period, which is the last one in each."""
    found: dict[tuple[str, str | None], dict[str, int]] = defaultdict(dict)
    for attribute, name in enumerate(names):
        if periods := list(PERIOD.finditer(name)):
            found[name.replace(periods[-1][0], "\0"), periods[-1].lastgroup][periods[-1][0]] = attribute
    series = (_series(shape, attribute_by_period) for (_, shape), attribute_by_period in found.items())
    return [own for own in series if own]


def _series(shape: str | None, attribute_by_period: dict[str, int]) -> Series | None:
    periods = list(attribute_by_period)
    times, cycle = _days(periods) if shape == "day" else _parts_of_years(periods, _PER_YEAR.get(shape or "", 1))
    order = np.argsort(times)
    steps = np.diff(times[order])
    if not len(steps) or not (steps > 0).all():  # NaN is no date
        return None
    step = np.sort(steps)[(len(steps) - 1) // 2]
    season = int(cycle // step) if cycle % step == 0 and cycle > step else 0
    return Series(np.array(list(attribute_by_period.values()))[order], (times[order] - times.min()) / step, season)


def _parts_of_years(periods: list[str], per_year: int) -> tuple[Floats, int]:
    periods = list(map(_with_whole_year, periods))
    years = np.array([float(re.findall(_YEAR, period)[0]) for period in periods])
    parts = np.array([_part(re.sub(_YEAR, "", period, count=1)) for period in periods])
    if per_year == 12 and (parts == (years + 1) % 100).all():  # 2019/20 is a year
        return years, 1
    return years * per_year + parts, per_year


def _with_whole_year(period: str) -> str:
    """As in `FY19` and `Jan-23`. A month without any is of some year."""
    if re.search(_YEAR, period):
        return period
    short = re.search(r"\d\d$", period)
    year = int(short[0]) if short else 0
    return f"{period.rstrip(digits)}{year + (2000 if year < 70 else 1900)}"


def _part(text: str) -> int:
    number = re.sub(r"\D", "", text)
    return int(number) if number else _MONTHS.get(text.strip("-_ .'").lower()[:3], 0)


def _days(periods: list[str]) -> tuple[Floats, int]:
    """Of readings that fit equally, such as 01/02/2023 with the day first or second, the most evenly spaced."""
    readings = [dates for dates in date_readings(pl.Series(periods)).values() if not dates.has_nulls()]
    if not readings:
        return np.full(len(periods), np.nan), 1
    dates = min(readings, key=lambda own: _unevenness(own.to_physical().to_numpy()))
    if dates.dt.day().n_unique() == 1 or (dates == dates.dt.month_end()).all():
        return (12 * dates.dt.year() + dates.dt.month()).to_numpy().astype(float), 12
    days = dates.to_physical().to_numpy().astype(float)
    return days, 7 if (np.diff(np.sort(days)) == 1).any() else 364


def _unevenness(days: Ints) -> tuple[float, int]:
    steps = np.diff(np.sort(days))
    return (round(steps.max() / max(steps.min(), 1)), -int(steps.sum())) if len(steps) else (0, 0)
