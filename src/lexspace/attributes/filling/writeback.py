"""Predictions, put back into the table that they came from, spelt as their column spells its values."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Floats, Ints
from lexspace.inputs.entities.kinds import to_dates
from lexspace.inputs.entities.layouts import AttributeCells, TableLayout
from lexspace.inputs.entities.marks import is_marked
from lexspace.inputs.entities.matrix import Variable
from lexspace.inputs.tables.numbers import evident_mark
from lexspace.inputs.tables.table import Table


@dataclass(frozen=True, eq=False)
class Edit:
    """New values of one column: numbers, or labels. An entity comes once for each label that it gets."""

    column: Variable
    entities: Ints
    values: Floats | list[str]


class Change(NamedTuple):
    column: str
    rows: Ints
    values: pl.Series


def earlier_predictions(given: Table, layout: TableLayout, sources: Sequence[AttributeCells]) -> list[Change]:
    """What an earlier `fill` put into these cells. The layout has them empty, but excluded cells must not change."""
    if layout.mark_column not in given.cells.columns:
        return []
    marks = given.text(layout.mark_column)
    changes = []
    for source in sources:
        rows = source.rows[is_marked(marks.gather(source.rows), source.column).to_numpy()]
        changes.append(Change(source.column, rows, given.cells[source.column].gather(rows)))
    return changes


def filled_table(layout: TableLayout, edits: Sequence[Edit], kept: Sequence[Change]) -> pl.DataFrame:
    """The table with its blank cells set, new rows where a long table had none, and the column that marks both."""
    cells = layout.table.cells
    changes: dict[str, list[tuple[Ints, pl.Series]]] = defaultdict(list)
    for change in kept:
        changes[change.column].append((change.rows, change.values))
    added: dict[_NewRow, int] = {}
    for edit in edits:
        entities, values = _cell_values(layout, edit)
        rows = _rows_for(layout, edit.column.source, entities, added)
        changes[edit.column.source.column].append((rows, values))
    if added:
        entities, like, _ = np.array(list(added)).T
        cells = pl.concat([cells, _new_rows(layout, entities, like)])

    marks = [pl.Series([None] * cells.height, dtype=pl.String)]
    for column in cells.columns:
        if column in changes:
            changed, is_new = _with_changes(cells[column], changes[column])
            cells = cells.with_columns(changed)
            marks.append(pl.Series([None, column]).gather(is_new.astype(np.int8)))
    joined = pl.select(pl.concat_str(marks, separator="|", ignore_nulls=True).replace("", None)).to_series()
    return cells.with_columns(joined.alias(layout.mark_column))


class _NewRow(NamedTuple):
    """The years of one indicator share a new row, while an entity's second label needs one of its own."""

    entity: int
    like: int  # a row with the same keys
    repeat: int


def _cell_values(layout: TableLayout, edit: Edit) -> tuple[Ints, pl.Series]:
    """The entity and content of each cell to set. Outside a long table, an entity's labels share one cell."""
    values = _spelt(layout, edit)
    holds_lists = values.dtype == pl.List
    if edit.column.typed.kind != "categories" or (layout.long and not holds_lists):
        return edit.entities, values
    labels = pl.DataFrame({"entity": edit.entities, "label": edit.values})
    lists = labels.group_by("entity", maintain_order=True).all()
    return lists["entity"].to_numpy(), lists["label"] if holds_lists else lists["label"].list.join("|")


def _rows_for(layout: TableLayout, source: AttributeCells, entities: Ints, added: dict[_NewRow, int]) -> Ints:
    """A row for each of these sorted entities: the blank ones that it has, and after those new ones."""
    blank_rows = source.rows[np.argsort(layout.entity_of_row[source.rows], kind="stable")]
    owners = layout.entity_of_row[blank_rows]
    repeats = np.arange(len(entities)) - np.searchsorted(entities, entities)
    places = np.searchsorted(owners, entities) + repeats
    has_row = places < np.searchsorted(owners, entities, "right")
    rows = np.zeros(len(entities), np.int64)
    rows[has_row] = blank_rows[places[has_row]]
    for at in np.flatnonzero(~has_row):
        new = _NewRow(entities[at], source.rows[0], repeats[at])
        rows[at] = layout.table.cells.height + added.setdefault(new, len(added))
    return rows


def _with_changes(cells: pl.Series, changes: list[tuple[Ints, pl.Series]]) -> tuple[pl.Series, Bools]:
    """A column with new values in some rows, and which rows those are. `scatter` would not take lists."""
    rows = np.concatenate([rows for rows, _ in changes])
    old_and_new = pl.concat([cells, *(values.cast(cells.dtype) for _, values in changes)])
    places = np.arange(len(cells))
    places[rows] = len(cells) + np.arange(len(rows))
    return old_and_new.gather(places), places >= len(cells)


def _new_rows(layout: TableLayout, entities: Ints, like: Ints) -> pl.DataFrame:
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


def _spelt(layout: TableLayout, edit: Edit) -> pl.Series:
    source, typed = edit.column.source, edit.column.typed
    given = layout.table.cells[source.column]
    if isinstance(edit.values, list):
        labels = pl.Series(edit.values, dtype=pl.String)
        return labels.str.split("\0") if given.dtype == pl.List else labels
    values = to_dates(edit.values) if typed.kind == "date" else pl.Series(edit.values)
    if given.dtype != pl.String:
        return values
    if typed.kind == "date":
        return values.dt.to_string(typed.spelling[0])
    if typed.kind == "boolean":
        return pl.Series(typed.spelling).gather(edit.values.astype(int))
    examples = given.gather(source.rows).filter(typed.values.is_not_null()).head(1000)
    text = values.cast(pl.String).str.strip_suffix(".0")
    if (evident_mark(examples) or layout.table.decimal) == ",":
        text = text.str.replace(".", ",", literal=True)
    before, after = (re.search(unit, examples[0].strip()) for unit in (r"^[$£€¥]\s*", r"\s*[%$£€¥]$"))
    return (before[0] if before else "") + text + (after[0] if after else "")
