"""Truncated SVD of the commonest words' vectors, onto which any word can then be projected."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lexspace.arrays import Floats, Ints, unit_rows
from lexspace.blas import in_parallel, product, reproducible, row_products
from lexspace.space.index import Index
from lexspace.space.products import gram

if TYPE_CHECKING:
    from scipy.sparse import csc_array, csr_array

# Of the subspace iteration. Word spaces have flat spectra, which need more of both than is usual.
_OVERSAMPLING = 60
_POWER_STEPS = 4

_DIMENSIONS_AT_A_TIME = 112  # of all landmarks, they stay in the processor's cache
_NOISE_IN_SINGLE, _NOISE_IN_DOUBLE = 1e-5, 1e-10  # of the largest eigenvalue


class Basis(NamedTuple):
    """The right singular vectors, held as `landmarks.T @ coefficients`, which is far smaller than they are."""

    landmarks: Ints  # their places in the index
    coefficients: Floats


@reproducible()
def fit_basis(index: Index, landmarks: Ints, rank: int, seed: int) -> Basis:
    """The first `rank` singular vectors of some of the indexed words."""
    products = gram(index.matrix()[landmarks])
    squares, left_vectors = leading_eigenpairs(products, rank, np.random.default_rng(seed))
    return Basis(landmarks, (left_vectors / np.sqrt(squares)).astype(np.float32))


def project(rows: "csr_array | csc_array", index: Index, basis: Basis, dimensions: int) -> Floats:
    """Onto so many leading axes, at unit length; zero for a word that shares no context with any landmark."""
    from lexspace.space.sparse_loops import NO_LANDMARK, Compressed, add_projections

    words, indexed = Compressed.of(rows.astype(np.float32, copy=False).tocsc()), Compressed.of(index.matrix())
    used = np.flatnonzero(np.diff(words.starts))
    landmarks = np.full(len(index.words), NO_LANDMARK, np.int32)
    landmarks[basis.landmarks] = np.arange(len(basis.landmarks))
    rank = min(dimensions, basis.coefficients.shape[1])
    projections = np.zeros((rows.shape[0], dimensions), np.float32)

    def fill(first: int) -> None:
        axes = slice(first, min(first + _DIMENSIONS_AT_A_TIME, rank))
        coefficients = basis.coefficients[:, axes].copy()
        own = np.zeros((len(projections), coefficients.shape[1]), np.float32)
        add_projections(words, used, indexed, landmarks, coefficients, np.empty(own.shape[1], np.float32), own)
        projections[:, axes] = own

    in_parallel(fill, range(0, rank, _DIMENSIONS_AT_A_TIME))
    return unit_rows(projections)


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
