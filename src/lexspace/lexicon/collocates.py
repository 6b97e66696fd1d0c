"""A word's collocates, as a lexicographer counts them: by relation and spelling."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Ints
from lexspace.results import Result
from lexspace.space.counted import CountSpace
from lexspace.space.counts import PRUNED
from lexspace.space.lookup import Entry
from lexspace.space.vocabulary import class_of
from lexspace.space.weights import WEIGHTS, Contingency

_WITHOUT_GRAND_TOTAL = ("logdice", "count")


class CollocateResult(Result):
    """A result whose main table lists collocates. Its JSON groups them by relation."""

    main_table = "collocates"

    def json_fields(self) -> dict[str, Any]:
        values = super().json_fields()
        table = values.pop("collocates")
        if "count" not in table.columns:  # a comparison has one for each corpus
            table = table.with_columns(count=pl.col("count_a") + pl.col("count_b"))
        values["relations"] = {part["relation"][0]: part.drop("relation") for part in table.partition_by("relation")}
        return values


def collocates(space: CountSpace, entry: Entry, chosen: Bools, names: Mapping[int, str] | None = None) -> pl.DataFrame:
    """relation (a number), collocate, words (those spelt so), columns, count, total (the word's in the relation).

    A word in `names` goes by that name in place of its spelling.
    """
    counts, row = space.counts_of([entry])
    cells = counts.cells_in(row, chosen)
    relations, ends = counts.column_relations[cells.columns], counts.collocates[cells.columns]
    table = pl.DataFrame(
        {
            "relation": relations.astype(np.int64),
            "collocate": counts.vocabulary.spell(np.maximum(ends, 0)),
            "words": ends.astype(np.int64),
            "columns": cells.columns,
            "count": cells.values,
            "total": np.bincount(relations, cells.values)[relations],
        }
    )
    if names:
        table = table.with_columns(collocate=pl.col("words").replace_strict(names, default=pl.col("collocate")))
    table = (
        table.filter(pl.col("words") != PRUNED)
        .group_by("relation", "collocate", maintain_order=True)
        .agg("words", "columns", pl.col("count").sum(), pl.col("total").first())
    )
    return table.cast({"count": pl.Int64, "total": pl.Int64}) if counts.are_whole else table


def scored(space: CountSpace, entry: Entry, table: pl.DataFrame, weight: str = "logdice") -> pl.DataFrame:
    """Some rows of `collocates`, with score, and is_attracted (false if it is rarer than chance).

    Each relation is a contingency table of its own.
    """
    if table.is_empty():
        return table.with_columns(score=pl.lit(None, pl.Float64), is_attracted=pl.lit(None, pl.Boolean))
    counts, word_class = space.counts, class_of(entry.pos)
    rows = np.repeat(np.arange(table.height), table["columns"].list.len().to_numpy())
    column = np.bincount(rows, counts.class_totals(word_class, table["columns"].explode().to_numpy()))
    count, total = (table[name].to_numpy().astype(float) for name in ("count", "total"))
    if weight in _WITHOUT_GRAND_TOTAL:
        return table.with_columns(score=WEIGHTS[weight](Contingency(count, total, column, total)), is_attracted=True)
    contingency = Contingency(count, total, column, counts.grand_totals(word_class)[table["relation"].to_numpy()])
    return table.with_columns(score=WEIGHTS[weight](contingency), is_attracted=count >= contingency.expected)


def collocate_words(space: CountSpace, entry: Entry) -> Ints:
    """Every word that is a collocate of this one."""
    counts, row = space.counts_of([entry])
    ends = counts.collocates[counts.cells(row).columns]
    return np.unique(ends[ends != PRUNED])


def pruned_relations(space: CountSpace, entry: Entry) -> list[int]:
    """The relations in which the word had collocates that the space did not keep."""
    if not space.counts.pruned:
        return []
    columns = space.counts.cells(np.array([entry.row])).columns
    return space.counts.column_relations[columns[space.counts.collocates[columns] == PRUNED]].tolist()


def name_relations(space: CountSpace, table: pl.DataFrame) -> pl.DataFrame:
    """Put each relation's name and heading in place of its number."""
    numbers = table["relation"].to_numpy()
    names = pl.Series([relation.name or "context" for relation in space.counts.relations])[numbers]
    headings = pl.Series([relation.heading for relation in space.counts.relations])[numbers]
    return table.select(names.alias("relation"), headings.alias("heading"), pl.exclude("relation"))


def per_million(space: CountSpace) -> float:
    """What one occurrence comes to. Triples know no tokens, so their rates are per million counts."""
    return 1e6 / (space.facts.get("tokens") or space.counts.relation_totals.sum())
