"""From trials on hidden cells to intervals, probabilities and abstentions."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from lexspace.arrays import Bools, Floats, Ints
from lexspace.attributes.filling.experts import LEVELS
from lexspace.attributes.models.ranks import NormalScores
from lexspace.attributes.support import judge_losses

COVERAGE = 0.8
NORMAL_QUANTILE = 1.28  # that coverage, where there are too few trials to go by
_LEAST_TRIALS = 60
_LEAST_TRIALS_OVERALL = 10
_PRIOR_TRIALS = 3 * _LEAST_TRIALS  # how many trials of its own outweigh, for a group, the mixture of all groups
_MIXTURE_STEPS = 4  # experts are mixed in quarters
_SURE_LEVELS = 4
_BINS = np.linspace(0, 1, 21)
_PRIOR_PER_BIN = 2  # trials at a bin's face value, which is all that a rarely tried column has to go on
_LEAST_CHANCE, _MOST_CHANCE = 0.001, 0.995


@dataclass(frozen=True, eq=False)
class Trials:
    """Rows × passes × attributes, as normal scores. A cell was hidden and predicted where `truth` is not NaN."""

    truth: Floats
    score: Floats
    spread: Floats
    level: Ints

    def errors(self, rows: Bools) -> Floats:
        """Each attribute's summed squared error under borrowed gaps or, if it had none, from the name alone."""
        errors = np.nansum((self.truth[rows] - self.score[rows]) ** 2, axis=0)
        return np.where(errors[1:].any(axis=0), errors[1:].mean(axis=0), errors[0])


def expert_weights(truth: Floats, experts: Floats, levels: Ints, groups: Ints, binary: Bools) -> Floats:
    """Levels × attributes × experts: the mixture with the least error, for each column drawn towards that for all."""
    count = experts.shape[-1]
    options = product(range(_MIXTURE_STEPS + 1), repeat=count)
    mixtures = np.array([parts for parts in options if sum(parts) == _MIXTURE_STEPS]) / _MIXTURE_STEPS
    tried = ~np.isnan(truth)
    misses = (experts[tried] - truth[tried][:, None]).astype(float)
    shape = LEVELS, groups.max() + 1
    stratum = np.ravel_multi_index((levels[tried], np.broadcast_to(groups, truth.shape)[tried]), shape)
    is_binary = np.broadcast_to(binary, truth.shape)[tried]

    def summed_loss(mixture: Floats) -> Floats:
        """A number aims at the median, and a probability at the mean."""
        sizes = np.abs(misses @ mixture)
        return np.bincount(stratum, np.where(is_binary, sizes**2, sizes), np.prod(shape))

    losses = np.stack(list(map(summed_loss, mixtures)), axis=-1)
    losses = losses.reshape(*shape, len(mixtures))
    sizes = np.bincount(stratum, minlength=np.prod(shape)).reshape(shape)
    # The labels of one column are far from independent trials.
    widths = np.maximum(np.bincount(groups), 1)[:, None]
    pooled = losses.sum(axis=1) / np.maximum(sizes.sum(axis=1), 1)[:, None]
    at_any_level = losses[:-1].sum(axis=0) / np.maximum(sizes[:-1].sum(axis=0), 1)[:, None]
    prior = _PRIOR_TRIALS * pooled[:, None] + (
        _PRIOR_TRIALS * at_any_level if count > 3 else 0
    )  # trees suit some columns only
    weights = mixtures[(losses / widths + prior).argmin(axis=-1)]
    weights[-1] = np.eye(count)[-1]  # where the known cells say nothing, only the vector can
    return weights[:, groups]


def support_by_level(trials: Trials, columns: Ints) -> Bools:
    """Levels × attributes: whether one trial an entity, with no more to go on than that level, beats the baseline.

    The labels of a column are judged together, since a rare one has too few trials.
    """
    supported, firsts = [], np.unique(columns, return_index=True)[1]
    for level in range(LEVELS):
        distance = np.where(np.isnan(trials.truth) | (trials.level < level), LEVELS, trials.level)
        nearest = distance.argmin(axis=1)[:, None]
        truth, score, least = (
            np.take_along_axis(each, nearest, 1)[:, 0] for each in (trials.truth, trials.score, distance)
        )
        truth = np.where(least < LEVELS, truth, np.nan)
        baseline, losses = (np.add.reduceat(own**2, firsts, axis=1) for own in (truth, truth - score))
        supported.append(judge_losses(baseline, losses).supported[columns])
    # A row that leaves little doubt may have few trials as poor as itself. Then those a little better speak for it.
    return np.vstack([np.logical_or.accumulate(supported[:_SURE_LEVELS]), supported[_SURE_LEVELS:]])


def half_widths(trials: Trials, binary: Bools) -> Floats:
    """Levels × attributes: the conformal quantile of error ÷ spread, from the most alike trials that are enough."""
    misses = np.abs(trials.truth - trials.score) / trials.spread
    tried = ~np.isnan(misses) & ~binary
    overall = conformal_quantile(misses[tried], NORMAL_QUANTILE, _LEAST_TRIALS_OVERALL)
    pooled = [conformal_quantile(misses[tried & (trials.level == level)], overall) for level in range(LEVELS)]
    widths = np.zeros((LEVELS, len(binary)))
    for attribute in np.flatnonzero(~binary):
        is_tried = tried[..., attribute]
        own_misses, own_levels = misses[..., attribute][is_tried], trials.level[..., attribute][is_tried]
        for level in range(LEVELS):
            widths[level, attribute] = conformal_quantile(own_misses[own_levels == level], pooled[level])
    return widths


def conformal_quantile(misses: Floats, otherwise: float, least: int = _LEAST_TRIALS) -> float:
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
    for column in np.unique(columns[binary]):
        own = np.flatnonzero(columns == column)
        tried = ~np.isnan(trials.truth[..., own])
        bins = np.rint(linear(trials.score, own)[tried] * (len(_BINS) - 1)).astype(int)
        counts = np.bincount(bins, minlength=len(_BINS)) + _PRIOR_PER_BIN
        hits = np.bincount(bins, linear(trials.truth, own)[tried], len(_BINS)) + _PRIOR_PER_BIN * _BINS
        curve = isotonic_regression(hits / counts, weights=counts).x
        chances[:, own] = np.interp(linear(scores, own), _BINS, np.clip(curve, _LEAST_CHANCE, _MOST_CHANCE))
    return chances[:, binary]
