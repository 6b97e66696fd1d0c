"""A word's collocates, as a lexicographer counts them: by relation and spelling."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Ints
from lexspace.results import Result
from lexspace.space.counted import CountSpace
from lexspace.space.counts import PRUNED
from lexspace.space.weights import Contingency, log_dice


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


def collocates(space: CountSpace, word: int, chosen: Bools, names: Mapping[int, str] | None = None) -> pl.DataFrame:
    """relation (a number), collocate, words (those spelt so), count, total (the word's in the relation), score.

    A word in `names` goes by that name in place of its spelling.
    """
    counts, words = space.counts, np.array([word])
    cells = counts.cells_in(words, chosen)
    relations, ends = counts.column_relations[cells.columns], counts.collocates[cells.columns]
    table = pl.DataFrame(
        {
            "relation": relations.astype(np.int64),
            "collocate": counts.vocabulary.spell(np.maximum(ends, 0)),
            "words": ends.astype(np.int64),
            "count": cells.values,
            "total": np.bincount(relations, cells.values)[relations],
            "column": counts.column_totals(words, cells),
        }
    )
    if names:
        table = table.with_columns(collocate=pl.col("words").replace_strict(names, default=pl.col("collocate")))
    table = (
        table.filter(pl.col("words") != PRUNED)
        .group_by("relation", "collocate", maintain_order=True)
        .agg("words", pl.col("count", "column").sum(), pl.col("total").first())
    )
    count, total, column = (table[name].to_numpy() for name in ("count", "total", "column"))
    scored = table.drop("column").with_columns(score=log_dice(Contingency(count, total, column, total)))
    return scored.cast({"count": pl.Int64, "total": pl.Int64}) if counts.are_whole else scored


def collocate_words(space: CountSpace, word: int) -> Ints:
    """Every word that is a collocate of this one."""
    ends = space.counts.collocates[space.counts.cells(np.array([word])).columns]
    return np.unique(ends[ends != PRUNED])


def pruned_relations(space: CountSpace, word: int) -> list[int]:
    """The relations in which the word had collocates that the space did not keep."""
    columns = space.counts.cells(np.array([word])).columns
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
