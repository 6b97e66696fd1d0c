"""Dates, as people spell them."""

import polars as pl

DATE_SHAPE = r"^(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?[ -]\pL{3,}[ -]\d{4}|\pL{3,} \d\d?, \d{4})$"
_FORMATS = ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%Y"]
_FORMATS += ["%d %B %Y", "%d %b %Y", "%d-%b-%Y", "%B %d, %Y", "%b %d, %Y"]


def without_times(cells: pl.Series) -> pl.Series:
    return cells.str.replace(r"[T ]\d\d?:\d\d.*$", "")


def date_readings(days: pl.Series) -> dict[str, pl.Series]:
    """The cells as each known format reads them, the format that reads most of them first."""
    readings = {form: days.str.to_date(form, strict=False) for form in _FORMATS}
    return dict(sorted(readings.items(), key=lambda reading: -reading[1].count()))
