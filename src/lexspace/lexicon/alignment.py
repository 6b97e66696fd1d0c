"""Two spaces, with one numbering for the words and contexts of both."""

from typing import NamedTuple

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Floats, Ints
from lexspace.space.counts import PRUNED, Counts
from lexspace.space.lookup import folded

_ABSENT = -1


class PairedCells(NamedTuple):
    """The contexts of some pairs of words."""

    pairs: Ints
    counts: Floats  # by side and cell
    columns: Ints  # likewise; negative where the word lacks the context


class Alignment:
    def __init__(self, sides: list[Counts], chosen: list[Bools]) -> None:
        self.sides, self._chosen = sides, chosen
        first, second = map(_word_keys, sides)
        shared = first.join(second, on=["spelling", "pos"]).select("word", "word_right").sort("word")
        self.pairs = shared.to_numpy().astype(np.int64)
        """Each word that both have: its number on either side."""

        second_words = first.height + np.arange(second.height)
        second_words[self.pairs[:, 1]] = self.pairs[:, 0]
        names = dict.fromkeys(relation.name for counts in sides for relation in counts.relations)
        number_of = {name: number for number, name in enumerate(names)}
        self._contexts = []
        for counts, words in zip(sides, (np.arange(first.height), second_words), strict=True):
            relations = np.array([number_of[relation.name] for relation in counts.relations])
            self._contexts.append(words[counts.collocates] * len(names) + relations[counts.column_relations])
        self._width = (first.height + second.height) * len(names)

    def cells(self, pairs: Ints) -> PairedCells:
        """Those whose count is known on both sides. What a pruned space lacks, it may have dropped."""
        own_cells, own_keys = [], []
        for side, counts in enumerate(self.sides):
            cells = counts.cells_in(pairs[:, side], self._chosen[side])
            cells = cells.where(counts.collocates[cells.columns] != PRUNED)
            own_cells.append(cells)
            own_keys.append(cells.rows * self._width + self._contexts[side][cells.columns])
        keys, places = np.unique(np.concatenate(own_keys), return_inverse=True)

        values = np.zeros((2, len(keys)))
        columns = np.full((2, len(keys)), _ABSENT)
        is_known = np.ones(len(keys), bool)
        for side, own_places in enumerate(np.split(places, [len(own_keys[0])])):
            values[side, own_places] = own_cells[side].values
            columns[side, own_places] = own_cells[side].columns
            if self.sides[side].pruned:
                is_known &= columns[side] != _ABSENT
        return PairedCells(keys[is_known] // self._width, values[:, is_known], columns[:, is_known])


def _word_keys(counts: Counts) -> pl.DataFrame:
    """A common word is the same in any case, since each space shows it in its own commonest spelling."""
    words = np.arange(len(counts.vocabulary))
    table = pl.DataFrame({"spelling": counts.vocabulary.spell(words), "pos": counts.vocabulary.tags(words)})
    keeps_case = pl.col("pos").is_null() | (pl.col("pos") == "PROPN")
    spelling = pl.when(keeps_case).then("spelling").otherwise(folded(pl.col("spelling")))
    return table.select(spelling, pl.col("pos").fill_null("")).with_row_index("word")
