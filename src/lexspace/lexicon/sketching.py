"""Word sketches: a word's typical company, relation by relation."""

from dataclasses import dataclass

import polars as pl

from lexspace.formats.loading import load
from lexspace.inputs.files import PathLike
from lexspace.lexicon.collocates import check_size, collocates, name_relations, per_million
from lexspace.lexicon.contrasting import Contrast, contrast
from lexspace.lexicon.examples import examples
from lexspace.lexicon.selection import in_reading_order, is_worth_showing
from lexspace.results import Result
from lexspace.space.base import Space
from lexspace.space.counted import with_counts
from lexspace.space.lookup import approximations


@dataclass(frozen=True, eq=False)
class Sketch(Result):
    word: str
    pos: str | None
    frequency: int
    per_million: float
    collocates: pl.DataFrame
    """relation, heading (X stands for the word), total (of the relation), collocate, count, per_million, score
    (logDice), and example: text, word_spans, collocate_spans and document, or null if the space keeps no text."""
    approximate: dict[str, str]


def sketch(
    space: Space | PathLike, word: str, other: str | None = None, *, top: int = 10, contexts: str | None = None
) -> Sketch | Contrast:
    """A word's `top` collocates in each relation, by logDice. With `other`: what they share and what parts them."""
    check_size("the number of collocates", top)
    counted = with_counts(load(space), "a word sketch")
    if other is not None:
        return contrast(counted, word, other, top, contexts)
    match = counted.find(word)
    entry = match.entries[0]

    table = collocates(counted, entry.row, counted.counts.select(contexts))
    table = table.filter(is_worth_showing(counted, entry, contexts))
    table = table.sort("score", "collocate", descending=[True, False])
    table = table.filter(pl.int_range(pl.len()).over("relation") < top)
    table = in_reading_order(counted, table, contexts)

    rate = per_million(counted)
    table = table.with_columns(examples(counted, entry.row, table), per_million=pl.col("count") * rate)
    table = table.select("relation", "total", "collocate", "count", "per_million", "score", "example")
    return Sketch(
        word=word,
        pos=entry.pos,
        frequency=int(entry.frequency),
        per_million=entry.frequency * rate,
        collocates=name_relations(counted, table),
        approximate=approximations([match]),
    )
