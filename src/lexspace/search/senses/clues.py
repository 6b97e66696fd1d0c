"""The words around an occurrence as clues to its sense, and their sum as the occurrence's vector.

The settings were chosen on the development sentences.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lexspace.arrays import Bools, Floats, Ints, largest, offsets, unit_rows
from lexspace.corpus.tags import PROPN
from lexspace.space.lookup import fold
from lexspace.space.text.selection import Selection
from lexspace.space.text.stored import StoredText
from lexspace.space.topics.company import REACH
from lexspace.space.topics.topics import NOT_INDEXED, Topics
from lexspace.space.topics.windows import windows_around

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_HALF_WEIGHT_SHARE = 1e-3  # of the content words: one that is so common counts half (Arora, Liang & Ma 2017)
_LEAST_RELATEDNESS, _RELATEDNESS_POWER = 0.2, 1.5
_DISTANCE_POWER = -1 / 3
_OTHER_SENTENCE, _NAME = 0.5, 0.7
_FEW = 20  # occurrences, among which a word need not come twice to be telling
_TELLING = 15  # words
_COMMONEST = 5000  # words, whose mean is what all text has in common


class Surroundings(NamedTuple):
    """One entry for each word near an occurrence, in the order of the occurrences."""

    size: int  # how many occurrences there are
    occurrences: Ints
    words: Ints
    distances: Ints  # in tokens
    in_sentence: Bools

    @classmethod
    def in_text(cls, text: StoredText, topics: Topics, selection: Selection) -> "Surroundings":
        words, positions = windows_around(text, topics.vocabulary.pos, selection, REACH)
        is_known = topics.place_of_word[words] != NOT_INDEXED
        occurrences, positions = np.nonzero(is_known)[0], positions[is_known]
        starts, stops = (edge[occurrences] for edge in text.sentences_at(selection.starts))
        distances = np.maximum(selection.starts[occurrences] - positions, positions + 1 - selection.stops[occurrences])
        return cls(len(selection), occurrences, words[is_known], distances, (positions >= starts) & (positions < stops))


class Clues(NamedTuple):
    weights: "csr_array"  # occurrences by words
    words: Ints
    word_vectors: Floats

    def vectors(self) -> Floats:
        """Of unit length; zero for an occurrence without a clue."""
        return unit_rows(self.weights @ self.word_vectors)

    def telling_words(self, occurrences: Bools, direction: Floats) -> Ints:
        """Those that do most to draw some occurrences in a direction."""
        weights = self.weights[occurrences]
        pulls = weights.sum(axis=0) * np.vecdot(self.word_vectors, direction)
        is_recurring = np.bincount(weights.indices, minlength=len(self.words)) >= 1 + (weights.shape[0] > _FEW)
        best = largest(pulls * is_recurring, _TELLING)
        return self.words[best[(pulls[best] > 0) & is_recurring[best]]]


class ClueWeigher:
    """A clue counts the more, the rarer it is, the nearer it stands, and the more it has to do with the word."""

    def __init__(self, topics: Topics, spelling: str, vector: Floats) -> None:
        """`vector` is the word's own, or zeros."""
        self._topics, self._vector = topics, vector
        self._own_words = np.array(topics.vocabulary.folding_to(fold(spelling)))
        frequencies = topics.vocabulary.frequencies[topics.words]
        self._shares = frequencies / frequencies.sum()
        commonest = np.sort(largest(self._shares, _COMMONEST))
        self._background = np.einsum("i,ij->j", self._shares[commonest], topics.indexed.vectors[commonest])

    def weigh(self, near: Surroundings) -> Clues:
        from scipy.sparse import csr_array

        places = self._topics.place_of_word[near.words]
        is_used = np.bincount(places, minlength=len(self._shares)) > 0
        words, vectors = self._topics.words[is_used], self._topics.indexed.vectors[is_used]
        columns = (np.cumsum(is_used) - 1)[places]

        worth = _HALF_WEIGHT_SHARE / (_HALF_WEIGHT_SHARE + self._shares[is_used])
        worth *= (_LEAST_RELATEDNESS + np.maximum(np.vecdot(vectors, self._vector), 0)) ** _RELATEDNESS_POWER
        worth *= np.where(self._topics.vocabulary.pos[words] == PROPN, _NAME, 1)
        worth[np.isin(words, self._own_words)] = 0
        weights = worth[columns] * near.distances**_DISTANCE_POWER * np.where(near.in_sentence, 1, _OTHER_SENTENCE)

        starts = offsets(np.bincount(near.occurrences, minlength=near.size))
        matrix = csr_array((weights.astype(np.float32), columns, starts), (near.size, len(words)))
        return Clues(matrix, words, unit_rows(vectors - self._background.astype(np.float32)))
