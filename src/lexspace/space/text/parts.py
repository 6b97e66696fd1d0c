"""About a million tokens of the stored corpus, with the arcs that were counted between them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from lexspace.arrays import Bools, Bytes, Ints, ranges
from lexspace.space.storage import Store

TYPE = np.dtype([("word", "<i4"), ("before", "<i2"), ("after", "<i2")])
"""A part's own kind of token: its word, and how far that word reaches if it is a joined one."""
LINK = np.dtype([("offset", "<i2"), ("label", "<u2")])
"""The way from a token to its head, under a label; or from an arc's target to its end, under a relation."""

# A token is its type, and below that two bits.
_SPACE_FOLLOWS, _ABSORBED, _TYPE_SHIFT = 1, 2, 2
_VARIANTS = 1 << _TYPE_SHIFT
_FEW_TYPES = 6  # to compare with each is quicker than to look every token up
_TOKENS_AT_A_TIME = 1 << 17  # NumPy widens indices before it uses them, and so many stay in the processor's cache


def pack_tokens(types: Ints, absorbed: Bools, space_follows: Bytes) -> Ints:
    tokens = (types << _TYPE_SHIFT) | space_follows
    tokens[absorbed] |= _ABSORBED
    return tokens


class Arcs(NamedTuple):
    """Occurrences of contexts. Relations and collocates have the space's numbers."""

    targets: Ints
    ends: Ints
    relations: Ints
    collocates: Ints

    @classmethod
    def concatenated(cls, pieces: Iterable["Arcs"]) -> "Arcs":
        return cls(*map(np.concatenate, zip(np.zeros((4, 0), np.int64), *pieces, strict=True)))

    def where(self, keep: Bools | Ints) -> "Arcs":
        return Arcs(*(column[keep] for column in self))


