"""Sentences as text, with a word and its collocate marked."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Ints, offsets, ranges
from lexspace.space.text.parts import TextPart
from lexspace.space.text.selection import Selection
from lexspace.space.text.stored import StoredText

SPANS = pl.List(pl.List(pl.Int64))
QUOTE_SCHEMA: dict[str, Any] = {"text": pl.String, "word_spans": SPANS, "collocate_spans": SPANS, "document": pl.String}
QUOTE = pl.Struct(QUOTE_SCHEMA)


class Marks(NamedTuple):
    """One run of tokens in each sentence. Of one that is split, only the first and the last token are marked."""

    selection: Selection
    is_split: Bools

    def where(self, keep: Ints | slice) -> "Marks":
        return Marks(self.selection[keep], self.is_split[keep])


class _Spelt:
    """Runs of tokens as the corpus writes them."""

    def __init__(self, text: StoredText, starts: Ints, stops: Ints) -> None:
        self._starts, self._bounds = starts, offsets(stops - starts)
        positions = ranges(starts, stops)
        tokens = text.types.wording(text.at(positions, TextPart.types_at))
        is_last = np.zeros(len(positions), bool)
        is_last[self._bounds[1:] - 1] = True
        usual_gap = pl.Series(["", " ", "\n"])[np.where(is_last, 2, text.at(positions, TextPart.space_follows))]
        gaps = tokens["gap"].zip_with(pl.Series(~is_last) & tokens["gap"].is_not_null(), usual_gap)
        self.texts = (tokens["written"] + gaps).str.join("").str.split("\n")[0][:-1]

        self._sizes = tokens["written"].str.len_chars().to_numpy().astype(np.int64)
        self._places = offsets(self._sizes + gaps.str.len_chars().to_numpy())
        # A contraction is written at its first token.
        self._written_at = np.maximum.accumulate(np.where(self._sizes > 0, np.arange(len(positions)), 0))

    def extents(self, runs: Ints, firsts: Ints, lasts: Ints) -> Ints:
        """[start, stop] in the characters of some runs, from one position to another."""
        shift = self._bounds[runs] - self._starts[runs]
        firsts, lasts = self._written_at[firsts + shift], self._written_at[lasts + shift]
        extents = np.column_stack([self._places[firsts], self._places[lasts] + self._sizes[lasts]])
        return extents - self._places[self._bounds[runs], None]


def spell(text: StoredText, starts: Ints, stops: Ints) -> pl.Series:
    return _Spelt(text, starts, stops).texts if len(starts) else pl.Series(dtype=pl.String)


def quote(text: StoredText, words: Marks, collocates: Marks | None = None) -> pl.DataFrame:
    """The columns of QUOTE_SCHEMA. A span is [start, stop] in the characters of `text`."""
    positions = words.selection.starts
    if not len(positions):
        return pl.DataFrame(schema=QUOTE_SCHEMA)
    spelt = _Spelt(text, *text.sentences_at(positions))
    no_spans = pl.Series([[]], dtype=SPANS).new_from_index(0, len(positions))
    table = {
        "text": spelt.texts,
        "word_spans": _spans(spelt, words),
        "collocate_spans": no_spans if collocates is None else _spans(spelt, collocates),
        "document": text.documents.table["name"][text.documents.stretches_at(positions)],
    }
    return pl.DataFrame(table)


def surroundings(text: StoredText, positions: Ints, sentences: int) -> tuple[pl.Series, pl.Series]:
    """So many sentences before each position's own, and so many after, within its document."""
    documents, end = text.documents.numbers_at(positions), text.files.bounds[-1]
    starts, stops = text.sentences_at(positions)
    sides = []
    for is_before in (True, False):
        side = pl.repeat("", len(positions), eager=True)
        rows, edges = np.arange(len(positions)), starts - 1 if is_before else stops
        for _ in range(sentences):
            is_inside = (edges >= 0) & (edges < end) & (text.documents.numbers_at(edges) == documents[rows])
            rows = rows[is_inside]
            own_starts, own_stops = text.sentences_at(edges[is_inside])
            own = spell(text, own_starts, own_stops)
            side.scatter(rows, own + " " + side[rows] if is_before else side[rows] + " " + own)
            edges = own_starts - 1 if is_before else own_stops
        sides.append(side)
    return sides[0], sides[1]


def _spans(spelt: _Spelt, marks: Marks) -> pl.Series:
    runs = np.repeat(np.arange(len(marks.is_split)), 1 + marks.is_split)
    firsts, lasts = marks.selection.starts[runs], marks.selection.stops[runs] - 1
    is_second = np.diff(runs, prepend=-1) == 0
    is_first_of_two = marks.is_split[runs] & ~is_second
    extents = spelt.extents(runs, np.where(is_second, lasts, firsts), np.where(is_first_of_two, firsts, lasts))
    table = pl.DataFrame({"run": runs, "span": pl.Series(extents).arr.to_list()})
    return table.group_by("run", maintain_order=True).agg("span")["span"]
