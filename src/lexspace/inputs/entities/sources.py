"""The cells of all of a table's attributes, typed. The periods of a series are typed alike."""

from collections.abc import Mapping
from functools import cache, partial

import numpy as np
import polars as pl

from lexspace.inputs.entities.kinds import TypedCells, as_plain, plain_numbers, read_cells
from lexspace.inputs.entities.layouts import AttributeCells, TableLayout
from lexspace.inputs.entities.periods import Series
from lexspace.inputs.tables.spellings import same_name


def read_sources(layout: TableLayout, is_excluded: list[bool], kinds: Mapping[str, str]) -> list[TypedCells | None]:
    numbers_of = cache(partial(plain_numbers, layout.table))

    def read(source: AttributeCells) -> TypedCells | None:
        kind = kinds.get(same_name(source.name)) or kinds.get(same_name(source.group)) if kinds else None
        numbers = None if kind else numbers_of(source.column)
        return read_cells(layout.table, source, kind) if numbers is None else as_plain(numbers[source.rows])

    return [None if is_out else read(source) for source, is_out in zip(layout.sources, is_excluded, strict=True)]


def of_numbers(layout: TableLayout, series: Series, all_typed: list[TypedCells | None]) -> Series | None:
    """A series' periods of numbers. One that is empty, or has only 0 and 1, is made one of those in `all_typed`."""
    members = {source: typed for source in series.attributes.tolist() if (typed := all_typed[source])}
    if not any(typed.kind == "number" and typed.values.count() for typed in members.values()):
        return None
    numbers = {source: own for source, typed in members.items() if (own := _as_numbers(typed))}
    if len(numbers) < 2:
        return None
    for source, typed in numbers.items():
        all_typed[source] = typed
    is_kept = np.isin(series.attributes, list(numbers))
    first = layout.sources[next(source for source, typed in numbers.items() if typed.values.count())]
    cells = layout.table.cells[first.column].gather(first.rows).cast(pl.String)
    is_percentage = "%" in first.name or "percent" in first.name.lower() or cells.str.contains("%").any()
    return Series(series.attributes[is_kept], series.times[is_kept], series.season, is_percentage)


def _as_numbers(typed: TypedCells) -> TypedCells | None:
    if typed.kind == "number":
        return typed
    if not typed.values.count():
        return TypedCells("number", pl.Series(dtype=pl.Float64).clear(len(typed.values)))
    return TypedCells("number", typed.values) if typed.spelling == ("0", "1") else None
