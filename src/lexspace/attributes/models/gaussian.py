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


class Gaussian:
    def __init__(self, whole: Floats, doubt: Floats | float, *, smooth: bool) -> None:
        """From rows without gaps. `doubt` sums the covariances of those cells that are themselves estimates.

        A `smooth` model takes every cell to be noisy, and so pools many weak hints. The other keeps only strong
        correlations, such as those of neighbouring years, and follows them closely. With many rows, they agree.
        """
        self.mean = whole.mean(axis=0)
        centred = whole - self.mean
        scatter = (centred.T @ centred + doubt) / len(whole)
        spread = np.maximum(np.sqrt(np.diag(scatter)), 0.05)
        correlation = scatter / spread / spread[:, None]
        crowding = len(spread) / len(whole)
        # Cubing keeps strong correlations, and all but removes those that are chance.
        trust = 1 / (1 + crowding * (0.1 if smooth else 1))
        correlation *= trust + (1 - trust) * correlation**2
        noise = _LEAST_NOISE + smooth * 0.3 * crowding
        np.fill_diagonal(correlation, 1 + noise)
        self.variance, self.noise = spread**2, (noise - _LEAST_NOISE) * spread**2
        self.covariance = correlation * spread * spread[:, None]

    @cached_property
    def precision(self) -> Floats:
        root = _inverse_root(self.covariance.copy())
        return root.T @ root

    def complete(self, rows: Floats, doubt: Floats | None = None) -> tuple[Floats, Floats]:
        """The rows with each gap's expected value, and its variance. The gaps' covariances are added to `doubt`."""
        unknown = np.isnan(rows)
        whole, variance = np.nan_to_num(rows - self.mean), np.zeros(rows.shape)
        pull = whole @ self.precision
        for alike in alike_columns(unknown.T):
            gaps = np.flatnonzero(unknown[alike[0]])
            cells = alike[:, None], gaps
            if not len(gaps):
                continue
            # Invert whichever block is smaller: that of the gaps, or that of the known cells.
            if 2 * len(gaps) <= rows.shape[1] or doubt is not None:
                root = _inverse_root(self.precision[gaps][:, gaps])
                whole[cells] = -(pull[cells] @ root.T) @ root
                variance[cells] = (root**2).sum(axis=0)
                if doubt is not None:
                    doubt[gaps[:, None], gaps] += len(alike) * (root.T @ root)
            else:
                known = np.flatnonzero(~unknown[alike[0]])
                across = self.covariance[known]
                root = _inverse_root(across[:, known])
                explained = root @ across[:, gaps]
                whole[cells] = whole[alike[:, None], known] @ root.T @ explained
                variance[cells] = self.covariance[gaps, gaps] - (explained**2).sum(axis=0)
        if doubt is not None:
            doubt[np.diag_indices_from(doubt)] -= unknown.sum(axis=0) * self.noise
        return whole + self.mean, np.maximum(variance - self.noise, 0)


def expectations(rows: Floats) -> tuple[Floats, Floats]:
    """The rows with their gaps estimated by expectation maximisation, and the summed covariance of those estimates."""
    unknown, mean = np.isnan(rows), known_mean(rows)
    whole = np.where(unknown, mean, rows)
    doubt = np.diag(unknown.sum(axis=0) * known_mean((rows - mean) ** 2))
    work = (unknown.sum(axis=1).astype(float) ** 3).sum()
    for _ in range(int(np.clip(_WORK / work, *_ROUNDS)) if work else 0):
        model, doubt = Gaussian(whole, doubt, smooth=True), np.zeros_like(doubt)
        whole = model.complete(rows, doubt)[0]
    return whole, doubt


def _inverse_root(matrix: Floats) -> Floats:
    """R such that RᵀR is the inverse of a positive definite matrix."""
    if not len(matrix):
        return matrix
    return lapack.dtrtri(lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)[0], lower=True, overwrite_c=True)[0]
