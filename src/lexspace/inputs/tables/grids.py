"""The table in a grid of text cells: below its titles, within its empty margins, and under its header."""

from dataclasses import replace

import numpy as np
import polars as pl

from lexspace.errors import LexspaceError, examples
from lexspace.inputs.tables.header import SAMPLE_ROWS, count_titles, has_header
from lexspace.inputs.tables.table import Table
from lexspace.inputs.tables.two_headers import find_two_headers, joined
from lexspace.notes import note

_SAMPLE_COLUMNS = 200
_COLUMNS_COMPARED = 10  # to know the header when it comes again


def find_table(cells: pl.DataFrame, lines: pl.Series, name: str) -> Table:
    is_filled = pl.all().str.contains(r"\S")
    used = cells.select(pl.any_horizontal(is_filled).fill_null(False)).to_series()
    if not used.any():
        raise LexspaceError(f"{name} is empty.")
    if not used.all():
        cells, lines = cells.filter(used), lines.filter(used)

    sample = _sample(cells)
    two_headers = find_two_headers(sample)
    titles = two_headers.start if two_headers else count_titles(sample, lines.head(SAMPLE_ROWS).to_list())
    if titles:
        skipped = examples(" ".join(filter(None, row)) for row in sample[:titles])
        note(f"{name}: skipped the titles above line {lines[titles]}: {skipped}.")
        cells, lines = cells.slice(titles), lines.slice(titles)
    filled = np.flatnonzero(cells.select(is_filled.any()).row(0))
    cells = cells[:, int(filled[0]) : int(filled[-1]) + 1]

    if two_headers:
        header, height = joined(cells.row(0), cells.row(1)), 2
        if two_headers.names_index:
            header[0], height = cells[2, 0], 3
        note(f"{name}: joined the two header rows, as in {header[-1]!r}.")
        return Table(name, cells.slice(height), lines.slice(height).to_numpy(), None).with_header(header)
    if has_header(_sample(cells)):
        return _under_header(cells, lines, name)
    numbered = Table(name, cells, lines.to_numpy(), None).with_header([""] * cells.width)
    return replace(numbered, header=None)


def _under_header(cells: pl.DataFrame, lines: pl.Series, name: str) -> Table:
    header = cells.row(0)
    if cells.width > 1:  # the header comes again where files were joined
        same = [pl.nth(at).eq_missing(cell) for at, cell in enumerate(header[:_COLUMNS_COMPARED])]
        is_row = ~cells.select(pl.all_horizontal(same)).to_series()
    else:
        is_row = pl.Series(np.arange(cells.height) > 0)
    if not is_row.any():
        raise LexspaceError(f"{name} has a header, but no rows under it.")
    body = cells.slice(1) if is_row[1:].all() else cells.filter(is_row)
    return Table(name, body, lines.filter(is_row).to_numpy(), None).with_header([cell or "" for cell in header])


def _sample(cells: pl.DataFrame) -> list[list[str]]:
    """The first rows, stripped, and without the empty columns at their edges."""
    rows = [[(cell or "").strip() for cell in row] for row in cells[:SAMPLE_ROWS, :_SAMPLE_COLUMNS].iter_rows()]
    used = [at for at, column in enumerate(zip(*rows, strict=True)) if any(column)] or [0]
    return [row[used[0] : used[-1] + 1] for row in rows]
