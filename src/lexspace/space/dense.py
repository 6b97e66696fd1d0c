"""Dense vectors, in which words of all parts of speech share their axes.

Reduced vectors alone would put all members of a class at a cosine of nearly 1, and a noun and a verb at 0. So a dense
vector has three parts: the reduced vector, turned to lie as near as it can to the topic vectors, which know no parts of
speech; the topic vector itself; and the unreduced vector, hashed, which keeps what sets a word apart.
"""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from lexspace.arrays import Floats, Ints, largest, unit_rows
from lexspace.blas import product, reproducible
from lexspace.errors import LexspaceError
from lexspace.notes import note
from lexspace.progress import progress
from lexspace.space.cache import Arrays, Cache
from lexspace.space.topics.topics import Topics
from lexspace.space.vectoriser import MOST_INDEXED, Vectoriser

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# These were chosen on the development lists and MEN.
_SHARES = 0.45, 0.27, 0.28  # of a cosine, for the three parts
_HASHED_WIDTH = 0.3  # of the dimensions
_ANCHORS = 4000  # words of each class that settle how it is turned
_WORDS_AT_A_TIME = 50_000


class DenseVectors:
    def __init__(self, vectoriser: Vectoriser, topics: Topics, cache: Cache) -> None:
        self._vectoriser, self._topics, self._cache = vectoriser, topics, cache
        self._turned_width = int(vectoriser.dimensions * (1 - _HASHED_WIDTH) / 2 + 0.5)
        self._hashed_width = vectoriser.dimensions - 2 * self._turned_width
        if min(self._turned_width, self._hashed_width) < 1:
            raise LexspaceError(f"dense vectors need at least 3 dimensions, not {vectoriser.dimensions}.")

    @reproducible()
    def of(self, words: Ints, unit: "csr_array") -> Floats:
        """Rows of unit length. `unit` has the words' first-order vectors."""
        turned = unit_rows(self._vectoriser.reduced(words, unit, self._turned_width))
        classes = self._vectoriser.counts.classes(words)
        for word_class in np.unique(classes).tolist():
            turned[classes == word_class] = product(turned[classes == word_class], self._rotation(word_class))
        hashed = unit_rows((unit.astype(np.float32) @ self._hashing).toarray())
        parts = turned, self._topic_vectors(words), hashed
        return unit_rows(np.hstack([part * share**0.5 for part, share in zip(parts, _SHARES, strict=True)]))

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
