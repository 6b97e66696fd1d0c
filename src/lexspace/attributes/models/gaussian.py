"""A joint normal distribution of the attributes, which predicts a row's gaps from whatever else it knows."""

from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from lexspace.arrays import Floats
from lexspace.attributes.models.gaps import alike_columns, known_mean

_ROUNDS = 1, 10
_WORK = 2e8
"""Expectation maximisation gets as many rounds as fit in this sum of cubed gap counts."""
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
        for alike in alike_columns(unknown.T):
            gaps = np.flatnonzero(unknown[alike[0]])
            cells = alike[:, None], gaps
            if not len(gaps):
                continue
            # Invert whichever block is smaller: that of the gaps, or that of the known cells.
            if 2 * len(gaps) <= rows.shape[1] or gap_covariance is not None:
                root = _inverse_root(self.precision[gaps][:, gaps])
                completed[cells] = -(pull[cells] @ root.T) @ root
                variance[cells] = (root**2).sum(axis=0)
                if gap_covariance is not None:
                    gap_covariance[gaps[:, None], gaps] += len(alike) * (root.T @ root)
            else:
                known = np.flatnonzero(~unknown[alike[0]])
                across = self.covariance[known]
                root = _inverse_root(across[:, known])
                explained = root @ across[:, gaps]
                completed[cells] = completed[alike[:, None], known] @ root.T @ explained
                variance[cells] = self.covariance[gaps, gaps] - (explained**2).sum(axis=0)
        if gap_covariance is not None:
            gap_covariance[np.diag_indices_from(gap_covariance)] -= unknown.sum(axis=0) * self.noise
        return completed + self.mean, np.maximum(variance - self.noise, 0)


def expectations(rows: Floats) -> tuple[Floats, Floats]:
    """The rows with their gaps estimated by expectation maximisation, and the summed covariance of those estimates."""
    unknown, mean = np.isnan(rows), known_mean(rows)
    completed = np.where(unknown, mean, rows)
    gap_covariance = np.diag(unknown.sum(axis=0) * known_mean((rows - mean) ** 2))
    work = (unknown.sum(axis=1).astype(float) ** 3).sum()
    for _ in range(int(np.clip(_WORK / work, *_ROUNDS)) if work else 0):
        model, gap_covariance = Gaussian(completed, gap_covariance, smooth=True), np.zeros_like(gap_covariance)
        completed = model.complete(rows, gap_covariance)[0]
    return completed, gap_covariance


def _inverse_root(matrix: Floats) -> Floats:
    """R such that RᵀR is the inverse of a positive definite matrix."""
    if not len(matrix):
        return matrix
    return lapack.dtrtri(lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)[0], lower=True, overwrite_c=True)[0]
