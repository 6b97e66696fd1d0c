"""The column in which `fill` names the cells of each row that it predicted. They are never taken for facts."""

from dataclasses import replace

import polars as pl

from lexspace.inputs.tables.table import Table
from lexspace.outputs.tables import unescaped
from lexspace.progress import log

MARK_COLUMN = "predicted"


def find_mark_column(table: Table) -> str:
    """`predicted`, if that name is free or was written by an earlier `fill`. Otherwise a longer one."""
    name = MARK_COLUMN
    while name in table.cells.columns and not _holds_marks(table, name):
        name += "_cells"
    return name


def is_marked(marks: pl.Series, column: str) -> pl.Series:
    """The rows whose mark names this column. Its name may itself hold the `|` that parts the names."""
    return ("|" + unescaped(marks) + "|").str.contains(f"|{column}|", literal=True).fill_null(False)


def without_predictions(table: Table, mark_column: str) -> Table:
    """The table as it was before it was filled, but for any rows that were added, which are now empty."""
    if mark_column not in table.cells.columns:
        return table
    marks = table.text(mark_column)
    predicted = {column: is_marked(marks, column) for column in _named_columns(table, marks) if column != mark_column}
    if count := sum(int(rows.sum()) for rows in predicted.values()):
        log.warning(
            "%s: %s cells are marked in %r as earlier predictions, and are taken as unknown. To keep one as a fact, "
            "remove its mark.",
            table.name,
            f"{count:,}",
            mark_column,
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
    everything = "|" + "|".join(unescaped(marks).drop_nulls().unique()) + "|"
    return [column for column in table.cells.columns if f"|{column}|" in everything]
