"""Numbers as people write them. The decimal mark is decided for a whole column, never cell by cell."""

from collections.abc import Callable

import numpy as np
import polars as pl

from lexspace.errors import LexspaceError

_UNKNOWN = (
    r"(?i)^(\.{0,3}|…|:(?: ?@?[a-z]+)?|\?|-{1,3}|[–—]|#?n\.?/?a\.?|"
    r"<na>|nan|null|none|unknown|missing|#(div/0|value|num|ref)!)$"
)
_FLAGS = r"([0-9]) (?:[bcdefprsuz]{1,3}|n)$"  # Eurostat's, such as p for provisional. `bn` is none
_UNITS = r"^(?<sign>[+-]?)(?:(?:US|[ACR])?\p{Sc}|USD|EUR|GBP|CHF)\s*|\s*(?:%|\p{Sc}|USD|EUR|GBP|CHF)$"
_GROUPED = r"[1-9][0-9]{0,2}(?:THOUSANDS[0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"  # the second as in India
_NUMBER = rf"^[+-]?(?:(?:[0-9]+|{_GROUPED})(?:DECIMAL[0-9]*)?|DECIMAL[0-9]+)(?:[eE][+-]?[0-9]+)?$"
_PATTERNS = {
    ".": _NUMBER.replace("THOUSANDS", r"[,'’\s]").replace("DECIMAL", r"\."),
    ",": _NUMBER.replace("THOUSANDS", r"[.'’\s]").replace("DECIMAL", ","),
}
_ANY_NUMBER = "|".join(_PATTERNS.values())
_CLEAR_MAJORITY = 9  # to one
_NUMERIC_SHARE = 0.8
"""A column with this share of numbers among its known cells is numeric, and its other cells are mistakes."""


def is_unknown(cells: pl.Series) -> pl.Series:
    """Which text cells stand for an unknown number: empty, `..`, `-`, `n/a` and the like."""
    return cells.str.strip_chars().str.contains(_UNKNOWN).fill_null(True)


def is_number(cells: pl.Series) -> pl.Series:
    """Which text cells are a number under either decimal mark."""
    return _bare(cells).str.contains(_ANY_NUMBER).fill_null(False)


def evident_mark(cells: pl.Series) -> str | None:
    """The decimal mark of those text cells that can be read in only one way, if nearly all of them agree."""
    points, commas = (int(cells.sum()) for cells in _only_with_each_mark(_bare(cells)))
    if points > _CLEAR_MAJORITY * commas:
        return "."
    if commas > _CLEAR_MAJORITY * points:
        return ","
    return None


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
            raise fault(pl.Series([True]), "is not a number.")
        return None
    text = cells.cast(pl.String)
    plain = text.cast(pl.Float64, strict=False)
    if decimal == "." and plain.count() and plain.count() == text.count():
        return _finite(plain)

    bare = _bare(text.set(is_unknown(text) | plain.is_infinite().fill_null(False), None))
    is_mistake = ~bare.str.contains(_ANY_NUMBER)
    if not required and not _is_numeric(bare.count(), int(is_mistake.sum())):
        return None
    if is_mistake.any():
        raise fault(is_mistake, "is not a number. Correct it, or leave the cell empty.")
    mark = _decimal_mark(bare, text, fault) or decimal
    if mark is None and (marked := bare.str.contains("[.,]")).any():
        raise fault(marked, "may have a decimal mark or a thousands mark. Write the column without thousands marks.")
    digits = bare.str.replace_all(rf"[^0-9eE+\-{mark or '.'}]", "").str.replace(",", ".", literal=True)
    return _finite(digits.cast(pl.Float64))


def _is_numeric(known: int, mistakes: int) -> bool:
    is_lone_mistake = mistakes == 1 and known >= 3
    return known > 0 and (mistakes <= (1 - _NUMERIC_SHARE) * known or is_lone_mistake)


def _decimal_mark(bare: pl.Series, text: pl.Series, fault: Callable[[pl.Series, str], Exception]) -> str | None:
    """The mark that some cell of a column leaves no doubt about."""
    points, commas = _only_with_each_mark(bare)
    if points.any() and commas.any():
        odd, usual = (commas, points) if commas.sum() <= points.sum() else (points, commas)
        raise fault(odd, f"has another decimal mark than {text[usual.arg_true()[0]]!r}. Use one mark throughout.")
    if points.any():
        return "."
    return "," if commas.any() else None


def _only_with_each_mark(bare: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The cells that are numbers only with a decimal point, and those that are only with a decimal comma."""
    point, comma = (bare.str.contains(_PATTERNS[mark]) for mark in ".,")
    return point & ~comma, comma & ~point


def _bare(cells: pl.Series) -> pl.Series:
    """Without stray spaces, flags and units, and with a plain minus sign, also for an accountant's (40)."""
    signed = cells.str.strip_chars().str.replace(r"^(?:[−–](.+)|\((.+)\))$", "-${1}${2}")
    return signed.str.replace(_FLAGS, "${1}").str.replace_all(_UNITS, "${sign}")


def _finite(numbers: pl.Series) -> pl.Series:
    values = numbers.to_numpy()
    return pl.Series(numbers.name, np.where(np.isfinite(values), values, np.nan), nan_to_null=True)
