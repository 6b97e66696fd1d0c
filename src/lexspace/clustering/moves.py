"""The inner loop of clustering: moving single rows for as long as that raises the criterion I2.

Rows come as a Gram matrix, dense or sparse. Several solutions are refined side by side, so that one pass over a row
serves all the trials of a bisection.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from lexspace.arrays import Floats, Ints
from lexspace.compiled import helper, kernel

GRAM, DENSE, SPARSE = range(3)
_SETTLED, _STRAGGLERS = 2500, 10  # a large problem counts as settled when only so few of so many rows still move
_LEAST_GAIN = 1e-6  # above the noise of single precision


class Packed(NamedTuple):
    """Rows of unit length. The parts that their form does not use are empty."""

    form: int
    table: Floats
    starts: Ints
    columns: Ints
    values: Floats
    squares: Floats  # of the stored part of each row: columns that only one row has are left out


@helper
def _add(rows: Packed, row: int, sums: Floats, lane: int, sign: float) -> None:
    factor = np.float32(sign)
    if rows.form == SPARSE:
        for at in range(rows.starts[row], rows.starts[row + 1]):
            sums[rows.columns[at], lane] += factor * rows.values[at]
    else:
        for column in range(rows.table.shape[1]):
            sums[lane, column] += factor * rows.table[row, column]


@partial(helper, fastmath={"reassoc", "contract"})  # so that the sums can use vector instructions
def _products(rows: Packed, row: int, sums: Floats, products: Floats) -> None:
    """The row's product with each cluster's sum."""
    if rows.form == SPARSE:
        for lane in range(len(products)):
            products[lane] = 0
        for at in range(rows.starts[row], rows.starts[row + 1]):
            column, value = rows.columns[at], rows.values[at]
            for lane in range(len(products)):
                products[lane] += value * sums[column, lane]
    elif rows.form == DENSE:
        for lane in range(len(products)):
            product = np.float32(0)
            for column in range(rows.table.shape[1]):
                product += rows.table[row, column] * sums[lane, column]
            products[lane] = product
    else:
        for lane in range(len(products)):
            products[lane] = sums[lane, row]


@helper
def _best_lane(home: int, taken: float, first: int, k: int, squares: Floats, lengths: Floats, products: Floats) -> int:
    """Where a row adds most to I2. A root lies below its tangent, which rules out most moves without taking one."""
    best, best_gain = home, _LEAST_GAIN
    for lane in range(first, first + k):
        added = 2 * products[lane] + 1
        if (lane != home) & (added * lengths[home] >= taken * lengths[lane]):
            gain = np.sqrt(max(squares[lane] + added, 0.0)) - lengths[lane]
            gain -= lengths[home] - np.sqrt(max(squares[home] - taken, 0.0))
            if gain > best_gain:
                best, best_gain = lane, gain
    return best


@kernel
def take_square(table: Floats, members: Ints, square: Floats) -> None:
    """`table[members][:, members]`, without the copy in between."""
    for row in range(len(members)):
        source = table[members[row]]
        for column in range(len(members)):
            square[row, column] = source[members[column]]


@kernel
def refine(
    rows: Packed,
    order: Ints,
    labels: Ints,
    passes: int,
    sums: Floats,
    squares: Floats,
    lengths: Floats,
    sizes: Ints,
    products: Floats,
) -> None:
    """Improve each solution in `labels` (rows by solutions). Cluster `c` of solution `s` has lane `s * k + c`.

    `lengths` ends as the length of each cluster's sum.
    """
    solutions = labels.shape[1]
    k = len(sizes) // solutions
    for row in order:
        for solution in range(solutions):
            lane = solution * k + labels[row, solution]
            _add(rows, row, sums, lane, 1.0)
            sizes[lane] += 1
    for row in order:
        _products(rows, row, sums, products)
        for solution in range(solutions):
            lane = solution * k + labels[row, solution]
            squares[lane] += products[lane] - rows.squares[row] + 1
    for lane in range(len(lengths)):
        lengths[lane] = np.sqrt(max(squares[lane], 0.0))

    for _ in range(passes):
        moves = 0
        for row in order:
            _products(rows, row, sums, products)
            for solution in range(solutions):
                home = solution * k + labels[row, solution]
                taken = 2 * (products[home] - rows.squares[row]) + 1  # from the square, if the row leaves
                best = _best_lane(home, taken, solution * k, k, squares, lengths, products)
                if best == home or sizes[home] == 1:
                    continue
                squares[home], squares[best] = squares[home] - taken, squares[best] + 2 * products[best] + 1
                lengths[home], lengths[best] = np.sqrt(max(squares[home], 0.0)), np.sqrt(max(squares[best], 0.0))
                _add(rows, row, sums, home, -1.0)
                _add(rows, row, sums, best, 1.0)
                sizes[home] -= 1
                sizes[best] += 1
                labels[row, solution] = best - solution * k
                moves += 1
        if moves <= len(order) // _SETTLED * solutions * _STRAGGLERS:
            break
