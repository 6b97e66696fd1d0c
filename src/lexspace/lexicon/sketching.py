"""Word sketches: a word's typical company, relation by relation."""

from dataclasses import dataclass

import polars as pl

from lexspace.errors import check_at_least
from lexspace.formats.loading import load
from lexspace.inputs.files import PathLike
from lexspace.lexicon.collocates import CollocateResult, collocates, name_relations, per_million
from lexspace.lexicon.contrasting import Contrast, contrast
from lexspace.lexicon.examples import examples
from lexspace.lexicon.selection import in_reading_order, is_worth_showing
from lexspace.notes import with_notes
from lexspace.space.base import Space
from lexspace.space.lookup import approximations


@dataclass(frozen=True, eq=False)
class Sketch(CollocateResult):
    """A word's typical collocates.

    Attributes
    ----------
    frequency
        Not known from triples, and then neither is the next.
    collocates
        relation, heading (X stands for the word), total (of the relation), collocate, count, per_million, score
        (logDice), and example: text, word_spans, collocate_spans and document, or null if the space keeps no text.
    """

    word: str
    pos: str | None
    frequency: int | None
    per_million: float | None
    collocates: pl.DataFrame
    approximate: dict[str, str]


@with_notes
def sketch(
    space: Space | PathLike, word: str, other: str | None = None, *, top: int = 10, contexts: str | None = None
) -> Sketch | Contrast:
    """A word's typical collocates, relation by relation, each with an example.

    Parameters
    ----------
    space
        A built space, or its path.
    word
        `run/VERB` chooses a part of speech.
    other
        A second word, to show what the two share and what parts them.
    top
        How many collocates in each relation, by logDice.
    contexts
        Presets, contexts or relations, parted by commas, in place of the usual ones.

    Returns
    -------
    Sketch, or with `other` a Contrast

    Examples
    --------
    >>> found = lexspace.sketch("starter", "violin", top=1)
    >>> found.collocates.filter(relation="object_of")["collocate"].to_list()
    ['tune']
    """
    check_at_least(1, top, "the number of collocates")
    counted = load(space).counted("a word sketch")
    counted.repeat_notes()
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
        frequency=counted.frequency(entry),
        per_million=entry.frequency * rate if counted.has_frequencies else None,
        collocates=name_relations(counted, table),
        approximate=approximations([match]),
    )
