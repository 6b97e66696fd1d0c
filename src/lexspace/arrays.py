"""Names for array types, and the few array idioms that several layers share."""

import threading
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[Any]
Bools: TypeAlias = NDArray[np.bool_]
Bytes: TypeAlias = NDArray[np.uint8]
Matrix: TypeAlias = Any  # a NumPy array or a SciPy csr_array

HEADER_LOCK = threading.Lock()
"""NumPy reads a file's header with `ast`, which in Python 3.11 can fail if two threads use it at once."""


def load_array(path: Path, mmap_mode: Literal["r"] | None = None) -> Ints:
    with HEADER_LOCK:
        return np.load(path, mmap_mode)


def offsets(sizes: Ints) -> Ints:
    """Where each of a series of runs starts, and where the last ends."""
    bounds = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=bounds[1:])
    return bounds


def ranges(starts: Ints, stops: Ints) -> Ints:
    """All of `range(start, stop)` for each pair, end to end."""
    sizes = stops - starts
    bounds = offsets(sizes)
    return np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], sizes)


def largest(scores: Floats, most: int) -> Ints:
    """Indices of the highest scores, best first. Ties go to the lower index, on every machine."""
    chosen = np.arange(len(scores))
    if most and most < len(scores):
        chosen = np.flatnonzero(scores >= np.partition(scores, -most)[-most])
    return chosen[np.argsort(-scores[chosen], kind="stable")[:most]]


def unit_rows(matrix: Matrix) -> Matrix:
    """A copy whose rows have length 1. Zero rows stay zero."""
    if isinstance(matrix, np.ndarray):
        norms = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
        return matrix / np.where(norms > 0, norms, 1)[:, None]
    norms = np.sqrt(matrix.power(2).sum(axis=1))
    unit = matrix.copy()
    unit.data = unit.data / np.repeat(np.where(norms > 0, norms, 1), np.diff(unit.indptr))
    return unit


def distinct(values: Ints) -> Ints:
    """The distinct values, in order. Sorts `values` in place, which is far quicker than `np.unique`."""
    values.sort()
    keep = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=keep[1:])
    return values[keep]


def batches(sizes: Ints, most: int) -> Ints:
    """Bounds that cut a series into runs whose sizes add up to about `most`."""
    bounds = offsets(sizes)
    cuts = np.searchsorted(bounds, np.arange(most, bounds[-1], most))
    return distinct(np.concatenate([[0], cuts, [len(sizes)]]))


def in_batches(items: Ints, sizes: Ints, most: int) -> list[Ints]:
    """The items, cut by `batches`. There is at least one run, even of none."""
    return np.split(items, batches(sizes, most)[1:-1])


def used_columns(matrix: Matrix) -> tuple[Matrix, Ints]:
    """A sparse matrix without its empty columns, and the columns that it has kept."""
    columns = distinct(matrix.indices.copy())
    numbers = np.empty(matrix.shape[1], matrix.indices.dtype)
    numbers[columns] = np.arange(len(columns))
    narrow = type(matrix)((matrix.data, numbers[matrix.indices], matrix.indptr), (matrix.shape[0], len(columns)))
    return narrow, columns.astype(np.int64)
