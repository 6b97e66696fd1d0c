"""Results for scripts and spreadsheets: strict JSON, and a result's main table."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from lexspace.errors import LexspaceError
from lexspace.inputs.files import PathLike
from lexspace.results import LongTable, Result

_OBEYED = re.compile("[\x7f-\x9f\u2028-\u202e]")  # JSON lets these through, but a terminal would obey them
_NOT_ASCII = re.compile("[^\x00-\x7e]")


def to_json(result: Result, *, ascii_only: bool = False) -> str:
    return "".join(json_pieces(result, ascii_only=ascii_only))


def json_pieces(result: Result, *, ascii_only: bool = False) -> Iterator[str]:
    """A result's fields, with a list of objects for each table, and null for what is not a finite number."""
    to_escape = _NOT_ASCII if ascii_only else _OBEYED
    for piece in _pieces(result.json_fields()):
        yield to_escape.sub(lambda found: json.dumps(found[0]).strip('"').replace("\x7f", "\\u007f"), piece)


def save_table(result: Result, path: PathLike) -> None:
    """Save a result's main table as CSV, TSV, xlsx or Parquet."""
    from lexspace.outputs.tables import write_table

    table = getattr(result, result.main_table) if result.main_table else None
    if table is None:
        raise LexspaceError(f"this result has no table to save in {path}.")
    if isinstance(table, LongTable):
        write_table(LongTable(table.height, lambda: map(_for_a_sheet, table)), path)
    else:
        write_table(_for_a_sheet(table), path)


def _for_a_sheet(table: pl.DataFrame) -> pl.DataFrame:
    """An example becomes its sentence, and each key of the metadata a column."""
    columns = []
    for column in table:
        if column.name == "metadata":
            for values in column.struct.unnest():
                columns.append(values.alias(f"metadata.{values.name}") if values.name in table.columns else values)
        elif isinstance(column.dtype, pl.Struct):
            columns.append(column.struct.field("text").alias(column.name))
        elif isinstance(column.dtype, pl.List) and column.name == "examples":
            columns.append(column.list.eval(pl.element().struct.field("text")))
        elif column.name.endswith("_spans"):
            columns.append(column.list.eval(pl.element().cast(pl.List(pl.String)).list.join(":")))
        else:
            columns.append(column)
    return pl.DataFrame(columns)


def _pieces(fields: dict[str, Any]) -> Iterator[str]:
    before = "{"
    for name, value in fields.items():
        yield f'{before}\n  "{name}": '
        if isinstance(value, LongTable):
            yield from _rows(value)
        else:
            yield json.dumps(_plain(value), ensure_ascii=False, allow_nan=False, indent=2).replace("\n", "\n  ")
        before = ","
    yield "\n}"


def _rows(table: LongTable) -> Iterator[str]:
    """A row a line."""
    if not table.height:
        yield "[]"
        return
    before = "["
    for frame in table:
        yield f"{before}\n    " + frame.write_ndjson()[:-1].replace("\n", ",\n    ")
        before = ","
    yield "\n  ]"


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
