"""Tables for spreadsheets and scripts, in which a user's text stays text."""

import io
import tempfile
from collections.abc import Sequence
from typing import IO

import polars as pl

from lexspace.errors import LexspaceError
from lexspace.inputs.files import PathLike, suffix
from lexspace.inputs.tables.numbers import is_number, is_unknown
from lexspace.outputs.files import writing

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".parquet")
_SEPARATORS = {".csv": ",;", ".tsv": "\t", ".txt": "\t,;"}
_QUOTABLE = r'["\n\r\t]|^\s*#'
_FORMULA = r"\s*[=+\-@]"
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_LENGTH = 1_048_575, 16_384, 32_767


def write_table(
    frame: pl.DataFrame, path: PathLike, *, separator: str | None = None, header: Sequence[str] | None = None
) -> None:
    """Write CSV, TSV, xlsx or Parquet, as the extension says, whole or not at all.

    To write a `Table` back as it came, pass its `separator` (a .csv file keeps a semicolon) and `header` (which
    replaces the first names, and may hold empty or equal ones).
    """
    if (kind := suffix(path)) not in TABLE_SUFFIXES:
        raise LexspaceError(f"cannot tell the format of {path}. End its name in one of: {', '.join(TABLE_SUFFIXES)}.")
    names = [*(header or ()), *frame.columns[len(header or ()) :]]
    with writing(path) as file:
        if kind == ".parquet":
            file.write(as_parquet(frame))
        elif kind == ".xlsx":
            _write_sheet(_flat(frame), names, file, path)
        else:
            mark = separator if separator and separator in _SEPARATORS[kind] else _SEPARATORS[kind][0]
            top = pl.DataFrame([pl.Series(str(at), [name or None], pl.String) for at, name in enumerate(names)])
            write_rows(top, file, mark)
            write_rows(_flat(frame), file, mark)


def as_parquet(frame: pl.DataFrame) -> bytes:
    """For Python to write, since Polars would hide a full disk behind an error of its own."""
    packed = io.BytesIO()
    frame.write_parquet(packed)
    return packed.getvalue()


def write_rows(frame: pl.DataFrame, file: IO[bytes], separator: str) -> None:
    for rows in frame.iter_slices(1 + 2_000_000 // max(frame.width, 1)):
        text = rows.select(pl.selectors.string())
        special = text.select(pl.all().str.contains(rf"{_QUOTABLE}|{separator}|^{_FORMULA}").any())
        cells = rows.with_columns(_csv_cells(text[flag.name], separator) for flag in special if flag.item())
        file.write(cells.write_csv(separator=separator, include_header=False, quote_style="never").encode())


def unescaped(cells: pl.Series) -> pl.Series:
    """Text cells without the apostrophe that `write_rows` puts before a formula."""
    return cells.str.replace(rf"^'({_FORMULA})", "${1}")


def _flat(frame: pl.DataFrame) -> pl.DataFrame:
    def flat(cells: pl.Series) -> pl.Series:
        if isinstance(cells.dtype, pl.Array):
            cells = cells.arr.to_list()
        if isinstance(cells.dtype, pl.List):
            item = pl.element().struct.json_encode() if cells.dtype.inner == pl.Struct else pl.element().cast(pl.String)
            return cells.list.eval(item).list.join("|")
        if cells.dtype == pl.Struct:
            return cells.struct.json_encode()
        return cells.cast(pl.String) if cells.dtype in (pl.Categorical, pl.Enum) else cells

    return pl.DataFrame([flat(cells) for cells in frame])


def _csv_cells(cells: pl.Series, separator: str) -> pl.Series:
    """An apostrophe keeps a spreadsheet from running a formula, and quotes keep `#` from starting a comment."""
    formula = cells.str.contains(f"^{_FORMULA}").fill_null(False)
    if formula.any():
        cells = ("'" + cells).zip_with(formula & ~is_number(cells) & ~is_unknown(cells), cells).alias(cells.name)
    needs = cells.str.contains(f"{_QUOTABLE}|{separator}").fill_null(False)
    return ('"' + cells.str.replace_all('"', '""', literal=True) + '"').zip_with(needs, cells).alias(cells.name)


def _write_sheet(frame: pl.DataFrame, names: Sequence[str], file: IO[bytes], path: PathLike) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    too_long = any((cells.str.len_chars() > _CELL_LENGTH).any() for cells in frame if cells.dtype == pl.String)
    if frame.height > _SHEET_ROWS or frame.width > _SHEET_COLUMNS or too_long:
        raise LexspaceError(
            f"{path}: the table, or one of its cells, is too large for a sheet. Write .csv or .parquet."
        )
    options = {"constant_memory": True, "nan_inf_to_errors": True, "remove_timezone": True}
    packed = io.BytesIO()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            book = Workbook(packed, {**options, "default_date_format": "yyyy-mm-dd", "tmpdir": scratch})
            sheet = book.add_worksheet()
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))  # never a formula or a link
            sheet.write_row(0, 0, names)
            for at, row in enumerate(frame.iter_rows(), 1):
                sheet.write_row(at, 0, row)
            book.close()
    except (OSError, FileCreateError):
        raise LexspaceError(
            f"the disk is full while preparing {path} in {tempfile.gettempdir()}. Make room, or set TMPDIR."
        ) from None
    file.write(packed.getbuffer())
