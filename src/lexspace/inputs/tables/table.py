"""`Table`: a user's cells, and where each came from."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Ints
from lexspace.errors import LexspaceError
from lexspace.inputs.tables.header import column_names
from lexspace.inputs.tables.headings import plain_name
from lexspace.inputs.tables.numbers import evident_mark, is_number, is_unknown, parse_numbers
from lexspace.inputs.tables.sheet_files import Origin

MOST_BYTES = 2 << 30
_INDEX_HEADING = re.compile(r"|#|unnamed: ?\d+|_*index(_level_\d+)?_*|id|no\.?|nr\.?|row", re.I)
_CELLS_JUDGED = 1000  # of a column, to tell text from numbers
_COLUMNS_SAMPLED, _CELLS_SAMPLED = 500, 50_000  # of a table, to find its decimal mark


@dataclass(frozen=True, eq=False)
class Table:
    """The rows under a header. Text cells are as they were given, stray spaces included; an empty one is null."""

    name: str
    cells: pl.DataFrame
    """Named by the header, stripped and made unique. A column without a name is `column_N`, counting from 1."""
    lines: Ints
    """Each row's line in the file, or its position from 1 in a frame."""
    header: tuple[str, ...] | None
    """The header as it was written, a cell for each column. None if there is none."""
    separator: str | None = None
    """None for a spreadsheet, Parquet or a frame."""
    origin: Origin | None = None
    """Where a workbook has it."""

    def has_formula(self, column: str) -> Bools:
        """For each row."""
        if self.origin is None:
            return np.broadcast_to(False, self.cells.height)
        return np.isin(
            self.lines,
            self.origin.formula_lines.get(self.origin.first_column + self.cells.get_column_index(column), []),
        )

    def with_header(self, header: Sequence[str]) -> "Table":
        names = dict(zip(self.cells.columns, column_names(header), strict=True))
        return replace(self, cells=self.cells.rename(names), header=tuple(header))

    def under_first_row(self) -> "Table":
        """With the first row as its header."""
        header = ["" if cell is None else str(cell) for cell in self.cells.row(0)]
        return replace(self, cells=self.cells.slice(1), lines=self.lines[1:]).with_header(header)

    def place(self, row: int) -> str:
        return f"{self.name}, {'line' if self.separator else 'row'} {self.lines[row]:,}"

    def error(self, row: int, cause: str) -> LexspaceError:
        return LexspaceError(f"{self.place(row)}: {cause}")

    def text(self, column: str) -> pl.Series:
        """A column as text without stray spaces, null where that leaves nothing."""
        if self.cells[column].dtype.is_nested():
            raise LexspaceError(f"{self.name}: column {column!r} holds lists, where words are needed.")
        return self.cells[column].cast(pl.String).str.strip_chars().replace("", None)

    def numbers(self, column: str, *, required: bool = False) -> pl.Series | None:
        """`parse_numbers`, with the table's own decimal mark and line numbers."""
        return parse_numbers(self.cells[column], decimal=self.decimal, place=self.place, required=required)

    def named(self, names: Collection[str]) -> list[str]:
        """The columns that have one of these names, whatever their case and punctuation."""
        return [column for column in self.cells.columns if plain_name(column) in names]

    def holds_text(self, column: str) -> bool:
        """Whether most of a column's known cells are no numbers."""
        if self.cells[column].dtype != pl.String:
            return False
        if self.cells[column].cast(pl.Float64, strict=False).count() == self.cells[column].count():
            return False
        cells = self.text(column).drop_nulls().head(_CELLS_JUDGED)
        numbers = int(is_number(cells).sum())
        if not numbers:
            return len(cells) > 0
        return 2 * numbers < (~is_unknown(cells)).sum()

    @cached_property
    def text_columns(self) -> list[str]:
        return list(filter(self.holds_text, self.data_columns))

    @cached_property
    def data_columns(self) -> list[str]:
        """The columns, less a first one that only numbers the rows."""
        return self.cells.columns[1:] if self._has_index() else self.cells.columns

    @cached_property
    def decimal(self) -> str | None:
        """The decimal mark that the cells show. Semicolons with no such evidence leave it open."""
        text = self.cells.select(pl.col(pl.String))
        text = text[:, :: 1 + text.width // _COLUMNS_SAMPLED]
        sample = text.gather_every(1 + text.height * text.width // _CELLS_SAMPLED)
        if text.width and (mark := evident_mark(pl.Series(sample.to_numpy().ravel().tolist(), dtype=pl.String))):
            return mark
        return None if self.separator == ";" else "."

    def _has_index(self) -> bool:
        first = self.cells[:, 0]
        if self.cells.width < 2 or not (first.dtype.is_integer() or first.dtype == pl.String):
            return False
        if self.header and not _INDEX_HEADING.fullmatch(self.header[0].strip()):
            return False
        index = self.text(first.name).cast(pl.Int64, strict=False)
        if index.has_nulls():
            return False
        return bool(self.header) or bool(np.all(np.diff(index.to_numpy()) == 1))
