"""`lines`: the sentences behind a word, a relation or a single count."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Ints
from lexspace.corpus.tags import word_class
from lexspace.errors import LexspaceError, check_at_least
from lexspace.formats.loading import load
from lexspace.inputs.files import PathLike
from lexspace.lexicon.collocates import collocate_words
from lexspace.lexicon.quoting import QUOTE_SCHEMA, quote
from lexspace.notes import note, with_notes
from lexspace.results import Result
from lexspace.space.base import Space
from lexspace.space.counted import CountSpace
from lexspace.space.lookup import Entry, Match, approximations, fold
from lexspace.space.suffixes import read_suffix
from lexspace.space.text import StoredText, TextPart

_USUAL_LIMIT, _COLLOCATE_LIMIT = 20, 1000


@dataclass(frozen=True, eq=False)
class Lines(Result):
    """A word's occurrences in their sentences.

    Attributes
    ----------
    total
        How many there are in all: the count that a sketch shows.
    lines
        text, word_spans and collocate_spans (lists of [start, stop] in its characters), document, and relation.
    """

    main_table = "lines"

    word: str
    pos: str | None
    relation: str | None
    collocate: str | None
    total: int
    offset: int
    lines: pl.DataFrame
    approximate: dict[str, str]


@with_notes
def lines(
    space: Space | PathLike,
    word: str,
    *,
    relation: str | None = None,
    collocate: str | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> Lines:
    """The sentences behind a word or a count: one line for each occurrence, in corpus order.

    Parameters
    ----------
    space
        A built space that keeps its sentences, or its path.
    word
        `run/VERB` chooses a part of speech.
    relation, collocate
        Only the occurrences in this relation, or with this collocate, as a sketch names them.
    limit
        How many lines. By default 20, or up to 1,000 of one collocate.
    offset
        How many to skip.

    Returns
    -------
    Lines

    Examples
    --------
    >>> found = lexspace.lines("sample.space", "the", limit=2)
    >>> found.total > 2, found.lines.height
    (True, 2)
    """
    limit = (_COLLOCATE_LIMIT if collocate else _USUAL_LIMIT) if limit is None else limit
    check_at_least(1, limit, "the number of lines")
    if offset < 0:
        raise LexspaceError(f"the offset cannot be negative, as {offset} is.")
    counted = load(space).counted("showing lines")
    if counted.text is None:
        raise LexspaceError(f"{counted.name} keeps no sentences. Build a space without --no-sentences to see them.")
    match = counted.find(word) if relation or collocate else counted.find_token(word)
    entry = match.entries[0]

    approximate = approximations([match])
    ends = None
    if collocate:
        meant = _find_collocate(counted, entry, collocate)
        ends = np.array([own.row for own in meant.entries], np.int64)
        if meant.approximate:
            approximate[collocate] = meant.entries[0].spelling
    relations, total = None, int(entry.frequency)
    if relation or collocate:
        chosen = counted.counts.relation_or_group(relation or None)
        relations, total = _cells(counted, entry, chosen, ends)
        if not total:
            _note_other_readings(counted, entry, chosen, ends)

    names = [relation.name for relation in counted.counts.relations]
    occurrences = _occurrences(counted.text, entry.row, relations, ends, offset)
    rows = []
    for part, sentence, target, end, number in islice(occurrences, max(0, min(limit, total - offset))):
        rows.append((*quote(counted, part, sentence, target, end), None if number is None else names[number]))
    table = pl.DataFrame(rows, QUOTE_SCHEMA | {"relation": pl.String}, orient="row")
    return Lines(word, entry.pos, relation, collocate, total, offset, table, approximate)


def _note_other_readings(space: CountSpace, read: Entry, chosen: Bools, ends: Ints | None) -> None:
    """The lines that were meant may be those of the same spelling in another part of speech."""
    vocabulary = space.counts.vocabulary
    others = []
    for word in vocabulary.folding_to(fold(read.spelling)):
        entry = vocabulary.entry(word)
        if count := _cells(space, entry, chosen, ends)[1]:
            others.append(f"{count:,} as {entry.spelling}/{entry.pos}")
    if others:
        note(f"There are none as {read.spelling}/{read.pos}, but {', '.join(others)}.")


def _cells(space: CountSpace, entry: Entry, chosen: Bools, ends: Ints | None) -> tuple[Ints, int]:
    """Those of the chosen relations in which the word has these collocates, and how often it has."""
    counts = space.counts
    cells = counts.cells_in(np.array([entry.row]), chosen)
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
