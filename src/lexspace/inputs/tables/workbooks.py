"""One sheet of a workbook."""

import io
import logging
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, NamedTuple

import polars as pl

from lexspace.errors import LexspaceError, examples, first_line
from lexspace.inputs.files import in_bytes
from lexspace.inputs.tables.grids import find_table
from lexspace.inputs.tables.merged_cells import with_merged_cells
from lexspace.inputs.tables.sheet_files import Origin, is_xlsx
from lexspace.inputs.tables.table import MOST_BYTES, Table
from lexspace.notes import warn

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_LINES_OF_A_TABLE, _NUMBERS_OF_A_SERIES = 20, 6  # at least
_LARGEST_EXACT = 2**53  # of the whole numbers that a float holds


class SheetChoice(NamedTuple):
    """For a table of entities: the sheet that the user names, or else the first that is more than a cover."""

    title: str | None


class Sheet:
    def __init__(self, data: bytes, name: str, choice: SheetChoice | None = None) -> None:
        import fastexcel

        logging.getLogger("fastexcel").setLevel(logging.ERROR)  # it warns of every empty column
        self._name = name
        _check_unpacked_size(data, name)
        with self._reading():
            self._book = fastexcel.read_excel(data)
            sheet = self._named(choice.title) if choice and choice.title else self._first_visible(bool(choice))
        if len(self._book.sheet_names) > 1 and not (choice and choice.title):
            titles = examples(self._book.sheet_names, 8)
            fix = f"--sheet chooses among {titles}." if choice else "For another, move that to the front."
            warn(f"{name} has several sheets: reading {sheet.name!r}. {fix}")
        self.title = sheet.name
        text = pl.DataFrame(sheet).select(pl.all().replace("", None))
        self.first_column = sheet.selected_columns[0].absolute_index
        self.text = with_merged_cells(text, data, sheet.name, self.first_column)
        """Every cell as text, from the sheet's first row on."""

    def typed(self, skipped_rows: int) -> pl.DataFrame:
        """The cells below some rows, where a column of numbers or dates keeps its type and its precision."""
        with self._reading():
            sheet = self._book.load_sheet(self.title, header_row=None, skip_rows=skipped_rows, schema_sample_rows=None)
            return pl.DataFrame(sheet)

    def _first_visible(self, passes_covers: bool) -> Any:
        cover = None
        for sheet in map(self._load, self._book.sheet_names):
            if sheet.visible == "visible" and sheet.width:
                if not (passes_covers and _is_cover(pl.DataFrame(sheet))):
                    return sheet
                cover = cover or sheet
        if cover is None:
            raise LexspaceError(f"{self._name} is empty.")
        return cover

    def _named(self, title: str) -> Any:
        titles = self._book.sheet_names
        found = next((own for own in titles if own.strip().casefold() == title.strip().casefold()), None)
        if found is None:
            raise LexspaceError(f"{self._name} has no sheet {title!r}. It has: {examples(titles, 12)}.")
        if not (sheet := self._load(found)).width:
            raise LexspaceError(f"the sheet {found!r} of {self._name} is empty.")
        return sheet

    def _load(self, title: str) -> Any:
        return self._book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string")

    @contextmanager
    def _reading(self) -> Iterator[None]:
        from fastexcel import FastExcelError

        try:
            yield
        except FastExcelError as error:
            raise LexspaceError(f"{self._name} is not a readable workbook: {first_line(error)}") from None


def from_workbook(data: bytes, name: str, choice: SheetChoice | None = None) -> Table:
    sheet = Sheet(data, name, choice)
    is_comment = sheet.text[:, 0].str.contains(r"^\s*#+\s+\S").fill_null(False)
    text, lines = sheet.text.filter(~is_comment), (~is_comment).arg_true() + 1
    table = find_table(text, lines, name)

    above = int(table.lines[0]) - 1
    left_margin = next(at for at, cells in enumerate(text.filter(lines >= above)) if cells.count())
    typed = sheet.typed(above)[:, left_margin:]
    columns = []
    for as_text, as_typed in zip(table.cells, typed, strict=False):
        as_typed = as_typed.gather(table.lines - 1 - above)
        loses_nothing = as_typed.dtype not in (pl.String, pl.Null) and as_typed.null_count() == as_text.null_count()
        columns.append(_narrowest(as_typed).alias(as_text.name) if loses_nothing else as_text)
    is_used = text.select(pl.any_horizontal(pl.all().str.contains(r"\S")).fill_null(False)).to_series()
    header_line = lines.filter(is_used & (lines <= above)).last() if table.header else None
    origin = Origin(data, sheet.title, sheet.first_column + left_margin, header_line) if is_xlsx(data) else None  # type: ignore[arg-type]
    return replace(table, cells=table.cells.with_columns(columns), origin=origin)


def _is_cover(text: pl.DataFrame) -> bool:
    """One column, or a few lines with hardly a number."""
    numbers = sum(cells.cast(pl.Float64, strict=False).count() for cells in text)
    return text.width == 1 or (text.height < _LINES_OF_A_TABLE and numbers < _NUMBERS_OF_A_SERIES)


def _check_unpacked_size(data: bytes, name: str) -> None:
    """A workbook is a zip file, and the limit is on what it unpacks to."""
    with suppress(zipfile.BadZipFile):  # the reader will say what is wrong
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MOST_BYTES:
            raise LexspaceError(f"{name} holds more than {in_bytes(MOST_BYTES)}, the limit for a table.")


def _narrowest(cells: pl.Series) -> pl.Series:
    """A workbook stores whole numbers as floats, and dates as times."""
    if cells.dtype.is_float() and ((cells == cells.round()) & (cells.abs() < _LARGEST_EXACT)).all():
        return cells.cast(pl.Int64)
    if cells.dtype == pl.Datetime and (cells == cells.dt.truncate("1d")).all():
        return cells.dt.date()
    return cells