class MappedArray:
    """One of a part's files, mapped on first use."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, part: "TextPart", owner: type) -> Ints:
        return vars(part).setdefault(self.name, part.store.array(f"{part.folder}/{self.name}"))


class TextPart:
    """It numbers its tokens, types, words and relations by itself. Its methods answer in the space's numbers."""

    tokens = MappedArray()
    types = MappedArray()
    sentences = MappedArray()
    attachments = MappedArray()
    attachment_links = MappedArray()
    arc_starts = MappedArray()
    arc_ends = MappedArray()
    arc_kinds = MappedArray()
    arc_links = MappedArray()
    # From its own numbers to the space's.
    type_numbers = MappedArray()
    words = MappedArray()
    labels = MappedArray()
    relations = MappedArray()

    def __init__(self, store: Store, number: int, arrays: Mapping[str, Ints] | None = None) -> None:
        """`arrays` stand in for files."""
        self.store, self.folder = store, f"text/{number}"
        vars(self).update(arrays or {})

    def __len__(self) -> int:
        return len(self.tokens)

    def own_types_at(self, tokens: Ints) -> Ints:
        return self.tokens.take(tokens) >> _TYPE_SHIFT

    def types_at(self, tokens: Ints) -> Ints:
        """Rows of the space's table of types."""
        return self.type_numbers.take(self.own_types_at(tokens))

    def words_at(self, tokens: Ints) -> Ints:
        """The word that each token holds. One that is absorbed into a joined word holds none of its own."""
        return self.words.take(self.types["word"][self.own_types_at(tokens)])

    def held_words_at(self, tokens: Ints) -> Ints:
        """`words_at`, with -1 for a token that is absorbed."""
        return np.where(self.holds_word(tokens), self.words_at(tokens), -1)

    def holds_word(self, tokens: Ints) -> Bools:
        return self.tokens.take(tokens) & _ABSORBED == 0

    def space_follows(self, tokens: Ints) -> Bools:
        return self.tokens.take(tokens) & _SPACE_FOLLOWS != 0

    def reach_at(self, tokens: Ints) -> Ints:
        """How many tokens each token's word reaches before it, and how many after."""
        types = self.types.take(self.own_types_at(tokens))
        return np.column_stack([types["before"], types["after"]])

    def labels_at(self, tokens: Ints) -> Ints:
        return self.labels[self.attachment_links["label"]].take(self.attachments.take(tokens))

    def head_offsets_at(self, tokens: Ints) -> Ints:
        """From each token to its head. 0 for a root, and without a parse."""
        return self.attachment_links["offset"][self.attachments.take(tokens)]

    def sentence_at(self, tokens: Ints) -> Ints:
        """How many tokens each token's sentence reaches before it, and how many after."""
        sentences = np.searchsorted(self.sentences, tokens.astype(self.sentences.dtype), "right")
        return np.column_stack([tokens - self.sentences[sentences - 1], self.sentences[sentences] - 1 - tokens])

    def sentence_openings(self) -> Bools:
        """For each token, and for the place after the last, whether a new sentence begins there."""
        opens = np.zeros(len(self) + 1, bool)
        opens[self.sentences] = True
        return opens

    def has_type(self, is_wanted: Bools) -> Bools | None:
        """Which tokens have one of these types of the space. None if no token has."""
        is_own = is_wanted.take(self.type_numbers)
        return self._has_own_type(is_own) if is_own.any() else None

    def has_word(self, is_wanted: Bools) -> Bools | None:
        """Which tokens hold one of these of the part's own words. None if no token does."""
        if not is_wanted.any():
            return None
        is_own = np.zeros((len(self.types), _VARIANTS), bool)
        is_own[:, :_ABSORBED] = is_wanted.take(self.types["word"])[:, None]
        return _spread(is_own.ravel(), self.tokens)

    def has_label(self, is_wanted: Bools) -> Bools:
        return _spread(is_wanted[self.labels[self.attachment_links["label"]]], self.attachments)

    def count_types(self, chosen: Bools | None) -> Ints:
        """For each of its own types, how many of the chosen tokens have it and hold a word."""
        tokens = self.tokens if chosen is None else self.tokens[chosen]
        return np.bincount(tokens >> 1, minlength=2 * len(self.types))[::2]  # the odd places count the absorbed

    def arcs_of(self, own_words: Ints) -> Ints:
        """The places of all arcs from these of the part's own words."""
        return ranges(self.arc_starts[own_words], self.arc_starts[own_words + 1])

    def arcs_into(self, is_end: Bools, is_source: Bools) -> Ints:
        """The places of the arcs that end in one of these tokens, and come from one of these of its own words."""
        return np.flatnonzero(_spread(is_end, self.arc_ends) & np.repeat(is_source, np.diff(self.arc_starts)))

    def arc_links_at(self, places: Ints) -> Ints:
        return self.arc_links.take(self.arc_kinds.take(places))

    def arc_relations(self, places: Ints) -> Ints:
        return self.relations.take(self.arc_links_at(places)["label"])

    def arcs_at(self, places: Ints) -> Arcs:
        ends, links = self.arc_ends.take(places).astype(np.int64), self.arc_links_at(places)
        relations = self.relations.take(links["label"])
        return Arcs(ends - links["offset"], ends, relations, self.words_at(ends).astype(np.int64))

    def _has_own_type(self, is_wanted: Bools) -> Bools:
        wanted = np.flatnonzero(is_wanted).tolist() if np.count_nonzero(is_wanted) <= _FEW_TYPES else None
        if wanted is None:
            return _spread(np.repeat(is_wanted, _VARIANTS), self.tokens)
        has_type = np.zeros(len(self), bool)
        for start in range(0, len(self), _TOKENS_AT_A_TIME):
            some = slice(start, start + _TOKENS_AT_A_TIME)
            types = self.tokens[some] >> _TYPE_SHIFT
            for own in wanted:
                has_type[some] |= types == own
        return has_type


def _spread(table: Bools, numbers: Ints) -> Bools:
    """`table[numbers]`, for a whole part."""
    values = np.empty(len(numbers), bool)
    for start in range(0, len(numbers), _TOKENS_AT_A_TIME):
        some = slice(start, start + _TOKENS_AT_A_TIME)
        table.take(numbers[some], out=values[some], mode="wrap")  # the mode that neither checks nor buffers
    return values
