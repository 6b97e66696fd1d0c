"""Truncated SVD of the commonest words' vectors, onto which any word can then be projected."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lexspace.arrays import Floats, Ints, unit_rows
from lexspace.blas import in_parallel, product, reproducible, row_products
from lexspace.space.products import gram

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Of the subspace iteration. Word spaces have flat spectra, which need more of both than is usual.
_OVERSAMPLING = 60
_POWER_STEPS = 4

_FEW_WORDS = 3000  # up to here, it is quicker to go by each word's products with the landmarks
_DIMENSIONS_AT_A_TIME = 32
_NOISE_IN_SINGLE, _NOISE_IN_DOUBLE = 1e-5, 1e-10  # of the largest eigenvalue


class Basis(NamedTuple):
    """The right singular vectors, held as `landmarks.T @ coefficients`, which is far smaller than they are."""

    columns: Ints  # those that a landmark has
    starts: Ints  # these three are `landmarks.T`, as compressed rows
    landmarks: Ints
    values: Floats
    coefficients: Floats


@reproducible()
def fit_basis(landmarks: "csr_array", rank: int, seed: int) -> Basis:
    """The first `rank` singular vectors."""
    random = np.random.default_rng(seed)
    landmarks = landmarks[np.diff(landmarks.indptr) > 0]
    squares, left_vectors = leading_eigenpairs(gram(landmarks), rank, random)
    coefficients = left_vectors / np.sqrt(squares)
    columns = np.flatnonzero(np.bincount(landmarks.indices, minlength=landmarks.shape[1]))
    transposed = landmarks[:, columns].T.tocsr()
    return Basis(columns, transposed.indptr, transposed.indices, transposed.data, coefficients.astype(np.float32))


@reproducible()
def project(rows: "csr_array", basis: Basis, dimensions: int) -> Floats:
    """Onto so many leading axes, at unit length; zero for a word that shares no context with any landmark."""
    from scipy.sparse import csr_array

    shape = len(basis.columns), len(basis.coefficients)
    transposed = csr_array((basis.values, basis.landmarks, basis.starts), shape)
    rows = rows[:, basis.columns].astype(np.float32)
    leading = basis.coefficients[:, :dimensions]
    coefficients = np.pad(leading, ((0, 0), (0, dimensions - leading.shape[1])))
    if rows.shape[0] <= _FEW_WORDS:
        return unit_rows(product((rows @ transposed).toarray(), coefficients))
    slices = np.array_split(coefficients, -(-dimensions // _DIMENSIONS_AT_A_TIME), axis=1)
    return unit_rows(np.hstack(in_parallel(lambda some: rows @ (transposed @ some), slices)))


def leading_eigenpairs(products: Floats, rank: int, random: np.random.Generator) -> tuple[Floats, Floats]:
    """The largest eigenvalues and their vectors, each of which has its largest entry positive."""
    if not len(products):
        return np.zeros(0), products
    if len(products) <= 2 * (rank + _OVERSAMPLING):
        values, vectors = np.linalg.eigh(products.astype(float))
    else:
        values, vectors = _by_subspace_iteration(products, rank + _OVERSAMPLING, random)
    best = np.flatnonzero(values > values[-1] * _NOISE_IN_SINGLE)[::-1][:rank]
    vectors = vectors[:, best]
    largest_entries = vectors[np.abs(vectors).argmax(axis=0), range(len(best))]
    return values[best], vectors * np.sign(largest_entries)


def _by_subspace_iteration(products: Floats, size: int, random: np.random.Generator) -> tuple[Floats, Floats]:
    """Halko, Martinsson & Tropp (2011)."""
    subspace = random.standard_normal((len(products), size))
    for _ in range(_POWER_STEPS):
        subspace = _orthonormal(product(products, subspace.astype(np.float32)).astype(float))
    values, vectors = np.linalg.eigh(product(subspace.T, product(products, subspace.astype(np.float32))))
    return values, product(subspace, vectors)


def _orthonormal(columns: Floats) -> Floats:
    """Columns with the same span. For a tall matrix this is far quicker than QR."""
    squares, vectors = np.linalg.eigh(row_products(columns.T))
    kept = squares > squares[-1] * _NOISE_IN_DOUBLE
    return product(columns, vectors[:, kept] / np.sqrt(squares[kept]))
