"""`EncodedSpace`: a model that gives any name a vector."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import polars as pl

from lexspace.arrays import Floats, Matrix
from lexspace.errors import UnknownWordError
from lexspace.progress import progress
from lexspace.space.base import Info, Space, Vectors
from lexspace.space.imported import ImportedSpace
from lexspace.space.lookup import Entry, Match, fold
from lexspace.space.recipe import Recipe
from lexspace.space.suffixes import read_suffixes

_BATCH = 1024


class EncodedSpace(Space):
    """Names are encoded when they are asked for. Neighbours and exports draw on `words`, the model's vocabulary.

    `can_read` says which texts the model has letters for. The others would all get one and the same vector.
    """

    def __init__(
        self,
        name: str,
        encode: Callable[[list[str]], Floats],
        dimensions: int,
        words: list[str],
        can_read: Callable[[list[str]], list[bool]] | None = None,
    ) -> None:
        self.name = name
        self._encode = encode
        self._dimensions = dimensions
        self._words = words
        self._can_read = can_read

    def info(self) -> Info:
        return Info(self.name, "encoder", len(self._words), self._dimensions)

    def lookup(self, names: Sequence[str]) -> list[Match | None]:
        """The model reads a name composed, with spaces for `_`, and without a part of speech."""
        texts = [unicodedata.normalize("NFC", name.text).replace("_", " ").strip() for name in read_suffixes(names)]
        readable = self._can_read(texts) if self._can_read and texts else [True] * len(texts)
        return [
            Match(name, (Entry(-1, text, None, 0),)) if text and is_readable else None
            for name, text, is_readable in zip(names, texts, readable, strict=True)
        ]

    def vectors(self, names: Sequence[str], recipe: Recipe | None = None) -> Vectors:
        matches = [match for match in self.lookup(names) if match]
        matrix = self._encoded([match.key for match in matches])
        filled = np.asarray(matrix.any(axis=1) & np.isfinite(matrix).all(axis=1))
        matches = [match for match, keep in zip(matches, filled, strict=True) if keep]
        found = {match.name for match in matches}
        return Vectors(matches, [name for name in names if name not in found], matrix[filled])

    def all_vectors(self, recipe: Recipe | None = None, *, dense: bool = True) -> tuple[list[str], Matrix]:
        return self._vocabulary.all_vectors()

    def suggest(self, name: str, most: int = 5) -> list[str]:
        return [word for word in self._words if word.lower().startswith(name.lower())][:most]

    @cached_property
    def _vocabulary(self) -> ImportedSpace:
        return ImportedSpace(self._words, self._encoded(self._words), name=self.name)

    def _candidates(self, folded: Sequence[str]) -> list[list[Entry]]:
        return self._vocabulary._candidates(folded)

    def _neighbours(self, match: Match, most: int, recipe: Recipe) -> pl.DataFrame:
        vector = self._encoded([match.key])[0]
        if not vector.any():
            raise UnknownWordError(f"{match.name!r} has no vector in {self.name}.")
        return self._vocabulary.nearest(vector, most, self._candidates([fold(match.key)])[0])

    def _encoded(self, texts: list[str]) -> Floats:
        """Each distinct text is encoded once, so that equal names get equal vectors whatever their batch."""
        place = {text: at for at, text in enumerate(dict.fromkeys(texts))}
        distinct = list(place)
        matrix = np.zeros((len(distinct), self._dimensions), np.float32)
        if len(distinct) > _BATCH:
            with progress(f"Encoding {len(distinct):,} names", len(distinct)) as advance:
                for start in range(0, len(distinct), _BATCH):
                    matrix[start : start + _BATCH] = self._encode(distinct[start : start + _BATCH])
                    advance(_BATCH)
        elif distinct:
            matrix[:] = self._encode(distinct)
        return matrix[[place[text] for text in texts]]
