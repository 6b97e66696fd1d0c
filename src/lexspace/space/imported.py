"""`ImportedSpace`: vectors made elsewhere, dense or as sparse final weights."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Floats, Ints, Matrix, largest, offsets, unit_rows
from lexspace.errors import LexspaceError, UnknownWordError, examples
from lexspace.formats.rows import LazyRows
from lexspace.inputs.stamps import Stamp
from lexspace.progress import log
from lexspace.space.base import Info, Space, Vectors
from lexspace.space.keys import KeyIndex, match_phrases
from lexspace.space.lookup import Entry, Match
from lexspace.space.recipe import Recipe

_BLOCK_CELLS = 1 << 22
_RESIDENT_CELLS = 1 << 28
"""A file of up to this many numbers stays in memory after the first search for neighbours."""
_SHARED_CONTEXTS = 5


class ImportedSpace(Space):
    """A matrix with a name for each row. The weights are final, so a recipe's contexts and weight do not apply.

    Without `names` the space is `positional`, and its keys are "0", "1", …. `rows` gives each name's row where
    several names share one. `columns` labels the columns of a sparse matrix. A row that is zero, or holds a NaN or
    an infinity, is no vector.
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
        self.name = name
        self.sparse = hasattr(matrix, "tocsr")
        self.positional = names is None
        self._matrix = _checked(matrix, name)
        self._columns = columns
        self._stamp: Stamp | None = None
        self._rows = np.arange(self._matrix.shape[0]) if rows is None else rows
        keys = pl.Series(self._rows).cast(pl.String) if names is None else _as_keys(names)
        if len(keys) != len(self._rows):
            raise LexspaceError(f"{name}: there are {len(keys):,} names for {len(self._rows):,} rows. Give one a row.")
        kept = keys.is_first_distinct()
        if len(again := keys.filter(~kept).drop_nulls()):
            log.warning(
                "%s: kept the first vector of keys that come again (%d): %s.", name, len(again), examples(again)
            )
        kept &= keys.is_not_null()
        self._keys, self._rows = keys.filter(kept), self._rows[kept.to_numpy()]
        self.classes = classes and pl.Series(classes).filter(kept).to_list()

    @property
    def keys(self) -> list[str]:
        return self._keys.to_list()

    def watch(self, stamp: Stamp) -> None:
        """Rows are read from this file when they are needed, so it must not be written over."""
        self._stamp = None if self.sparse else stamp

    def _check_file(self) -> None:
        opened = self._stamp
        now = opened.now() if opened else None
        # A file that was replaced or removed lives on under its open map.
        if opened and now and now.inode == opened.inode and (now.size, now.modified) != (opened.size, opened.modified):
            raise LexspaceError(f"{self.name} was written over after it was opened. Load it again.")

    def info(self) -> Info:
        kind = "matrix" if self.sparse else "vectors"
        return Info(self.name, kind, len(self._keys), self._matrix.shape[1])

    def context_names(self, columns: Ints) -> list[str]:
        """The labels of columns, or their numbers from 1, as CLUTO counts them."""
        return [self._columns[column] if self._columns else str(column + 1) for column in columns]

    def lookup(self, names: Sequence[str]) -> list[Match | None]:
        matches = self._index.match(names)
        missed = [at for at, match in enumerate(matches) if match is None]
        if missed and not self.positional:
            for at, phrase in zip(missed, match_phrases([names[at] for at in missed], self._usable), strict=True):
                matches[at] = phrase
        return matches

    def vectors(self, names: Sequence[str], recipe: Recipe | None = None) -> Vectors:
        names = list(names)
        matches = [match for match in self.lookup(names) if match]
        matrix = self._means(matches)
        if not (filled := _filled(matrix)).all():
            matches, matrix = [match for match, keep in zip(matches, filled, strict=True) if keep], matrix[filled]
        found = {match.name for match in matches}
        missing = [name for name in names if name not in found]
        if self.sparse:
            return Vectors(matches, missing, matrix, matrix, self.context_names)
        return Vectors(matches, missing, matrix)

    def all_vectors(self, recipe: Recipe | None = None, *, dense: bool = True) -> tuple[list[str], Matrix]:
        matrix = self._take(self._rows)
        return self.keys, densified(matrix, self.name) if dense else matrix

    def suggest(self, name: str, most: int = 5) -> list[str]:
        return self._index.suggest(name, most)

    def nearest(self, vector: Floats, most: int, excluded: Sequence[Entry] = ()) -> pl.DataFrame:
        """The keys nearest to a vector by cosine. Of keys that share a row, the first stands for all."""
        self._check_file()
        if isinstance(self._matrix, LazyRows) and np.prod(self._matrix.shape) <= _RESIDENT_CELLS:
            self._matrix = self._matrix[np.arange(self._matrix.shape[0])]
        unit = unit_rows(vector[None])[0]
        with np.errstate(all="ignore"):
            scores = np.concatenate([_dots(block, unit) / _norms(block) for block in self._blocks()])
        scores[self._rows[[entry.row for entry in excluded]]] = np.nan
        scores = np.where(np.isfinite(scores[self._rows[self._owners]]), scores[self._rows[self._owners]], -np.inf)
        best = largest(scores, most)
        best = best[scores[best] > (0 if self.sparse else -np.inf)]
        chosen = self._owners[best]
        table = pl.DataFrame({"word": self._keys.gather(chosen), "similarity": scores[best].clip(-1, 1).astype(float)})
        if not self.sparse:
            return table
        products = self._take(self._rows[chosen]).multiply(unit).tocsr()
        products.eliminate_zeros()
        rows = (products[[at]] for at in range(len(chosen)))
        shared = [self.context_names(row.indices[largest(row.data, _SHARED_CONTEXTS)]) for row in rows]
        return table.with_columns(shared=pl.Series(shared, dtype=pl.List(pl.String)))

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self._keys)

    @cached_property
    def _owners(self) -> Ints:
        return pl.Series(self._rows).is_first_distinct().arg_true().to_numpy()

    def _candidates(self, folded: Sequence[str]) -> list[list[Entry]]:
        return self._index.candidates(folded)

    def _neighbours(self, match: Match, most: int, recipe: Recipe) -> pl.DataFrame:
        vector = self._means([match])
        if not _filled(vector)[0]:
            raise UnknownWordError(f"{match.name!r} has no vector in {self.name}: its row is zero or not a number.")
        return self.nearest(densified(vector, self.name)[0], most, match.entries)

    def _usable(self, tokens: list[str]) -> dict[str, Entry]:
        matches = [match for match in self._index.match(tokens) if match]
        filled = _filled(self._means(matches))
        return {match.name: match.entries[0] for match, keep in zip(matches, filled, strict=True) if keep}

    def _take(self, rows: Ints) -> Any:
        """A copy of rows of the matrix, with zeros for those that are not finite."""
        self._check_file()
        matrix = self._matrix[rows]
        if not self.sparse:
            matrix = _floats(matrix)
            with np.errstate(all="ignore"):
                matrix[~np.isfinite(matrix @ np.ones(matrix.shape[1], matrix.dtype))] = 0
        return matrix

    def _means(self, matches: Sequence[Match]) -> Any:
        matrix = self._take(self._rows[[entry.row for match in matches for entry in match.entries]])
        if matrix.shape[0] == len(matches):
            return matrix
        sizes = np.array([len(match.entries) for match in matches])
        if not self.sparse:
            return np.add.reduceat(matrix, offsets(sizes)[:-1]) / sizes[:, None].astype(matrix.dtype)
        return type(matrix)((np.repeat(1 / sizes, sizes), np.arange(sizes.sum()), offsets(sizes))) @ matrix

    def _blocks(self) -> Iterator[Any]:
        if self.sparse:
            yield self._matrix
            return
        rows, columns = self._matrix.shape
        step = 1 + _BLOCK_CELLS // columns
        for start in range(0, rows, step):
            stop = min(start + step, rows)
            lazy = isinstance(self._matrix, LazyRows)
            yield _floats(self._matrix[np.arange(start, stop) if lazy else slice(start, stop)])


