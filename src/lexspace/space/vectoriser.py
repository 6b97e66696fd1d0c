"""A recipe applied to a space's counts."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lexspace.arrays import Bools, Floats, Ints, Matrix, largest
from lexspace.corpus.tags import PROPN
from lexspace.notes import note
from lexspace.progress import progress
from lexspace.space.cache import Arrays, Cache
from lexspace.space.counts import Counts
from lexspace.space.features import Features
from lexspace.space.recipe import Recipe
from lexspace.space.reduction import Basis, fit_basis, project

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MOST_INDEXED = 100_000
"""Of each part of speech, this many of the commonest words can be neighbours, and are exported as dense vectors."""

# The SVD learns from the commonest words. Rare ones have little but noise to give, and a small corpus supports only a
# few dimensions. These were chosen on the development lists.
_MOST_LANDMARKS, _FEWEST_LANDMARKS = 8000, 2000
_WELL_ATTESTED = 10  # occurrences
_WORDS_PER_DIMENSION, _FEWEST_DIMENSIONS = 20, 100
_NAME_DISCOUNT = 0.03  # most nouns of a large corpus are names, which would take the dimensions for themselves

_PLURALS = ("nouns", "verbs", "adjectives", "adverbs", "words")  # by word class


class Index(NamedTuple):
    """The commonest words of a class, with their first-order vectors column by column, and their dense ones."""

    words: Ints
    column_starts: Ints
    rows: Ints
    values: Floats
    reduced: Floats  # without columns, unless it was asked for
    class_size: Ints  # one number: how many words the class has in all


class Vectoriser:
    """Each part of speech has its own totals, and so its own reduction."""

    def __init__(self, counts: Counts, recipe: Recipe, cache: Cache) -> None:
        self.counts, self.recipe, self._cache = counts, recipe, cache
        self.features = Features(counts, recipe)
        self._dimensions = recipe.dimensions or Recipe.dimensions  # a dense export needs some, whatever the recipe

    def vectors(self, words: Ints, dense: bool) -> tuple[Bools, Matrix, "csr_array"]:
        """Which words have a vector, their vectors, and their weighted contexts."""
        from scipy.sparse import csr_array, hstack

        cells = self.features.named(words)
        has_vector = cells.is_filled(len(words))
        named = cells.matrix(len(words), self.counts.width)[has_vector]
        is_reduced = dense or self.recipe.dimensions > 0
        if not is_reduced and not self.recipe.kin:
            return has_vector, named, named
        unit = self.features.unit(words, cells).matrix(len(words), self.features.width)[has_vector]
        if not is_reduced:
            return has_vector, unit, named

        reduced = self.reduced(words[has_vector], unit)
        if dense or not self.recipe.first_order:
            is_placed = np.asarray(reduced.any(axis=1))
            has_vector[has_vector] = is_placed
            return has_vector, reduced[is_placed], named[is_placed]
        # Side by side and so scaled, the two give the recipe's mixture of their cosines.
        share = self.recipe.first_order
        return (
            has_vector,
            hstack([csr_array(reduced * (1 - share) ** 0.5), unit * share**0.5], "csr", np.float32),
            named,
        )

    def all_named(self) -> tuple[Ints, "csr_array"]:
        """All words that have a weighted context, the commonest first, and their weights."""
        words = self.counts.words_by_frequency()
        cells = self.features.named(words)
        is_filled = cells.is_filled(len(words))
        return words[is_filled], cells.matrix(len(words), self.counts.width)[is_filled]

    def all_dense(self) -> tuple[Ints, Floats]:
        """All indexed words that have a dense vector, the commonest first, and their vectors."""
        indexes = [self.index(own, dense=True) for own in self.counts.totals if len(self._members(own))]
        words = np.concatenate([index.words for index in indexes])
        matrix = np.concatenate([index.reduced for index in indexes])
        order = np.argsort(-self.counts.vocabulary.frequencies[words], kind="stable")
        order = order[np.count_nonzero(matrix, axis=1)[order] > 0]
        return words[order], matrix[order]

    def reduced(self, words: Ints, unit: "csr_array") -> Floats:
        classes = self.counts.classes(words)
        reduced = np.zeros((len(words), self._dimensions), np.float32)
        for word_class in np.unique(classes).tolist():
            own = classes == word_class
            reduced[own] = project(unit if own.all() else unit[own], self._basis(word_class))
        return reduced

    def index(self, word_class: int, dense: bool) -> Index:
        key = "index", word_class, self.features.key(), self._dimensions if dense else 0, MOST_INDEXED
        index = Index(**self._cache.get(key, lambda: self._make_index(word_class, dense)))
        if index.class_size[0] > len(index.words):
            everyone = f"{index.class_size[0]:,} {_PLURALS[word_class]}"
            note(f"Only the {len(index.words):,} commonest of the {everyone} take part.")
        return index

    def _members(self, word_class: int) -> Ints:
        has_contexts = np.diff(self.counts.row_starts) > 0
        return np.flatnonzero((self.counts.vocabulary.classes() == word_class) & has_contexts)

    def _make_index(self, word_class: int, dense: bool) -> Arrays:
        members = self._members(word_class)
        words = np.sort(members[largest(self.counts.vocabulary.frequencies[members], MOST_INDEXED)])
        if dense:
            self._basis(word_class)  # first, since it has a progress bar of its own
        with progress(f"Indexing the {_PLURALS[word_class]}, once", 3) as advance:
            unit = self.features.matrix(words)
            advance(1)
            reduced = self.reduced(words, unit) if dense else np.zeros((len(words), 0))
            advance(1)
            by_column = unit.tocsc()
        size = np.array([len(members)])
        return Index(words, by_column.indptr, by_column.indices, by_column.data, reduced, size)._asdict()

    def _basis(self, word_class: int) -> Basis:
        key = "basis", word_class, self.features.key(), self._dimensions
        return Basis(**self._cache.get(key, lambda: self._make_basis(word_class)))

    def _make_basis(self, word_class: int) -> Arrays:
        vocabulary, words = self.counts.vocabulary, self._members(word_class)
        frequencies = vocabulary.frequencies[words] * np.where(vocabulary.pos[words] == PROPN, _NAME_DISCOUNT, 1)
        size = np.clip(np.count_nonzero(frequencies >= _WELL_ATTESTED), _FEWEST_LANDMARKS, _MOST_LANDMARKS)
        landmarks = np.sort(words[largest(frequencies, int(size))])
        rank = min(self._dimensions, max(_FEWEST_DIMENSIONS, len(landmarks) // _WORDS_PER_DIMENSION))
        with progress(f"Reducing the {_PLURALS[word_class]}, once", 2) as advance:
            unit = self.features.matrix(landmarks)
            advance(1)
            return fit_basis(unit, rank, self._dimensions, seed=word_class)._asdict()
