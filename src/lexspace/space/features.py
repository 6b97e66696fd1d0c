"""A word's first-order vector: its weighted contexts, and its kin."""

from typing import TYPE_CHECKING

import numpy as np

from lexspace.arrays import Ints, in_batches
from lexspace.blas import in_parallel
from lexspace.space.cells import Cells
from lexspace.space.counts import Counts
from lexspace.space.recipe import Recipe
from lexspace.space.weights import WEIGHTS

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_EXEMPLIFYING = {"such_as_X", "as_X", "like_X", "including_X", "include_X"}  # the last is format version 1's name
_OWN_KINSHIP = 0.3  # beside its kin's unit length; chosen on the development lists
_CELLS_AT_A_TIME = 1 << 17  # they fit the processor's cache


class Features:
    """Column `c` is the space's context `c`. Column `width + w` says that a word is kin of word `w`.

    "Flutes and oboes", "a flute, an instrument" and "the oboe is an instrument" are too sparse as separate contexts to
    connect rare words. So they are pooled by collocate, and each word is also a little of its own kin.
    """

    def __init__(self, counts: Counts, recipe: Recipe) -> None:
        self.counts, self.recipe = counts, recipe
        self.chosen = counts.select(recipe.contexts)
        self.width = counts.width + len(counts.vocabulary) if recipe.kin else counts.width
        shows_kinship = [relation.equates or relation.name in _EXEMPLIFYING for relation in counts.relations]
        self._kin_relations = self.chosen & shows_kinship

    def key(self) -> tuple[object, ...]:
        return self.chosen.tobytes(), self.recipe.weight, self.recipe.kin

    def named(self, words: Ints) -> Cells:
        return self.counts.weighted(words, self.chosen, WEIGHTS[self.recipe.weight])

    def unit(self, words: Ints, named: Cells | None = None) -> Cells:
        """Rows of unit length. A word without a weighted context has no cell."""
        named = (self.named(words) if named is None else named).unit()
        if not (self.recipe.kin and self._kin_relations.any() and len(named.rows)):
            return named
        kin = self._kin(words, np.flatnonzero(named.is_filled(len(words))))
        return named.joined(Cells(kin.rows, kin.columns + self.counts.width, kin.values * self.recipe.kin)).unit()

    def matrix(self, words: Ints) -> "csr_array":
        """`unit` for many words."""
        from scipy.sparse import vstack

        def piece(some: Ints) -> "csr_array":
            return self.unit(some).matrix(len(some), self.width).astype(np.float32)

        return vstack(in_parallel(piece, in_batches(words, self.counts.row_sizes(words), _CELLS_AT_A_TIME)), "csr")

    def _kin(self, words: Ints, rows: Ints) -> Cells:
        """For these rows, unit vectors with a column for each word of the space."""
        size = len(self.counts.vocabulary)
        cells = self.counts.weighted(words, self._kin_relations, WEIGHTS[self.recipe.weight])
        cells = cells.where(np.isin(cells.rows, rows, kind="table"))
        others = cells._replace(columns=self.counts.collocates[cells.columns]).summed(size).unit()
        rows = rows[words[rows] < size]  # a phrase is nobody's collocate
        themselves = Cells(rows, words[rows], np.full(len(rows), _OWN_KINSHIP))
        return Cells.concatenated([others, themselves]).summed(size).unit()
