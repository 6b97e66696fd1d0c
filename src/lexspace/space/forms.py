"""The forms that are not spelt like their lemma. They take a typed "went" to *go*."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexspace.arrays import Ints
from lexspace.space.lookup import folded
from lexspace.space.spellings import SortedSpellings
from lexspace.strings import line_starts, to_lines

NOT_INFLECTED = -1
_FILES = ("forms", "form_starts", "form_words", "form_counts")


@dataclass(frozen=True, eq=False)
class Forms(SortedSpellings):
    """A row for each folded form and each word that has it, with the number of such tokens."""

    words: Ints
    counts: Ints

    @classmethod
    def of(cls, forms: pl.Series, lemmas: pl.Series, words: Ints, counts: Ints) -> tuple["Forms", Ints]:
        """From a table of types. Also returns each type's row, or NOT_INFLECTED."""
        types = pl.DataFrame({"form": forms, "lemma": lemmas, "word": words, "count": counts}).with_row_index("type")
        types = types.filter(pl.col("form") != pl.col("lemma"), pl.col("count") > 0)
        types = types.with_columns(folded(pl.col("form", "lemma"))).filter(pl.col("form") != pl.col("lemma"))
        table = types.group_by("form", "word").agg(pl.col("count").sum(), "type").sort("form", "word")

        members = table.with_row_index("row").explode("type").drop_nulls()
        rows = np.full(len(forms), NOT_INFLECTED, np.int32)
        rows[members["type"].to_numpy()] = members["row"].to_numpy()
        text = to_lines(table["form"])
        return cls(text, line_starts(text), table["word"].to_numpy(), table["count"].to_numpy()), rows

    @classmethod
    def stored(cls, array: Callable[[str], Ints]) -> "Forms":
        return cls(*map(array, _FILES))

    def arrays(self) -> dict[str, Ints]:
        return dict(zip(_FILES, (self.spellings, self.spelling_starts, self.words, self.counts), strict=True))
