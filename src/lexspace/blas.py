"""Linear algebra that gives the same bits on any number of cores.

How BLAS rounds depends on how it shares a product among its threads, and one bit can move a word to another class.
So BLAS gets one thread, and large products are shared out here, in blocks that depend on their shape alone.
"""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from typing import Any, TypeVar

import numpy as np

from lexspace.arrays import Floats

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_WORTH_SHARING = 1 << 26  # multiplications: about two milliseconds
_MOST_CELLS_SIDE_BY_SIDE = 1 << 24
_LEAST_BLOCK, _MOST_BLOCKS = 128, 16  # rows; thinner blocks would run well below BLAS's full speed


class _Limit:
    """The limit holds for the whole process, so it stays until the last thread that needs it is done."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0
        self._limiter: Any = None
        self.threads = 1  # what BLAS was allowed before

    def hold(self) -> None:
        from threadpoolctl import threadpool_limits

        with self._lock:
            if not self._holders:
                self._limiter = threadpool_limits(1, user_api="blas")
                self.threads = self._limiter.get_original_num_threads()["blas"] or os.cpu_count() or 1
            self._holders += 1

    def release(self) -> None:
        with self._lock:
            self._holders -= 1
            if not self._holders:
                self._limiter.restore_original_limits()


_LIMIT = _Limit()


@contextmanager
def reproducible() -> Iterator[None]:
    """Keep BLAS to one thread, in the libraries that are loaded by now. It also serves as a decorator."""
    _LIMIT.hold()
    try:
        yield
    finally:
        _LIMIT.release()


def in_parallel(function: Callable[[Item], Outcome], items: Iterable[Item], cells: int = 0) -> list[Outcome]:
    """Map a function over the cores that BLAS would have used.

    Calls that each copy a matrix of very many `cells` run one at a time, to bound the memory.
    """
    items = list(items)
    with reproducible(), ThreadPoolExecutor(_LIMIT.threads) as pool:
        if len(items) == 1 or cells > _MOST_CELLS_SIDE_BY_SIDE:
            return [function(item) for item in items]
        calls = [pool.submit(copy_context().run, function, item) for item in items]  # so that notes arrive
        try:
            return [call.result() for call in calls]
        finally:
            pool.shutdown(cancel_futures=True)


def product(left: Floats, right: Floats) -> Floats:
    """`left @ right`, on all cores."""
    if left.size * right.shape[1] < _WORTH_SHARING:
        return left @ right
    result = np.empty((len(left), right.shape[1]), np.result_type(left, right))
    if len(left) >= right.shape[1]:
        in_parallel(lambda rows: np.matmul(left[rows], right, out=result[rows]), _blocks(len(left)))
    else:
        in_parallel(lambda own: np.matmul(left, right[:, own], out=result[:, own]), _blocks(right.shape[1]))
    return result


def row_products(rows: Floats) -> Floats:
    """`rows @ rows.T`, on all cores, with each pair of rows multiplied once."""
    if rows.size * len(rows) < _WORTH_SHARING:
        return rows @ rows.T
    result = np.empty((len(rows), len(rows)), rows.dtype)

    def fill(block: slice) -> None:
        later = slice(block.stop, None)
        result[block, block] = rows[block] @ rows[block].T
        np.matmul(rows[block], rows[later].T, out=result[block, later])
        result[later, block] = result[block, later].T

    in_parallel(fill, _blocks(len(rows)))
    return result


def _blocks(size: int) -> list[slice]:
    step = max(_LEAST_BLOCK, -(-size // _MOST_BLOCKS))
    return [slice(start, start + step) for start in range(0, size, step)]
