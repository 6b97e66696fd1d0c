"""A recipe applied to a space's counts."""

from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from lexspace.arrays import Bools, Floats, Ints, Matrix, largest
from lexspace.corpus.tags import PROPN
from lexspace.notes import note
from lexspace.progress import progress
from lexspace.space.cache import Arrays, Cache
from lexspace.space.counts import Counts
from lexspace.space.features import Features
from lexspace.space.index import Index
from lexspace.space.products import side_by_side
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

# A common word's neighbours are common, so the rarer words are reduced only once a rare word is asked about.
_BLOCK_BOUNDS = (0, 12_000, 40_000, MOST_INDEXED)

_PLURALS = ("nouns", "verbs", "adjectives", "adverbs", "words")  # by word class


class Vectoriser:
    """Each part of speech has its own totals, and so its own reduction."""

    def __init__(self, counts: Counts, recipe: Recipe, cache: Cache) -> None:
        self.counts, self.recipe, self._cache = counts, recipe, cache
        self.features = Features(counts, recipe)
        self.dimensions = recipe.dimensions or Recipe.dimensions  # a dense export needs some, whatever the recipe

    def vectors(self, words: Ints) -> tuple[Bools, Matrix, "csr_array"]:
        """Which words have a vector, their vectors, and their weighted contexts."""
        if not self.recipe.dimensions and not self.recipe.kin:
            cells = self.features.named(words)
            has_vector = cells.is_filled(len(words))
            named = cells.matrix(len(words), self.counts.width)[has_vector]
            return has_vector, named, named
        has_vector, unit, named = self.first_order(words)
        if not self.recipe.dimensions:
            return has_vector, unit, named
        reduced = self._apart(words[has_vector], self.reduced(words[has_vector], unit, self.dimensions))
        if not self.recipe.first_order:
            is_placed = np.asarray(reduced.any(axis=1))
            has_vector[has_vector] = is_placed
            return has_vector, reduced[is_placed], named[is_placed]
        return has_vector, side_by_side(reduced, unit, self.recipe.first_order), named

    def first_order(self, words: Ints) -> tuple[Bools, "csr_array", "csr_array"]:
        """`vectors`, unreduced and of unit length."""
        cells = self.features.named(words)
        has_vector = cells.is_filled(len(words))
        unit = self.features.unit(words, cells).matrix(len(words), self.features.width)
        return has_vector, unit[has_vector], cells.matrix(len(words), self.counts.width)[has_vector]

    def all_named(self) -> tuple[Ints, "csr_array"]:
        """All words that have a weighted context, the commonest first, and their weights."""
        words = self.counts.words_by_frequency()
        cells = self.features.named(words)
        is_filled = cells.is_filled(len(words))
        return words[is_filled], cells.matrix(len(words), self.counts.width)[is_filled]

    def reduced(self, words: Ints, unit: "csr_array", dimensions: int) -> Floats:
        """Each class has axes of its own, so only words of one class can be compared."""
        classes = self.counts.classes(words)
        reduced = np.zeros((len(words), dimensions), np.float32)
        for word_class in np.unique(classes).tolist():
            own = classes == word_class
            reduced[own] = self._projected(unit if own.all() else unit[own], word_class, dimensions)
        return reduced

    def index(self, word_class: int) -> Index:
        key = "index", word_class, self.features.key(), MOST_INDEXED
        return Index(**self._cache.get(key, lambda: self._make_index(word_class)))

    def note_unindexed(self, word_class: int) -> None:
        index = self.index(word_class)
        if index.class_size[0] > len(index.words):
            everyone = f"{index.class_size[0]:,} {_PLURALS[word_class]}"
            note(f"Only the {len(index.words):,} commonest of the {everyone} can be neighbours.")

    def reduced_index(self, word_class: int, size: int) -> list[Floats]:
        """Block by block, the reduced vectors of at least the first `size` indexed words."""
        blocks = []
        for first, stop in pairwise(_BLOCK_BOUNDS):
            if first < size:
                key = "reduced", word_class, self.features.key(), self.dimensions, MOST_INDEXED, first
                blocks.append(self._cache.get(key, partial(self._make_block, word_class, first, stop))["reduced"])
        return blocks

    def ranked_members(self, word_class: int) -> tuple[Ints, Floats]:
        """The words of a class, and their frequencies, in which a name's occurrence counts for little."""
        words = self._members(word_class)
        return words, self._standing(words)

    def _standing(self, words: Ints) -> Floats:
        vocabulary = self.counts.vocabulary
        return vocabulary.frequencies[words] * np.where(vocabulary.pos[words] == PROPN, _NAME_DISCOUNT, 1)

    def _apart(self, words: Ints, reduced: Floats) -> Floats:
        """Reduced vectors with each class's axes in an order of its own, which puts two classes at a cosine near 0."""
        classes = self.counts.classes(words)
        for word_class in np.unique(classes).tolist():
            own = classes == word_class
            reduced[own] = np.roll(reduced[own], word_class * self.dimensions // len(_PLURALS), axis=1)
        return reduced

    def _members(self, word_class: int) -> Ints:
        has_contexts = np.diff(self.counts.row_starts) > 0
        return np.flatnonzero((self.counts.vocabulary.classes() == word_class) & has_contexts)

    def _make_index(self, word_class: int) -> Arrays:
        members = self._members(word_class)
        words = members[largest(self.counts.vocabulary.frequencies[members], MOST_INDEXED)]
        with progress(f"Indexing the {_PLURALS[word_class]}, once", 2) as advance:
            unit = self.features.matrix(words)
            advance(1)
            return Index.of(words, unit, len(members))._asdict()

    def _make_block(self, word_class: int, first: int, stop: int) -> Arrays:
        return {"reduced": self._projected(self.index(word_class).matrix()[first:stop], word_class, self.dimensions)}

    def _projected(self, unit: Matrix, word_class: int, dimensions: int) -> Floats:
        key = "basis", word_class, self.features.key(), self.dimensions, MOST_INDEXED
        basis = Basis(**self._cache.get(key, lambda: self._make_basis(word_class)))
        return project(unit, self.index(word_class), basis, dimensions)

    def _make_basis(self, word_class: int) -> Arrays:
        index = self.index(word_class)
        standing = self._standing(index.words)
        size = np.clip(np.count_nonzero(standing >= _WELL_ATTESTED), _FEWEST_LANDMARKS, _MOST_LANDMARKS)
        landmarks = np.sort(largest(standing, int(size)))
        rank = min(self.dimensions, max(_FEWEST_DIMENSIONS, len(landmarks) // _WORDS_PER_DIMENSION))
        with progress(f"Reducing the {_PLURALS[word_class]}, once", 1):
            return fit_basis(index, landmarks, rank, seed=word_class)._asdict()
