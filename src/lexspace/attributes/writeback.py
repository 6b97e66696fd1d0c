"""Predictions, put back into the table that they came from, spelt as their column spells its values."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from lexspace.arrays import Floats, Ints
from lexspace.attributes.entities import Column
from lexspace.attributes.kinds import to_dates
from lexspace.attributes.layouts import Layout
from lexspace.tables.numbers import evident_mark


@dataclass(frozen=True, eq=False)
class Edit:
    """New values of one column: numbers, or labels. An entity comes once for each label that it gets."""

    column: Column
    entities: Ints
    values: Floats | list[str]


def filled_table(layout: Layout, edits: Sequence[Edit]) -> pl.DataFrame:
    """The table with its blank cells set, new rows where a long table had none, and the column that marks both."""
    cells = layout.table.cells
    changes: dict[str, list[tuple[Ints, pl.Series]]] = defaultdict(list)
    added: dict[tuple[int, int, int], int] = {}
    for edit in edits:
        source = edit.column.source
        entities, values = edit.entities, _spelt(layout, edit)
        if edit.column.parsed.kind == "categories" and (not layout.long or values.dtype == pl.List):
            lists = (
                pl.DataFrame({"entity": entities, "label": edit.values}).group_by("entity", maintain_order=True).all()
            )
            entities = lists["entity"].to_numpy()
            values = lists["label"] if values.dtype == pl.List else lists["label"].list.join("|")
        blank = np.full(len(layout.names), -1)
        blank[layout.entity_of_row[source.rows]] = source.rows
        rows = blank[entities]
        # An entity's second label needs a row of its own, while the years of one indicator share theirs.
        turns = np.arange(len(entities)) - np.searchsorted(entities, entities)
        for at in np.flatnonzero((rows < 0) | (turns > 0)):
            rows[at] = cells.height + added.setdefault((entities[at], source.rows[0], turns[at]), len(added))
        changes[source.column].append((rows, values))

    if added:
        cells = pl.concat([cells, _new_rows(layout, *np.array(list(added)).T[:2])])
    earlier = cells[layout.mark_column].cast(pl.String) if layout.mark_column in cells.columns else None
    marks = [pl.Series([None] * cells.height, dtype=pl.String) if earlier is None else earlier]
    for column in filter(changes.__contains__, cells.columns):
        rows = np.concatenate([rows for rows, _ in changes[column]])
        dtype = cells[column].dtype
        every = pl.concat([cells[column], *(values.cast(dtype) for _, values in changes[column])])
        places = np.arange(cells.height)
        places[rows] = cells.height + np.arange(len(rows))
        cells = cells.with_columns(every.gather(places))
        marks.append(pl.Series([None, column]).gather((places >= cells.height).astype(np.int8)))
    joined = pl.select(pl.concat_str(marks, separator="|", ignore_nulls=True).replace("", None)).to_series()
    return cells.with_columns(joined.alias(layout.mark_column))


def _new_rows(layout: Layout, entities: Ints, like: Ints) -> pl.DataFrame:
    """Rows for these entities, with the keys of the rows `like`. A code that follows from either is copied too."""
    cells = layout.table.cells
    valid = np.flatnonzero(layout.entity_of_row >= 0)
    own = valid[np.unique(layout.entity_of_row[valid], return_index=True)[1]]
    keys, valued = list(layout.sources[0].keys), {source.column for source in layout.sources} | {layout.mark_column}

    def follows(column: str, *causes: Any) -> bool:
        return column not in valued and cells.n_unique([*causes, column]) == cells.n_unique(list(causes))

    def new(column: str) -> pl.Series:
        if column in keys or (column != layout.entity_column and follows(column, *keys)):
            return cells[column].gather(like)
        if column == layout.entity_column or follows(column, layout.entity_column):
            return cells[column].gather(own[entities])
        return cells[column].clear(len(entities))

    return pl.DataFrame([new(column) for column in cells.columns])


def _spelt(layout: Layout, edit: Edit) -> pl.Series:
    source, parsed = edit.column.source, edit.column.parsed
    given = layout.table.cells[source.column]
    if isinstance(edit.values, list):
        labels = pl.Series(edit.values, dtype=pl.String)
        return labels.str.split("\0") if given.dtype == pl.List else labels
    values = to_dates(edit.values) if parsed.kind == "date" else pl.Series(edit.values)
    if given.dtype != pl.String:
        return values
    if parsed.kind == "date":
        return values.dt.to_string(parsed.spelling[0])
    if parsed.kind == "boolean":
        return pl.Series(parsed.spelling).gather(edit.values.astype(int))
    examples = given.gather(source.rows).filter(parsed.values.is_not_null()).head(1000)
    text = values.cast(pl.String).str.strip_suffix(".0")
    if (evident_mark(examples) or layout.table.decimal) == ",":
        text = text.str.replace(".", ",", literal=True)
    before, after = (re.search(unit, examples[0].strip()) for unit in (r"^[$£€¥]\s*", r"\s*[%$£€¥]$"))
    return (before[0] if before else "") + text + (after[0] if after else "")


def like_given(given: Any, filled: pl.DataFrame) -> Any:
    """The filled table as the kind of frame that was given, with its types and index."""
    if isinstance(given, pl.DataFrame):
        coded = {name: dtype for name, dtype in given.schema.items() if dtype in (pl.Categorical, pl.Enum)}
        return filled.with_columns(pl.col(name).cast(dtype) for name, dtype in coded.items() if name in filled)
    if not hasattr(given, "iloc"):
        return filled
    import pandas as pd

    mark = filled.columns[-1]
    marks = [set(names or ()) for names in filled[mark].str.split("|").to_list()]
    result = given.drop(columns=mark, errors="ignore")
    names = filled.columns[-1 - result.shape[1] : -1]
    if filled.height > len(given):
        levels = [filled[name].to_list()[len(given) :] for name in filled.columns[: -1 - len(names)]]
        numbered = [range(len(given), filled.height)]
        index = pd.MultiIndex.from_arrays(levels or numbered, names=given.index.names if levels else None)
        index = index if index.nlevels > 1 else index.get_level_values(0)
        result = pd.concat([result, result.iloc[[0] * len(index)].set_axis(index)])
    for place, name in enumerate(names):
        old = result.iloc[:, place]
        if rows := [row for row, own in enumerate(marks) if name in own or row >= len(given)]:
            cells = old.to_numpy(dtype=object, copy=True)
            for row, value in zip(rows, filled[name].gather(rows).to_list(), strict=True):
                cells[row] = value
            whole = isinstance(old.dtype, np.dtype) and old.dtype.kind in "iub" and filled[name].has_nulls()
            result.isetitem(place, pd.Series(cells, result.index, dtype=object).astype(float if whole else old.dtype))
    result[mark] = filled[mark].to_list()
    return result
