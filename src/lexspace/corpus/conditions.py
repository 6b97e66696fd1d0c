"""The choice of sentences by their metadata, as `--where` makes it. A build and a question follow the same rules."""

import operator
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
import polars as pl

from lexspace.arrays import Bools
from lexspace.errors import LexspaceError
from lexspace.inputs.tables.dates import DATE_SHAPE, date_readings, without_times

Where: TypeAlias = str | Iterable[str] | Mapping[str, object] | None

_ORDERS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_CONDITION = re.compile(r"\s*([^=]+?)\s*(!=|>=|<=|==?|>|<)\s*(.*?)\s*", re.DOTALL)
_PERIOD = r"^\d{4}(-(0[1-9]|1[0-2])(-[0-3]\d)?)?$"  # a year, a month or a day


class Condition(NamedTuple):
    key: str
    operator: str
    value: str

    def __str__(self) -> str:
        return "".join(self)

    @property
    def names_period(self) -> bool:
        return re.match(_PERIOD, self.value) is not None

    @property
    def is_order(self) -> bool:
        return self.operator in _ORDERS


def is_condition(text: str) -> bool:
    return _CONDITION.fullmatch(text) is not None


def read_conditions(where: Where, option: str = "--where") -> list[Condition]:
    """From strings such as `year>=1990`, or from a mapping of keys to the values allowed."""
    conditions = set()
    for text in _as_strings(where):
        found = _CONDITION.fullmatch(text)
        if not found:
            raise LexspaceError(f"{option} takes KEY=VALUE, KEY!=VALUE, KEY>=N or the like, not {text!r}.")
        key, sign, value = found.groups()
        conditions.add(Condition(key, "=" if sign == "==" else sign, value))
    return sorted(conditions)


def as_mapping(conditions: Sequence[Condition]) -> dict[str, list[str]]:
    """As `read_conditions` takes them: {"genre": ["news"], "year>=": ["1990"]}."""
    mapping: dict[str, list[str]] = {}
    for key, sign, value in conditions:
        mapping.setdefault(key if sign == "=" else key + sign, []).append(value)
    return mapping


def meeting(conditions: Sequence[Condition], columns: Mapping[str, pl.Series]) -> Bools:
    """Which rows of metadata meet the conditions. Those with `=` and one key are alternatives; all others must hold."""
    alternatives: dict[object, Bools] = {}
    for condition in conditions:
        group = condition.key if condition.operator == "=" else condition
        met = verdicts(condition, columns[condition.key]).fill_null(False).to_numpy()
        alternatives[group] = alternatives[group] | met if group in alternatives else met
    return np.logical_and.reduce(list(alternatives.values()))


def verdicts(condition: Condition, values: pl.Series) -> pl.Series:
    """Whether each value meets a condition. Null where it has no place in the order that is asked for."""
    values = values.cast(pl.String).replace("", None)
    if condition.is_order:
        return _in_order(condition, values)
    is_equal = _equal(condition, values)
    return is_equal if condition.operator == "=" else ~is_equal


def periods(values: pl.Series, by_day: bool) -> pl.Series:
    """Dates as `2010-05-31`, and years and months as they are. Null for all else.

    Whether the day or the month comes first in `05/06/2010` matters only if the answer goes `by_day`.
    """
    days = without_times(values)
    found = days.set(~days.str.contains(_PERIOD).fill_null(False), None)
    found = found.fill_null(_months(days))
    spelt = days.set(~(found.is_null() & days.str.contains(DATE_SHAPE)).fill_null(False), None)
    if not spelt.count():
        return found
    best, *others = date_readings(spelt).values()
    rivals = (other for other in others if other.count() == best.count())
    if by_day and any((rival != best).any() for rival in rivals):
        example = spelt.drop_nulls()[0]
        raise LexspaceError(f"the date {example!r} may have the day or the month first. Write dates as 2024-12-31.")
    return pl.select(pl.coalesce(found, *(dates.cast(pl.String) for dates in (best, *others)))).to_series()


def _months(values: pl.Series) -> pl.Series:
    """`June 2010` and `06/2010` as `2010-06`."""
    first_days = "1 " + values.set(~values.str.contains(r"^(\pL{3,} |\d\d?/)\d{4}$").fill_null(False), None)
    readings = (first_days.str.to_date(form, strict=False) for form in ("%d %B %Y", "%d %b %Y", "%d %m/%Y"))
    return pl.select(pl.coalesce(readings).dt.to_string("%Y-%m")).to_series()


def _equal(condition: Condition, values: pl.Series) -> pl.Series:
    is_equal = values.fill_null("") == condition.value
    if condition.key == "file":  # it may be named without its extensions
        is_equal |= (values.str.replace(r"^.*[/\\]", "") + ".").str.starts_with(f"{condition.value}.")
    elif condition.names_period:  # a year holds its days
        is_equal |= periods(values, by_day="-" in condition.value).str.starts_with(condition.value)
    return is_equal.fill_null(False)


def _in_order(condition: Condition, values: pl.Series) -> pl.Series:
    compare = _ORDERS[condition.operator]
    bound = pl.Series([condition.value])
    number, period = _numbers(bound)[0], periods(bound, by_day=True)[0]
    if number is None and period is None:
        if 2 * max(_numbers(values).count(), periods(values, by_day=False).count()) > values.count():
            raise LexspaceError(f"{condition.key} holds numbers or dates, but {condition.value!r} is neither.")
        return compare(values, condition.value)  # as in level>=B1

    readings = []
    if number is not None:
        readings.append(compare(_numbers(values), number))
    if period is not None:
        readings.append(compare(periods(values, by_day="-" in period).str.head(len(period)), period))
    return pl.select(pl.coalesce(readings)).to_series()


def _numbers(values: pl.Series) -> pl.Series:
    with_points = values.str.replace(r"^(-?\d+),(\d\d?)$", "${1}.${2}")
    return with_points.cast(pl.Float64, strict=False).fill_nan(None)


def _as_strings(where: Where) -> Iterable[str]:
    if isinstance(where, str):
        return [where]
    if not isinstance(where, Mapping):
        return where or []
    strings = []
    for key, values in where.items():
        start = key if key.endswith(("=", "<", ">")) else f"{key}="
        strings += [f"{start}{value}" for value in (values if isinstance(values, list | tuple | set) else [values])]
    return strings
