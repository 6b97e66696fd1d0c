"""Products of sparse rows whose columns follow Zipf's law: a few nearly full, and most nearly empty."""

import numpy as np

from lexspace.arrays import Floats, Matrix
from lexspace.blas import product, row_products

_DENSE_ADVANTAGE = 400  # how many multiplications BLAS does in the time that one takes in a sparse product
_BLOCK = 1 << 24


def gram(rows: Matrix, others: "Matrix | None" = None) -> Floats:
    """`rows @ others.T` as a dense array, in single precision. The full columns go through BLAS."""
    same = others is None
    rows = rows.astype(np.float32, copy=False)
    others = rows if others is None else others.astype(np.float32, copy=False)
    if isinstance(rows, np.ndarray):
        return row_products(rows) if same else product(rows, others.T)
    height, width = rows.shape[0], others.shape[0]
    work = np.bincount(rows.indices, minlength=rows.shape[1]) * np.bincount(others.indices, minlength=rows.shape[1])
    is_full = work * _DENSE_ADVANTAGE > height * width
    thin = np.flatnonzero(~is_full & (work > 0))
    left = rows[:, thin]
    products = (left @ (left if same else others[:, thin]).T).toarray()
    full, step = np.flatnonzero(is_full), max(1, _BLOCK // max(height, width, 1))
    for start in range(0, len(full), step):
        left = rows[:, full[start : start + step]].toarray()
        products += row_products(left) if same else product(left, others[:, full[start : start + step]].toarray().T)
    return products
