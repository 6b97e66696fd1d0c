"""What kind of value a column holds, and its cells as numbers or labels."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lexspace.arrays import Floats
from lexspace.errors import LexspaceError
from lexspace.inputs.entities.layouts import AttributeCells
from lexspace.inputs.tables.dates import DATE_SHAPE, date_readings, without_times
from lexspace.inputs.tables.numbers import is_unknown, parse_numbers
from lexspace.inputs.tables.table import Table

KINDS = ("number", "date", "boolean", "category", "categories")
_DAYS_A_YEAR = 365.2425
_TRUE = ("yes", "true", "y", "t", "ja", "wahr", "1")
_FALSE = ("no", "false", "n", "f", "nein", "falsch", "0")
_MOSTLY_DATES = 0.8  # of a column's known cells; the others are then mistakes


@dataclass(frozen=True, eq=False)
class TypedCells:
    kind: str
    values: pl.Series
    """Floats, or for categories lists of labels. Null is unknown."""
    spelling: tuple[str, ...] = ()
    """How the column writes its values: a date format, or the words for false and true."""
    is_plain: bool = False
    """Whether they are numbers in a table column that holds nothing but bare numbers."""

    @property
    def is_categorical(self) -> bool:
        return self.kind in ("category", "categories")

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("number", "date")


def plain_numbers(table: Table, column: str) -> Floats | None:
    """A whole column, if it is nothing but bare numbers and gaps. Then its attributes need not be read one by one."""
    cells = table.cells[column]
    if cells.dtype.is_float() or cells.dtype.is_integer():
        numbers = cells.cast(pl.Float64)
    elif cells.dtype == pl.String and table.decimal == "." and not cells.str.contains(r"^\s*0\d+\s*$").any():
        numbers = cells.cast(pl.Float64, strict=False)
        if numbers.count() < cells.count() and not is_unknown(cells.filter(numbers.is_null()).drop_nulls()).all():
            return None
    else:
        return None
    values = numbers.to_numpy()
    return np.where(np.isfinite(values), values, np.nan)


def as_plain(numbers: Floats) -> TypedCells:
    """Some of `plain_numbers`."""
    values, known = pl.Series(numbers, nan_to_null=True), numbers[~np.isnan(numbers)]
    if len(known) and (known.min(), known.max()) == (0, 1) and (known == known.round()).all():
        return TypedCells("boolean", values, ("0", "1"))
    return TypedCells("number", values, is_plain=True)


def read_cells(table: Table, source: AttributeCells, kind: str | None) -> TypedCells | None:
    """Read an attribute as `kind`, or as what it looks like. None for cells that are not values at all."""
    reader = _Reader(table, source)
    dtype = reader.cells.dtype
    if dtype == pl.List(pl.String):
        return TypedCells("categories", reader.cells)
    if dtype.is_nested() or dtype in (pl.Object, pl.Binary, pl.Duration, pl.Time):
        return None
    if dtype.is_temporal() and kind in (None, "date"):
        return TypedCells("date", _years(reader.cells.cast(pl.Date)), ("%Y-%m-%d",))

    for own, read in (("number", reader.numbers), ("boolean", reader.booleans), ("date", reader.dates)):
        if kind in (None, own) and (typed := read(required=kind is not None)):
            return typed
    return reader.categories(kind)


def to_dates(years: Floats) -> pl.Series:
    return pl.Series(np.rint((years - 1970) * _DAYS_A_YEAR).astype(np.int32)).cast(pl.Date)


def _years(dates: pl.Series) -> pl.Series:
    return 1970 + dates.to_physical() / _DAYS_A_YEAR


class _Reader:
    """Each reading gives None if the cells are of another kind or, if it is `required`, an error."""

    def __init__(self, table: Table, source: AttributeCells) -> None:
        self._table, self._source = table, source
        cells = table.cells[source.column]
        self.cells = (cells.gather(source.rows) if len(source.rows) < len(cells) else cells).alias(source.name)

    def numbers(self, required: bool) -> TypedCells | None:
        is_text = self.cells.dtype == pl.String
        has_leading_zeros = is_text and self.cells.str.contains(r"^\s*0\d+\s*$").any()
        if not required and (has_leading_zeros or self.cells.dtype == pl.Boolean):
            return None
        decimal = self._table.decimal if is_text else "."
        numbers = parse_numbers(self.cells, decimal=decimal, place=self._place, required=required)
        if numbers is None:
            return None
        if not required and (numbers.min(), numbers.max()) == (0, 1) and numbers.is_in([0.0, 1.0]).all():
            return TypedCells("boolean", numbers, ("0", "1"))
        return TypedCells("number", numbers)

    def booleans(self, required: bool) -> TypedCells | None:
        known = self._known()
        meanings = dict.fromkeys(_TRUE, 1.0) | dict.fromkeys(_FALSE, 0.0)
        truth = known.str.to_lowercase().replace_strict(meanings, default=None, return_dtype=pl.Float64)
        if required and truth.count() < known.count():
            raise self._fault(known.is_not_null() & truth.is_null(), "is neither yes nor no.")
        if not required and (not truth.count() or truth.count() < known.count()):
            return None
        return TypedCells("boolean", truth, tuple(str(known.filter(truth == side).first() or "") for side in (0, 1)))

    def dates(self, required: bool) -> TypedCells | None:
        days = without_times(self._known())
        if not required and days.str.contains(DATE_SHAPE).sum() <= _MOSTLY_DATES * days.count():
            return None
        readings = date_readings(days)
        best = next(iter(readings))
        dates, fix = readings[best], "Write dates as 2024-12-31."
        if dates.count() < days.count():
            raise self._fault(days.is_not_null() & dates.is_null(), f"is not a date like the others. {fix}")
        for other in readings.values():
            if other.count() == dates.count() and (other != dates).any():
                raise self._fault(other != dates, f"may have the day or the month first. {fix}")
        return TypedCells("date", _years(dates), (best,))

    def categories(self, kind: str | None) -> TypedCells:
        """Among labels, `none` is a label, and so is `NA` among other codes."""
        text, known = self._text(), self._known()
        is_label = text.str.to_lowercase() == "none"
        if known.count() and known.str.contains(r"^[A-Z0-9]{1,3}(\s*\||$)").all():
            is_label |= text == "NA"
        labels = text.zip_with(is_label.fill_null(False), known)
        if kind == "category":
            return TypedCells(kind, labels.str.split("\0"))  # lists of one, with null still null
        lists = labels.str.replace_all(r"\s*\|\s*", "|").str.split("|")
        return TypedCells("categories" if kind or (lists.list.len() > 1).any() else "category", lists)

    def _text(self) -> pl.Series:
        text = self.cells.cast(pl.String).str.strip_chars()
        return text.str.strip_suffix(".0") if self.cells.dtype.is_float() else text

    def _known(self) -> pl.Series:
        text = self._text()
        return text.set(is_unknown(text), None)

    def _place(self, at: int) -> str:
        return self._table.place(int(self._source.rows[at]))

    def _fault(self, wrong: pl.Series, cause: str) -> LexspaceError:
        at = wrong.fill_null(False).arg_true()[0]
        return LexspaceError(f"{self._place(at)}: {str(self.cells[at])[:60]!r} in {self._source.name!r} {cause}")
