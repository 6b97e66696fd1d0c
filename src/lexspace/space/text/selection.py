"""Occurrences in a stored corpus, however they were chosen: their heads, and the arcs from those."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Bytes, Ints, batches, offsets, ranges
from lexspace.corpus.tags import ADV, NOUN, PUNCT
from lexspace.errors import LexspaceError
from lexspace.space.text.parts import Arcs, TextPart
from lexspace.space.text.stored import Segment, StoredText

MOST_MATCHES = 200_000_000
NO_HEAD = -1
_TOKENS_AT_A_TIME = 1 << 20


@dataclass(frozen=True, eq=False)
class Selection:
    """Runs of tokens, each within a sentence, in the order of the corpus."""

    starts: Ints
    lengths: Ints

    @classmethod
    def joined(cls, pieces: Iterable[tuple[Ints, Ints]]) -> "Selection":
        """From the starts and lengths in one segment after another."""
        starts, lengths, size = [np.zeros(0, np.int64)], [np.zeros(0, np.int16)], 0
        for own_starts, own_lengths in pieces:
            size += len(own_starts)
            if size > MOST_MATCHES:
                raise LexspaceError(f"there are more than {MOST_MATCHES:,} matches, which is the limit. Ask for less.")
            starts.append(own_starts)
            lengths.append(own_lengths.astype(np.int16))
        return cls(np.concatenate(starts), np.concatenate(lengths))

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, keep: Bools | Ints | slice) -> "Selection":
        return Selection(self.starts[keep], self.lengths[keep])

    @property
    def stops(self) -> Ints:
        return self.starts + self.lengths

    def in_batches(self) -> Iterator["Selection"]:
        """Of about a million tokens each."""
        cuts = batches(self.lengths, _TOKENS_AT_A_TIME).tolist()
        return (self[start:stop] for start, stop in pairwise(cuts))


def places_of(text: StoredText, words: Sequence[int]) -> Ints:
    """The positions of the tokens that hold one of these words."""

    def places(segment: Segment) -> Ints:
        return segment.tokens(segment.part.has_word(np.isin(segment.part.words, words))) + segment.shift

    return np.concatenate(list(text.scan(places)))


def heads_of(text: StoredText, selection: Selection, pos: Bytes) -> Ints:
    """The token that stands for each run, or NO_HEAD if all of it lies inside a longer name. `pos` is each word's.

    That is the content word that is highest in the run's own tree: *charge* in "in charge of". Of equals, the last.
    """
    heads = [_heads(text, some, pos) for some in selection.in_batches()]
    return np.concatenate([np.zeros(0, np.int64), *heads])


def _heads(text: StoredText, selection: Selection, pos: Bytes) -> Ints:
    tokens = ranges(selection.starts, selection.stops)
    runs = np.repeat(np.arange(len(selection)), selection.lengths)
    own_pos = pos[text.at(tokens, TextPart.words_at)]
    table = pl.DataFrame(
        {
            "run": runs,
            "token": tokens,
            "holds_word": text.at(tokens, TextPart.holds_word),
            "is_content": (own_pos >= NOUN) & (own_pos <= ADV),
            "is_word": own_pos != PUNCT,
            "height": -_depths(text, selection, tokens, runs),
        }
    )
    ranked = table.filter("holds_word").sort("run", "is_content", "is_word", "height", "token")
    best = ranked.filter(pl.col("run").is_last_distinct())
    heads = np.full(len(selection), NO_HEAD)
    heads[best["run"].to_numpy()] = best["token"].to_numpy()
    return heads


def _depths(text: StoredText, selection: Selection, tokens: Ints, runs: Ints) -> Ints:
    """How many of each token's ancestors lie within its run, before the first that does not."""
    depths = np.zeros(len(tokens), np.int64)
    if len(tokens) == len(selection):
        return depths
    steps = text.at(tokens, TextPart.head_offsets_at)
    above = np.arange(len(tokens)) + steps
    bounds = offsets(selection.lengths)
    stays_inside = (steps != 0) & (above >= bounds[runs]) & (above < bounds[runs + 1])
    climbers = reached = np.flatnonzero(stays_inside)
    while len(climbers):
        depths[climbers] += 1
        reached = above[reached]
        climbers, reached = climbers[stays_inside[reached]], reached[stays_inside[reached]]
    return depths


def arcs_from(
    text: StoredText, selection: Selection, heads: Ints, relations: Bools | None = None
) -> Iterator[tuple[Ints, Arcs]]:
    """The arcs that lead from each run's head out of the run, segment by segment, with the run that each is from."""
    for segment, own in text.by_part(heads):
        part, runs = segment.part, np.arange(len(heads))[own]
        tokens = heads[runs] - segment.shift
        is_head = np.zeros(len(part), bool)
        is_head[tokens] = True
        arcs = segment.arcs(np.unique(part.types["word"][part.own_types_at(tokens)]), relations)
        arcs = in_corpus_order(arcs.where(is_head[arcs.targets]), segment)

        firsts, stops = (np.searchsorted(arcs.targets, heads[runs], side) for side in ("left", "right"))
        arcs, runs = arcs.where(ranges(firsts, stops)), np.repeat(runs, stops - firsts)
        beyond_start = arcs.ends - selection.starts[runs]
        leads_out = (beyond_start < 0) | (beyond_start >= selection.lengths[runs])
        leads_out |= arcs.ends == arcs.targets  # a verb's pattern
        yield runs[leads_out], arcs.where(leads_out)


def in_corpus_order(arcs: Arcs, segment: Segment) -> Arcs:
    """A segment's arcs, between positions."""
    arcs = arcs.where(np.lexsort((arcs.ends, arcs.relations, arcs.targets)))
    return arcs._replace(targets=arcs.targets + segment.shift, ends=arcs.ends + segment.shift)
