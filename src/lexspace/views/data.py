"""Results for scripts and spreadsheets: strict JSON, and a result's main table."""

import json
import math
from typing import Any

import numpy as np
import polars as pl

from lexspace.errors import LexspaceError
from lexspace.inputs.files import PathLike
from lexspace.results import Result


def to_json(result: Result, *, ascii_only: bool = False) -> str:
    """A result's fields, with a list of objects for each table, and null for what is not a finite number."""
    text = json.dumps(_plain(result), ensure_ascii=ascii_only, allow_nan=False, indent=2)
    # JSON lets these through, but a terminal would obey them.
    return text.translate({code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), *range(0x2028, 0x202F))})


def save_table(result: Result, path: PathLike) -> None:
    """Save a result's main table as CSV, TSV, xlsx or Parquet. An example becomes its sentence."""
    from lexspace.outputs.tables import write_table

    table = getattr(result, result.main_table) if result.main_table else None
    if table is None:
        raise LexspaceError(f"this result has no table to save in {path}.")
    for name, kind in table.schema.items():
        if isinstance(kind, pl.Struct):
            table = table.with_columns(pl.col(name).struct["text"].alias(name))
        elif name.endswith("_spans"):
            span = pl.element().cast(pl.List(pl.String)).list.join(":")
            table = table.with_columns(pl.col(name).list.eval(span))
    write_table(table, path)


def _plain(value: Any) -> Any:
    match value:
        case str() | int() | None:
            return value
        case np.generic():
            return _plain(value.item())
        case float():
            return value if math.isfinite(value) else None
        case dict():
            return {str(key): _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case pl.DataFrame():
            return _plain(value.to_dicts())
        case Result():
            return _plain(value.json_fields())
    return str(value)
