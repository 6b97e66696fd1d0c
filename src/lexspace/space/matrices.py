"""The rows of imported vectors: dense or sparse, and in memory or still in their file."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lexspace.arrays import Bools, Floats, Ints, Matrix, offsets
from lexspace.errors import LexspaceError

_CELLS_AT_A_TIME = 1 << 22
_MOST_RESIDENT_CELLS = 1 << 28
"""A file of up to this many numbers stays in memory after the first search for neighbours."""
_MOST_DENSIFIED_CELLS = 1 << 30


@dataclass(frozen=True)
class LazyRows:
    """A matrix in a file. Indexing it with an array of row numbers reads those rows."""

    shape: tuple[int, int]
    read: Callable[[Ints], Floats]

    def __getitem__(self, rows: Ints) -> Floats:
        return self.read(rows)


class RowStore(ABC):
    is_sparse: bool

    def __init__(self, matrix: Any, name: str) -> None:
        if len(matrix.shape) != 2 or 0 in matrix.shape:
            raise LexspaceError(
                f"{name}: the vectors must be a matrix with one row a name, not of shape {matrix.shape}."
            )
        self._matrix = matrix
        self.height, self.width = matrix.shape

    @staticmethod
    def of(matrix: Any, name: str) -> "RowStore":
        """From a NumPy array or what converts to one, a SciPy matrix, a PyTorch tensor or `LazyRows`."""
        if hasattr(matrix, "tocsr"):  # these two checks spare importing SciPy and PyTorch
            return _SparseRows(matrix, name)
        if hasattr(matrix, "detach"):  # perhaps on a GPU, or in bfloat16
            matrix = matrix.detach().cpu().float()
        return _DenseRows(matrix if isinstance(matrix, LazyRows) else _as_numbers(matrix, name), name)

    @abstractmethod
    def take(self, rows: Ints) -> Matrix:
        """A copy of some rows, with zeros for those that are not finite."""

    @abstractmethod
    def means(self, rows: Ints, sizes: Ints) -> Matrix:
        """The mean of each run of these rows."""

    @abstractmethod
    def cosines(self, unit: Floats) -> Floats:
        """Every row's with a vector of length 1. Not finite for a row that is no vector."""


class _DenseRows(RowStore):
    is_sparse = False

    def take(self, rows: Ints) -> Floats:
        matrix = _floats(self._matrix[rows])
        with np.errstate(all="ignore"):
            matrix[~np.isfinite(matrix @ np.ones(self.width, matrix.dtype))] = 0
        return matrix

    def means(self, rows: Ints, sizes: Ints) -> Floats:
        matrix = self.take(rows)
        if len(rows) == len(sizes):
            return matrix
        return np.add.reduceat(matrix, offsets(sizes)[:-1]) / sizes[:, None].astype(matrix.dtype)

    def cosines(self, unit: Floats) -> Floats:
        if isinstance(self._matrix, LazyRows) and self.height * self.width <= _MOST_RESIDENT_CELLS:
            self._matrix = self._matrix[np.arange(self.height)]
        step = 1 + _CELLS_AT_A_TIME // self.width
        cosines = []
        for start in range(0, self.height, step):
            stop = min(start + step, self.height)
            block = _floats(
                self._matrix[np.arange(start, stop) if isinstance(self._matrix, LazyRows) else slice(start, stop)]
            )
            with np.errstate(all="ignore"):  # row by row, so that BLAS's threads have no say in the rounding
                cosines.append(np.vecdot(block, unit) / np.sqrt(np.vecdot(block, block)))
        return np.concatenate(cosines)


class _SparseRows(RowStore):
    is_sparse = True

    def __init__(self, matrix: Any, name: str) -> None:
        from scipy.sparse import csr_array

        matrix = csr_array(matrix, dtype=np.float64, copy=True)
        matrix.sum_duplicates()
        if not np.isfinite(matrix.data).all():
            raise LexspaceError(f"{name}: a sparse matrix may hold only finite numbers.")
        matrix.eliminate_zeros()
        super().__init__(matrix, name)

    def take(self, rows: Ints) -> Matrix:
        return self._matrix[rows]

    def means(self, rows: Ints, sizes: Ints) -> Matrix:
        from scipy.sparse import csr_array

        if len(rows) == len(sizes):
            return self.take(rows)
        averaging = csr_array((np.repeat(1 / sizes, sizes), np.arange(len(rows)), offsets(sizes)))
        return averaging @ self.take(rows)

    def cosines(self, unit: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self._matrix @ unit / np.sqrt(self._matrix.power(2).sum(axis=1))


def has_values(matrix: Matrix) -> Bools:
    """Which rows are not zero."""
    return np.asarray(matrix.any(axis=1)) if isinstance(matrix, np.ndarray) else np.diff(matrix.indptr) > 0


def densified(matrix: Matrix, name: str) -> Floats:
    if isinstance(matrix, np.ndarray):
        return matrix
    if np.prod(matrix.shape) > _MOST_DENSIFIED_CELLS:
        raise LexspaceError(f"{name} has {matrix.shape[1]:,} columns, too many for dense vectors. Keep it as .mat.")
    return matrix.toarray()


def _as_numbers(given: Any, name: str) -> Floats:
    try:
        matrix = np.asarray(given)
        if matrix.dtype.kind == "O":
            matrix = matrix.astype(np.float64)
    except (ValueError, TypeError):
        raise LexspaceError(f"{name}: the vectors must be rows of numbers, all of one length.") from None
    if matrix.dtype.kind not in "biuf":
        raise LexspaceError(f"{name}: the vectors must be numbers, not {matrix.dtype}.")
    return matrix


def _floats(matrix: Floats) -> Floats:
    return matrix.astype(np.float64 if matrix.dtype == np.float64 else np.float32, copy=False)
