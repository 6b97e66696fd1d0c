"""Sentences as text, with a word and its collocate marked."""

from itertools import accumulate
from typing import Any, NamedTuple

import polars as pl

from lexspace.corpus.tags import VERB
from lexspace.space.counted import CountSpace
from lexspace.space.text import TextPart

SPANS = pl.List(pl.List(pl.Int64))
QUOTE_SCHEMA: dict[str, Any] = {"text": pl.String, "word_spans": SPANS, "collocate_spans": SPANS, "document": pl.String}
QUOTE = pl.Struct(QUOTE_SCHEMA)


class Quote(NamedTuple):
    """A span is [start, stop] in the characters of `text`. A verb and its particle may take two."""

    text: str
    word_spans: list[list[int]]
    collocate_spans: list[list[int]]
    document: str


def quote(space: CountSpace, part: TextPart, sentence: int, target: int, end: int | None) -> Quote:
    first, forms = part.spelt(sentence)
    starts = [0, *accumulate(map(len, forms))]

    def extent(at: int) -> tuple[int, int]:
        while at and not forms[at].strip(" "):  # a contraction is written at its first token
            at -= 1
        return starts[at], starts[at] + len(forms[at].rstrip(" "))

    def spans(token: int) -> list[list[int]]:
        word, left, right = part.word_at(token)
        apart = right - left > 1 and space.counts.vocabulary.pos[word] == VERB
        runs = [(left, left), (right, right)] if apart else [(left, right)]
        return [[extent(a - first)[0], extent(b - first)[1]] for a, b in runs]

    return Quote("".join(forms).rstrip(" "), spans(target), [] if end is None else spans(end), part.document(sentence))
