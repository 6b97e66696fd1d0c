"""The stored corpus as a whole, or a part of it that metadata has chosen. A *position* counts tokens from its start."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Ints, offsets
from lexspace.space.storage import Store
from lexspace.space.text.documents import DOCUMENTS_FILE, Documents
from lexspace.space.text.parts import Arcs, TextPart
from lexspace.space.text.types import TYPES_FILE, TypeTable

Outcome = TypeVar("Outcome")

# An open part holds up to 13 file descriptors, and a large corpus has thousands of parts.
_MOST_OPEN_PARTS = 100
_OPEN_PARTS = min(os.sysconf("SC_OPEN_MAX") // 50, _MOST_OPEN_PARTS) if hasattr(os, "sysconf") else _MOST_OPEN_PARTS
_THREADS = min(os.cpu_count() or 1, 6)  # more would wait for each other, and for memory


class PartRange(NamedTuple):
    """As the manifest lists them, in the order of the corpus."""

    part: int
    first: int
    stop: int


class TextFiles:
    """The files of a stored corpus."""

    has_trees = True

    def __init__(self, store: Store) -> None:
        self.store = store
        self.ranges = [PartRange(*own) for own in store.facts["text"]["segments"]]
        self.bounds = offsets(np.array([own.stop - own.first for own in self.ranges]))
        self._open_parts: dict[int, TextPart] = {}

    def part(self, number: int) -> TextPart:
        if number in self._open_parts:
            return self._open_parts[number]
        part = self._open(number)
        if len(self._open_parts) < _OPEN_PARTS:
            self._open_parts[number] = part
        return part

    @cached_property
    def types(self) -> TypeTable:
        return TypeTable(lambda columns: self.store.table(TYPES_FILE, columns))

    @cached_property
    def documents(self) -> Documents:
        return Documents(self.store.table(DOCUMENTS_FILE), int(self.bounds[-1]))

    @cached_property
    def labels(self) -> pl.Series:
        return pl.Series(self.store.facts["text"]["labels"], dtype=pl.String)

    def check_attribute(self, attribute: str) -> None:
        """Refuse a question about something of the tokens' that was not stored."""

    def _open(self, number: int) -> TextPart:
        return TextPart(self.store, number)


@dataclass(frozen=True, eq=False)
class Segment:
    """Those tokens of one part that are chosen, and follow each other in the corpus."""

    part: TextPart
    shift: int  # from a token to its position
    chosen: Bools | None  # None: all of the part

    def tokens(self, is_wanted: Bools | None) -> Ints:
        """The chosen ones among these. None stands for no token, as in `TextPart.has_type`."""
        if is_wanted is None:
            return np.zeros(0, np.int64)
        return np.flatnonzero(is_wanted if self.chosen is None else is_wanted & self.chosen)

    def arcs(self, own_words: Ints, relations: Bools | None = None) -> Arcs:
        """The chosen arcs from these of the part's own words, in no order."""
        if not len(own_words):  # the part's other files need not be opened
            return Arcs.concatenated([])
        places = self.part.arcs_of(own_words)
        if relations is not None:
            places = places[relations.take(self.part.arc_relations(places))]
        if self.chosen is not None:
            places = places[self.chosen.take(self.part.arc_ends.take(places))]
        return self.part.arcs_at(places)


class StoredText:
    """`stretches` chooses among the rows of the table of documents. Scans see only those; positions stay the same."""

    def __init__(self, files: TextFiles, stretches: Bools | None = None) -> None:
        self.files, self.stretches = files, stretches
        if stretches is None:
            self._starts, self._stops = files.bounds[:1], files.bounds[-1:]
        else:
            self._starts, self._stops = files.documents.starts[stretches], files.documents.stops[stretches]
        self._tokens_before = offsets(self._stops - self._starts)
        self.tokens = int(self._tokens_before[-1])

    @property
    def types(self) -> TypeTable:
        return self.files.types

    @property
    def documents(self) -> Documents:
        return self.files.documents

    def ranks(self, positions: Ints) -> Ints:
        """How many chosen tokens come before each of these chosen ones."""
        ranges = np.searchsorted(self._starts, positions, "right") - 1
        return self._tokens_before[ranges] + positions - self._starts[ranges]

    def segments(self) -> Iterator[Segment]:
        return map(self._segment, self._filled_ranges)

    def scan(self, function: Callable[[Segment], Outcome]) -> Iterator[Outcome]:
        """Map a function over the segments, on several cores. The outcomes come in the order of the corpus."""
        if len(self._filled_ranges) <= 1:
            yield from map(function, self.segments())
            return
        pool = ThreadPoolExecutor(_THREADS)
        try:
            yield from pool.map(lambda number: function(self._segment(number)), self._filled_ranges)
        finally:
            pool.shutdown(cancel_futures=True)

    def total(self, count: Callable[["StoredText"], Ints], in_all: Ints) -> Ints:
        """A count in the chosen text, given that in the whole corpus. If the rest is shorter, that is counted."""
        if self.stretches is None or 2 * self.tokens <= self.files.bounds[-1]:
            return count(self)
        return in_all - count(StoredText(self.files, ~self.stretches))

    def by_part(self, positions: Ints) -> Iterator[tuple[Segment, Ints | slice]]:
        """Each segment that holds some of these positions, and which of them it holds."""
        is_sorted = (positions[1:] >= positions[:-1]).all()
        order = None if is_sorted else np.argsort(positions, kind="stable")
        cuts = np.searchsorted(positions, self.files.bounds, sorter=order)
        for number in np.flatnonzero(np.diff(cuts)).tolist():
            own = slice(cuts[number], cuts[number + 1])
            part, first, _ = self.files.ranges[number]
            segment = Segment(self.files.part(part), int(self.files.bounds[number]) - first, None)
            yield segment, own if order is None else order[own]

    def at(self, positions: Ints, ask: Callable[[TextPart, Ints], Ints]) -> Ints:
        """What a method of `TextPart` says of each of these positions."""
        nothing = ask(self.files.part(self.files.ranges[0].part), positions[:0])
        answers = np.empty((len(positions), *nothing.shape[1:]), nothing.dtype)
        for segment, own in self.by_part(positions):
            answers[own] = ask(segment.part, positions[own] - segment.shift)
        return answers

    def sentences_at(self, positions: Ints) -> tuple[Ints, Ints]:
        """Where the sentence of each position starts, and where it stops."""
        reach = self.at(positions, TextPart.sentence_at)
        return positions - reach[:, 0], positions + reach[:, 1] + 1

    @cached_property
    def _filled_ranges(self) -> list[int]:
        bounds = self.files.bounds
        begun = np.searchsorted(self._starts, bounds[1:])
        ended = np.searchsorted(self._stops, bounds[:-1], "right")
        return np.flatnonzero(begun > ended).tolist()

    def _segment(self, number: int) -> Segment:
        part_number, first, _ = self.files.ranges[number]
        part = self.files.part(part_number)
        start, stop = self.files.bounds[number : number + 2].tolist()
        own = slice(np.searchsorted(self._stops, start, "right"), np.searchsorted(self._starts, stop))
        edges = np.column_stack([self._starts[own], self._stops[own]]).ravel().clip(start, stop) - (start - first)
        lengths = np.diff(edges, prepend=0, append=len(part))  # of runs that are left out and chosen by turns
        if not lengths[::2].any():
            return Segment(part, start - first, None)
        return Segment(part, start - first, np.repeat(np.arange(len(lengths)) % 2 == 1, lengths))
