"""Numbers as people write them. The decimal mark is decided for a whole column, never cell by cell."""

from collections.abc import Callable

import numpy as np
import polars as pl

from lexspace.errors import LexspaceError

_UNKNOWN = r"(?i)^(\.{0,3}|…|:|\?|-{1,3}|[–—]|#?n\.?/?a\.?|<na>|nan|null|none|unknown|missing|#(div/0|value|num|ref)!)$"
_UNITS = r"^(?<sign>[+-]?)(?:(?:US|[ACR])?\p{Sc}|USD|EUR|GBP|CHF)\s*|\s*(?:%|\p{Sc}|USD|EUR|GBP|CHF)$"
_GROUPED = r"[1-9][0-9]{0,2}(?:THOUSANDS[0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"
_NUMBER = rf"^[+-]?(?:(?:[0-9]+|{_GROUPED})(?:DECIMAL[0-9]*)?|DECIMAL[0-9]+)(?:[eE][+-]?[0-9]+)?$"
_PATTERNS = {
    ".": _NUMBER.replace("THOUSANDS", r"[,'’\s]").replace("DECIMAL", r"\."),
    ",": _NUMBER.replace("THOUSANDS", r"[.'’\s]").replace("DECIMAL", ","),
}
_NUMERIC_SHARE = 0.8
"""A column with this share of numbers among its known cells is numeric, and its other cells are mistakes."""


def is_unknown(cells: pl.Series) -> pl.Series:
    """Which text cells stand for an unknown number: empty, `..`, `-`, `n/a` and the like."""
    return cells.str.strip_chars().str.contains(_UNKNOWN).fill_null(True)


def is_number(cells: pl.Series) -> pl.Series:
    """Which text cells are a number under either decimal mark."""
    return _bare(cells).str.contains("|".join(_PATTERNS.values())).fill_null(False)


def evident_mark(cells: pl.Series) -> str | None:
    """The decimal mark of those text cells that can be read in only one way, if nearly all of them agree."""
    bare = _bare(cells)
    point, comma = (bare.str.contains(_PATTERNS[mark]) for mark in ".,")
    points, commas = int((point & ~comma).sum()), int((comma & ~point).sum())
    return "." if points > 9 * commas else "," if commas > 9 * points else None


def parse_numbers(
    cells: pl.Series, *, decimal: str | None = ".", place: Callable[[int], str] | None = None, required: bool = False
) -> pl.Series | None:
    """A column as Float64, null where unknown; or None if it is not a numeric column.

    A numeric column with a bad cell is an error, as is any bad cell when numbers are `required`. `decimal` settles
    a column that reads both ways, such as `1,125` alone; if it is None, that is an error too. `place` names a row in
    messages. Units are dropped, so `12%` is 12.

    >>> parse_numbers(pl.Series(["1.125,5", "12%", "n/a"])).to_list()
    [1125.5, 12.0, None]
    """

    def fault(wrong: pl.Series, cause: str) -> LexspaceError:
        row = wrong.arg_true()[0]
        where = place(row) if place else f"row {row + 1:,}"
        return LexspaceError(f"{where}: {str(cells[row])[:60]!r} in column {cells.name!r} {cause}")

    if cells.dtype.is_numeric():
        return _finite(cells.cast(pl.Float64))
    if cells.dtype.is_nested() or cells.dtype in (pl.Object, pl.Binary, pl.Duration):
        if required:
            raise fault(cells.is_not_null() | True, "is not a number.")
        return None
    text = cells.cast(pl.String)
    plain = text.cast(pl.Float64, strict=False)
    if decimal == "." and text.null_count() == plain.null_count() < len(text):
        return _finite(plain)

    bare = _bare(text.set(is_unknown(text) | plain.is_infinite().fill_null(False), None))
    point, comma = (bare.str.contains(_PATTERNS[mark]) for mark in ".,")
    bad = ~(point | comma)
    known, mistakes = bare.count(), int(bad.sum())
    few_mistakes = mistakes <= (1 - _NUMERIC_SHARE) * known or (mistakes == 1 and known >= 3)
    if not (required or (known and few_mistakes)):
        return None
    if mistakes:
        raise fault(bad, "is not a number. Correct it, or leave the cell empty.")

    points, commas = point & ~comma, comma & ~point
    if points.any() and commas.any():
        odd, usual = (commas, points) if commas.sum() <= points.sum() else (points, commas)
        raise fault(odd, f"has another decimal mark than {text[usual.arg_true()[0]]!r}. Use one mark throughout.")
    mark = "." if points.any() else "," if commas.any() else decimal
    if mark is None and (marked := bare.str.contains("[.,]")).any():
        raise fault(marked, "may have a decimal mark or a thousands mark. Write the column without thousands marks.")
    digits = bare.str.replace_all(rf"[^0-9eE+\-{mark or '.'}]", "").str.replace(",", ".", literal=True)
    return _finite(digits.cast(pl.Float64))


def _bare(cells: pl.Series) -> pl.Series:
    """Without stray spaces and units, and with a plain minus sign, also for an accountant's (40)."""
    signed = cells.str.strip_chars().str.replace(r"^(?:[−–](.+)|\((.+)\))$", "-${1}${2}")
    return signed.str.replace_all(_UNITS, "${sign}")


def _finite(numbers: pl.Series) -> pl.Series:
    values = numbers.to_numpy()
    return pl.Series(numbers.name, np.where(np.isfinite(values), values, np.nan), nan_to_null=True)
