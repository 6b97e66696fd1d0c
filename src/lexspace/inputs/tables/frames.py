"""A pandas or Polars frame as a `Table`."""

from typing import Any

import numpy as np
import polars as pl

from lexspace.errors import LexspaceError
from lexspace.inputs.tables.header import column_names
from lexspace.inputs.tables.table import Table

_PANDAS_INDEX = "__index_level_0__"


def is_pandas(frame: object) -> bool:
    return hasattr(frame, "iloc") and hasattr(frame, "columns")  # spares importing pandas


def from_frame(frame: Any, name: str) -> Table:
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    if is_pandas(frame):
        frame = _from_pandas(frame)
    if not isinstance(frame, pl.DataFrame):
        raise LexspaceError(f"a table is a file's path or a pandas or Polars data frame, not {type(frame).__name__}.")
    if frame.is_empty():
        raise LexspaceError(f"{name} is empty.")
    frame = frame.select(index_first(frame.columns))
    cells = frame.with_columns(pl.selectors.by_dtype(pl.Categorical, pl.Enum).cast(pl.String))
    cells = cells.with_columns(pl.selectors.string().replace("", None), pl.selectors.float().fill_nan(None))
    return Table(name, cells, np.arange(1, cells.height + 1), None).with_header(frame.columns)


def index_first(columns: list[str]) -> list[pl.Expr]:
    """pandas stores an unnamed index as a Parquet file's last column."""
    order = sorted(range(len(columns)), key=lambda at: columns[at] != _PANDAS_INDEX)
    return [pl.nth(at) for at in order]


def _from_pandas(frame: Any) -> pl.DataFrame:
    """Without PyArrow. An index that has a name or holds text becomes a first column."""
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    columns = [(level.name, level) for level in levels if level.name is not None or level.dtype.kind in "OUT"]
    columns += list(frame.items())
    names = column_names(["" if label is None else str(label) for label, _ in columns])
    return pl.DataFrame([_series(column).alias(name) for name, (_, column) in zip(names, columns, strict=True)])


def _series(column: Any) -> pl.Series:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return pl.Series(column.to_numpy(), nan_to_null=True)
    if isinstance(column.dtype, np.dtype) and column.dtype.kind == "M":
        return pl.Series(column.to_numpy().astype("M8[us]"))

    gaps = np.asarray(column.isna())
    cells = [None if gap else _plain(cell) for cell, gap in zip(column.tolist(), gaps, strict=True)]
    kinds = set(map(type, cells)) - {type(None)}
    if kinds <= {int, float}:
        return pl.Series(cells, dtype=pl.Float64 if float in kinds else None)
    if len(kinds) == 1 and (series := pl.Series(cells, strict=False)).dtype != pl.Object:
        return series
    return pl.Series([None if cell is None else str(cell) for cell in cells], dtype=pl.String)


def _plain(cell: Any) -> Any:
    return cell.tolist() if isinstance(cell, np.ndarray | np.generic) else cell
