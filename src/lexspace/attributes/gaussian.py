"""A joint normal distribution of the attributes, which predicts a row's gaps from whatever else it knows."""

import numpy as np
from scipy.linalg import lapack

from lexspace.arrays import Floats
from lexspace.attributes.gaps import alike_columns, known_mean

_MOST_ROUNDS = 12
_WORK = 3e8
"""Expectation maximisation gets as many rounds as fit in this sum of cubed gap counts."""
TAU = 1
EPS = 2e-3


class Gaussian:
    def __init__(self, rows: Floats, start: Floats) -> None:
        """Fit `rows`, where NaN is unknown. `start` is a copy in which some gaps hold a first guess."""
        self.mean = known_mean(rows)
        self._set(np.nan_to_num(start - self.mean), 0, np.sqrt(known_mean((rows - self.mean) ** 2)))
        work = (np.isnan(rows).sum(axis=1).astype(float) ** 3).sum()
        for _ in range(min(_MOST_ROUNDS, int(_WORK / work)) if work else 0):
            doubt = np.zeros_like(self.covariance)
            whole = self.complete(rows, doubt)[0]
            self.mean = whole.mean(axis=0)
            self._set(whole - self.mean, doubt)

    def _set(self, centred: Floats, doubt: Floats | float, spread: Floats | None = None) -> None:
        scatter = (centred.T @ centred + doubt) / len(centred)
        own = np.sqrt(np.diag(scatter)) + 1e-9
        correlation = scatter / own / own[:, None]
        # Cubing keeps strong correlations and all but removes those that are chance. Few rows need more of it.
        trust = len(centred) / (len(centred) + TAU * len(own))
        correlation *= trust + (1 - trust) * correlation**2
        np.fill_diagonal(correlation, 1 + EPS)
        spread = np.maximum(own if spread is None else spread, 0.05)
        self.covariance = correlation * spread * spread[:, None]
        self.precision = np.linalg.inv(self.covariance)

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
        return whole + self.mean, variance


def _inverse_root(matrix: Floats) -> Floats:
    """R such that RᵀR is the inverse of a positive definite matrix."""
    if not len(matrix):
        return matrix
    return lapack.dtrtri(lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)[0], lower=True, overwrite_c=True)[0]
