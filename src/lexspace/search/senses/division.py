"""All occurrences of a word in a corpus, divided among its senses."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from lexspace.arrays import Floats, Ints
from lexspace.blas import in_parallel
from lexspace.errors import LexspaceError, counted
from lexspace.notes import note
from lexspace.search.queries import find_entry
from lexspace.search.senses.clues import Clues, ClueWeigher, Surroundings
from lexspace.search.senses.induction import MOST_SENSES, SenseModel, induce
from lexspace.space.counted import CountSpace
from lexspace.space.lookup import Entry, Match
from lexspace.space.phrases import NO_ROW, Occurrences
from lexspace.space.text.parts import TextPart
from lexspace.space.text.selection import Selection, places_of
from lexspace.space.text.stored import StoredText

MOST_SAMPLED = 1500
MOST_OCCURRENCES = 5_000_000
_PER_DOCUMENT = 2  # more would let one long article make a sense of its own
_DOCUMENTS_PER_SENSE, _ENOUGH_DOCUMENTS = 8, 30
_STRETCH = 500  # tokens
_OCCURRENCES_AT_A_TIME = 10_000


@dataclass(frozen=True, eq=False)
class Division:
    """Senses are numbered from 0, the commonest first."""

    entry: Entry
    occurrences: Occurrences
    model: SenseModel
    sample: Ints  # the occurrences that the senses were learnt from
    clues: Clues  # of those
    senses: Ints  # of every occurrence

    def heads_of(self, sense: int) -> Ints:
        return self.occurrences.heads[self.senses == sense]

    def telling_words(self, sense: int) -> Ints:
        return self.clues.telling_words(self.senses[self.sample] == sense, self.model.centres[sense])

    def of_sense(self, sense: int, text: StoredText | None = None) -> Entry:
        """The sense as an entry of its own; in a subcorpus, if `text` is one."""
        is_own = self.senses == sense
        if text and text.stretches is not None:
            is_own &= text.stretches[text.documents.stretches_at(self.occurrences.heads)]
        own = replace(
            self.occurrences, selection=self.occurrences.selection[is_own], heads=self.occurrences.heads[is_own]
        )
        return self.entry._replace(row=NO_ROW, frequency=len(own.heads), occurrences=own)


def check_number_of_senses(k: int | None) -> None:
    if k is not None and k not in range(1, MOST_SENSES + 1):
        raise LexspaceError(f"k must be from 1 to {MOST_SENSES}, not {k!r}.")


def divide(space: CountSpace, entry: Entry, k: int | None) -> Division:
    text, topics = space.kept_text("finding senses"), space.topics()
    if entry.frequency > MOST_OCCURRENCES:
        raise LexspaceError(f"senses are found for up to {MOST_OCCURRENCES:,} occurrences, not {entry.frequency:,}.")
    occurrences = entry.occurrences or _of_word(text, entry)
    weigher = ClueWeigher(topics, _usual_head(space, entry), topics.rows([entry]).vectors[0])

    def clues_of(some: Ints) -> Clues:
        return weigher.weigh(Surroundings.in_text(text, topics, occurrences.selection[some]))

    def senses_of(model: SenseModel, some: Ints) -> Ints:
        return model.log_odds(clues_of(some).vectors()).argmax(axis=1)

    sample = _sample(text, occurrences.heads, MOST_SAMPLED)
    clues = clues_of(sample)
    model = induce(clues.vectors(), k, _DOCUMENTS_PER_SENSE * _PER_DOCUMENT)
    senses = np.zeros(len(occurrences.heads), np.int64)
    if len(model.biases) > 1:
        pieces = np.array_split(np.arange(len(senses)), -(-len(senses) // _OCCURRENCES_AT_A_TIME))
        senses = np.concatenate(in_parallel(partial(senses_of, model), pieces))
    model, senses = by_size(model, senses, k)
    return Division(entry, occurrences, model, sample, clues, senses)


def sampled_vectors(space: CountSpace, entry: Entry, weigher: ClueWeigher, most: int) -> Floats:
    """Those of some of a word's occurrences."""
    text = space.kept_text("finding senses")
    occurrences = entry.occurrences or _of_word(text, entry)
    sample = _sample(text, occurrences.heads, most)
    return weigher.weigh(Surroundings.in_text(text, space.topics(), occurrences.selection[sample])).vectors()


def by_size(model: SenseModel, senses: Ints, k: int | None) -> tuple[SenseModel, Ints]:
    """Numbered anew, the commonest first, and without any that has no occurrence."""
    sizes = np.bincount(senses)
    order = np.argsort(-sizes, kind="stable")
    numbers, order = np.argsort(order), order[: np.count_nonzero(sizes)]
    if k and len(order) < k:
        note(f"The occurrences differ too little for {k} senses.")
    return SenseModel(model.centres[order], model.biases[order]), numbers[senses]


def narrowed_to_sense(space: CountSpace, match: Match, sense: int | None, k: int | None) -> Entry:
    """The match's entry, or its occurrences in a sense (from 1). A subcorpus has the senses of the whole corpus."""
    if sense is None:
        if k is not None:
            raise LexspaceError("-k goes with --sense, and says into how many senses the word is divided.")
        return match.entries[0]
    check_number_of_senses(k)
    division = divide(space.whole, _in_whole_corpus(space, match), k)
    found = len(division.model.biases)
    if sense not in range(1, found + 1):
        raise LexspaceError(
            f"{match.name!r} has {counted(found, 'sense')}, so no sense {sense!r}. `senses` lists them."
        )
    note(f"Sense {sense} of {found}: {label(space, division.telling_words(sense - 1))}.")
    return division.of_sense(sense - 1, space.text)


def label(space: CountSpace, telling_words: Ints) -> str:
    return ", ".join(distinct_spellings(space, telling_words)[:3])


def distinct_spellings(space: CountSpace, words: Ints) -> list[str]:
    spellings = space.whole.counts.vocabulary.spell(words)
    return spellings.filter(spellings.str.to_lowercase().is_first_distinct()).to_list()


def _in_whole_corpus(space: CountSpace, match: Match) -> Entry:
    entry = match.entries[0]
    if space is space.whole:
        return entry
    return (
        find_entry(space.whole, match.name).entries[0] if entry.occurrences else space.whole.readings.entry(entry.row)
    )


def _usual_head(space: CountSpace, entry: Entry) -> str:
    if entry.occurrences is None:
        return entry.spelling
    words = space.kept_text("finding senses").at(entry.occurrences.heads, TextPart.words_at)
    return space.counts.vocabulary.spelling(int(np.bincount(words).argmax()))


def _of_word(text: StoredText, entry: Entry) -> Occurrences:
    heads = places_of(text, [entry.row])
    return Occurrences(Selection(heads, np.ones(len(heads), np.int16)), heads, are_words=True)


def _sample(text: StoredText, heads: Ints, most: int) -> Ints:
    """Occurrences from all over the corpus, and few from any one document.

    Where a word has only a few documents, or the corpus marks none, short stretches of text stand in for them.
    """
    order = np.random.default_rng(0).permutation(len(heads))
    for units in (text.documents.numbers_at(heads), heads // _STRETCH):
        if len(np.unique(units)) >= _ENOUGH_DOCUMENTS:
            rank = pl.DataFrame({"unit": units[order]}).select(pl.int_range(pl.len()).over("unit")).to_series()
            return np.sort(order[rank.to_numpy() < _PER_DOCUMENT][:most])
    return np.sort(order[:most])
