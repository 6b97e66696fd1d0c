"""A joint normal distribution of the attributes, which predicts a row's gaps from whatever else it knows."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from lexspace.arrays import Bools, Floats, Ints
from lexspace.attributes.models.gaps import known_mean

_WORK = 2e9
"""Expectation maximisation gets as many rounds as fit in this sum of cubed gap counts."""
_CELLS_AT_A_TIME = 1 << 19
_LEAST_NOISE = 2e-3
_LEAST_SPREAD = 0.05
# For each column per row of the table; tuned on the development tables.
_SHARP_SHRINKAGE, _SMOOTH_SHRINKAGE = 1, 0.1
_SMOOTH_NOISE = 0.3


class Gaussian:
    def __init__(self, completed: Floats, gap_covariance: Floats | float, *, smooth: bool) -> None:
        """From rows without gaps. `gap_covariance` is summed over those cells that are themselves estimates.

        A `smooth` model takes every cell to be noisy, and so pools many weak hints. The other keeps only strong
        correlations, such as those of neighbouring years, and follows them closely. With many rows, they agree.
        """
        self.mean = completed.mean(axis=0)
        centred = completed - self.mean
        scatter = (centred.T @ centred + gap_covariance) / len(completed)
        spread = np.maximum(np.sqrt(np.diag(scatter)), _LEAST_SPREAD)
        correlation = scatter / spread / spread[:, None]
        columns_per_row = len(spread) / len(completed)
        # Cubing keeps strong correlations, and all but removes those that are chance.
        kept = 1 / (1 + columns_per_row * (_SMOOTH_SHRINKAGE if smooth else _SHARP_SHRINKAGE))
        correlation *= kept + (1 - kept) * correlation**2
        noise = _LEAST_NOISE + (_SMOOTH_NOISE * columns_per_row if smooth else 0)
        np.fill_diagonal(correlation, 1 + noise)
        self.variance, self.noise = spread**2, (noise - _LEAST_NOISE) * spread**2
        self.covariance = correlation * spread * spread[:, None]

    @cached_property
    def precision(self) -> Floats:
        root = _inverse_root(self.covariance.copy())
        return root.T @ root

    def complete(self, rows: Floats, gap_covariance: Floats | None = None) -> tuple[Floats, Floats]:
        """The rows with each gap's expected value, and its variance. `gap_covariance` is added to in place."""
        unknown = np.isnan(rows)
        completed, variance = np.nan_to_num(rows - self.mean), np.zeros(rows.shape)
        pull = completed @ self.precision
        for members, patterns, of_member in _batches(unknown):
            gaps = _places(patterns)
            cells = members[:, None], gaps[of_member]
            # Invert whichever block is smaller: that of the gaps, or that of the known cells.
            if 2 * gaps.shape[1] <= rows.shape[1] or gap_covariance is not None:
                inverses = np.linalg.inv(self.precision[gaps[:, :, None], gaps[:, None, :]])
                completed[cells] = -_applied(inverses, of_member, pull[cells])
                variance[cells] = np.diagonal(inverses, axis1=1, axis2=2)[of_member]
                if gap_covariance is not None:
                    places = gaps[:, :, None] * rows.shape[1] + gaps[:, None, :]
                    summed = inverses * np.bincount(of_member)[:, None, None]
                    np.add.at(gap_covariance.reshape(-1), places.ravel(), summed.ravel())
            else:
                known = _places(~patterns)
                across = self.covariance[known[:, :, None], gaps[:, None, :]]
                slopes = np.linalg.inv(self.covariance[known[:, :, None], known[:, None, :]]) @ across
                completed[cells] = _applied(slopes, of_member, completed[members[:, None], known[of_member]])
                variance[cells] = (self.covariance[gaps, gaps] - (slopes * across).sum(axis=1))[of_member]
        if gap_covariance is not None:
            gap_covariance[np.diag_indices_from(gap_covariance)] -= unknown.sum(axis=0) * self.noise
        return completed + self.mean, np.maximum(variance - self.noise, 0)


def _batches(unknown: Bools) -> Iterator[tuple[Ints, Bools, Ints]]:
    """Rows with equally many gaps: the rows, their distinct patterns, and each row's place among those."""
    sizes = unknown.sum(axis=1)
    for size in np.unique(sizes[sizes > 0]).tolist():
        members = np.flatnonzero(sizes == size)
        packed = np.packbits(unknown[members], axis=1)
        keys = np.ascontiguousarray(packed).view(f"V{packed.shape[1]}").ravel()
        _, firsts, of_member = np.unique(keys, return_index=True, return_inverse=True)
        step = max(1, _CELLS_AT_A_TIME // size**2)
        for start in range(0, len(firsts), step):
            is_own = (of_member >= start) & (of_member < start + step)
            yield members[is_own], unknown[members[firsts[start : start + step]]], of_member[is_own] - start


def _places(patterns: Bools) -> Ints:
    return np.nonzero(patterns)[1].reshape(len(patterns), np.count_nonzero(patterns[0]))


def _applied(matrices: Floats, of_row: Ints, rows: Floats) -> Floats:
    """Each row times its own matrix."""
    if len(rows) * matrices[0].size <= 4 * _CELLS_AT_A_TIME:
        return (rows[:, None, :] @ matrices[of_row])[:, 0]
    products = np.empty((len(rows), matrices.shape[2]))
    for at, matrix in enumerate(matrices):
        products[of_row == at] = rows[of_row == at] @ matrix
    return products


def expectations(rows: Floats, most_rounds: int) -> tuple[Floats, Floats]:
    """The rows with their gaps estimated by expectation maximisation, and the summed covariance of those estimates."""
    unknown, mean = np.isnan(rows), known_mean(rows)
    completed = np.where(unknown, mean, rows)
    gap_covariance = np.diag(unknown.sum(axis=0) * known_mean((rows - mean) ** 2))
    work = (unknown.sum(axis=1).astype(float) ** 3).sum()
    rounds = np.clip(_WORK / max(work, 1), 1, most_rounds)
    for _ in range(int(rounds) if work else 0):
        model, gap_covariance = Gaussian(completed, gap_covariance, smooth=True), np.zeros(gap_covariance.shape)
        completed = model.complete(rows, gap_covariance)[0]
    return completed, gap_covariance


def _inverse_root(matrix: Floats) -> Floats:
    """R such that RᵀR is the inverse of a positive definite matrix."""
    if not len(matrix):
        return matrix
    return lapack.dtrtri(lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)[0], lower=True, overwrite_c=True)[0]
