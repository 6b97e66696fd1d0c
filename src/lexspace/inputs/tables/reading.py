"""A file or a data frame to a `Table`."""

import io
import math
import os
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from lexspace.errors import LexspaceError, at_line
from lexspace.inputs.files import PathLike, in_bytes, read_whole
from lexspace.inputs.tables.delimited import ONE_COLUMN, Grid, check_size, split_cells
from lexspace.inputs.tables.header import SAMPLE_ROWS, column_names, count_titles, has_header
from lexspace.inputs.tables.table import Table
from lexspace.progress import log

MOST_BYTES = 2 << 30
PARQUET = b"PAR1\x15"
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(source: Any, *, name: str = "the table") -> Table:
    """Read delimited text, a workbook's first sheet or Parquet, told apart by content; or a pandas or Polars frame.

    Messages call a file by its path, and a frame by `name`.
    """
    if isinstance(source, Table):
        return source
    if not isinstance(source, str | os.PathLike):
        return _from_frame(source, name)
    name, data = str(source), read_bytes(source)
    if data.startswith(_WORKBOOKS):
        return _from_workbook(data, name)
    if data.startswith(PARQUET):
        try:
            scan = pl.scan_parquet(io.BytesIO(data))
            check_size(name, scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
            return _from_frame(scan.collect(), name)
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            raise LexspaceError(f"{name} is a truncated or damaged Parquet file: {error}") from None
    return parse_table(decode(data, name), name)


def read_bytes(path: PathLike) -> bytes:
    return read_whole(path, MOST_BYTES, "a table")


def decode(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    # A short list is too little evidence for statistics, so the first encoding that can decode it is taken.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    best = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if best is None or "\0" in (text := str(best)):
        raise LexspaceError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV in UTF-8.")
    if best.encoding == "cp1252":
        log.warning("%s is not UTF-8, and is read as Windows-1252.", name)
    return text


def parse_table(text: str, name: str) -> Table:
    grid = split_cells(text, name)
    table = _find_table(grid.cells, grid.lines, name)
    table = replace(table, separator="," if grid.separator == ONE_COLUMN else grid.separator)
    if table.header is None and grid.commented_header and len(grid.commented_header) == table.cells.width:
        table = _with_header(table, grid.commented_header)
    return _check_widths(table, grid, ends_whole=text.endswith(("\n", "\r")))


def _check_widths(table: Table, grid: Grid, *, ends_whole: bool) -> Table:
    """Refuse rows whose cells cannot be under the right headings."""
    widths = grid.widths.to_numpy()
    first = int(np.searchsorted(grid.lines.to_numpy(), table.lines[0]))
    body = widths[np.isin(grid.lines.to_numpy(), table.lines)]
    usual = int(np.bincount(body).argmax())
    if table.header and first:
        expected = int(widths[first - 1])
        if expected + 1 == body.min() == body.max() == table.cells.width and table.cells[:, 0].is_unique().all():
            return _with_header(table, ["", *table.header[:-1]])  # R leaves the heading of row names out
    else:
        expected = usual if 2 * (body == usual).sum() > len(body) > 2 and usual > 1 else int(body.max())
    if body.max() > expected:
        beyond = grid.cells[first:, expected:].select(pl.any_horizontal(pl.all().str.strip_chars() != "")).to_series()
        if beyond.any():
            row = first + beyond.arg_true()[0]
            cause = f"{widths[row]} cells, where the table has {expected} columns"
            raise at_line(
                table.name, grid.lines[row], f"{cause}. Put quotes around a cell that holds {grid.separator!r}."
            )
    if not ends_whole and len(body) > 2 and usual > 2 and body[-1] < body[:-1].min():
        raise table.error(-1, f"the file ends after {body[-1]} of {usual} cells. Is it truncated?")
    return table


def _find_table(cells: pl.DataFrame, lines: pl.Series, name: str) -> Table:
    """Drop a grid's empty rows, its titles and the empty columns at its edges, and name the rest."""
    used = cells.select(pl.any_horizontal(pl.all().str.contains(r"\S")).fill_null(False)).to_series()
    if not used.any():
        raise LexspaceError(f"{name} is empty.")
    if not used.all():
        cells, lines = cells.filter(used), lines.filter(used)
    if titles := count_titles(_sample(cells), lines.head(SAMPLE_ROWS).to_list()):
        log.info("%s: skipped the titles above line %d.", name, lines[titles])
        cells, lines = cells.slice(titles), lines.slice(titles)
    filled = np.flatnonzero(cells.select(pl.all().str.contains(r"\S").any()).row(0))
    cells = cells[:, int(filled[0]) : int(filled[-1]) + 1]
    if not has_header(_sample(cells)):
        return replace(_with_header(Table(name, cells, lines.to_numpy(), None), [""] * cells.width), header=None)
    header = cells.row(0)
    # The header comes again where files were joined.
    again = cells.select(pl.all_horizontal(pl.nth(at).eq_missing(cell) for at, cell in enumerate(header[:10])))
    below = ~again.to_series() if cells.width > 1 else pl.Series(np.arange(cells.height) > 0)
    if not below.any():
        raise LexspaceError(f"{name} has a header, but no rows under it.")
    body = Table(name, cells.slice(1) if below[1:].all() else cells.filter(below), lines.filter(below).to_numpy(), None)
    return _with_header(body, [cell or "" for cell in header])


def _sample(cells: pl.DataFrame) -> list[list[str]]:
    rows = [[(cell or "").strip() for cell in row] for row in cells[:SAMPLE_ROWS, :200].iter_rows()]
    used = [at for at, column in enumerate(zip(*rows, strict=True)) if any(column)] or [0]
    return [row[used[0] : used[-1] + 1] for row in rows]


def _with_header(table: Table, header: Sequence[str]) -> Table:
    names = dict(zip(table.cells.columns, column_names(header), strict=True))
    return replace(table, cells=table.cells.rename(names), header=tuple(header))


def check_workbook_size(data: bytes, name: object) -> None:
    """A workbook is a zip file, and the limit is on what it unpacks to."""
    with suppress(zipfile.BadZipFile):  # the reader will say what is wrong
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MOST_BYTES:
            raise LexspaceError(f"{name} holds more than {in_bytes(MOST_BYTES)}, the limit for a table.")


def _from_workbook(data: bytes, name: str) -> Table:
    import fastexcel

    check_workbook_size(data, name)
    try:
        book = fastexcel.read_excel(data)
        sheets = (book.load_sheet(at, header_row=None, skip_rows=0, dtypes="string") for at in book.sheet_names)
        if (sheet := next((sheet for sheet in sheets if sheet.width and sheet.visible == "visible"), None)) is None:
            raise LexspaceError(f"{name} is empty.")
        if len(book.sheet_names) > 1:
            log.warning("%s has several sheets: reading %r.", name, sheet.name)
        text = pl.DataFrame(sheet).select(pl.all().replace("", None))
        comment = pl.nth(1).str.contains(r"^\s*#+\s+\S").fill_null(False)
        text = text.with_row_index("line", 1).filter(~comment)
        table = _find_table(text.drop("line"), text["line"], name)
        # Read again below the header, where a column of numbers or dates keeps its type and its precision.
        first = int(table.lines[0]) - 1
        typed = pl.DataFrame(book.load_sheet(sheet.name, header_row=None, skip_rows=first, schema_sample_rows=None))
    except fastexcel.FastExcelError as error:
        raise LexspaceError(f"{name} is not a readable workbook: {str(error).splitlines()[0]}") from None
    rows = table.lines - 1 - first
    offset = next(at for at, cells in enumerate(text.drop("line").filter(text["line"] >= first)) if cells.count())
    columns = [
        _narrowest(cells.gather(rows)).alias(given.name) if _keeps_all(cells.gather(rows), given) else given
        for given, cells in zip(table.cells, typed[:, offset:], strict=False)
    ]
    return replace(table, cells=table.cells.with_columns(columns))


def _keeps_all(typed: pl.Series, text: pl.Series) -> bool:
    return typed.dtype not in (pl.String, pl.Null) and typed.null_count() == text.null_count()


def _narrowest(cells: pl.Series) -> pl.Series:
    """A workbook stores whole numbers as floats, and dates as times."""
    if cells.dtype.is_float() and ((cells == cells.round()) & (cells.abs() < 2**53)).all():
        return cells.cast(pl.Int64)
    if cells.dtype == pl.Datetime and (cells == cells.dt.truncate("1d")).all():
        return cells.dt.date()
    return cells


def _from_frame(frame: Any, name: str) -> Table:
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    if hasattr(frame, "iloc") and hasattr(frame, "columns"):
        frame = from_pandas(frame)
    if not isinstance(frame, pl.DataFrame):
        raise LexspaceError(f"a table is a file's path or a pandas or Polars data frame, not {type(frame).__name__}.")
    if frame.is_empty():
        raise LexspaceError(f"{name} is empty.")
    frame = frame.select(index_first(frame.columns))
    cells = frame.with_columns(pl.selectors.by_dtype(pl.Categorical, pl.Enum).cast(pl.String))
    cells = cells.with_columns(pl.selectors.string().replace("", None), pl.selectors.float().fill_nan(None))
    return _with_header(Table(name, cells, np.arange(1, cells.height + 1), None), frame.columns)


def index_first(columns: list[str]) -> list[pl.Expr]:
    """pandas stores an unnamed index as a Parquet file's last column."""
    return [pl.nth(at) for at in sorted(range(len(columns)), key=lambda at: columns[at] != "__index_level_0__")]


def from_pandas(frame: Any) -> pl.DataFrame:
    """A pandas frame in Polars, without PyArrow. An index that has a name or holds text becomes a first column."""
    index = frame.index
    levels = [index.get_level_values(level) for level in range(index.nlevels)]
    columns = [(level.name, level) for level in levels if level.name is not None or level.dtype.kind in "OUT"]
    columns += list(frame.items())
    names = column_names(["" if label is None else str(label) for label, _ in columns])
    return pl.DataFrame(
        [_from_pandas_column(column).alias(name) for name, (_, column) in zip(names, columns, strict=True)]
    )


def _from_pandas_column(column: Any) -> pl.Series:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biufM":
        values = column.to_numpy()
        return pl.Series(values.astype("M8[us]") if values.dtype.kind == "M" else values, nan_to_null=True)
    cells = [
        None if gap else cell.tolist() if isinstance(cell, np.ndarray | np.generic) else cell
        for cell, gap in zip(column.tolist(), np.asarray(column.isna()), strict=True)
    ]
    kinds = set(map(type, cells)) - {type(None)}
    if kinds <= {int, float} or (len(kinds) == 1 and (series := pl.Series(cells, strict=False)).dtype != pl.Object):
        return pl.Series(cells, dtype=pl.Float64 if float in kinds else None) if kinds <= {int, float} else series
    return pl.Series([None if cell is None else str(cell) for cell in cells], dtype=pl.String)
