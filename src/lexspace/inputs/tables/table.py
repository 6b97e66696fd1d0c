"""`Table`: a user's cells, and where each came from."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from lexspace.arrays import Ints
from lexspace.errors import LexspaceError
from lexspace.inputs.tables.header import plain_name
from lexspace.inputs.tables.numbers import evident_mark, parse_numbers

_UNNAMED = re.compile(r"|#|unnamed: ?\d+|_*index(_level_\d+)?_*|id|no\.?|nr\.?|row", re.I)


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

    @cached_property
    def decimal(self) -> str | None:
        """The decimal mark that the cells show. Semicolons with no such evidence leave it open."""
        text = self.cells.select(pl.col(pl.String))
        text = text[:, :: 1 + text.width // 500]
        sample = text.gather_every(1 + text.height * text.width // 50_000)
        evident = evident_mark(pl.Series(sample.to_numpy().ravel().tolist(), dtype=pl.String)) if text.width else None
        return evident or (None if self.separator == ";" else ".")

    @cached_property
    def data_columns(self) -> list[str]:
        """The columns, less a first one that only numbers the rows."""
        columns = self.cells.columns
        if len(columns) < 2 or (self.header and not _UNNAMED.fullmatch(self.header[0].strip())):
            return columns
        first = self.cells[columns[0]]
        if not (first.dtype.is_integer() or first.dtype == pl.String):
            return columns
        index = self.text(columns[0]).cast(pl.Int64, strict=False)
        if index.has_nulls() or not (self.header or np.all(np.diff(index.to_numpy()) == 1)):
            return columns
        return columns[1:]
