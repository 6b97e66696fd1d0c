"""The words of a space, sorted so that lookup is a binary search in a memory map."""

import sys
from bisect import bisect_left
from dataclasses import dataclass, fields
from itertools import takewhile

import numpy as np
import polars as pl

from lexspace.arrays import Bytes, Ints, ranges
from lexspace.corpus.tags import CLASS_OF_POS, OTHER_CLASS, UPOS
from lexspace.space.lookup import Entry, fold
from lexspace.strings import from_lines, line_starts, to_lines

UNTAGGED = len(UPOS)
"""The part of speech of a word that came without one."""
_POS_NAMES = (*UPOS, None)
_CLASSES = np.array([*CLASS_OF_POS, OTHER_CLASS], np.uint8)


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Words in the order of their folded spellings."""

    spellings: Bytes
    spelling_starts: Ints
    pos: Bytes
    frequencies: Ints

    @classmethod
    def of(cls, spellings: pl.Series, pos: Bytes, frequencies: Ints) -> "Vocabulary":
        text = to_lines(spellings)
        return cls(text, line_starts(text), pos, frequencies)

    def arrays(self) -> dict[str, Ints]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __len__(self) -> int:
        return len(self.pos)

    def spelling(self, word: int) -> str:
        starts = self.spelling_starts.data
        return str(self.spellings.data[starts[word] : starts[word + 1] - 1], "utf-8", "replace")

    def spell(self, words: Ints) -> pl.Series:
        words = words.astype(np.int64)
        return from_lines(self.spellings[ranges(self.spelling_starts[words], self.spelling_starts[words + 1])])

    def tags(self, words: Ints) -> pl.Series:
        return pl.Series(_POS_NAMES, dtype=pl.String)[self.pos[words]]

    def keys(self, words: Ints) -> pl.Series:
        """Spellings with their parts of speech, as in `run/VERB`."""
        return self.spell(words) + ("/" + self.tags(words)).fill_null("")

    def unique_keys(self, words: Ints) -> list[str]:
        """Of those of these words that are spelt alike, the most frequent goes without its part of speech."""
        table = pl.DataFrame({"bare": self.spell(words), "key": self.keys(words), "frequency": self.frequencies[words]})
        is_commonest = pl.col("frequency").rank("ordinal", descending=True).over("bare") == 1
        return table.select(pl.when(is_commonest).then("bare").otherwise("key")).to_series().to_list()

    def classes(self, words: Ints | slice = slice(None)) -> Bytes:
        return _CLASSES[self.pos[words]]

    def entry(self, word: int) -> Entry:
        return Entry(word, self.spelling(word), _POS_NAMES[self.pos[word]], int(self.frequencies[word]))

    def folding_to(self, folded: str) -> list[int]:
        words = range(self._place(folded), len(self))
        return list(takewhile(lambda word: fold(self.spelling(word)) == folded, words))

    def beginning_with(self, folded: str) -> Ints:
        return np.arange(self._place(folded), self._place(folded + chr(sys.maxunicode)))

    def namesakes(self, word: int) -> list[int]:
        """The words of any part of speech that are spelt as this one is. A sketch shows them as one collocate."""
        spelling = self.spelling(word)
        return [other for other in self.folding_to(fold(spelling)) if self.spelling(other) == spelling]

    def _place(self, folded: str) -> int:
        return bisect_left(range(len(self)), folded, key=lambda word: fold(self.spelling(word)))
