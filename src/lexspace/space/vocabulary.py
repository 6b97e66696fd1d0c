"""The words of a space."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexspace.arrays import Bytes, Ints
from lexspace.corpus.tags import CLASS_OF_POS, OTHER_CLASS, UPOS
from lexspace.space.lookup import Entry, fold
from lexspace.space.spellings import SortedSpellings
from lexspace.strings import line_starts, to_lines

UNTAGGED = len(UPOS)
"""The part of speech of a word that came without one."""
_FILES = ("spellings", "spelling_starts", "pos", "frequencies")
_POS_NAMES = (*UPOS, None)
CLASSES = np.array([*CLASS_OF_POS, OTHER_CLASS], np.uint8)


def class_of(pos: str | None) -> int:
    return int(CLASSES[_POS_NAMES.index(pos)])


@dataclass(frozen=True, eq=False)
class Vocabulary(SortedSpellings):
    """Words in the order of their folded spellings."""

    pos: Bytes
    frequencies: Ints

    @classmethod
    def of(cls, spellings: pl.Series, pos: Bytes, frequencies: Ints) -> "Vocabulary":
        text = to_lines(spellings)
        return cls(text, line_starts(text), pos, frequencies)

    @classmethod
    def stored(cls, array: Callable[[str], Ints]) -> "Vocabulary":
        return cls(*map(array, _FILES))

    def arrays(self) -> dict[str, Ints]:
        return {name: getattr(self, name) for name in _FILES}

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
        return CLASSES[self.pos[words]]

    def entry(self, word: int) -> Entry:
        return Entry(word, self.spelling(word), _POS_NAMES[self.pos[word]], int(self.frequencies[word]))

    def namesakes(self, word: int) -> list[int]:
        """The words of any part of speech that are spelt as this one is. A sketch shows them as one collocate."""
        spelling = self.spelling(word)
        return [other for other in self.folding_to(fold(spelling)) if self.spelling(other) == spelling]
