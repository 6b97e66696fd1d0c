"""The occurrences behind a count: those of a word in one relation, or with one collocate."""

import numpy as np

from lexspace.arrays import Bools, Ints
from lexspace.corpus.tags import word_class
from lexspace.errors import UnknownWordError
from lexspace.lexicon.collocates import collocate_words
from lexspace.notes import note
from lexspace.space.counted import CountSpace
from lexspace.space.lookup import Entry, Match, fold
from lexspace.space.suffixes import read_suffix
from lexspace.space.text.parts import Arcs


def collocations(
    space: CountSpace, match: Match, relation: str | None, collocate: str | None
) -> tuple[Arcs, dict[str, str]]:
    """The arcs, in the order of the corpus; and the collocate's spelling, if that is not the one typed."""
    entry = match.entries[0]
    if not entry.has_contexts:
        raise UnknownWordError(space.without_contexts(match))
    ends, approximate = None, {}
    if collocate:
        meant = _find_collocate(space, entry, collocate)
        ends = np.array([own.row for own in meant.entries], np.int64)
        if meant.approximate:
            approximate[collocate] = meant.entries[0].spelling
    chosen = space.counts.relation_or_group(relation or None)
    arcs = _arcs(space, entry, chosen, ends)
    if not len(arcs.targets) and not entry.occurrences:
        _note_other_readings(space, match, chosen, ends)
    return arcs, approximate


def _arcs(space: CountSpace, entry: Entry, chosen: Bools, ends: Ints | None) -> Arcs:
    pieces = space.arcs_of(entry, chosen)
    if ends is not None:
        pieces = (arcs.where(np.isin(arcs.collocates, ends)) for arcs in pieces)
    return Arcs.concatenated(pieces)


def _note_other_readings(space: CountSpace, match: Match, chosen: Bools, ends: Ints | None) -> None:
    """The lines that were meant may be those of the same spelling in another part of speech."""
    others = []
    for entry in match.readings:
        if entry.has_contexts and (count := len(_arcs(space, entry, chosen, ends).targets)):
            others.append(f"{count:,} as {entry.spelling}/{entry.pos}")
    if others:
        note(f"There are none as {match.entries[0].spelling}/{match.entries[0].pos}, but {', '.join(others)}.")


def _find_collocate(space: CountSpace, word: Entry, collocate: str) -> Match:
    """The words that a collocate stands for: one spelling, in any part of speech unless it names one."""
    spelling, pos = collocate, None
    if not space.whole.readings.candidates([fold(collocate)])[0]:
        _, spelling, pos, _ = read_suffix(collocate)
    if not space.whole.readings.candidates([fold(spelling)])[0]:
        raise space.whole.unknown(collocate)
    entries = space.readings.candidates([fold(spelling)])[0]
    if pos:
        exactly = [entry for entry in entries if entry.pos == pos]
        entries = exactly or [entry for entry in entries if word_class(entry.pos) == pos]
    if not entries:
        return Match(collocate, ())
    present = collocate_words(space, word)

    def merit(entry: Entry) -> tuple[bool, bool, float]:
        """The spelling that a sketch shows comes first. A slip that is no collocate yields to the word of that form."""
        is_present = entry.row in present
        is_exact = entry.spelling == spelling and (is_present or not entry.is_slip)
        return is_exact, is_present, entry.tokens

    best = max(entries, key=merit)
    meant = tuple(
        entry for entry in space.readings.candidates([fold(best.spelling)])[0] if entry.spelling == best.spelling
    )
    meant = tuple(entry for entry in meant if not pos or entry.row in [own.row for own in entries])
    is_that_common_word = pos == best.pos and pos != "PROPN" and not best.as_form  # its case variants are one word
    return Match(collocate, meant, approximate=best.spelling != spelling and not is_that_common_word)
