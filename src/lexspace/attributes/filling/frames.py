"""A filled table as the kind of frame that was given, with its types and index."""

from typing import Any

import numpy as np
import polars as pl

from lexspace.inputs.entities.marks import find_mark_column, is_marked
from lexspace.inputs.tables.frames import is_pandas
from lexspace.inputs.tables.reading import read_table


def like_given(given: Any, filled: pl.DataFrame) -> Any:
    if isinstance(given, pl.DataFrame):
        coded = {name: dtype for name, dtype in given.schema.items() if dtype in (pl.Categorical, pl.Enum)}
        return filled.with_columns(pl.col(name).cast(dtype) for name, dtype in coded.items() if name in filled)
    if is_pandas(given):
        return _like_pandas(given, filled)
    return filled


def _like_pandas(given: Any, filled: pl.DataFrame) -> Any:
    """Only the cells that changed are touched, so that all others keep their very objects."""
    before = read_table(given)
    mark = find_mark_column(before)
    index_width = before.cells.width - given.shape[1]
    result = _with_added_rows(given, filled[len(given) :, :index_width], filled.height - len(given))

    marks = filled[mark]
    earlier_marks = before.text(mark) if mark in before.cells.columns else marks.clear(len(given))
    for place, name in enumerate(before.cells.columns[index_width:]):
        changed = is_marked(marks, name).to_numpy(writable=True)
        changed[: len(given)] |= is_marked(earlier_marks, name).to_numpy()
        changed[len(given) :] = True
        if changed.any() and name != mark:
            result.isetitem(place, _with_cells(result.iloc[:, place], np.flatnonzero(changed), filled[name]))
    result[mark] = marks.to_list()
    return result


def _with_added_rows(given: Any, index_cells: pl.DataFrame, count: int) -> Any:
    """A copy with more rows, whose cells are yet to be set."""
    import pandas as pd

    if not count:
        return given.copy()
    if index_cells.width > 1:
        index = pd.MultiIndex.from_arrays([level.to_list() for level in index_cells], names=given.index.names)
    elif index_cells.width == 1:
        index = pd.Index(index_cells.to_series().to_list(), name=given.index.name)
    else:
        index = pd.RangeIndex(len(given), len(given) + count)
    return pd.concat([given, given.iloc[[0] * count].set_axis(index)])


def _with_cells(column: Any, rows: np.ndarray, filled: pl.Series) -> Any:
    import pandas as pd

    cells = column.to_numpy(dtype=object, copy=True)
    for row, value in zip(rows, filled.gather(rows).to_list(), strict=True):
        cells[row] = value
    takes_no_gap = isinstance(column.dtype, np.dtype) and column.dtype.kind in "iub"
    dtype = float if takes_no_gap and filled.has_nulls() else column.dtype
    return pd.Series(cells, column.index, dtype=object).astype(dtype)
