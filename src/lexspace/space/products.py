"""Products of sparse rows whose columns follow Zipf's law: a few nearly full, and most nearly empty."""

import numpy as np

from lexspace.arrays import Floats, Matrix
from lexspace.blas import row_products

_DENSE_ADVANTAGE = 400  # how many multiplications BLAS does in the time that one takes in a sparse product
_CELLS_AT_A_TIME = 1 << 24


def gram(rows: Matrix) -> Floats:
    """`rows @ rows.T` as a dense array, in single precision. The full columns go through BLAS."""
    rows = rows.astype(np.float32, copy=False)
    if isinstance(rows, np.ndarray):
        return row_products(rows)
    height = rows.shape[0]
    filled = np.bincount(rows.indices, minlength=rows.shape[1])
    is_full = filled**2 * _DENSE_ADVANTAGE > height**2
    thin = rows[:, np.flatnonzero(~is_full & (filled > 0))]
    products = (thin @ thin.T).toarray()
    full, step = np.flatnonzero(is_full), max(1, _CELLS_AT_A_TIME // max(height, 1))
    for start in range(0, len(full), step):
        products += row_products(rows[:, full[start : start + step]].toarray())
    return products


def side_by_side(first: Matrix, second: Matrix, share: float) -> Matrix:
    """Rows whose products are a mixture of two kinds, with this share of the second."""
    from scipy.sparse import csr_array, hstack

    scaled = first * (1 - share) ** 0.5, second * share**0.5
    if all(isinstance(own, np.ndarray) for own in scaled):
        return np.hstack(scaled)
    return hstack([csr_array(own) for own in scaled], "csr", np.float32)
