"""The column in which `fill` names the cells of each row that it predicted. They are never taken for facts."""

from dataclasses import replace

import polars as pl

from lexspace.inputs.tables.table import Table
from lexspace.notes import warn

MARK_COLUMN = "predicted"


def find_mark_column(table: Table) -> str:
    """`predicted`, if that name is free or was written by an earlier `fill`. Otherwise a longer one."""
    name = MARK_COLUMN
    while name in table.cells.columns and not _holds_marks(table, name):
        name += "_cells"
    return name


def is_marked(marks: pl.Series, column: str) -> pl.Series:
    """The rows whose mark names this column. Its name may itself hold the `|` that parts the names."""
    return _between_bars(marks).str.contains(_between_bars(pl.Series([column]))[0], literal=True).fill_null(False)


def _between_bars(names: pl.Series) -> pl.Series:
    """Also without the apostrophe that a CSV file puts before a name such as `-ing`."""
    return ("|" + names + "|").str.replace_all("|'", "|", literal=True)


def without_predictions(table: Table, mark_column: str) -> Table:
    """The table as it was before it was filled, but for any rows that were added, which are now empty."""
    if mark_column not in table.cells.columns:
        return table
    marks = table.text(mark_column)
    predicted = {column: is_marked(marks, column) for column in _named_columns(table, marks) if column != mark_column}
    if count := sum(int(rows.sum()) for rows in predicted.values()):
        warn(
            f"{table.name}: {count:,} cells are marked in {mark_column!r} as earlier predictions, and are taken as "
            "unknown. To keep one as a fact, remove its mark."
        )
    emptied = [pl.when(~rows).then(table.cells[column]).alias(column) for column, rows in predicted.items()]
    cells = table.cells.with_columns(*emptied, pl.lit(None, pl.String).alias(mark_column))
    return replace(table, cells=cells)


def _holds_marks(table: Table, column: str) -> bool:
    """Most marks must name a column, though not all: the user may have dropped or renamed some since."""
    if table.cells[column].dtype.is_nested():
        return False
    marks = table.text(column).drop_nulls()
    naming = [is_marked(marks, named) for named in _named_columns(table, marks)]
    recognised = pl.select(pl.any_horizontal(naming)).to_series().sum() if naming else 0
    return 2 * recognised >= len(marks)


def _named_columns(table: Table, marks: pl.Series) -> list[str]:
    everything = "".join(_between_bars(marks.drop_nulls().unique()))
    columns = table.cells.columns
    return [
        column for column, name in zip(columns, _between_bars(pl.Series(columns)), strict=True) if name in everything
    ]
