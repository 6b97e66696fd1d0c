"""How good an example a sentence makes, after the ideas of GDEX (Kilgarriff et al. 2008). Lower costs are better."""

import numpy as np
import polars as pl

from lexspace.arrays import Ints, offsets, ranges
from lexspace.space.text.parts import TextPart
from lexspace.space.text.selection import Selection
from lexspace.space.text.stored import StoredText

# Costs are in tokens between a word and its collocate.
_IDEAL_TOKENS = 12
_CLUTTER_COST, _NAME_COST, _LONG_WORD_COST = 3, 2, 1
_FRAGMENT_COST = 10
_CLUTTER = r"""[\d()\[\]{}<>|/\\=*"“”:;]"""
_LONG_WORD = 13  # letters
_SENTENCE_ENDS = [".", "!", "?", "。", "！", "？", "।", "؟"]


class Readability:
    """It rates each type once, when a sentence first has it."""

    def __init__(self, text: StoredText) -> None:
        self._text = text
        self._is_rated = np.zeros(len(text.types), bool)
        self._costs = np.zeros((3, len(text.types)), np.int8)  # inside a sentence, at its start, and at its end

    def costs(self, positions: Ints) -> tuple[Ints, Ints]:
        """The cost of each position's sentence, and a number that equal sentences share."""
        starts, stops = self._text.sentences_at(positions)
        pieces = [self._of_sentences(some) for some in Selection(starts, stops - starts).in_batches()]
        costs, fingerprints = np.concatenate([np.zeros((2, 0), np.int64), *pieces], axis=1)
        return costs, fingerprints

    def _of_sentences(self, sentences: Selection) -> Ints:
        types = self._text.at(ranges(sentences.starts, sentences.stops), TextPart.types_at)
        self._rate(types)
        inside, at_start, at_end = self._costs
        bounds = offsets(sentences.lengths)
        firsts, lasts = types[bounds[:-1]], types[bounds[1:] - 1]
        wording = np.add.reduceat(inside[types], bounds[:-1], dtype=np.int64) - inside[firsts] + at_start[firsts]
        # A token too few costs twice what one too many does.
        excess = sentences.lengths - _IDEAL_TOKENS
        costs = wording + at_end[lasts] + np.where(excess > 0, excess // 2, -excess)
        fingerprints = np.add.reduceat(pl.Series(types).hash().to_numpy().view(np.int64), bounds[:-1])
        return np.stack([costs, fingerprints])

    def _rate(self, types: Ints) -> None:
        types = np.unique(types[~self._is_rated[types]])
        self._is_rated[types] = True
        form = pl.col("word")
        anywhere = _CLUTTER_COST * form.str.contains(_CLUTTER) + _LONG_WORD_COST * (form.str.len_chars() >= _LONG_WORD)
        costs = self._text.types.columns("word")[types].select(
            inside=anywhere + _NAME_COST * form.str.contains(r"^\p{Lu}"),
            at_start=anywhere + _FRAGMENT_COST * form.str.contains(r"^[\p{Ll}\p{P}]"),
            at_end=_FRAGMENT_COST * ~form.is_in(_SENTENCE_ENDS),
        )
        self._costs[:, types] = costs.to_numpy().T
