"""What a typed query selects: the tokens that match it, or the word of the space that it means."""

from dataclasses import dataclass

import numpy as np

from lexspace.arrays import Bools, Ints
from lexspace.corpus.tags import VERB
from lexspace.errors import LexspaceError, UnknownWordError, counted
from lexspace.notes import note
from lexspace.search.cql import is_cql, parse_cql
from lexspace.search.matching import find_matches
from lexspace.space.counted import CountSpace
from lexspace.space.lookup import Entry, Match, fold
from lexspace.space.phrases import entry_of
from lexspace.space.suffixes import read_suffix
from lexspace.space.text.parts import TextPart
from lexspace.space.text.phrases import find_phrases, has_wildcards
from lexspace.space.text.selection import Selection, places_of


@dataclass(frozen=True, eq=False)
class Found:
    selection: Selection
    is_split: Bools
    """For each run, whether only its first and last token are the word, as in "gave it up"."""
    match: Match | None = None
    """If the query was narrowed to one word of the space."""

    @classmethod
    def whole(cls, selection: Selection, match: Match | None = None) -> "Found":
        return cls(selection, np.zeros(len(selection), bool), match)


def is_pattern(query: str) -> bool:
    return is_cql(query) or has_wildcards(query)


def find_occurrences(space: CountSpace, query: str, purpose: str) -> Found:
    """As a concordance takes a query: a plain word is every token that has it as form or lemma."""
    space.kept_text(purpose)
    if not query.strip():
        raise LexspaceError("the query is empty. Give a word, a phrase or CQL.")
    tagged = [word for word in query.split()[:-1] if read_suffix(word).is_sure and not _is_word(space, word)]
    if tagged and not is_cql(query):
        raise _needs_cql(query)
    if read_suffix(query).is_sure and not _is_word(space, query):
        return _of_entry(space, find_entry(space, query))
    selection = _select(space, query)
    if is_pattern(query):
        if not len(selection) and query.endswith("?") and not is_cql(query):
            note(f"? stands for any one character. For a question mark, write: {query[:-1]}\\?")
        return Found.whole(selection)
    if len(selection):
        _note_other_occurrences(space, query, len(selection))
        return Found.whole(selection)
    # It may be a word that is never written in one piece, or have a suffix that only the space can tell from a name.
    if match := space.whole.lookup_tokens([query])[0]:
        return _of_entry(space, match) if not match.entries[0].occurrences else Found.whole(selection)
    if "|" in query:
        raise _needs_cql(query)
    if len(query.split()) == 1 and not len(_select(space.whole, query)):
        raise space.whole.unknown(query)
    _note_unknown_words(space.whole, query.split())
    return Found.whole(selection)


def find_entry(space: CountSpace, query: str) -> Match:
    """As a sketch takes a query: the word that it means, or else its matches, as one entry."""
    typed = read_suffix(query)
    if not is_pattern(typed.text) or _is_word(space, typed.text):
        return space.find_token(query)
    text = space.kept_text("a query")
    selection = _select(space, typed.text)
    if not text.files.has_trees and (selection.lengths > 1).any():
        raise LexspaceError(
            f"{space.name} has format version 1, which never stored the trees that a phrase needs. Build it again."
        )
    entry = entry_of(text, space.counts.vocabulary, typed.text, selection, typed.pos if typed.is_sure else None)
    if entry is None:
        only = " but for parts of longer names, and other parts of speech" if len(selection) else ""
        raise UnknownWordError(f"nothing in {space.name} matches {query}{only}.")
    return Match(query, (entry,))


def note_heads(entry: Entry) -> None:
    if entry.occurrences and (used := len(entry.occurrences.heads)) < entry.frequency:
        note(
            f"The collocates are those of {used:,} of the {entry.frequency:,} matches. The others have a head of "
            "another part of speech, share their head, or lie inside a longer name."
        )


def as_words(space: CountSpace, positions: Ints) -> tuple[Selection, Bools]:
    """The whole words that these tokens hold, and which of them are verbs whose particle stands apart."""
    text = space.kept_text("a word's occurrences")
    before, after = text.at(positions, TextPart.reach_at).T
    is_verb = space.whole.counts.vocabulary.pos[text.at(positions, TextPart.words_at)] == VERB
    return Selection(positions - before, before + after + 1), is_verb & (before + after > 1)


def at_heads(space: CountSpace, entry: Entry, heads: Ints) -> tuple[Selection, Bools]:
    """`as_words`, for some of an entry's heads. A phrase is more than its head's word."""
    if entry.occurrences is None or entry.occurrences.are_words:
        return as_words(space, heads)
    runs = np.searchsorted(entry.occurrences.heads, heads)
    return entry.occurrences.selection[runs], np.zeros(len(heads), bool)


def _select(space: CountSpace, query: str) -> Selection:
    text = space.kept_text("a query")
    if is_cql(query):
        return find_matches(text, parse_cql(query))
    return find_phrases(text, [query], wildcards=True)[0]


def _needs_cql(query: str) -> LexspaceError:
    return LexspaceError(f'{query!r} is taken as plain words. For alternatives or tags, write CQL: "a|an" [pos="ADJ"]')


def _is_word(space: CountSpace, spelling: str) -> bool:
    return len(space.whole.counts.vocabulary.folding_to(fold(spelling))) > 0


def _of_entry(space: CountSpace, match: Match) -> Found:
    entry = match.entries[0]
    if entry.occurrences:
        return Found.whole(entry.occurrences.selection, match)
    selection, is_split = as_words(space, places_of(space.kept_text("a query"), [entry.row]))
    return Found(selection, is_split, match)


def _note_other_occurrences(space: CountSpace, query: str, found: int) -> None:
    """A rare spelling may be a slip of the finger, and a particle verb is often written apart."""
    whole = space.whole
    entries = whole.readings.candidates([fold(query)])[0]
    whole.note_doubts([Match(query, (), readings=tuple(entries))])
    verbs = [entry for entry in entries if entry.pos == "VERB" and not entry.as_form]
    if verbs and space is whole and (verbs[0].frequency > found or " " in query):
        lines = counted(int(verbs[0].frequency), "line")
        note(f"As one word, whose parts may stand apart, {verbs[0].spelling}/VERB has {lines}.")


def _note_unknown_words(space: CountSpace, words: list[str]) -> None:
    for word, found in zip(words, find_phrases(space.kept_text("a query"), words), strict=True):
        if word.isalpha() and not len(found):
            note(str(space.unknown(word)))
