"""`ImportedSpace`: vectors made elsewhere, dense or as sparse final weights."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from lexspace.arrays import Floats, Ints, Matrix, largest, unit_rows
from lexspace.errors import LexspaceError, UnknownWordError, examples
from lexspace.inputs.stamps import Stamp
from lexspace.notes import collecting, warn
from lexspace.space.answers import Info
from lexspace.space.base import Space
from lexspace.space.keys import KeyIndex, in_one_class, match_phrases
from lexspace.space.lookup import LEAST_LIST, Entry, Match, match_names
from lexspace.space.matrices import RowStore, densified, has_values
from lexspace.space.neighbours import SHARED_CONTEXTS
from lexspace.space.recipe import Recipe
from lexspace.space.seeds import Seeds
from lexspace.space.vectors import Vectors
from lexspace.strings import as_strings

if TYPE_CHECKING:
    from lexspace.inputs.word_lists import WordList


class ImportedSpace(Space):
    """A matrix with a name for each row. The weights are final, so a recipe's contexts and weight do not apply.

    `rows` gives each name's row where several names share one. `columns` labels the columns of a sparse matrix. A row
    that is zero, or holds a NaN or an infinity, is no vector.
    """

    def __init__(
        self,
        names: Sequence[str] | pl.Series | None,
        matrix: Any,
        *,
        name: str = "the vectors",
        classes: list[str] | None = None,
        columns: list[str] | None = None,
        rows: Ints | None = None,
    ) -> None:
        self.name, self.has_names = name, names is not None
        self._store = RowStore.of(matrix, name)
        self._columns = columns
        self._stamp: Stamp | None = None
        if self._store.is_sparse:
            self.clustering_recipe = "paper"  # as CLUTO would cluster it

        rows = np.arange(self._store.height) if rows is None else rows
        keys = _as_keys(pl.Series(rows) if names is None else names)
        if len(keys) != len(rows):
            raise LexspaceError(f"{name}: there are {len(keys):,} names for {len(rows):,} rows. Give one a row.")
        repeated = keys.filter(~keys.is_first_distinct()).drop_nulls()
        with collecting() as self.notes:
            if len(repeated):
                warn(f"{name}: kept the first vector of keys that come again ({len(repeated)}): {examples(repeated)}.")
        kept = keys.is_first_distinct() & keys.is_not_null()
        self._names, self._rows = keys.filter(kept), rows[kept.to_numpy()]
        self._classes = pl.Series(classes).filter(kept).to_list() if classes else None

    def watch(self, stamp: Stamp) -> None:
        """Dense rows are read from this file when they are needed, so it must not be written over."""
        self._stamp = None if self._store.is_sparse else stamp

    def word_list(self) -> "WordList":
        from lexspace.inputs.word_lists import WordList

        return WordList(self._keys(), self._classes)

    def own_matches(self) -> list[Match]:
        """Each key as itself, in the order of the rows."""
        return [Match(key, (Entry(at, key, None, 0),)) for at, key in enumerate(self._keys())]

    def context_names(self, columns: Ints) -> list[str]:
        return [self._columns[column] for column in columns] if self._columns else super().context_names(columns)

    def lookup(self, names: Sequence[str]) -> list[Match | None]:
        matches = match_names(names, self._index.candidates)
        if len(names) >= LEAST_LIST and not self._store.is_sparse:
            matches = in_one_class(matches, self._index, self._means)
        missed = [at for at, match in enumerate(matches) if match is None]
        if missed and self.has_names:
            for at, phrase in zip(missed, match_phrases([names[at] for at in missed], self._usable), strict=True):
                matches[at] = phrase
        return matches

    def vectors_of(self, matches: Sequence[Match], recipe: Recipe, dense: bool) -> Vectors:
        matrix = self._means(matches)
        is_vector = has_values(matrix)
        missing = [match.name for match, has in zip(matches, is_vector, strict=True) if not has]
        found = [match for match, has in zip(matches, is_vector, strict=True) if has]
        if missing:
            matrix = matrix[is_vector]
        if self._store.is_sparse:
            return Vectors(
                found, missing, densified(matrix, self.name) if dense else matrix, matrix, self.context_names
            )
        return Vectors(found, missing, matrix)

    def all_vectors(self, recipe: Recipe | None = None, *, dense: bool = True) -> tuple[list[str], Matrix]:
        self._check_file()
        matrix = self._store.take(self._rows)
        return self._keys(), densified(matrix, self.name) if dense else matrix

    def nearest(self, vector: Floats, most: int, excluded: Sequence[Entry] = ()) -> pl.DataFrame:
        """The keys nearest to a vector by cosine. Of keys that share a row, the first stands for all."""
        self._check_file()
        unit = unit_rows(vector[None])[0]
        cosines = self._store.cosines(unit)
        cosines[self._rows[[entry.row for entry in excluded]]] = np.nan
        cosines = cosines[self._rows[self._first_of_each_row]]
        # Sparse rows that share no column have nothing to show for it.
        eligible = np.flatnonzero(np.isfinite(cosines) & (cosines > (0 if self._store.is_sparse else -np.inf)))
        best = eligible[largest(cosines[eligible], most)]
        chosen = self._first_of_each_row[best]
        table = pl.DataFrame({"word": self._names[chosen], "similarity": cosines[best].clip(-1, 1).astype(float)})
        return table.with_columns(shared=self._shared(unit, chosen)) if self._store.is_sparse else table

    def namesakes(self, folded: str) -> list[Entry]:
        return self._index.candidates([folded])[0]

    def _info(self) -> Info:
        return Info(self.name, "matrix" if self._store.is_sparse else "vectors", len(self._names), self._store.width)

    def _keys(self) -> list[str]:
        return self._names.to_list()

    def _commonest_beginning(self, folded: str, most: int) -> list[str]:
        return self._index.beginning_with(folded, most)

    def neighbours_of(self, seeds: Seeds, most: int, recipe: Recipe) -> pl.DataFrame:
        vectors = self._means(seeds.matches)
        if not (is_vector := has_values(vectors)).all():
            name = seeds.matches[is_vector.argmin()].name
            raise UnknownWordError(f"{name!r} has no vector in {self.name}: its row is zero or not a number.")
        own_keys = [entry for match in seeds.matches for entry in match.entries]
        return self.nearest(seeds.direction(densified(vectors, self.name)), most, own_keys)

    def as_dense(self, recipe: Recipe) -> "ImportedSpace":
        return self

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self._names)

    @cached_property
    def _first_of_each_row(self) -> Ints:
        return pl.Series(self._rows).is_first_distinct().arg_true().to_numpy()

    def _shared(self, unit: Floats, keys: Ints) -> pl.Series:
        products = self._store.take(self._rows[keys]).multiply(unit).tocsr()
        products.eliminate_zeros()
        rows = (products[[at]] for at in range(len(keys)))
        shared = [self.context_names(row.indices[largest(row.data, SHARED_CONTEXTS)]) for row in rows]
        return pl.Series(shared, dtype=pl.List(pl.String))

    def _usable(self, tokens: list[str]) -> dict[str, Entry]:
        """Those of a phrase's tokens that have a vector."""
        matches = [match for match in match_names(tokens, self._index.candidates) if match]
        is_vector = has_values(self._means(matches))
        return {match.name: match.entries[0] for match, has in zip(matches, is_vector, strict=True) if has}

    def _means(self, matches: Sequence[Match]) -> Matrix:
        self._check_file()
        rows = self._rows[[entry.row for match in matches for entry in match.entries]]
        return self._store.means(rows, np.array([len(match.entries) for match in matches]))

    def _check_file(self) -> None:
        opened = self._stamp
        now = opened.now() if opened else None
        # A file that was replaced or removed lives on under its open map.
        if opened and now and now.inode == opened.inode and (now.size, now.modified) != (opened.size, opened.modified):
            raise LexspaceError(f"{self.name} was written over after it was opened. Load it again.")


def _as_keys(names: Sequence[str] | pl.Series) -> pl.Series:
    return (names.cast(pl.String) if isinstance(names, pl.Series) else as_strings(names)).alias("word")
