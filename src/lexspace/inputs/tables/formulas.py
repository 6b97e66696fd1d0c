"""Text that a spreadsheet would run as a formula, and the apostrophe that keeps it text in a CSV file."""

import polars as pl

from lexspace.inputs.tables.numbers import is_number, is_unknown

_FORMULA = r"\s*[=+\-@]"


def escaped(cells: pl.Series) -> pl.Series:
    """Negative numbers, and a dash for what is unknown, are harmless and stay as they are."""
    is_formula = cells.str.contains(f"^{_FORMULA}").fill_null(False)
    if not is_formula.any():
        return cells
    is_formula &= ~is_number(cells) & ~is_unknown(cells)
    return ("'" + cells).zip_with(is_formula, cells).alias(cells.name)


def unescaped(cells: pl.Series) -> pl.Series:
    return cells.str.replace(rf"^'({_FORMULA})", "${1}")
