"""A phrase, or any other selection of occurrences, as an entry beside the words: it has counts, and so a vector."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexspace.arrays import Ints, offsets
from lexspace.corpus.tags import PROPN, UPOS, word_class
from lexspace.space.cells import Cells
from lexspace.space.counts import AddedRows, Counts
from lexspace.space.lookup import REAL_SHARE, Entry, Match, fold
from lexspace.space.readings import Readings
from lexspace.space.suffixes import read_suffix
from lexspace.space.text.parts import TextPart
from lexspace.space.text.phrases import LONGEST_PHRASE, find_phrases
from lexspace.space.text.selection import NO_HEAD, Selection, arcs_from, heads_of
from lexspace.space.text.stored import StoredText
from lexspace.space.vocabulary import Vocabulary

NO_ROW = -1
ESTABLISHED = 50
"""A word of several tokens that occurs so often is no slip of the parser's, and its spelling simply means it."""
_NEARLY_ALL = 0.85

SEVERAL_TOKENS = r"\S\W+\S|\w[^\w\s]|\w_\w|[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]{2}"
"""A space or punctuation after a word, or two letters of a script that is written without spaces."""


@dataclass(frozen=True, eq=False)
class Occurrences:
    """Those matches of a query whose heads are of one class of words, each head once."""

    selection: Selection
    heads: Ints
    are_words: bool = False
    """If so, each run is only the head of a whole word, which may reach further."""


class _Heads(NamedTuple):
    """Of some matches."""

    tokens: Ints
    words: Ints
    is_whole_word: Ints  # whether the match is its head's word, no more and no less
    is_inside_word: Ints  # whether it is only a part of a joined word


def with_phrases(
    text: StoredText, readings: Readings, names: Sequence[str], matches: list[Match | None]
) -> list[Match | None]:
    """Match those names anew that may be several tokens, and are not clearly one word of the space."""
    open_names = [at for at, name in enumerate(names) if _may_be_phrase(name, matches[at])]
    if not open_names:
        return matches
    vocabulary = readings.vocabulary
    typed = [read_suffix(names[at]) for at in open_names]
    phrases = list(dict.fromkeys(fold(name.text) for name in typed))
    selections = find_phrases(text, phrases)
    found = dict(zip(phrases, zip(selections, _heads(text, vocabulary, selections), strict=True), strict=True))

    matches = list(matches)
    entries: dict[tuple[str, str | None], Entry | None] = {}  # so that equal phrases are one entry
    for at, name in zip(open_names, typed, strict=True):
        selection, heads = found[fold(name.text)]
        pos = name.pos if name.is_sure else None
        if not len(selection) or _is_real_word(matches[at], heads):
            continue
        if word := _usual_word(readings, heads, name.text, pos):
            matches[at] = Match(names[at], (word,), word.spelling != name.text, readings=(word,))
            continue
        if (key := (fold(name.text), pos)) not in entries:
            entries[key] = _entry(vocabulary, " ".join(name.text.replace("_", " ").split()), selection, heads, pos)
        if entry := entries[key]:
            matches[at] = Match(names[at], (entry,))
    return matches


def entry_of(
    text: StoredText, vocabulary: Vocabulary, query: str, selection: Selection, pos: str | None
) -> Entry | None:
    """None if no match has a head of its own, or none of this part of speech."""
    return _entry(vocabulary, query, selection, _heads(text, vocabulary, [selection])[0], pos)


def added_rows(text: StoredText, counts: Counts, entries: Sequence[Entry]) -> AddedRows:
    """The counts of entries that are no words, from the arcs of their heads."""
    occurrences = [entry.occurrences for entry in entries if entry.occurrences]
    selection = Selection.joined((own.selection.starts, own.selection.lengths) for own in occurrences)
    owners = np.repeat(np.arange(len(entries)), [len(own.heads) for own in occurrences])
    heads = np.concatenate([own.heads for own in occurrences])
    pieces = (counts.tallied(owners[runs], arcs) for runs, arcs in arcs_from(text, selection, heads))
    cells = Cells.concatenated(pieces).summed(counts.width)
    return AddedRows(cells, np.array([UPOS.index(entry.pos) for entry in entries], np.uint8))


def _may_be_phrase(name: str, match: Match | None) -> bool:
    typed = read_suffix(name)
    if len(name) > LONGEST_PHRASE or not re.search(SEVERAL_TOKENS, typed.text):
        return False
    if match is None or match.approximate:
        return True
    entry = match.entries[0]
    return entry.pos != typed.pos and entry.frequency < ESTABLISHED


def _heads(text: StoredText, vocabulary: Vocabulary, selections: Sequence[Selection]) -> list[_Heads]:
    """For all selections at once, since there may be thousands."""
    everything = Selection.joined((own.starts, own.lengths) for own in selections)
    tokens = heads_of(text, everything, vocabulary.pos)
    places = np.where(tokens == NO_HEAD, everything.starts, tokens)
    reach = text.at(places, TextPart.reach_at)
    starts, stops = places - reach[:, 0], places + reach[:, 1] + 1
    covers = (starts <= everything.starts) & (stops >= everything.stops)
    is_whole = covers & (stops - starts == everything.lengths) & (tokens != NO_HEAD)
    heads = _Heads(tokens, text.at(places, TextPart.words_at), is_whole, (covers & ~is_whole) | (tokens == NO_HEAD))
    cuts = offsets(np.array([len(own) for own in selections]))[1:-1]
    return list(map(_Heads, *(np.split(column, cuts) for column in heads)))


def _is_real_word(match: Match | None, heads: _Heads) -> bool:
    """Whether a word is spelt exactly so, and has a real share of the phrase's occurrences."""
    if match is None or match.approximate:
        return False
    return bool(match.entries[0].frequency >= 2 * REAL_SHARE * np.count_nonzero(~heads.is_inside_word))


def _usual_word(readings: Readings, heads: _Heads, typed: str, pos: str | None) -> Entry | None:
    """The word that most occurrences are, as "gave up" is *give up*. Those inside longer names have no say."""
    words, counts = np.unique(heads.words[heads.is_whole_word], return_counts=True)
    if not len(words):
        return None
    entry = readings.entry(int(words[counts.argmax()]))
    share = counts.max() / np.count_nonzero(~heads.is_inside_word)
    if entry.pos == "PROPN" and typed.islower():  # "new york" is the name, but "civil war" is not
        return entry if share > _NEARLY_ALL and pos in (None, "PROPN") else None
    return entry if share > 0.5 and pos in (None, entry.pos, word_class(entry.pos)) else None


def _entry(vocabulary: Vocabulary, spelling: str, selection: Selection, heads: _Heads, pos: str | None) -> Entry | None:
    """Only heads of one class share their totals: that of `pos`, or else the commonest."""
    runs = np.flatnonzero(heads.tokens != NO_HEAD)
    if pos:
        own_pos = vocabulary.pos[heads.words[runs]]
        has_pos = own_pos == UPOS.index(pos)
        runs = runs[has_pos if has_pos.any() or pos != "NOUN" else own_pos == PROPN]
    if not len(runs):
        return None
    frequency = len(runs) if pos else len(selection)
    classes = vocabulary.classes(heads.words[runs])
    runs = runs[classes == np.bincount(classes).argmax()]
    runs = runs[np.unique(heads.tokens[runs], return_index=True)[1]]
    usual_pos = UPOS[np.bincount(vocabulary.pos[heads.words[runs]]).argmax()]
    return Entry(NO_ROW, spelling, usual_pos, frequency, occurrences=Occurrences(selection[runs], heads.tokens[runs]))