def densified(matrix: Any, name: str) -> Floats:
    if isinstance(matrix, np.ndarray):
        return matrix
    if np.prod(matrix.shape) > 4 * _RESIDENT_CELLS:
        raise LexspaceError(f"{name} has {matrix.shape[1]:,} columns, too many for dense vectors. Keep it as .mat.")
    return matrix.toarray()


def _checked(matrix: Any, name: str) -> Any:
    if hasattr(matrix, "tocsr"):
        from scipy.sparse import csr_array

        matrix = csr_array(matrix, dtype=np.float64, copy=True)
        matrix.sum_duplicates()
        if not np.isfinite(matrix.data).all():
            raise LexspaceError(f"{name}: a sparse matrix may hold only finite numbers.")
        matrix.eliminate_zeros()
    elif not isinstance(matrix, LazyRows):
        if hasattr(matrix, "detach"):  # a PyTorch tensor, perhaps on a GPU or in bfloat16
            matrix = matrix.detach().cpu().float()
        try:
            matrix = np.asarray(matrix)
            matrix = matrix.astype(np.float64) if matrix.dtype.kind == "O" else matrix
        except (ValueError, TypeError):
            raise LexspaceError(f"{name}: the vectors must be rows of numbers, all of one length.") from None
        if matrix.dtype.kind not in "biuf":
            raise LexspaceError(f"{name}: the vectors must be numbers, not {matrix.dtype}.")
    if len(matrix.shape) != 2 or 0 in matrix.shape:
        raise LexspaceError(f"{name}: the vectors must be a matrix with one row a name, not of shape {matrix.shape}.")
    return matrix


def _as_keys(names: Any) -> pl.Series:
    if not isinstance(names, pl.Series):
        names = pl.Series([None if name is None or name != name else str(name) for name in names], dtype=pl.String)
    return names.cast(pl.String).alias("word")


def _floats(matrix: Floats) -> Floats:
    return matrix.astype(np.float64 if matrix.dtype == np.float64 else np.float32, copy=False)


def _dots(matrix: Any, vector: Floats) -> Floats:
    """Row by row, since BLAS would round a whole product according to its number of threads."""
    return np.vecdot(matrix, vector) if isinstance(matrix, np.ndarray) else matrix @ vector


def _norms(matrix: Any) -> Floats:
    return np.sqrt(np.vecdot(matrix, matrix) if isinstance(matrix, np.ndarray) else matrix.power(2).sum(axis=1))


def _filled(matrix: Any) -> Bools:
    return np.asarray(matrix.any(axis=1)) if isinstance(matrix, np.ndarray) else np.diff(matrix.indptr) > 0
