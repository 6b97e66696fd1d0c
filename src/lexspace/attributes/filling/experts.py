"""The joint models that predict a row's unknown cells from its known ones, and from its vector."""

from typing import NamedTuple

import numpy as np

from lexspace.arrays import Floats, Ints
from lexspace.attributes.models.gaussian import Gaussian, expectations
from lexspace.attributes.models.series import YearSeries, interpolate

INTERPOLATED = 0
"""The level of a cell between two known years."""
_LEVEL_EDGES = np.array([0.12, 0.25, 0.45, 0.65, 0.85, 0.9999])
"""Of a cell's standard deviation given its row, as a share of its attribute's. They part levels 1 to 7."""
LEVELS = len(_LEVEL_EDGES) + 2


class Guess(NamedTuple):
    """Rows × attributes, as normal scores."""

    experts: Floats
    """What each joint model predicts, along the last axis."""
    spread: Floats
    level: Ints
    """How much of a cell's variance its row's known cells leave: from 1, almost none, to 7, all of it."""

    def of_rows(self, rows: Ints) -> "Guess":
        return Guess(self.experts[rows], self.spread[rows], self.level[rows])

    def mixed(self, weights: Floats) -> Floats:
        """The experts' mean, under weights by level, attribute and expert."""
        attributes = np.arange(weights.shape[1])
        return (self.experts * weights[self.level, attributes]).sum(axis=-1)


class Guesses(NamedTuple):
    with_vector: Guess
    without_vector: Guess


class Experts:
    """Three joint normal models: two of the scores, and one of what the vectors' predictions leave of them."""

    def __init__(self, scores: Floats, from_vectors: Floats, series: list[YearSeries]) -> None:
        """`from_vectors` holds the scores that the vectors alone predict, and NaN in a row that has none."""
        start = interpolate(scores, series, anywhere=True)
        completed, gap_covariance = expectations(start)
        self.sharp = Gaussian(completed, gap_covariance, smooth=False)
        self.smooth = Gaussian(completed, gap_covariance, smooth=True)
        self.residual = None
        has_vector = ~np.isnan(from_vectors[:, 0])
        if has_vector.sum() > 1:
            residuals = (start - from_vectors)[has_vector]
            self.residual = Gaussian(*expectations(residuals), smooth=True)

    def guess(self, scores: Floats, from_vectors: Floats) -> Guesses:
        sharp, variance = self.sharp.complete(scores)
        smooth, _ = self.smooth.complete(scores)
        experts = np.stack([sharp, smooth, smooth], axis=-1, dtype=np.float32)  # the third stands in for the vector
        prior = np.tile(self.sharp.variance, (len(scores), 1))
        without_vector = _graded(experts[..., :2], variance, prior)
        if self.residual is not None:
            rows = ~np.isnan(from_vectors[:, 0])
            residuals, residual_variance = self.residual.complete((scores - from_vectors)[rows])
            experts[rows, :, 2] = residuals + from_vectors[rows]
            variance[rows] = np.minimum(variance[rows], residual_variance)
            prior[rows] = np.minimum(prior[rows], self.residual.variance)
        return Guesses(_graded(experts, variance, prior), without_vector)


def _graded(experts: Floats, variance: Floats, prior: Floats) -> Guess:
    level = 1 + np.searchsorted(_LEVEL_EDGES**2, variance / prior)
    return Guess(experts, np.sqrt(variance + 1e-6, dtype=np.float32), level.astype(np.int8))
