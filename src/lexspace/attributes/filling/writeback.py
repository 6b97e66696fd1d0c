"""Predictions, put back into the table that they came from."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Ints
from lexspace.attributes.filling.decisions import Edit
from lexspace.attributes.filling.spelling import Spelt
from lexspace.inputs.entities.layouts import AttributeCells, TableLayout
from lexspace.inputs.entities.marks import is_marked
from lexspace.inputs.tables.table import Table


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


def filled_table(
    layout: TableLayout, edits: Sequence[Edit], spelt: Sequence[Spelt], kept: Sequence[Change]
) -> pl.DataFrame:
    """The table with its blank cells set, new rows where a long table had none, and the column that marks both."""
    cells = layout.table.cells
    changes: dict[str, list[tuple[Ints, pl.Series]]] = defaultdict(list)
    for change in kept:
        changes[change.column].append((change.rows, change.values))
    added: dict[_NewRow, int] = {}
    for edit, (values, _) in zip(edits, spelt, strict=True):
        entities, values = _cell_values(layout, edit, values)
        if layout.long and not edit.source.keys:  # it holds for all of an entity's rows
            rows = edit.source.rows[np.isin(layout.entity_of_row[edit.source.rows], entities)]
            values = values.gather(np.searchsorted(entities, layout.entity_of_row[rows]))
        else:
            rows = _rows_for(layout, edit.source, entities, added)
        changes[edit.source.column].append((rows, values))
    if added:
        entities, like, _ = np.array(list(added)).T
        cells = pl.concat([cells, _new_rows(layout, entities, like)])

    marks = [pl.Series([None] * cells.height, dtype=pl.String)]
    columns = cells.get_columns()
    for place, column in enumerate(columns):
        if column.name in changes:
            columns[place], is_new = _with_changes(column, changes[column.name])
            marks.append(pl.Series([None, column.name]).gather(is_new.astype(np.int8)))
    joined = pl.select(pl.concat_str(marks, separator="|", ignore_nulls=True).replace("", None)).to_series()
    return pl.DataFrame(columns).with_columns(joined.alias(layout.mark_column))


class _NewRow(NamedTuple):
    """The years of one indicator share a new row, while an entity's second label needs one of its own."""

    entity: int
    like: int  # a row with the same keys
    repeat: int


def _cell_values(layout: TableLayout, edit: Edit, values: pl.Series) -> tuple[Ints, pl.Series]:
    """The entity and content of each cell to set. Outside a long table, an entity's labels share one cell."""
    holds_lists = values.dtype == pl.List
    if edit.typed.kind != "categories" or (edit.source.keys and not holds_lists):
        return edit.entities, values
    labels = pl.DataFrame({"entity": edit.entities, "label": edit.labels})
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
    pieces = [values if values.dtype == cells.dtype else values.cast(cells.dtype) for _, values in changes]
    old_and_new = pl.concat([cells, *pieces], rechunk=True)
    places = np.arange(len(cells))
    places[rows] = len(cells) + np.arange(len(rows))
    return old_and_new.gather(places), places >= len(cells)


def _new_rows(layout: TableLayout, entities: Ints, like: Ints) -> pl.DataFrame:
    """Rows for these entities, with the keys of the rows `like`. A code that follows from either is copied too."""
    cells = layout.table.cells
    keys = list(layout.sources[0].keys)
    valued = {source.column for source in layout.sources if source.keys} | {layout.mark_column}
    owners = pl.Series(layout.entity_of_row)

    def new(column: str) -> pl.Series:
        if column in valued:
            return cells[column].clear(len(entities))
        known = (
            pl.DataFrame({"owner": owners, "cell": cells[column]})
            .filter(pl.col("owner") >= 0)
            .drop_nulls()
            .unique(maintain_order=True)
        )
        if column == layout.entity_column or (column not in keys and known["owner"].is_unique().all()):
            wanted = pl.DataFrame({"owner": entities})
            return wanted.join(known.unique("owner", keep="first"), "owner", "left", maintain_order="left")[
                "cell"
            ].alias(column)
        if column in keys or cells.n_unique([*keys, column]) == cells.n_unique(keys):
            return cells[column].gather(like)
        return cells[column].clear(len(entities))

    return pl.DataFrame([new(column) for column in cells.columns])
