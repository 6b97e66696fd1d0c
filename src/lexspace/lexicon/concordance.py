"""`lines`: the sentences behind a query, a relation or a single count."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from lexspace.arrays import Ints
from lexspace.corpus.conditions import Where
from lexspace.errors import LexspaceError, check_at_least, check_seed
from lexspace.formats.loading import load
from lexspace.inputs.files import PathLike
from lexspace.lexicon.collocations import collocations
from lexspace.lexicon.ordering import check_order, first_in_order
from lexspace.lexicon.quoting import Marks, quote, surroundings
from lexspace.notes import with_notes
from lexspace.results import LongTable, Result
from lexspace.search.queries import as_words, at_heads, find_entry, find_occurrences, note_heads
from lexspace.search.senses.division import narrowed_to_sense
from lexspace.search.subcorpora import within
from lexspace.space.base import Space
from lexspace.space.counted import CountSpace
from lexspace.space.lookup import Match, approximations, readings_table

WIDEST_CONTEXT = 50  # sentences
_USUAL_LIMIT, _COLLOCATE_LIMIT = 20, 1000
_LINES_AT_A_TIME = 5000


@dataclass(frozen=True, eq=False)
class Lines(Result):
    """A query's occurrences in their sentences.

    Attributes
    ----------
    pos
        Null unless the query was narrowed to one word of the space.
    total
        How many there are in all. With a relation or a collocate, that is the count that a sketch shows.
    lines
        left, node, right, text (the whole sentence), word_spans and collocate_spans (lists of [start, stop] in the
        characters of `text`), document, relation and metadata.
    batches
        The same rows, some thousands at a time. `save` and the command go by these, and so need little memory.
    readings
        As in a sketch.
    """

    main_table = "batches"

    word: str
    pos: str | None
    relation: str | None
    collocate: str | None
    where: list[str]
    sense: int | None
    sort: str | None
    context: int
    total: int
    offset: int
    batches: LongTable
    approximate: dict[str, str]
    readings: pl.DataFrame

    @cached_property
    def lines(self) -> pl.DataFrame:
        return pl.concat(self.batches)

    def json_fields(self) -> dict[str, Any]:
        return {"lines" if name == "batches" else name: value for name, value in super().json_fields().items()}


class _Hits(NamedTuple):
    nodes: Marks
    ends: Ints | None = None  # of the arcs, if a relation or a collocate was asked for
    relations: Ints | None = None


@with_notes
def lines(
    space: Space | PathLike,
    word: str,
    *,
    where: Where = None,
    sense: int | None = None,
    k: int | None = None,
    relation: str | None = None,
    collocate: str | None = None,
    sort: str | None = None,
    seed: int = 0,
    context: int = 0,
    limit: int | None = None,
    offset: int = 0,
) -> Lines:
    """A concordance: one line for each occurrence.

    Parameters
    ----------
    space
        A built space that keeps its sentences, or its path.
    word
        A word, which matches forms and lemmas in any case; a phrase; either with `*` and `?`; or CQL. `run/VERB`
        means one word of the space.
    where
        A condition on the metadata, such as `"genre=news"` or `"year>=1990"`, a list of those, or a mapping.
    sense, k
        Only the occurrences in this sense, as `senses` numbers them when it is given the same `k`.
    relation, collocate
        Only the occurrences in this relation, or with this collocate, as a sketch names them.
    sort
        `"left"` or `"right"` for that context, `"good"` for the best examples first, or `"random"`. By default, the
        order of the corpus.
    seed
        The same seed gives the same random order.
    context
        How many further sentences `left` and `right` each take in.
    limit
        How many lines. By default 20, or up to 1,000 of one collocate.
    offset
        How many to skip.

    Returns
    -------
    Lines

    Examples
    --------
    >>> found = lexspace.lines("sample.space", '[pos="ADJ"] [lemma="apple"]', sort="left", limit=1)
    >>> found.lines["node"].to_list()
    ['Ripe apples']
    """
    limit = (_COLLOCATE_LIMIT if collocate else _USUAL_LIMIT) if limit is None else limit
    _check_options(sort, seed, context, limit, offset)
    whole = load(space).counted("showing lines")
    text = whole.kept_text("a concordance")
    counted = within(whole, where)
    if relation or collocate or sense is not None or k is not None:
        matches = [find_entry(counted, word)]
        note_heads(matches[0].entries[0])
        narrowed = replace(matches[0], entries=(narrowed_to_sense(counted, matches[0], sense, k),))
        hits, approximate = _of_entry(counted, narrowed, relation, collocate)
    else:
        found = find_occurrences(counted, word, "a concordance")
        hits, approximate = _Hits(Marks(found.selection, found.is_split)), {}
        matches = [found.match] if found.match else []

    total = len(hits.nodes.selection)
    stop = min(offset + limit, total)
    shown = first_in_order(text, hits.nodes.selection, sort, stop, seed)[offset:] if sort else range(offset, stop)
    batches = partial(_batches, whole, hits, shown, context)
    return Lines(
        word=word,
        pos=matches[0].entries[0].pos if matches else None,
        relation=relation,
        collocate=collocate,
        where=counted.conditions,
        sense=sense,
        sort=sort,
        context=context,
        total=total,
        offset=offset,
        batches=LongTable.of(list(batches())) if len(shown) <= _LINES_AT_A_TIME else LongTable(len(shown), batches),
        approximate=approximations(matches) | approximate,
        readings=readings_table(matches),
    )


def _of_entry(
    space: CountSpace, match: Match, relation: str | None, collocate: str | None
) -> tuple[_Hits, dict[str, str]]:
    """Also the collocate's spelling, if that is not the one typed."""
    entry = match.entries[0]
    if entry.occurrences and not (relation or collocate):
        return _Hits(Marks(*at_heads(space, entry, entry.occurrences.heads))), {}
    arcs, approximate = collocations(space, match, relation, collocate)
    return _Hits(Marks(*at_heads(space, entry, arcs.targets)), arcs.ends, arcs.relations), approximate


