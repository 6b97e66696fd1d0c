"""A file or a data frame to a `Table`."""

import io
import os
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from lexspace.errors import LexspaceError, at_line, first_line
from lexspace.inputs.archives import only_table
from lexspace.inputs.decoding import decode
from lexspace.inputs.files import PathLike, read_whole, suffix
from lexspace.inputs.tables.delimited import Grid, check_size, split_cells
from lexspace.inputs.tables.eurostat import with_plain_columns
from lexspace.inputs.tables.frames import from_frame
from lexspace.inputs.tables.grids import find_table
from lexspace.inputs.tables.separators import ONE_COLUMN
from lexspace.inputs.tables.table import MOST_BYTES, Table
from lexspace.inputs.tables.workbooks import WORKBOOK_SIGNATURES, SheetChoice, from_workbook

PARQUET_SIGNATURE = b"PAR1\x15"
POLARS_ERRORS = (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError)


def read_table(source: Any, *, name: str = "the table", sheet: SheetChoice | None = None) -> Table:
    """Read delimited text, a workbook's sheet or Parquet, told apart by content; or a pandas or Polars frame.

    Messages call a file by its path, and a frame by `name`.
    """
    if isinstance(source, Table):
        return source
    if not isinstance(source, str | os.PathLike):
        return from_frame(source, name)
    name, data = str(source), read_bytes(source)
    if suffix(source) == ".zip":
        name, data = only_table(data, name, MOST_BYTES)
    if data.startswith(WORKBOOK_SIGNATURES):
        return from_workbook(data, name, sheet)
    if sheet and sheet.title:
        raise LexspaceError(f"{name} is not a workbook, so it has no sheet {sheet.title!r}.")
    if data.startswith(PARQUET_SIGNATURE):
        return _from_parquet(data, name)
    return parse_table(decode(data, name), name)


def read_bytes(path: PathLike) -> bytes:
    return read_whole(path, MOST_BYTES, "a table")


def parse_table(text: str, name: str) -> Table:
    grid = split_cells(with_plain_columns(text), name)
    table = find_table(grid.cells, grid.lines, name)
    table = replace(table, separator="," if grid.separator == ONE_COLUMN else grid.separator)
    if table.header is None and grid.commented_header and len(grid.commented_header) == table.cells.width:
        table = table.with_header(grid.commented_header)
    return _with_checked_widths(table, grid, ends_whole=text.endswith("\n"))


def _from_parquet(data: bytes, name: str) -> Table:
    try:
        scan = pl.scan_parquet(io.BytesIO(data))
        check_size(name, scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
        return from_frame(scan.collect(), name)
    except POLARS_ERRORS as error:
        raise LexspaceError(f"{name} is a truncated or damaged Parquet file: {first_line(error)}") from None


def _with_checked_widths(table: Table, grid: Grid, *, ends_whole: bool) -> Table:
    """Refuse rows whose cells cannot be under the right headings."""
    widths, lines = grid.widths.to_numpy(), grid.lines.to_numpy()
    first = int(np.searchsorted(lines, table.lines[0]))
    body = widths[np.isin(lines, table.lines)]
    usual = int(np.bincount(body).argmax())
    if table.header and first:
        expected = int(widths[first - 1])
        lacks_one_heading = (body == expected + 1).all() and table.cells.width == expected + 1
        if lacks_one_heading and table.cells[:, 0].is_unique().all():  # as R writes row names
            return table.with_header(["", *table.header[:-1]])
    else:
        most_agree = len(body) > 2 and 2 * (body == usual).sum() > len(body)
        expected = usual if most_agree and usual > 1 else int(body.max())

    if body.max() > expected:
        _refuse_surplus_cells(grid, first, expected, table.name)
    ends_short = len(body) > 2 and usual > 2 and body[-1] < body[:-1].min()
    if ends_short and not ends_whole:
        raise table.error(-1, f"the file ends after {body[-1]} of {usual} cells. Is it truncated?")
    return table


def _refuse_surplus_cells(grid: Grid, first: int, columns: int, name: str) -> None:
    surplus = grid.cells[first:, columns:].select(pl.any_horizontal(pl.all().str.strip_chars() != "")).to_series()
    if surplus.any():
        row = first + surplus.arg_true()[0]
        cause = f"{grid.widths[row]} cells, where the table has {columns} columns"
        raise at_line(name, grid.lines[row], f"{cause}. Put quotes around a cell that holds {grid.separator!r}.")
