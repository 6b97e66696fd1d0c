"""A recipe applied to a space's counts."""

from typing import TYPE_CHECKING

import numpy as np

from lexspace.arrays import Floats, Ints, Matrix, largest
from lexspace.corpus.tags import PROPN, WORD_CLASSES
from lexspace.progress import progress
from lexspace.space.cache import Arrays, Cache
from lexspace.space.counts import Counts
from lexspace.space.features import Features
from lexspace.space.recipe import Recipe
from lexspace.space.reduction import fit_basis, project

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MOST_INDEXED = 100_000
"""Of each part of speech, this many of the commonest words can be neighbours, and are exported as dense vectors."""
_LANDMARKS, _FEWEST_LANDMARKS = 8000, 2000
_SOLID = 10  # occurrences
_WORDS_PER_DIMENSION, _FEWEST_DIMENSIONS = 20, 100
_NAME_DISCOUNT = 0.03  # most nouns of a large corpus are names, which would take the dimensions for themselves
_PLURALS = dict(zip(WORD_CLASSES, ("nouns", "verbs", "adjectives", "adverbs", "words"), strict=True))


class Vectoriser:
    """Each part of speech has its own totals, and so its own reduction."""

    def __init__(self, counts: Counts, recipe: Recipe, cache: Cache) -> None:
        self.counts, self.recipe, self._cache = counts, recipe, cache
        self.features = Features(counts, recipe)
        self._dimensions = recipe.dimensions or Recipe.dimensions  # a dense export needs some, whatever the recipe

    def vectors(self, words: Ints, dense: bool) -> tuple[Ints, Matrix, "csr_array", Ints]:
        """Which words have a vector, their vectors, their weighted contexts, and the columns of those."""
        from scipy.sparse import csr_array, hstack

        cells = self.features.named(words)
        kept, named, columns = cells.compact()
        if not (dense or self.recipe.dimensions or self.recipe.kin) or not len(kept):
            return kept, named, named, columns
        unit = self.features.unit(words, cells)
        if not (dense or self.recipe.dimensions):
            return kept, unit.compact()[1], named, columns
        reduced = self.reduced(words[kept], unit.matrix(len(words), self.features.width)[kept])
        if dense or not (share := self.recipe.first_order):
            known = reduced.any(axis=1)
            return kept[known], reduced[known], named[known], columns
        blend = [csr_array(reduced * (1 - share) ** 0.5), unit.compact()[1] * share**0.5]
        return kept, hstack(blend, "csr", np.float32), named, columns

    def everything(self, dense: bool) -> tuple[Ints, Matrix]:
        """All words that have a vector, the commonest first."""
        frequencies = self.counts.vocabulary.frequencies
        if not dense:
            words = np.flatnonzero(np.diff(self.counts.row_starts))
            words = words[np.argsort(-frequencies[words], kind="stable")]
            matrix = self.features.named(words).matrix(len(words), self.counts.width)
            filled = np.diff(matrix.indptr) > 0
            return words[filled], matrix[filled]
        indexes = [
            self.index(word_class, dense=True) for word_class in self.counts.totals if len(self._members(word_class))
        ]
        words, matrix = (np.concatenate([index[name] for index in indexes]) for name in ("words", "reduced"))
        order = np.argsort(-frequencies[words], kind="stable")
        order = order[np.count_nonzero(matrix, axis=1)[order] > 0]
        return words[order], matrix[order]

    def reduced(self, words: Ints, unit: "csr_array") -> Floats:
        classes = self.counts.vocabulary.classes(words)
        reduced = np.zeros((len(words), self._dimensions), np.float32)
        for word_class in np.unique(classes).tolist():
            own = classes == word_class
            reduced[own] = project(unit if own.all() else unit[own], self._basis(word_class))
        return reduced

    def index(self, word_class: int, dense: bool) -> Arrays:
        """The commonest words of a class, with their first-order vectors column by column, and their dense ones."""

        def make() -> Arrays:
            words = self._members(word_class)
            words = np.sort(words[largest(self.counts.vocabulary.frequencies[words], MOST_INDEXED)])
            if dense:
                self._basis(word_class)
            with progress(f"Indexing the {_PLURALS[WORD_CLASSES[word_class]]}, once", 3) as advance:
                unit = self.features.matrix(words)
                advance(1)
                reduced = {"reduced": self.reduced(words, unit)} if dense else {}
                advance(1)
                inverted = unit.tocsc()
            return {
                "words": words,
                "starts": inverted.indptr,
                "rows": inverted.indices,
                "values": inverted.data,
                **reduced,
            }

        return self._cache.get(("index", word_class, self.features.key(), dense and self._dimensions), make)

    def _members(self, word_class: int) -> Ints:
        return np.flatnonzero((self.counts.vocabulary.classes() == word_class) & (np.diff(self.counts.row_starts) > 0))

    def _basis(self, word_class: int) -> Arrays:
        def make() -> Arrays:
            vocabulary, words = self.counts.vocabulary, self._members(word_class)
            standing = vocabulary.frequencies[words] * np.where(vocabulary.pos[words] == PROPN, _NAME_DISCOUNT, 1)
            # Rare words have little but noise to give, and a small corpus supports only a few dimensions.
            solid = int(np.count_nonzero(standing >= _SOLID))
            landmarks = np.sort(words[largest(standing, min(max(solid, _FEWEST_LANDMARKS), _LANDMARKS))])
            rank = min(self._dimensions, max(_FEWEST_DIMENSIONS, len(landmarks) // _WORDS_PER_DIMENSION))
            with progress(f"Reducing the {_PLURALS[WORD_CLASSES[word_class]]}, once", 2) as advance:
                unit = self.features.matrix(landmarks)
                advance(1)
                return fit_basis(unit, rank, self._dimensions, seed=word_class)

        return self._cache.get(("basis", word_class, self.features.key(), self._dimensions), make)
