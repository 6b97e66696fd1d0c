"""`Space`: what counts over named contexts and imported vectors have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from lexspace.arrays import Floats, Ints, Matrix
from lexspace.errors import LexspaceError, UnknownWordError
from lexspace.results import Result
from lexspace.space.lookup import Entry, Match, match_names
from lexspace.space.recipe import Recipe, choose_recipe

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class Vectors:
    """The vectors of a list of names. Row `i` of each matrix belongs to `matches[i]`."""

    matches: list[Match]
    missing: list[str]
    matrix: Matrix
    """What to compare or learn from: dense or sparse, and not always of unit length."""
    named: "csr_array | None" = None
    """Weights over named contexts, to explain with. None for dense vectors."""
    contexts: Callable[[Ints], list[str]] | None = None
    """The names of columns of `named`."""
    counts_in: Callable[[Ints, Ints], Floats] | None = None
    """For some rows, and some columns of `named`, the raw counts. None where only the weights are known."""

    @property
    def names(self) -> list[str]:
        return [match.name for match in self.matches]

    @property
    def approximate(self) -> dict[str, str]:
        return {match.name: match.key for match in self.matches if match.approximate}


@dataclass(frozen=True, eq=False)
class Neighbours(Result):
    """A word's nearest words. It also reads as a list of (word, similarity) pairs, as gensim's does."""

    word: str
    pos: str | None
    neighbours: pl.DataFrame
    """word, similarity; for named contexts also `shared`, the contexts that add most to the similarity."""
    approximate: dict[str, str]

    def __iter__(self) -> Iterator[tuple[str, float]]:
        return self.neighbours.select("word", "similarity").iter_rows()

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index]

    def __len__(self) -> int:
        return self.neighbours.height


@dataclass(frozen=True, eq=False)
class Info(Result):
    """What a space holds, and how it was built. Imported vectors have no tokens or sentences."""

    name: str
    kind: str
    words: int
    contexts: int
    tokens: int | None = None
    sentences: int | None = None
    details: dict[str, Any] | None = None
    relations: pl.DataFrame | None = None


class Space(ABC):
    """Words and their vectors. Get one from `lexspace.build`, `lexspace.load` or `Space.from_arrays`."""

    name: str
    files: Sequence[Path] = ()
    """Those that it was read from, and that no output may replace."""

    @staticmethod
    def from_arrays(names: Sequence[str], matrix: Any) -> "Space":
        """A space of your own embeddings or activations, one row a name."""
        from lexspace.space.imported import ImportedSpace

        return ImportedSpace(names, matrix)

    @abstractmethod
    def info(self) -> Info: ...

    @abstractmethod
    def vectors(self, names: Sequence[str], recipe: Recipe | None = None) -> Vectors:
        """The vectors of those names that have one, in their order. No row is zero."""

    @abstractmethod
    def all_vectors(self, recipe: Recipe | None = None, *, dense: bool = True) -> tuple[list[str], Matrix]:
        """Every word's unique key, and its vector. Unless `dense`, weights over contexts stay sparse."""

    @abstractmethod
    def suggest(self, name: str, most: int = 5) -> list[str]:
        """Words that begin like `name` or are spelt nearly like it."""

    @abstractmethod
    def _candidates(self, folded: Sequence[str]) -> list[list[Entry]]:
        """For each folded spelling, the words that fold to it."""

    @abstractmethod
    def _neighbours(self, match: Match, most: int, recipe: Recipe) -> pl.DataFrame: ...

    def lookup(self, names: Sequence[str]) -> list[Match | None]:
        return match_names(names, self._candidates)

    def find(self, name: str) -> Match:
        """Look one word up. A miss is an error that suggests near words."""
        if match := self.lookup([name])[0]:
            return match
        near = self.suggest(name)
        raise UnknownWordError(f"{name!r} is not in {self.name}." + f" Did you mean: {', '.join(near)}?" * bool(near))

    def most_similar(
        self,
        word: str,
        topn: int = 10,
        *,
        recipe: str | Recipe | None = None,
        contexts: str | None = None,
        weight: str | None = None,
    ) -> Neighbours:
        """The nearest words by cosine, with the contexts that they share where contexts have names."""
        if topn < 1:
            raise LexspaceError(f"the number of neighbours must be at least 1, not {topn}.")
        match = self.find(word)
        table = self._neighbours(match, topn, choose_recipe(recipe, contexts, weight))
        return Neighbours(word, match.entries[0].pos, table, {word: match.key} if match.approximate else {})

    def __getitem__(self, name: str) -> Floats:
        self.find(name)
        found = self.vectors([name])
        if found.missing:
            raise UnknownWordError(f"{name!r} has no vector in {self.name}.")
        return (found.matrix if isinstance(found.matrix, np.ndarray) else found.matrix.toarray())[0]

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self.lookup([name])[0] is not None

    def __len__(self) -> int:
        return self.info().words

    def __repr__(self) -> str:
        info = self.info()
        return f"<Space {self.name}: {info.words:,} words, {info.contexts:,} dimensions>"

    def _repr_html_(self) -> str:
        return self.info()._repr_html_()
