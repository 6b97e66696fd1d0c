"""Dense vectors, in which words of all parts of speech share their axes.

Reduced vectors alone would put all members of a class at a cosine of nearly 1, and a noun and a verb at 0. So one half
of a dense vector is its unreduced vector, hashed, which keeps what sets a word apart. The other is its reduced vector,
turned to lie as near as it can to the topic vectors, which know no parts of speech, and then drawn towards its own.
"""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from lexspace.arrays import Floats, Ints, largest, unit_rows
from lexspace.blas import product, reproducible
from lexspace.notes import note
from lexspace.progress import progress
from lexspace.space.cache import Arrays, Cache
from lexspace.space.topics.topics import Topics
from lexspace.space.vectoriser import MOST_INDEXED, Vectoriser

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# These were chosen on the development lists and MEN.
_HASHED_SHARE = 0.35  # of a cosine
_TOPIC_PULL = 0.5  # beside the reduced vector's unit length
_ANCHORS = 4000  # words of each class that settle how it is turned
_WORDS_AT_A_TIME = 50_000


class DenseVectors:
    def __init__(self, vectoriser: Vectoriser, topics: Topics, cache: Cache) -> None:
        self._vectoriser, self._topics, self._cache = vectoriser, topics, cache
        self._hashed_width = vectoriser.dimensions // 2
        self._turned_width = vectoriser.dimensions - self._hashed_width

    @reproducible()
    def of(self, words: Ints, unit: "csr_array") -> Floats:
        """Rows of unit length. `unit` has the words' first-order vectors."""
        turned = unit_rows(self._vectoriser.reduced(words, unit, self._turned_width))
        classes = self._vectoriser.counts.classes(words)
        for word_class in np.unique(classes).tolist():
            turned[classes == word_class] = product(turned[classes == word_class], self._rotation(word_class))
        turned = unit_rows(turned + _TOPIC_PULL * self._topic_vectors(words))
        if not self._hashed_width:
            return turned
        hashed = unit_rows((unit.astype(np.float32) @ self._hashing).toarray())
        return unit_rows(np.hstack([turned * (1 - _HASHED_SHARE) ** 0.5, hashed * _HASHED_SHARE**0.5]))

    def everything(self) -> tuple[Ints, Floats]:
        """The commonest words of each part of speech that have a vector, the commonest first, and their vectors."""
        counts = self._vectoriser.counts
        words = counts.words_by_frequency()
        pos = counts.vocabulary.pos[words]
        kept = np.sort(np.concatenate([np.flatnonzero(pos == own)[:MOST_INDEXED] for own in np.unique(pos)]))
        if len(kept) < len(words):
            note(f"Only the {MOST_INDEXED:,} commonest words of each part of speech take part.")
        words = words[kept]
        matrix = np.zeros((len(words), self._vectoriser.dimensions), np.float32)
        classes = counts.classes(words)
        for word_class in np.unique(classes).tolist():
            self._rotation(word_class)  # first, since it may have a progress bar of its own
        with progress("Making dense vectors", len(words)) as advance:
            for word_class in np.unique(classes).tolist():
                members = np.flatnonzero(classes == word_class)
                for rows in np.array_split(members, -(-len(members) // _WORDS_AT_A_TIME)):
                    unit = self._vectoriser.features.matrix(words[rows])
                    matrix[rows] = self.of(words[rows], unit) * (np.diff(unit.indptr) > 0)[:, None]
                    advance(len(rows))
        has_vector = matrix.any(axis=1)
        return words[has_vector], matrix[has_vector]

    def _topic_vectors(self, words: Ints) -> Floats:
        vectors = unit_rows(self._topics.if_indexed(words)[:, : self._turned_width])
        return np.pad(vectors, ((0, 0), (0, self._turned_width - vectors.shape[1])))

    def _rotation(self, word_class: int) -> Floats:
        key = "rotation", word_class, self._vectoriser.features.key(), self._vectoriser.dimensions
        return self._cache.get(key, lambda: self._fit_rotation(word_class))["rotation"]

    def _fit_rotation(self, word_class: int) -> Arrays:
        """Orthogonal Procrustes, which changes no cosine within the class."""
        words, standing = self._vectoriser.ranked_members(word_class)
        anchors = words[largest(standing, _ANCHORS)]
        reduced = self._vectoriser.reduced(anchors, self._vectoriser.features.matrix(anchors), self._turned_width)
        with reproducible():
            left, _, right = np.linalg.svd(reduced.T @ self._topic_vectors(anchors))
            return {"rotation": left @ right}

    @cached_property
    def _hashing(self) -> "csr_array":
        """Each context goes to one axis, with a random sign. That keeps products in expectation."""
        from scipy.sparse import csr_array

        height, random = self._vectoriser.features.width, np.random.default_rng(0)
        signs = random.integers(2, size=height, dtype=np.int8).astype(np.float32) * 2 - 1
        axes = random.integers(self._hashed_width, size=height, dtype=np.int32)
        return csr_array((signs, axes, np.arange(height + 1, dtype=np.int32)), (height, self._hashed_width))
