"""`lines`: the sentences behind a word, a relation or a single count."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Ints
from lexspace.errors import LexspaceError
from lexspace.formats.loading import load
from lexspace.inputs.files import PathLike
from lexspace.lexicon.collocates import check_size, collocate_words
from lexspace.lexicon.quoting import QUOTE_SCHEMA, quote
from lexspace.results import Result
from lexspace.space.base import Space
from lexspace.space.counted import CountSpace, with_counts
from lexspace.space.lookup import Entry, Match, approximations, fold, word_class
from lexspace.space.suffixes import read_suffix
from lexspace.space.text import StoredText, TextPart

_USUAL_LIMIT, _COLLOCATE_LIMIT = 20, 1000


@dataclass(frozen=True, eq=False)
class Lines(Result):
    word: str
    relation: str | None
    collocate: str | None
    total: int
    """How many there are in all: the count that a sketch shows."""
    offset: int
    lines: pl.DataFrame
    """text, word_spans and collocate_spans (lists of [start, stop] in its characters), document, and relation."""
    approximate: dict[str, str]


def lines(
    space: Space | PathLike,
    word: str,
    *,
    relation: str | None = None,
    collocate: str | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> Lines:
    """One line for each occurrence, in corpus order, from `offset` on.

    Without a `limit`, you get 20 lines, or up to 1,000 of one collocate.
    """
    limit = (_COLLOCATE_LIMIT if collocate else _USUAL_LIMIT) if limit is None else limit
    check_size("the number of lines", limit)
    if offset < 0:
        raise LexspaceError(f"the offset cannot be negative, as {offset} is.")
    counted = with_counts(load(space), "showing lines")
    if counted.text is None:
        raise LexspaceError(f"{counted.name} keeps no sentences. Build a space without --no-sentences to see them.")
    match = counted.find(word) if relation or collocate else counted.find_token(word)
    entry = match.entries[0]

    relations = ends = None
    total = int(entry.frequency)
    approximate = approximations([match])
    if collocate:
        meant = _find_collocate(counted, entry, collocate)
        ends = np.array([own.row for own in meant.entries], np.int64)
        approximate |= {collocate: meant.entries[0].spelling} if meant.approximate else {}
    if relation or collocate:
        relations, total = _cells(counted, entry, counted.counts.relation_or_group(relation or None), ends)
    names = [relation.name for relation in counted.counts.relations]
    rows = [
        (*quote(counted, part, sentence, target, end), None if number is None else names[number])
        for part, sentence, target, end, number in islice(
            _occurrences(counted.text, entry.row, relations, ends, offset), max(0, min(limit, total - offset))
        )
    ]
    table = pl.DataFrame(rows, QUOTE_SCHEMA | {"relation": pl.String}, orient="row")
    return Lines(word, relation, collocate, total, offset, table, approximate)


def _cells(space: CountSpace, entry: Entry, chosen: Bools, ends: Ints | None) -> tuple[Ints, int]:
    """Those of the chosen relations in which the word has these collocates, and how often it has."""
    counts = space.counts
    cells = counts.cells(np.array([entry.row]))
    cells = cells.where(chosen[counts.column_relations[cells.columns]])
    if ends is not None:
        cells = cells.where(np.isin(counts.collocates[cells.columns], ends))
    return np.unique(counts.column_relations[cells.columns]), int(cells.values.sum())


def _find_collocate(space: CountSpace, word: Entry, collocate: str) -> Match:
    """The words that a collocate stands for: one spelling, in any part of speech unless it names one."""
    vocabulary = space.counts.vocabulary
    spelling, pos = collocate, None
    if not any(True for _ in vocabulary.folding_to(fold(collocate))):
        _, spelling, pos, _ = read_suffix(collocate)
    entries = [vocabulary.entry(own) for own in vocabulary.folding_to(fold(spelling))]
    if not entries:
        space.find(collocate)
    if pos:
        exactly = [entry for entry in entries if entry.pos == pos]
        entries = exactly or [entry for entry in entries if word_class(entry.pos) == pos]
    if not entries:
        return Match(collocate, ())
    present = collocate_words(space, word.row)
    best = max(entries, key=lambda entry: (entry.spelling == spelling, entry.row in present, entry.frequency))
    meant = tuple(entry for entry in entries if entry.spelling == best.spelling)
    is_that_common_word = pos == best.pos and pos != "PROPN"  # its case variants are one word
    return Match(collocate, meant, approximate=best.spelling != spelling and not is_that_common_word)


def _occurrences(
    text: StoredText, word: int, relations: Ints | None, ends: Ints | None, skip: int
) -> Iterator[tuple[TextPart, int, int, int | None, int | None]]:
    for part, first, stop in text.segments():
        if relations is None:
            targets = part.places(word, first, stop)
        else:
            arcs = part.occurrences(word, first, stop, relations)
            hits = np.arange(len(arcs.targets)) if ends is None else np.flatnonzero(np.isin(arcs.collocates, ends))
            targets = arcs.targets[hits]
        for at in range(skip, len(targets)):
            place = part, int(part.sentence_of(targets[at : at + 1])[0]), int(targets[at])
            if relations is None:
                yield *place, None, None
            else:
                yield *place, int(arcs.ends[hits[at]]), int(arcs.relations[hits[at]])
        skip = max(0, skip - len(targets))
