"""Predictions, spelt as their column spells its values."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from lexspace.arrays import offsets
from lexspace.attributes.filling.decisions import Edit
from lexspace.inputs.entities.kinds import to_dates
from lexspace.inputs.tables.numbers import evident_mark
from lexspace.inputs.tables.table import Table


class Spelt(NamedTuple):
    cells: pl.Series  # for the table, which may hold numbers or dates
    texts: pl.Series


def spell(table: Table, edits: Sequence[Edit]) -> list[Spelt]:
    """Plain numbers are spelt a whole table column at a time, since that may hold thousands of attributes."""
    groups = defaultdict(list)
    for at, edit in enumerate(edits):
        groups[edit.source.column if edit.typed.is_plain else at].append(at)
    spelt = {}
    for members in groups.values():
        first, figures = edits[members[0]], np.concatenate([edits[at].figures[0] for at in members])
        cells, texts = _spell(table, first, pl.Series(figures))
        bounds = offsets(np.array([len(edits[at].entities) for at in members])).tolist()
        for at, start, stop in zip(members, bounds, bounds[1:], strict=False):
            spelt[at] = Spelt(cells.slice(start, stop - start), texts.slice(start, stop - start))
    return [spelt[at] for at in range(len(edits))]


def _spell(table: Table, edit: Edit, figures: pl.Series) -> Spelt:
    given, typed = table.cells[edit.source.column], edit.typed
    if edit.labels is not None:
        texts = pl.Series(edit.labels, dtype=pl.String)
        values = texts.str.split("\0") if given.dtype == pl.List else texts
        return Spelt(values, texts)
    if typed.kind == "date":
        values = to_dates(figures.to_numpy())
        texts = values.dt.to_string(typed.spelling[0])
    elif typed.kind == "boolean":
        values = (figures > 0.5).cast(pl.Float64)
        texts = pl.Series(typed.spelling).gather(values.cast(pl.Int64))
    else:
        values, texts = figures, figures.cast(pl.String).str.strip_suffix(".0")
        if given.dtype == pl.String and not typed.is_plain:
            texts = _like(
                texts, given.gather(edit.source.rows).filter(typed.values.is_not_null()).head(1000), table, given
            )
    return Spelt(texts if given.dtype == pl.String else values, texts)


def _like(texts: pl.Series, examples: pl.Series, table: Table, column: pl.Series) -> pl.Series:
    """With the examples' decimal mark and unit. A new period has no examples, and takes its column's."""
    if examples.is_empty():
        examples = column.filter(column.str.contains(r"\d")).head(1000)
    if (evident_mark(examples) or table.decimal) == ",":
        texts = texts.str.replace(".", ",", literal=True)
    example = examples[0].strip() if len(examples) else ""
    before, after = (re.search(unit, example) for unit in (r"^[$£€¥]\s*", r"\s*[%$£€¥]$"))
    return (before[0] if before else "") + texts + (after[0] if after else "")


def spell_intervals(cells: pl.DataFrame, date_columns: pl.Series) -> pl.Series:
    value, is_date = pl.col("value"), pl.col("attribute").is_in(date_columns.implode())
    before, after = value.str.extract(r"^([$£€¥]\s*)").fill_null(""), value.str.extract(r"(\s*[%$£€¥])$").fill_null("")

    def bound(name: str) -> pl.Expr:
        text = pl.col(name).cast(pl.String).str.strip_suffix(".0")
        text = pl.when(value.str.contains(",")).then(text.str.replace(".", ",", literal=True)).otherwise(text)
        dates = to_dates(cells.select(pl.when(is_date).then(name).otherwise(1970)).to_series().to_numpy())
        return pl.when(is_date).then(dates.cast(pl.String)).otherwise(before + text + after)

    return cells.select(interval=bound("low") + " to " + bound("high")).to_series()
