"""A word's first-order vector: its weighted contexts, and its kin."""

from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np

from lexspace.arrays import Ints, batches
from lexspace.space.counts import Cells, Counts
from lexspace.space.recipe import Recipe
from lexspace.space.weights import WEIGHTS

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_EXEMPLIFYING = {"as_X", "like_X", "include_X"}  # "birds such as swans"
_SELF = 0.3


class Features:
    """Column `c` is the space's context `c`. Column `width + w` says that a word is kin of word `w`.

    "Flutes and oboes", "a flute, an instrument" and "the oboe is an instrument" are too sparse as separate contexts to
    connect rare words. So they are pooled by collocate, and each word is also a little of its own kin.
    """

    def __init__(self, counts: Counts, recipe: Recipe) -> None:
        self.counts, self.recipe = counts, recipe
        self.chosen = counts.select(recipe.contexts)
        self.width = counts.width + len(counts.vocabulary) * bool(recipe.kin)
        self._kin = self.chosen & [relation.equates or relation.name in _EXEMPLIFYING for relation in counts.relations]

    def key(self) -> tuple[object, ...]:
        return self.chosen.tobytes(), self.recipe.weight, self.recipe.kin

    def named(self, words: Ints) -> Cells:
        return self.counts.weighted(words, self.chosen, WEIGHTS[self.recipe.weight])

    def unit(self, words: Ints, named: Cells | None = None) -> Cells:
        """Rows of unit length. A word without a weighted context has no cell."""
        counts, named = self.counts, (self.named(words) if named is None else named).unit()
        if not (self.recipe.kin and self._kin.any() and len(named.rows)):
            return named
        own, size = np.flatnonzero(np.bincount(named.rows)), len(counts.vocabulary)
        kin = counts.weighted(words, self._kin, WEIGHTS[self.recipe.weight])
        kin = kin.where(np.isin(kin.rows, own, kind="table"))
        kin = _pooled(kin.rows, counts.collocates[kin.columns], kin.values, size).unit()
        rows, ends = np.concatenate([kin.rows, own]), np.concatenate([kin.columns, words[own]])
        kin = _pooled(rows, ends, np.concatenate([kin.values, np.full(len(own), _SELF)]), size).unit()
        places = np.searchsorted(named.rows, kin.rows, "right")
        added = kin.rows, kin.columns + counts.width, kin.values * self.recipe.kin
        return Cells(*(np.insert(old, places, new) for old, new in zip(named, added, strict=True))).unit()

    def matrix(self, words: Ints) -> "csr_array":
        """`unit` for many words, made in pieces that fit the processor's cache."""
        from scipy.sparse import vstack

        def piece(own: Ints) -> "csr_array":
            return self.unit(own).matrix(len(own), self.width).astype(np.float32)

        with ThreadPoolExecutor(2) as pool:
            return vstack(
                list(pool.map(piece, np.split(words, batches(self.counts.row_sizes(words), 1 << 17)[1:-1]))), "csr"
            )


def _pooled(rows: Ints, columns: Ints, values: Ints, width: int) -> Cells:
    keys, merged = np.unique(rows * width + columns, return_inverse=True)
    cells = Cells(keys // width, keys % width, np.bincount(merged, values))
    return cells.where(cells.values != 0)
