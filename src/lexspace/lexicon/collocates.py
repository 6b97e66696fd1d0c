"""A word's collocates, as a lexicographer counts them: by relation and spelling."""

import numpy as np
import polars as pl

from lexspace.arrays import Bools
from lexspace.errors import LexspaceError
from lexspace.space.counted import CountSpace
from lexspace.space.weights import Table, log_dice


def collocates(space: CountSpace, word: int, chosen: Bools) -> pl.DataFrame:
    """relation (a number), collocate, words (those spelt so), count, total (the word's in the relation), score."""
    counts, words = space.counts, np.array([word])
    cells = counts.cells(words)
    cells = cells.where(chosen[counts.column_relations[cells.columns]])
    relations, ends = counts.column_relations[cells.columns], counts.collocates[cells.columns]
    table = (
        pl.DataFrame(
            {
                "relation": relations.astype(np.int64),
                "collocate": counts.vocabulary.spell(np.maximum(ends, 0)),
                "words": ends,
                "count": cells.values,
                "total": np.bincount(relations, cells.values)[relations],
                "column": counts.column_totals(words, cells),
            }
        )
        .filter(pl.col("words") >= 0)
        .group_by("relation", "collocate", maintain_order=True)
        .agg("words", pl.col("count", "column").sum(), pl.col("total").first())
    )
    count, total, column = (table[name].to_numpy() for name in ("count", "total", "column"))
    scored = table.drop("column").with_columns(score=log_dice(Table(count, total, column, total)))
    return scored.cast({"count": pl.Int64, "total": pl.Int64}) if counts.counts.dtype.kind != "f" else scored


def name_relations(space: CountSpace, table: pl.DataFrame) -> pl.DataFrame:
    """Put each relation's name and heading in place of its number."""
    numbers = table["relation"].to_numpy()
    names = pl.Series([relation.name or "context" for relation in space.counts.relations])[numbers]
    headings = pl.Series([relation.heading for relation in space.counts.relations])[numbers]
    return table.select(names.alias("relation"), headings.alias("heading"), pl.exclude("relation"))


def per_million(space: CountSpace) -> float:
    """What one occurrence comes to. Triples know no tokens, so their rates are per million counts."""
    return 1e6 / (space.facts.get("tokens") or space.counts.relation_totals.sum())


def check_size(name: str, value: int) -> None:
    if value < 1:
        raise LexspaceError(f"{name} must be at least 1, not {value}.")
