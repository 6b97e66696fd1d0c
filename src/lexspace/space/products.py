"""Products of sparse rows whose columns follow Zipf's law: a few nearly full, and most nearly empty."""

import numpy as np

from lexspace.arrays import Floats, Matrix
from lexspace.blas import in_parallel, row_products

_DENSE_ADVANTAGE = 500  # how many multiplications BLAS does in the time that one takes in a sparse product
_CELLS_AT_A_TIME, _ROWS_AT_A_TIME = 1 << 24, 512


def gram(rows: Matrix) -> Floats:
    """`rows @ rows.T` as a dense array, in single precision. The full columns go through BLAS."""
    rows = rows.astype(np.float32, copy=False)
    if isinstance(rows, np.ndarray):
        return row_products(rows)
    from lexspace.space.sparse_loops import Compressed, add_lower_products, mirror_lower

    columns, height = rows.tocsc(), rows.shape[0]
    columns.sort_indices()
    filled = np.diff(columns.indptr).astype(np.int64)
    is_full = filled**2 * _DENSE_ADVANTAGE > height**2
    full, step = np.flatnonzero(is_full), max(1, _CELLS_AT_A_TIME // max(height, 1))
    products = row_products(columns[:, full[:step]].toarray())
    for start in range(step, len(full), step):
        products += row_products(columns[:, full[start : start + step]].toarray())

    thin = columns[:, np.flatnonzero(~is_full & (filled > 1))]
    by_row, by_column = Compressed.of(thin.tocsr()), Compressed.of(thin)

    def finish(first: int) -> None:
        stop = min(first + _ROWS_AT_A_TIME, height)
        add_lower_products(by_row, by_column, first, stop, products)
        mirror_lower(products, first, stop)

    in_parallel(finish, range(0, height, _ROWS_AT_A_TIME))
    np.fill_diagonal(products, np.bincount(columns.indices, columns.data**2, height))
    return products


def side_by_side(first: Matrix, second: Matrix, share: float) -> Matrix:
    """Rows whose products are a mixture of two kinds, with this share of the second."""
    from scipy.sparse import csr_array, hstack

    scaled = first * (1 - share) ** 0.5, second * share**0.5
    if all(isinstance(own, np.ndarray) for own in scaled):
        return np.hstack(scaled)
    return hstack([csr_array(own) for own in scaled], "csr", np.float32)
