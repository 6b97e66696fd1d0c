"""Word sketches: a word's typical company, relation by relation."""

from dataclasses import dataclass

import polars as pl

from lexspace.corpus.conditions import Where
from lexspace.errors import LexspaceError, check_at_least
from lexspace.formats.loading import load
from lexspace.inputs.files import PathLike
from lexspace.lexicon.collocates import CollocateResult, collocates, name_relations, per_million, scored
from lexspace.lexicon.contrasting import Contrast, contrast
from lexspace.lexicon.examples import examples
from lexspace.lexicon.selection import in_reading_order, is_worth_showing
from lexspace.notes import note, with_notes
from lexspace.search.queries import find_entry, note_heads
from lexspace.search.senses.division import narrowed_to_sense
from lexspace.search.subcorpora import within
from lexspace.space.base import Space
from lexspace.space.counted import CountSpace
from lexspace.space.lookup import Entry, approximations, readings_table
from lexspace.space.recipe import choose_recipe

_LEAST_PATTERN_SHARE = 0.005  # rarer ones are mostly the parser's mistakes
_NO_PATTERNS = pl.DataFrame(schema={"relation": pl.Int64, "words": pl.List(pl.Int64), "count": pl.Int64})


@dataclass(frozen=True, eq=False)
class Sketch(CollocateResult):
    """A word's typical collocates.

    Attributes
    ----------
    frequency
        Not known from triples, and then neither is the next.
    collocates
        relation, heading (X stands for the word), total (of the relation), collocate, count, per_million, score
        (by `weight`), and example: text, word_spans, collocate_spans and document, or null if the space keeps no text.
    patterns
        The constructions that a verb stands in, the commonest first: pattern, relation (for `lines`), count, share (of
        its occurrences) and example.
    readings
        typed, word, pos, count and chosen: the words that the tokens of the typed spelling belong to.
    """

    word: str
    pos: str | None
    frequency: int | None
    per_million: float | None
    where: list[str]
    sense: int | None
    k: int | None
    weight: str
    collocates: pl.DataFrame
    patterns: pl.DataFrame
    approximate: dict[str, str]
    readings: pl.DataFrame


@with_notes
def sketch(
    space: Space | PathLike,
    word: str,
    other: str | None = None,
    *,
    where: Where = None,
    sense: int | None = None,
    k: int | None = None,
    top: int = 10,
    contexts: str | None = None,
    weight: str | None = None,
) -> Sketch | Contrast:
    """A word's typical collocates, relation by relation, each with an example.

    Parameters
    ----------
    space
        A built space, or its path.
    word
        A word in any of its forms, or any query that `lines` takes. `run/VERB` chooses a part of speech.
    other
        A second word, to show what the two share and what parts them.
    where, sense, k
        As in `lines`.
    top
        How many collocates in each relation.
    contexts
        Presets, contexts or relations, parted by commas, in place of the usual ones.
    weight
        What ranks the collocates: `logdice` (the default), `count`, `t`, `g`, `ppmi` or any other of a `Recipe`.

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
    weight = choose_recipe(weight=weight or "logdice").weight
    counted = within(load(space).counted("a word sketch"), where)
    counted.repeat_notes()
    if other is not None:
        if sense is not None or k is not None:
            raise LexspaceError("a contrast is of two whole words, so it takes no sense.")
        if weight != "logdice":
            raise LexspaceError("a contrast goes by logDice, the one weight that means the same for any two words.")
        return contrast(counted, word, other, top, contexts)
    match = find_entry(counted, word)
    if not match.entries[0].has_contexts:
        note(counted.without_contexts(match))
    note_heads(match.entries[0])
    entry = narrowed_to_sense(counted, match, sense, k)

    table = collocates(counted, entry, counted.counts.select(contexts))
    table = table.filter(is_worth_showing(counted, match.entries[0], contexts))
    table = scored(counted, entry, in_reading_order(counted, table, contexts), weight)
    table = table.filter("is_attracted").sort("score", "collocate", descending=[True, False])
    table = table.filter(pl.int_range(pl.len()).over("relation") < top)
    table = in_reading_order(counted, table, contexts)

    rate = per_million(counted)
    table = table.with_columns(examples(counted, entry, table), per_million=pl.col("count") * rate)
    table = table.select("relation", "total", "collocate", "count", "per_million", "score", "example")
    return Sketch(
        word=word,
        pos=entry.pos,
        frequency=counted.frequency(entry),
        per_million=entry.frequency * rate if counted.has_frequencies else None,
        where=counted.conditions,
        sense=sense,
        k=k,
        weight=weight,
        collocates=name_relations(counted, table),
        patterns=_patterns(counted, entry),
        approximate=approximations([match]),
        readings=readings_table([match]),
    )


def _patterns(space: CountSpace, entry: Entry) -> pl.DataFrame:
    table = collocates(space, entry, space.counts.verb_patterns) if entry.pos == "VERB" else _NO_PATTERNS
    # The heads of a query's matches may be several verbs.
    table = table.group_by("relation").agg(pl.col("words").list.explode(), pl.col("count").sum())
    table = table.with_columns(share=pl.col("count") / entry.frequency).filter(pl.col("share") >= _LEAST_PATTERN_SHARE)
    table = table.sort("count", "relation", descending=[True, False])
    table = name_relations(space, table.with_columns(examples(space, entry, table)))
    return table.select(pl.col("heading").alias("pattern"), "relation", "count", "share", "example")