def _check_options(sort: str | None, seed: int, context: int, limit: int, offset: int) -> None:
    check_order(sort)
    check_seed(seed)
    check_at_least(1, limit, "the number of lines")
    if offset < 0:
        raise LexspaceError(f"the offset cannot be negative, as {offset} is.")
    if not 0 <= context <= WIDEST_CONTEXT:
        raise LexspaceError(f"the context can be from 0 to {WIDEST_CONTEXT} sentences, not {context}.")


def _batches(space: CountSpace, hits: _Hits, shown: Ints | range, context: int) -> Iterator[pl.DataFrame]:
    step = _LINES_AT_A_TIME // (1 + context)
    for start in range(0, max(len(shown), 1), step):
        yield _table(space, hits, np.asarray(shown[start : start + step], np.int64), context)


def _table(space: CountSpace, hits: _Hits, rows: Ints, context: int) -> pl.DataFrame:
    text, nodes = space.kept_text("a concordance"), hits.nodes.where(rows)
    positions = nodes.selection.starts
    table = quote(text, nodes, None if hits.ends is None else Marks(*as_words(space, hits.ends[rows])))
    sentence, spans = pl.col("text"), pl.col("word_spans")
    start, stop = spans.list.first().list.first(), spans.list.last().list.last()
    table = table.select(
        sentence.str.head(start).alias("left"),
        sentence.str.slice(start, stop - start).alias("node"),
        sentence.str.slice(stop).alias("right"),
        pl.all(),
    )
    if context:
        before, after = surroundings(text, positions, context)
        table = table.with_columns(left=before + table["left"], right=table["right"] + after)
    names = pl.Series([relation.name for relation in space.counts.relations])
    return table.with_columns(
        relation=pl.lit(None, pl.String) if hits.relations is None else names[hits.relations[rows]],
        metadata=text.documents.table["metadata"][text.documents.stretches_at(positions)],
    )
