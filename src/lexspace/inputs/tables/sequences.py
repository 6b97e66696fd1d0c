"""A Python sequence of words, pairs or triples as a `Table`."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl

from lexspace.errors import LexspaceError, examples
from lexspace.inputs.tables.reading import read_table
from lexspace.inputs.tables.table import Table
from lexspace.strings import as_strings


def as_table(source: Any, header: tuple[str, ...], name: str) -> Table:
    """A file or frame as `read_table` gives it, or a sequence whose items have the first few parts of `header`."""
    is_sequence = isinstance(source, Iterable) and not isinstance(source, str | os.PathLike | Table)
    if not is_sequence or hasattr(source, "columns"):
        return read_table(source)
    items = sorted(source) if isinstance(source, set | frozenset) else source
    rows = [tuple(item) if isinstance(item, tuple | list | np.ndarray) else (item,) for item in items]
    if not rows:
        raise LexspaceError(f"there is nothing in {name}.")
    for number, row in enumerate(rows, 1):
        if not row or len(row) != len(rows[0]) or len(row) > len(header):
            raise LexspaceError(f"{name}, row {number:,}: expected {', '.join(header)}, not {examples(row)}.")
    header = header[: len(rows[0])]
    cells = pl.DataFrame({column: as_strings(row[at] for row in rows) for at, column in enumerate(header)})
    return Table(name, cells, np.arange(1, len(rows) + 1), header)
