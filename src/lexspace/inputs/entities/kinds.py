"""What kind of value a column holds, and its cells as numbers or labels."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexspace.arrays import Floats
from lexspace.inputs.entities.layouts import AttributeCells
from lexspace.inputs.tables.numbers import is_unknown, parse_numbers
from lexspace.inputs.tables.table import Table

KINDS = ("number", "date", "boolean", "category", "categories")
_DAYS_A_YEAR = 365.2425
_TRUTHS = {"yes": "no", "true": "false", "y": "n", "t": "f", "ja": "nein", "wahr": "falsch", "1": "0"}
_DATE_SHAPE = r"^(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?[ -]\pL{3,}[ -]\d{4}|\pL{3,} \d\d?, \d{4})$"
_DATE_FORMATS = ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%Y"]
_DATE_FORMATS += ["%d %B %Y", "%d %b %Y", "%d-%b-%Y", "%B %d, %Y", "%b %d, %Y"]


@dataclass(frozen=True, eq=False)
class TypedCells:
    kind: str
    values: pl.Series
    """Floats, or for categories lists of labels. Null is unknown."""
    spelling: tuple[str, ...] = ()
    """How the column writes its values: a date format, or the words for false and true."""


def parse_source(table: Table, source: AttributeCells, kind: str | None) -> TypedCells | None:
    """Read a source as `kind`, or as what it looks like. None for cells that are not values at all."""
    cells = table.cells[source.column]
    cells = (cells.gather(source.rows) if len(source.rows) < len(cells) else cells).alias(source.name)

    def fault(wrong: pl.Series, cause: str) -> Exception:
        at = wrong.fill_null(False).arg_true()[0]
        return table.error(source.rows[at], f"{str(cells[at])[:60]!r} in {source.name!r} {cause}")

    if cells.dtype == pl.List(pl.String):
        return TypedCells("categories", cells)
    if cells.dtype.is_nested() or cells.dtype in (pl.Object, pl.Binary, pl.Duration, pl.Time):
        return None
    if cells.dtype.is_temporal() and kind in (None, "date"):
        return TypedCells("date", _years(cells.cast(pl.Date)), ("%Y-%m-%d",))

    codes = cells.dtype == pl.String and cells.str.contains(r"^\s*0\d+\s*$").any()
    if kind == "number" or (kind is None and not codes and cells.dtype != pl.Boolean):
        decimal = table.decimal if cells.dtype == pl.String else "."
        numbers = parse_numbers(
            cells, decimal=decimal, place=lambda at: table.place(int(source.rows[at])), required=kind is not None
        )
        if numbers is not None:
            flags = kind is None and (numbers.min(), numbers.max()) == (0, 1) and numbers.is_in([0.0, 1.0]).all()
            return TypedCells("boolean", numbers, ("0", "1")) if flags else TypedCells("number", numbers)

    text = cells.cast(pl.String).str.strip_chars()
    text = text.str.strip_suffix(".0") if cells.dtype.is_float() else text
    known = text.set(is_unknown(text), None)
    truths = known.str.to_lowercase()
    truth = truths.replace_strict(
        dict.fromkeys(_TRUTHS, 1.0) | dict.fromkeys(_TRUTHS.values(), 0.0), default=None, return_dtype=pl.Float64
    )
    if kind == "boolean" and truth.count() < known.count():
        raise fault(known.is_not_null() & truth.is_null(), "is neither yes nor no.")
    if kind == "boolean" or (kind is None and 0 < truth.count() == known.count()):
        return TypedCells("boolean", truth, tuple(known.filter(truth == side).first() or "" for side in (0, 1)))  # type: ignore[misc]

    days = known.str.replace(r"[T ]\d\d?:\d\d.*$", "")
    if kind == "date" or (kind is None and days.str.contains(_DATE_SHAPE).sum() > 0.8 * days.count()):
        return _dates(days, fault)
    return _categories(text, known, kind)


def _categories(text: pl.Series, known: pl.Series, kind: str | None) -> TypedCells:
    """Among labels, `none` is a label, and so is `NA` among other codes."""
    among_codes = known.count() and known.str.contains(r"^[A-Z0-9]{1,3}(\s*\||$)").all()
    kept = (text.str.to_lowercase() == "none") | ((text == "NA") & bool(among_codes))
    known = text.zip_with(kept.fill_null(False), known)
    if kind == "category":
        return TypedCells(kind, known.str.split("\0"))
    lists = known.str.replace_all(r"\s*\|\s*", "|").str.split("|")
    return TypedCells(kind or ("categories" if (lists.list.len() > 1).any() else "category"), lists)


def _dates(days: pl.Series, fault: Callable[[pl.Series, str], Exception]) -> TypedCells:
    readings = {form: days.str.to_date(form, strict=False) for form in _DATE_FORMATS}
    best = max(readings, key=lambda form: readings[form].count())
    dates = readings[best]
    if dates.count() < days.count():
        raise fault(days.is_not_null() & dates.is_null(), "is not a date like the others. Write dates as 2024-12-31.")
    for other in readings.values():
        if other.count() == dates.count() and (other != dates).any():
            raise fault(other != dates, "may have the day or the month first. Write dates as 2024-12-31.")
    return TypedCells("date", _years(dates), (best,))


def _years(dates: pl.Series) -> pl.Series:
    return 1970 + dates.to_physical() / _DAYS_A_YEAR


def to_dates(years: Floats) -> pl.Series:
    return pl.Series(np.rint((years - 1970) * _DAYS_A_YEAR).astype(np.int32)).cast(pl.Date)
