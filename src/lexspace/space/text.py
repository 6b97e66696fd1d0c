"""The corpus text that a space keeps, and the way from a word or a count to its sentences."""

import json
import os
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Bytes, Ints, ranges
from lexspace.contexts.arcs import collocate_of, relation_of, target_of
from lexspace.space.storage import Store

TYPE = np.dtype([("word", "<i4"), ("start", "<i4"), ("stop", "<i4"), ("before", "<i2"), ("after", "<i2")])
"""A distinct token: its word, its form's place in `forms`, and how far its word reaches if it is a joined one."""
DOCUMENT_SCHEMA: dict[str, Any] = {
    "sentence": pl.Int32,
    "first_file": pl.Boolean,
    "number": pl.Int64,
    "metadata": pl.String,
}

# A token is its type, and below that two bits.
_SPACE_FOLLOWS, _ABSORBED, _TYPE_SHIFT = 1, 2, 2

# An open part holds up to nine file descriptors, and a large corpus has thousands of parts.
_MOST_OPEN_PARTS = 100
_OPEN_PARTS = min(os.sysconf("SC_OPEN_MAX") // 40, _MOST_OPEN_PARTS) if hasattr(os, "sysconf") else _MOST_OPEN_PARTS


def pack_tokens(types: Ints, absorbed: Bools, space_follows: Bytes) -> Ints:
    tokens = (types << _TYPE_SHIFT) | space_follows
    tokens[absorbed] |= _ABSORBED
    return tokens


class Segment(NamedTuple):
    """A range of a part's tokens."""

    part: int
    first: int
    stop: int


class Occurrences(NamedTuple):
    """Arcs from one word, in corpus order."""

    targets: Ints  # tokens
    ends: Ints
    relations: Ints  # as the space numbers them, as are the collocates
    collocates: Ints


class WordArcs(NamedTuple):
    table: pl.DataFrame
    """relation, collocate, document and token. The last two are counted through the whole corpus."""
    documents: int
    tokens: int


class _Array:
    """A part's array, mapped on first use."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, part: "TextPart", owner: type) -> Ints:
        return vars(part).setdefault(self.name, part.store.array(f"{part.folder}/{self.name}"))


class TextPart:
    """About a million tokens, with their own numbering of words and relations."""

    tokens = _Array()
    types = _Array()
    forms = _Array()
    sentences = _Array()
    arcs = _Array()
    arc_starts = _Array()
    document_starts = _Array()
    words = _Array()
    relations = _Array()

    def __init__(self, store: Store, number: int) -> None:
        self.store, self.number, self.folder = store, number, f"text/{number}"
        self._documents_before = store.facts["text"]["documents_before"][number]

    def occurrences(self, word: int, first: int, stop: int, relations: Ints | None = None) -> Occurrences:
        spellings = np.flatnonzero(self.words == word)
        if not len(spellings):  # the part's other files need not be opened
            return Occurrences(*np.zeros((4, 0), np.int64))
        arcs = self.arcs[ranges(self.arc_starts[spellings], self.arc_starts[spellings + 1])]
        keep = (target_of(arcs) >= first) & (target_of(arcs) < stop)
        if relations is not None:
            keep &= np.isin(self.relations, relations, kind="table")[relation_of(arcs)]
        arcs = np.sort(arcs[keep])
        ends = collocate_of(arcs)
        return Occurrences(
            targets=target_of(arcs),
            ends=ends,
            relations=self.relations[relation_of(arcs)].astype(np.int64),
            collocates=self.words[self.types["word"][self.tokens[ends] >> _TYPE_SHIFT]].astype(np.int64),
        )

    def places(self, word: int, first: int, stop: int) -> Ints:
        """The tokens that are this word."""
        is_spelling = self.words == word
        if not is_spelling.any():
            return np.zeros(0, np.int64)
        tokens = self.tokens[first:stop]
        found = np.flatnonzero(is_spelling[self.types["word"]][tokens >> _TYPE_SHIFT])
        return first + found[(tokens[found] & _ABSORBED) == 0]

    def sentence_of(self, tokens: Ints) -> Ints:
        return np.searchsorted(self.sentences, tokens.astype(self.sentences.dtype), "right") - 1

    def spelt(self, sentence: int) -> tuple[int, list[str]]:
        """A sentence's first token, and its forms, each with the space that follows it."""
        first, stop = self.sentences[sentence : sentence + 2].tolist()
        tokens, text = self.tokens[first:stop], self.forms.data
        types = self.types[tokens >> _TYPE_SHIFT]
        forms = []
        for token, start, end in zip(tokens.tolist(), types["start"].tolist(), types["stop"].tolist(), strict=True):
            form = str(text[start:end], "utf-8", "replace")
            forms.append(f"{form} " if token & _SPACE_FOLLOWS else form)
        return first, forms

    def word_at(self, token: int) -> tuple[int, int, int]:
        """The word that a token holds, and that word's first and last token."""
        word, _, _, before, after = self.types[self.tokens[token] >> _TYPE_SHIFT].item()
        return int(self.words[word]), token - before, token + after

    def document(self, sentence: int) -> str:
        """The name of a sentence's document. One without an id is named by its place in its file."""
        at = int(np.searchsorted(self._documents["sentence"].to_numpy(), sentence, "right")) - 1
        _, is_in_first_file, number, text = self._documents.row(at)
        metadata = json.loads(text)
        if metadata.get("id"):
            return metadata["id"]
        if is_in_first_file:
            number += self._documents_before
        return f"{metadata['file']} #{number}" if number > 1 else metadata["file"]

    @cached_property
    def _documents(self) -> pl.DataFrame:
        with self.store.opened(f"{self.folder}/documents.parquet") as file:
            return pl.read_parquet(file.read())


class StoredText:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._parts: dict[int, TextPart] = {}

    def part(self, number: int) -> TextPart:
        part = self._parts.get(number) or TextPart(self._store, number)
        if len(self._parts) < _OPEN_PARTS:
            self._parts[number] = part
        return part

    def segments(self) -> Iterator[tuple[TextPart, int, int]]:
        """Ranges of tokens that make up the corpus, in order."""
        return ((self.part(number), first, stop) for number, first, stop in self._store.facts["text"]["segments"])

    def arcs_of(self, word: int) -> WordArcs:
        tables = []
        documents = tokens = 0
        for part, first, stop in self.segments():
            arcs, starts = part.occurrences(word, first, stop), part.document_starts
            starts = np.unique(starts[(starts >= first) & (starts < stop)])
            table = {
                "relation": arcs.relations,
                "collocate": arcs.collocates,
                "document": documents + np.searchsorted(starts, arcs.targets, "right"),
                "token": tokens + arcs.targets - first,
            }
            tables.append(pl.DataFrame(table))
            documents += len(starts)
            tokens += stop - first
        return WordArcs(pl.concat(tables), documents, tokens)
