"""From trials on hidden cells to intervals, probabilities and abstentions."""

from dataclasses import dataclass

import numpy as np

from lexspace.arrays import Bools, Floats, Ints
from lexspace.attributes.ranks import NormalScores
from lexspace.attributes.support import judge

COVERAGE = 0.8
_LEVELS = 8
_LEAST_TRIALS = 60


@dataclass(frozen=True, eq=False)
class Trials:
    """Passes × rows × attributes, as normal scores. A cell was hidden and predicted where `truth` is not NaN."""

    truth: Floats
    score: Floats
    spread: Floats
    level: Ints

    def of_rows(self, rows: Bools) -> "Trials":
        return Trials(self.truth[:, rows], self.score[:, rows], self.spread[:, rows], self.level[:, rows])

    def errors(self) -> Floats:
        """Each attribute's summed absolute error under borrowed gaps or, if it had none, from the name alone."""
        errors = np.nansum(np.abs(self.truth - self.score), axis=1)
        return np.where(errors[1:].any(axis=0), errors[1:].mean(axis=0), errors[0])


def support_by_level(trials: Trials) -> Bools:
    """Levels × attributes: whether one trial an entity, with no more to go on than that level, beats the baseline."""
    supported = []
    for level in range(_LEVELS):
        distance = np.where(np.isnan(trials.truth) | (trials.level < level), _LEVELS, trials.level)
        nearest = distance.argmin(axis=0)[None]
        truth, score, least = (
            np.take_along_axis(each, nearest, 0)[0] for each in (trials.truth, trials.score, distance)
        )
        supported.append(judge(np.where(least < _LEVELS, truth, np.nan), score).supported)
    return np.array(supported)


def half_widths(trials: Trials, groups: Ints, binary: Bools) -> Floats:
    """Levels × attributes: the conformal quantile of error ÷ spread, from the most alike trials that are enough."""
    misses = np.abs(trials.truth - trials.score) / trials.spread
    tried = ~np.isnan(misses) & ~binary
    overall = _quantile(misses[tried], 1.28, least=10)
    pooled = [_quantile(misses[tried & (trials.level == level)], overall) for level in range(_LEVELS)]
    widths = np.zeros((_LEVELS, len(groups)))
    for group in np.unique(groups[~binary]):
        own = np.flatnonzero(groups == group)
        own_misses, own_levels = misses[..., own][tried[..., own]], trials.level[..., own][tried[..., own]]
        for level in range(_LEVELS):
            widths[level, own] = _quantile(own_misses[own_levels == level], pooled[level])
    return widths


def _quantile(misses: Floats, otherwise: float, least: int = _LEAST_TRIALS) -> float:
    if len(misses) < least:
        return otherwise
    rank = int(np.ceil(COVERAGE * (len(misses) + 1))) - 1
    return float(np.partition(misses, rank)[rank])


def probabilities(trials: Trials, scale: NormalScores, columns: Ints, binary: Bools, scores: Floats) -> Floats:
    """The chance of each binary attribute: how often hidden cells of its column with such a score were true."""
    from scipy.optimize import isotonic_regression

    def linear(scores: Floats, own: Ints) -> Floats:
        return np.stack([scale.value(attribute, scores[..., attribute]) for attribute in own], axis=-1)

    chances = np.zeros(scores.shape)
    grid = np.linspace(0, 1, 21)
    for column in np.unique(columns[binary]):
        own = np.flatnonzero(columns == column)
        tried = ~np.isnan(trials.truth[..., own])
        bins = np.rint(linear(trials.score, own)[tried] * (len(grid) - 1)).astype(int)
        # Each bin starts with two trials at its face value, which is all that a rarely tried column has to go on.
        counts = np.bincount(bins, minlength=len(grid)) + 2
        hits = np.bincount(bins, linear(trials.truth, own)[tried], len(grid)) + 2 * grid
        curve = isotonic_regression(hits / counts, weights=counts).x
        chances[:, own] = np.interp(linear(scores, own), grid, np.clip(curve, 0.001, 0.995))
    return chances[:, binary]
