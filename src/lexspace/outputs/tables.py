"""Tables for spreadsheets and scripts, in which a user's text stays text."""

import io
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import IO, Literal

import polars as pl

from lexspace.errors import LexspaceError
from lexspace.inputs.files import PathLike, suffix
from lexspace.inputs.tables.formulas import escaped
from lexspace.outputs.files import writing
from lexspace.results import LongTable

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".parquet")
_SEPARATORS = {".csv": ",;", ".tsv": "\t", ".txt": "\t,;"}  # that each extension allows, the usual one first
_CELLS_AT_A_TIME = 2_000_000
_ROW_GROUP = 20_000
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_LENGTH = 1_048_575, 16_384, 32_767  # Excel's limits


def check_table_suffix(path: PathLike) -> None:
    if suffix(path) not in TABLE_SUFFIXES:
        raise LexspaceError(f"cannot tell the format of {path}. End its name in one of: {', '.join(TABLE_SUFFIXES)}.")


def write_table(
    table: pl.DataFrame | LongTable,
    path: PathLike,
    *,
    separator: str | None = None,
    header: Sequence[str] | None = None,
) -> None:
    """Write CSV, TSV, xlsx or Parquet, as the extension says, whole or not at all.

    To write a `Table` back as it came, pass its `separator` (a .csv file keeps a semicolon) and `header` (which
    replaces the first names, and may hold empty or equal ones).
    """
    check_table_suffix(path)
    kind = suffix(path)
    frames = iter([table] if isinstance(table, pl.DataFrame) else table)
    first = next(frames)
    names = [*(header or ()), *first.columns[len(header or ()) :]]
    with writing(path) as file:
        if kind == ".parquet":
            _write_parquet(first, frames, table.height, file)
        elif kind == ".xlsx":
            file.write(_as_workbook(map(_flat, chain([first], frames)), table.height, names, path))
        else:
            if not separator or separator not in _SEPARATORS[kind]:
                separator = _SEPARATORS[kind][0]
            top = pl.DataFrame([pl.Series(str(at), [name or None], pl.String) for at, name in enumerate(names)])
            write_rows(top, file, separator)
            for frame in chain([first], frames):
                write_rows(_flat(frame), file, separator)


def as_parquet(frame: pl.DataFrame, compression: Literal["zstd", "lz4"] = "zstd") -> bytes:
    """For Python to write, since Polars would hide a full disk behind an error of its own."""
    packed = io.BytesIO()
    frame.write_parquet(packed, compression=compression)
    return packed.getvalue()


def write_rows(frame: pl.DataFrame, file: IO[bytes], separator: str) -> None:
    """Delimited rows, without a header. One that begins with # has its text in quotes, or it would be a comment."""
    for rows in frame.iter_slices(1 + _CELLS_AT_A_TIME // max(frame.width, 1)):
        rows = rows.with_columns(map(escaped, rows.select(pl.selectors.string())))
        looks_like_comment = rows[:, 0].cast(pl.String).str.contains(r"^\s*#").fill_null(False)
        start = 0
        for length, needs_quotes in looks_like_comment.rle().struct.unnest().iter_rows():
            run = rows.slice(start, length)
            if needs_quotes:
                text = run.write_csv(separator=separator, include_header=False, quote_style="non_numeric")
            else:
                text = run.write_csv(separator=separator, include_header=False)
            file.write(text.encode())
            start += length


def _write_parquet(first: pl.DataFrame, others: Iterator[pl.DataFrame], height: int, file: IO[bytes]) -> None:
    if first.height == height:
        file.write(as_parquet(first))
        return
    with tempfile.TemporaryDirectory() as scratch:  # Polars joins files without holding them
        paths = []
        for number, frame in enumerate(chain([first], others)):
            paths.append(Path(scratch, f"{number}.parquet"))
            paths[-1].write_bytes(as_parquet(frame, "lz4"))
        pl.scan_parquet(paths, glob=False).sink_parquet(file, row_group_size=_ROW_GROUP)


def _flat(frame: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame(list(map(_flat_column, frame)))


def _flat_column(cells: pl.Series) -> pl.Series:
    """A list's items joined by `|`, and a struct as JSON."""
    if isinstance(cells.dtype, pl.Array):
        cells = cells.arr.to_list()
    if isinstance(cells.dtype, pl.List):
        item = pl.element().struct.json_encode() if cells.dtype.inner == pl.Struct else pl.element().cast(pl.String)
        return cells.list.eval(item).list.join("|").replace("", None)
    if cells.dtype == pl.Struct:
        return cells.struct.json_encode()
    if cells.dtype in (pl.Categorical, pl.Enum):
        return cells.cast(pl.String)
    return cells


def _as_workbook(frames: Iterable[pl.DataFrame], height: int, names: Sequence[str], path: PathLike) -> bytes:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    too_large = f"{path}: the table, or one of its cells, is too large for a sheet. Write .csv or .parquet."

    def rows() -> Iterator[tuple[object, ...]]:
        for frame in frames:
            if any((cells.str.len_chars() > _CELL_LENGTH).any() for cells in frame.select(pl.selectors.string())):
                raise LexspaceError(too_large)
            yield from frame.iter_rows()

    if height > _SHEET_ROWS or len(names) > _SHEET_COLUMNS:
        raise LexspaceError(too_large)
    options = {"constant_memory": True, "nan_inf_to_errors": True, "remove_timezone": True}
    packed = io.BytesIO()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            book = Workbook(packed, {**options, "default_date_format": "yyyy-mm-dd", "tmpdir": scratch})
            sheet = book.add_worksheet()
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))  # never a formula or a link
            sheet.write_row(0, 0, names)
            for at, row in enumerate(rows(), 1):
                sheet.write_row(at, 0, row)
            book.close()
    except (OSError, FileCreateError):
        raise LexspaceError(
            f"the disk is full while preparing {path} in {tempfile.gettempdir()}. Make room, or set TMPDIR."
        ) from None
    return packed.getvalue()
