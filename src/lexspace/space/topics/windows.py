"""The content words on each side of an occurrence, within its document.

Windows are an array of occurrences by side (left, right) by distance. Where a side has too few words, it has NO_WORD.
"""

from collections.abc import Iterable

import numpy as np

from lexspace.arrays import Bools, Bytes, Ints, offsets, ranges
from lexspace.corpus.tags import ADV, NOUN
from lexspace.space.text.parts import TextPart
from lexspace.space.text.selection import Selection
from lexspace.space.text.stored import Segment, StoredText

NO_WORD = -1
_TOKENS_PER_WORD = 4  # how far to look for each content word. About every second token is one
_DIRECTIONS = np.array([-1, 1])[:, None]


def is_content(pos: Bytes) -> Bools:
    return (pos >= NOUN) & (pos <= ADV)


def windows_around(text: StoredText, pos: Bytes, selection: Selection, reach: int) -> tuple[Ints, Ints]:
    """The windows of any occurrences, and the position of each word in those. `pos` is each word's."""
    starts, stops = text.documents.extents_at(selection.starts)
    starts = np.maximum(starts, selection.starts - reach * _TOKENS_PER_WORD)
    stops = np.minimum(stops, selection.stops + reach * _TOKENS_PER_WORD)
    positions = _covered(starts, stops)
    words = text.at(positions, TextPart.held_words_at)
    is_kept = (words != NO_WORD) & is_content(pos[words])
    positions, words = np.append(positions[is_kept], NO_WORD), np.append(words[is_kept], NO_WORD)

    def places_of(edges: Ints) -> Ints:
        return np.searchsorted(positions[:-1], edges)

    nearest = np.column_stack([places_of(selection.starts) - 1, places_of(selection.stops)])
    places = nearest[:, :, None] + _DIRECTIONS * np.arange(reach)
    places[(places < places_of(starts)[:, None, None]) | (places >= places_of(stops)[:, None, None])] = -1
    return words[places], positions[places]


def _covered(starts: Ints, stops: Ints) -> Ints:
    """The positions in any of these ranges, in order and each once."""
    order = np.argsort(starts)
    starts, stops = starts[order], np.maximum.accumulate(stops[order])
    return ranges(np.maximum(starts, np.append(0, stops[:-1])), stops)


class ContentStream:
    """For very many windows: content words in a row, with a window's width of NO_WORD between documents."""

    def __init__(self, texts: Iterable[tuple[Ints, Ints]], reach: int) -> None:
        """Each of `texts` is some words, and the places among them where a new document begins."""
        gap = np.full(reach, NO_WORD, np.int32)
        pieces = [np.insert(words, np.repeat(breaks, reach), NO_WORD) for words, breaks in texts]
        self.words = np.concatenate([gap, *pieces, gap], dtype=np.int32)
        self._steps = _DIRECTIONS * np.arange(1, reach + 1)

    def windows(self, places: Ints) -> Ints:
        return self.words.take(places[:, None, None] + self._steps)

    def places_by_word(self, size: int) -> tuple[Ints, Ints]:
        """The places of one word after those of another, and where each word's start. `size` is the vocabulary's."""
        keys = self.words.astype(np.int64) << 32
        keys |= np.arange(len(keys))
        keys.sort()
        counts = np.bincount(self.words + 1, minlength=size + 1)
        return keys.astype(np.int32), offsets(counts)[1:]


def content_of(text: StoredText, pos: Bytes, segment: Segment) -> tuple[Ints, Ints]:
    """A segment as one of a `ContentStream`'s texts."""
    part = segment.part
    tokens = segment.tokens(part.has_word(is_content(pos.take(part.words))))
    own_tokens = segment.tokens(np.ones(len(part), bool))
    openings = text.documents.openings - segment.shift
    openings = openings[(openings >= own_tokens[0]) & (openings <= own_tokens[-1])]
    return part.words_at(tokens), np.unique(np.searchsorted(tokens, openings))
