"""The rows to cluster, in the form that is quickest for their shape."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from lexspace.arrays import Floats, Ints, Matrix, unit_rows
from lexspace.clustering.moves import DENSE, GRAM, SPARSE, Packed, refine, take_square
from lexspace.space.products import gram

_LARGEST_GRAM = 6000
_MOST_PASSES = 100
# A sparse cell costs about as much as 8 dense ones, and a dense cell as much as 4 rows of a Gram matrix.
_SPARSE_COST, _GRAM_ROWS_PER_CELL = 8, 4


@dataclass(frozen=True, eq=False)
class Rows:
    """Rows of unit length, or with `is_gram` their products with each other."""

    matrix: Matrix
    is_gram: bool = False

    @classmethod
    def of(cls, matrix: Matrix) -> "Rows":
        return cls(unit_rows(matrix).astype(np.float32))._quickest()

    def __len__(self) -> int:
        return self.matrix.shape[0]

    def _quickest(self) -> "Rows":
        """In a Gram matrix, a move costs as many steps as there are rows, but weighing one costs nothing."""
        if self.is_gram:
            return self
        if isinstance(self.matrix, np.ndarray):
            rows, per_row = self, self.matrix.shape[1]
        else:
            shared = np.bincount(self.matrix.indices, minlength=self.matrix.shape[1]) > 1
            rows = Rows(self.matrix if shared.all() else self.matrix[:, shared])
            per_row = _SPARSE_COST * rows.matrix.nnz / len(self)
        if len(self) > min(_LARGEST_GRAM, _GRAM_ROWS_PER_CELL * per_row):
            return rows
        products = gram(rows.matrix)
        np.fill_diagonal(products, 1)
        return Rows(products, is_gram=True)

    def centred(self) -> "Rows":
        """With the mean row taken away, so that what all rows share no longer counts."""
        products = self.matrix.astype(float) if self.is_gram else gram(self.matrix).astype(float)
        np.fill_diagonal(products, 1)
        means = products.mean(axis=0)
        products += means.mean() - means - means[:, None]
        lengths = np.sqrt(np.maximum(products.diagonal(), 1e-4))
        products /= np.outer(lengths, lengths)
        np.fill_diagonal(products, 1)
        return Rows(products.astype(np.float32), is_gram=True)

    def subset(self, members: Ints) -> "Rows":
        if self.is_gram:
            square = np.empty((len(members), len(members)), np.float32)
            take_square(self.matrix, members.astype(np.uint32), square)
            return Rows(square, is_gram=True)
        return Rows(self.matrix[members])._quickest()

    def products(self, rows: Ints) -> Floats:
        """Every row's product with each of these."""
        if self.is_gram:
            return self.matrix[rows].T
        chosen = self.matrix[rows]
        return self.matrix @ (chosen if isinstance(chosen, np.ndarray) else chosen.toarray()).T

    def affinities(self, labels: Ints) -> Floats:
        """Every row's product with each cluster's sum."""
        size = len(self)
        members = csr_array((np.ones(size, np.float32), (labels, np.arange(size))))
        sums = (members @ self.matrix).T
        found = sums if self.is_gram else self.matrix @ sums
        found = np.array(found if isinstance(found, np.ndarray) else found.toarray(), float)
        found[np.arange(size), labels] += 1 - self._packed.squares
        return found

    def refine(self, labels: Ints, k: int, random: np.random.Generator) -> tuple[Ints, Floats]:
        """Refine solutions (rows by solutions). Returns the best, with the length of each of its clusters' sums."""
        labels = np.array(labels, np.int64, order="C")
        lanes, width = labels.shape[1] * k, self.matrix.shape[1]
        sums = np.zeros((width, lanes) if self._packed.form == SPARSE else (lanes, width), np.float32)
        squares, lengths = np.zeros((2, lanes))
        sizes, products = np.zeros(lanes, np.int64), np.empty(lanes, np.float32)
        order = random.permutation(len(self))
        refine(self._packed, order, labels, _MOST_PASSES, sums, squares, lengths, sizes, products)
        lengths = lengths.reshape(-1, k)
        best = lengths.sum(axis=1).argmax()
        return labels[:, best], lengths[best]

    @cached_property
    def _packed(self) -> Packed:
        matrix = self.matrix
        if isinstance(matrix, np.ndarray):
            empty = np.zeros(0, np.uint64), np.zeros(0, np.uint32), np.zeros(0, np.float32)
            return Packed(GRAM if self.is_gram else DENSE, np.ascontiguousarray(matrix), *empty, np.ones(len(self)))
        parts = matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32), matrix.data
        return Packed(SPARSE, np.zeros((0, 0), np.float32), *parts, matrix.power(2).sum(axis=1, dtype=float))


def cluster_products(affinities: Floats, labels: Ints) -> Floats:
    """The products of the clusters' sums with each other."""
    products = np.zeros((affinities.shape[1],) * 2)
    np.add.at(products, labels, affinities)
    return products
