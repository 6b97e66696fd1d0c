"""Truncated SVD of the commonest words' vectors, onto which any word can then be projected."""

from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np

from lexspace.arrays import Floats, unit_rows
from lexspace.blas import product, reproducible, row_products
from lexspace.space.cache import Arrays
from lexspace.space.products import gram

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_OVERSAMPLING = 60
_POWER_STEPS = 4
_FEW_WORDS = 3000


@reproducible()
def fit_basis(landmarks: "csr_array", rank: int, dimensions: int, seed: int) -> Arrays:
    """The right singular vectors, held as `landmarks.T @ coefficients`, which is far smaller than they are.

    They are turned at random into `dimensions` axes. That keeps all cosines, and makes those between words of
    different bases, such as a noun and a verb, about 0, as they are before the reduction.
    """
    random = np.random.default_rng(seed)
    landmarks = landmarks[np.diff(landmarks.indptr) > 0]
    squares, left = _leading_eigenpairs(gram(landmarks), rank, random)
    turn = np.linalg.qr(random.standard_normal((dimensions, dimensions)))[0][: len(squares)]
    columns = np.flatnonzero(np.bincount(landmarks.indices, minlength=landmarks.shape[1]))
    inverted = landmarks[:, columns].T.tocsr()
    return {
        "columns": columns,
        "starts": inverted.indptr,
        "landmarks": inverted.indices,
        "values": inverted.data,
        "coefficients": (left / np.sqrt(squares) @ turn).astype(np.float32),
    }


@reproducible()
def project(rows: "csr_array", basis: Arrays) -> Floats:
    """Dense vectors of unit length; zero for a word that shares no context with any landmark."""
    from scipy.sparse import csr_array

    coefficients = basis["coefficients"]
    shape = len(basis["columns"]), len(coefficients)
    inverted = csr_array((basis["values"], basis["landmarks"], basis["starts"]), shape)
    rows = rows[:, basis["columns"]].astype(np.float32)
    if rows.shape[0] <= _FEW_WORDS:
        return unit_rows(product((rows @ inverted).toarray(), coefficients))
    slices = np.array_split(coefficients, -(-coefficients.shape[1] // 32), axis=1)
    with ThreadPoolExecutor(2) as pool:
        return unit_rows(np.hstack(list(pool.map(lambda some: rows @ (inverted @ some), slices))))


def _leading_eigenpairs(products: Floats, rank: int, random: np.random.Generator) -> tuple[Floats, Floats]:
    """By subspace iteration (Halko, Martinsson & Tropp 2011), unless the matrix is small."""
    if not len(products):
        return np.zeros(0), products
    if len(products) <= 2 * (rank + _OVERSAMPLING):
        values, vectors = np.linalg.eigh(products.astype(float))
    else:
        frame = random.standard_normal((len(products), rank + _OVERSAMPLING))
        for _ in range(_POWER_STEPS):
            frame = product(products, frame.astype(np.float32)).astype(float)
            squares, turn = np.linalg.eigh(row_products(frame.T))
            solid = squares > squares[-1] * 1e-10
            frame = product(frame, turn[:, solid] / np.sqrt(squares[solid]))
        values, turn = np.linalg.eigh(product(frame.T, product(products, frame.astype(np.float32))))
        vectors = product(frame, turn)
    best = np.flatnonzero(values > values[-1] * 1e-5)[::-1][:rank]
    vectors = vectors[:, best]
    return values[best], vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), range(len(best))])
