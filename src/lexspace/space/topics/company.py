"""The company that words keep, as counts: windows of the kept text or, where there is none, collocates."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from lexspace.arrays import Floats, Ints, batches, offsets
from lexspace.blas import in_parallel
from lexspace.notes import note
from lexspace.space.counts import PRUNED, Counts
from lexspace.space.lookup import Entry
from lexspace.space.text.parts import TextPart
from lexspace.space.text.selection import Selection, places_of
from lexspace.space.text.stored import StoredText
from lexspace.space.topics.windows import ContentStream, content_of, windows_around
from lexspace.space.vocabulary import Vocabulary

REACH = 15  # content words on each side; chosen on MEN
MOST_OCCURRENCES = 20_000  # of one word
MOST_TOKENS = 100_000_000
_ROWS_AT_A_TIME, _OCCURRENCES_AT_A_TIME = 256, 1 << 14
_OWN_COMPANY = 0.02  # of a word's counts. With it, a verb is like its objects, and not only like other verbs


class Columns(NamedTuple):
    """The commonest spellings of content words, in any case and any part of speech."""

    of_word: Ints
    """For each word, and last for no word. The column after the last takes all the rarer spellings."""
    column_words: Ints  # each column's commonest
    chances: Floats

    def tally(self, rows: Ints, words: Ints, worth: Floats, height: int) -> Floats:
        """Rows by columns. The three arrays are broadcast together."""
        width = len(self.chances) + 1
        cells = self.of_word.take(words) + rows * width
        totals = np.bincount(cells.ravel(), np.broadcast_to(worth, cells.shape).ravel(), height * width)
        return totals.reshape(height, width)[:, :-1]


Batch: TypeAlias = Callable[[Columns], Floats]
"""It counts some rows. Batches can run side by side."""


class Survey(NamedTuple):
    """Of all words."""

    frequencies: Ints
    as_company: Floats  # how often each is in another's
    batches: Callable[[Ints], list[Batch]]


class Windows:
    def __init__(self, text: StoredText, vocabulary: Vocabulary) -> None:
        self._text, self._pos = text, vocabulary.pos
        if text.tokens > MOST_TOKENS:
            note(f"The topics come from about {MOST_TOKENS:,} tokens, in parts from all over the corpus.")

    def survey(self) -> Survey:
        segments = list(self._text.segments())[:: -(-self._text.tokens // MOST_TOKENS)]
        stream = ContentStream(in_parallel(partial(content_of, self._text, self._pos), segments), REACH)
        places, starts = stream.places_by_word(len(self._pos))
        frequencies = np.diff(starts)

        def count(words: Ints, columns: Columns) -> Floats:
            chosen, rows = spread(starts[words], frequencies[words], MOST_OCCURRENCES)
            return _tally_windows(columns, rows, stream.windows(places[chosen]), len(words))

        return Survey(
            frequencies, frequencies, lambda words: [partial(count, words[own]) for own in _cuts(frequencies[words])]
        )

    def batches(self, entries: Sequence[Entry]) -> list[Batch]:
        """For any words and phrases, without a survey."""
        selections = self._occurrences(entries)
        sizes = np.array([len(own) for own in selections])
        starts = offsets(sizes)[:-1]
        everything = Selection.joined((own.starts, own.lengths) for own in selections)

        def count(own: slice, columns: Columns) -> Floats:
            chosen, rows = spread(starts[own], sizes[own], MOST_OCCURRENCES)
            windows, _ = windows_around(self._text, self._pos, everything[chosen], REACH)
            return _tally_windows(columns, rows, windows, own.stop - own.start)

        return [partial(count, own) for own in _cuts(sizes)]

    def _occurrences(self, entries: Sequence[Entry]) -> list[Selection]:
        """All words are found in one pass over the corpus."""
        positions = places_of(self._text, [entry.row for entry in entries if not entry.occurrences])
        words = self._text.at(positions, TextPart.words_at).astype(np.int64)
        order = np.argsort(words, kind="stable")
        words, tokens = words[order], Selection(positions[order], np.ones(len(order), np.int16))

        def of_word(word: int) -> Selection:
            return tokens[np.searchsorted(words, word) : np.searchsorted(words, word, "right")]

        return [entry.occurrences.selection if entry.occurrences else of_word(entry.row) for entry in entries]


class Collocates:
    """Whatever their relation."""

    def __init__(self, counts: Counts) -> None:
        self._counts, self._chosen = counts, counts.select(None)

    def survey(self) -> Survey:
        counts = self._counts
        is_counted = (counts.collocates != PRUNED) & self._chosen[counts.column_relations]
        totals = np.sum([own[is_counted] for own in counts.totals.values()], axis=0, dtype=float)
        as_company = np.bincount(counts.collocates[is_counted], totals, len(counts.vocabulary))
        return Survey(counts.vocabulary.frequencies * (np.diff(counts.row_starts) > 0), as_company, self._batches)

    def batches(self, entries: Sequence[Entry]) -> list[Batch]:
        return self._batches(np.array([entry.row for entry in entries]))

    def _batches(self, words: Ints) -> list[Batch]:
        return [partial(self._count, words[own]) for own in _cuts(self._counts.row_sizes(words))]

    def _count(self, words: Ints, columns: Columns) -> Floats:
        cells = self._counts.cells_in(words, self._chosen)
        table = columns.tally(cells.rows, self._counts.collocates[cells.columns], cells.values, len(words))
        return table + columns.tally(np.arange(len(words)), words, _OWN_COMPANY * table.sum(axis=1), len(words))


def spread(starts: Ints, sizes: Ints, most: int) -> tuple[Ints, Ints]:
    """Up to `most` places of each run, evenly apart, and the run that each is from."""
    taken = np.minimum(sizes, most)
    runs = np.repeat(np.arange(len(sizes)), taken)
    steps = np.arange(len(runs)) - offsets(taken)[runs]
    return starts[runs] + steps * sizes[runs] // taken[runs], runs


def _tally_windows(columns: Columns, rows: Ints, windows: Ints, height: int) -> Floats:
    """A word counts the less, the further away it is."""
    return columns.tally(rows[:, None, None], windows, 1 - np.arange(REACH) / REACH, height)


def _cuts(sizes: Ints) -> Iterator[slice]:
    work = np.clip(sizes, _OCCURRENCES_AT_A_TIME // _ROWS_AT_A_TIME, MOST_OCCURRENCES)
    return (slice(*bounds) for bounds in pairwise(batches(work, _OCCURRENCES_AT_A_TIME).tolist()))
