"""`EncodedSpace`: a model that gives any name a vector."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl

from lexspace.arrays import Floats, Matrix
from lexspace.notes import note
from lexspace.space.answers import Info
from lexspace.space.base import Space
from lexspace.space.imported import ImportedSpace
from lexspace.space.lookup import Entry, Match, fold
from lexspace.space.recipe import Recipe
from lexspace.space.seeds import Seeds
from lexspace.space.suffixes import read_suffixes
from lexspace.space.vectors import Vectors
from lexspace.strings import composed


class EncodedSpace(Space):
    """Names are encoded when they are asked for. Neighbours and exports draw on the model's vocabulary."""

    @property
    @abstractmethod
    def _dimensions(self) -> int: ...

    @abstractmethod
    def _find_words(self) -> list[str]: ...

    @abstractmethod
    def _encode(self, texts: list[str]) -> Floats: ...

    @property
    def _has_rogue_dimensions(self) -> bool:
        """A few huge ones, which put every cosine near 1 (Timkey & van Schijndel 2021)."""
        return False

    def _can_read(self, texts: list[str]) -> list[bool]:
        return [True] * len(texts)

    def lookup(self, names: Sequence[str]) -> list[Match | None]:
        texts = as_texts(names)
        readable = self._can_read(texts) if texts else []
        return [
            Match(name, (Entry(-1, text, None, 0),)) if text and is_readable else None
            for name, text, is_readable in zip(names, texts, readable, strict=True)
        ]

    def vectors_of(self, matches: Sequence[Match], recipe: Recipe, dense: bool) -> Vectors:
        matrix = self._encode([match.key for match in matches])
        is_vector = np.asarray(matrix.any(axis=1) & np.isfinite(matrix).all(axis=1))
        return Vectors(
            matches=[match for match, has in zip(matches, is_vector, strict=True) if has],
            missing=[match.name for match, has in zip(matches, is_vector, strict=True) if not has],
            matrix=matrix[is_vector],
        )

    def all_vectors(self, recipe: Recipe | None = None, *, dense: bool = True) -> tuple[list[str], Matrix]:
        self._note_vocabulary()
        return self._vocabulary.all_vectors()

    def _info(self) -> Info:
        return Info(self.name, "encoder", len(self._words), self._dimensions)

    def _keys(self) -> list[str]:
        return self._words

    def _commonest_beginning(self, folded: str, most: int) -> list[str]:
        return [word for word in self._words if fold(word).startswith(folded)][:most]

    def neighbours_of(self, seeds: Seeds, most: int, recipe: Recipe) -> pl.DataFrame:
        matrix, vocabulary = self.dense_rows(seeds.matches, recipe), self.as_dense(recipe)
        if self._has_rogue_dimensions:
            note("Each dimension is standardised over those words, or a few large ones would decide every cosine.")
            vocabulary, mean, spread = self._standardised
            matrix = (matrix - mean) / spread
        own_keys = [entry for match in seeds.matches for entry in vocabulary.namesakes(fold(match.key))]
        return vocabulary.nearest(seeds.direction(matrix), most, own_keys)

    def as_dense(self, recipe: Recipe) -> ImportedSpace:
        self._note_vocabulary()
        return self._vocabulary

    @cached_property
    def _words(self) -> list[str]:
        return self._find_words()

    @cached_property
    def _vocabulary(self) -> ImportedSpace:
        return ImportedSpace(self._words, self._encode(self._words), name=self.name)

    @cached_property
    def _standardised(self) -> tuple[ImportedSpace, Floats, Floats]:
        words, matrix = self._vocabulary.all_vectors()
        mean, spread = matrix.mean(axis=0), matrix.std(axis=0) + 1e-12
        return ImportedSpace(words, (matrix - mean) / spread, name=self.name), mean, spread

    def _note_vocabulary(self) -> None:
        note(f"Only {len(self._words):,} whole words of the model's own vocabulary take part.")


def as_texts(names: Sequence[str]) -> list[str]:
    """A model reads a name composed, with spaces for `_`, and without a part of speech."""
    return [composed(name.text).replace("_", " ").strip() for name in read_suffixes(names)]
