"""Writing a filled table. A workbook comes back as the same workbook."""

from itertools import chain, count
from typing import Any

import numpy as np
import polars as pl

from lexspace.attributes.answers import Filled
from lexspace.inputs.entities.marks import is_marked
from lexspace.inputs.files import PathLike, suffix
from lexspace.inputs.tables.sheet_files import Origin
from lexspace.inputs.tables.table import Table
from lexspace.notes import note, warn
from lexspace.outputs.files import writing
from lexspace.outputs.tables import write_table

_TITLE = "lexspace predictions"
_LISTED = "entity", "attribute", "value", "interval", "low", "high", "probability", "basis", "model"
_MOST_LISTED = 1_000_000  # rows of a sheet


def save_filled(result: Filled, given: Table, mark_column: str, path: PathLike) -> None:
    if given.origin is None or suffix(path) != ".xlsx":
        if given.origin and given.origin.formula_lines:
            warn(f"{path} cannot hold the workbook's formulas, only their stored results. To keep them, write .xlsx.")
        write_table(result.table, path, separator=given.separator, header=given.header)
        return
    with writing(path) as file:
        file.write(_edited(result, given, given.origin, mark_column))


def _edited(result: Filled, given: Table, origin: Origin, mark_column: str) -> bytes:
    from lexspace.outputs.workbooks import WorkbookEditor

    editor, filled = WorkbookEditor(origin.data, origin.title), result.table
    lines = np.append(given.lines, editor.last_line + 1 + np.arange(filled.height - given.cells.height)).tolist()
    for column, cells in enumerate(filled, origin.first_column):
        before = given.cells.get_column(cells.name, default=cells.clear()).cast(cells.dtype)
        before = pl.concat([before, before.clear(filled.height - len(before))])
        is_predicted, known = is_marked(filled[mark_column], cells.name), before.is_not_null().arg_true()
        like = (lines[known[0]], column) if len(known) else None
        numbers = _numbers_among_text(cells)
        for row in cells.ne_missing(before).arg_true():
            value = cells[row] if numbers[row] is None else numbers[row]
            editor.set(lines[row], column, value, like=like, highlight=is_predicted[row])
    if origin.header_line and mark_column not in given.cells.columns:
        last = origin.first_column + filled.width - 1
        editor.set(origin.header_line, last, mark_column, like=(origin.header_line, last - 1), highlight=False)

    if result.cells.height > _MOST_LISTED:
        note(f"The sheet of predictions has the first {_MOST_LISTED:,}. --csv saves all.")
    listed = result.cells.head(_MOST_LISTED)
    listed = listed.with_columns(result.intervals(listed)).select(_LISTED)
    titles = chain([_TITLE], (f"{_TITLE} {number}" for number in count(2)))
    is_refilled = mark_column in given.cells.columns  # so a sheet of this title is ours
    title = next(own for own in titles if own != origin.title and (is_refilled or own not in editor.paths))
    editor.set_sheet(title, chain([_LISTED], listed.iter_rows()))
    return editor.packed()


def _numbers_among_text(cells: pl.Series) -> list[Any]:
    """A column with `n/a` in it is read as text, but its new numbers must be numbers. Codes such as 007 stay text."""
    if cells.dtype != pl.String or cells.str.contains(r"^0\d").any():
        return [None] * len(cells)
    return cells.cast(pl.Float64, strict=False).fill_nan(None).to_list()
