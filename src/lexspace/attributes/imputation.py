"""Predicts unknown cells, and learns how far to trust each by hiding known cells under the table's own gaps."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexspace.arrays import Bools, Floats, Ints
from lexspace.attributes.calibration import Trials, half_widths, probabilities, support_by_level
from lexspace.attributes.gaps import known_mean
from lexspace.attributes.gaussian import Gaussian
from lexspace.attributes.logistic import sigmoid
from lexspace.attributes.model import FirstStage
from lexspace.attributes.ranks import NormalScores
from lexspace.attributes.series import Series, interpolate
from lexspace.progress import progress

_FOLDS = 4
_FITTED_ROWS = 4000
_TRIED_ROWS = 2000
_TRIED_CELLS = 700_000
_LEVEL_EDGES = np.array([0.12, 0.25, 0.45, 0.65, 0.85, 0.9999])


@dataclass(frozen=True, eq=False)
class Imputation:
    """Entities × attributes. Only the cells that were unknown mean anything."""

    value: Floats
    """A number, or for a binary attribute a probability."""
    low: Floats
    high: Floats
    supported: Bools
    interpolated: Bools
    errors: Floats
    """2 × attributes: the summed absolute error on hidden cells with the vectors, and without them."""


class _Guess(NamedTuple):
    score: Floats
    spread: Floats
    level: Ints


class _Predictor:
    """Two joint normal models: of the scores, and of what is left of them after the vectors' predictions."""

    def __init__(self, scores: Floats, hints: Floats, series: list[Series]) -> None:
        start = interpolate(scores, series, anywhere=True)
        self.plain = Gaussian(scores, start)
        hinted = ~np.isnan(hints[:, 0])
        self.hinted = Gaussian((scores - hints)[hinted], (start - hints)[hinted]) if hinted.sum() > 1 else None

    def guess(self, scores: Floats, hints: Floats) -> tuple[_Guess, _Guess]:
        """With the vector where a row has one, and without it."""
        plain, plain_variance = self.plain.complete(scores)
        score, variance = plain.copy(), plain_variance.copy()
        prior = np.tile(np.diag(self.plain.covariance), (len(scores), 1))
        without = _graded(plain, plain_variance, prior)
        if self.hinted is None:
            return without, without
        rows = ~np.isnan(hints[:, 0])
        rest, rest_variance = self.hinted.complete((scores - hints)[rows])
        # Next to a known year, the vector's prediction adds only noise. Lean on the surer model.
        share = sigmoid(1 + 4 * np.log((variance[rows] + 1e-9) / (rest_variance + 1e-9)))
        share[np.isnan(scores[rows]).all(axis=1)] = 1
        score[rows] += share * (rest + hints[rows] - score[rows])
        variance[rows] = np.minimum(variance[rows], rest_variance)
        prior[rows] = np.minimum(prior[rows], np.diag(self.hinted.covariance))
        return _graded(score, variance, prior), without


def _graded(score: Floats, variance: Floats, prior: Floats) -> _Guess:
    """A cell's level is how much doubt its row's known cells leave: from 1, almost none, to 7, all of it."""
    level = 1 + np.searchsorted(_LEVEL_EDGES**2, variance / prior)
    return _Guess(score.astype(np.float32), np.sqrt(variance + 1e-6, dtype=np.float32), level.astype(np.int8))


def impute(
    values: Floats, binary: Bools, columns: Ints, series: list[Series], vectors: Floats, rows: Ints, seed: int
) -> Imputation:
    """`columns` numbers the table column that each attribute comes from. `vectors` belong to the entities `rows`."""
    random = np.random.default_rng(seed)
    scale = NormalScores(values, binary)
    scores = scale.apply(values)
    hints = np.full(scores.shape, np.nan)
    if len(rows):
        hints[rows] = FirstStage(vectors, scores[rows], seed).held_out
    # In a large table, rows that know a rare attribute are sampled first.
    worth = (~np.isnan(scores) / (~np.isnan(scores)).sum(axis=0)).sum(axis=1)
    order = np.flatnonzero(worth)[np.argsort(random.exponential(size=(worth > 0).sum()) / worth[worth > 0])]

    def fit(chosen: Ints) -> _Predictor:
        return _Predictor(scores[chosen[:_FITTED_ROWS]], hints[chosen[:_FITTED_ROWS]], series)

    folds = [order[k::_FOLDS] for k in range(_FOLDS)] if len(order) <= _FITTED_ROWS else [order[: 2 * _TRIED_ROWS : 2]]
    tried = np.concatenate(folds)
    hidden = _borrowed_gaps(np.isnan(values), tried, random)
    guesses, start = [], 0
    with progress("Filling", len(folds) + 1) as advance:
        for fold in folds:
            shown = np.where(hidden[:, start : start + len(fold)], np.nan, scores[fold])
            both = fit(order[~np.isin(order, fold)]).guess(np.vstack(shown), np.tile(hints[fold], (len(hidden), 1)))
            guesses.append([[part.reshape(shown.shape) for part in guess] for guess in both])
            start += len(fold)
            advance(1)
        final = fit(order).guess(scores, hints)[0]

    truth = np.where(hidden, scores[tried], np.nan)
    shown = np.vstack(np.where(hidden, np.nan, values[tried]))
    lines = scale.apply(interpolate(shown, series)).reshape(hidden.shape)
    helped, plain = (
        Trials(truth, *(np.concatenate([fold[mode][part] for fold in guesses], axis=1) for part in range(3)))
        for mode in range(2)
    )
    line_shares = _line_shares(helped, lines, series)
    for trials in (helped, plain):
        _follow_lines(trials.score, trials.level, lines, line_shares)
    line = interpolate(values, series)
    _follow_lines(final.score, final.level, scale.apply(line), line_shares)

    groups = columns.copy()
    for each in series:
        groups[each.attributes] = columns[each.attributes[0]]
    has_vector = ~np.isnan(hints[:, 0])
    helped = helped.of_rows(has_vector[tried])
    value, reach, supported = scale.restore(final.score), np.zeros(values.shape), np.zeros(values.shape, bool)
    for trials, own in ((helped, has_vector), (plain, ~has_vector)):
        if own.any() and trials.truth.size:
            at = final.level[own], np.arange(len(binary))
            supported[own] = support_by_level(trials)[at]
            reach[own] = half_widths(trials, groups, binary)[at] * final.spread[own]
            value[np.ix_(own, binary)] = probabilities(trials, scale, columns, binary, final.score[own])
    value = np.where((final.level == 0) & (line_shares == 1), line, value)
    low, high = scale.restore(final.score - reach), scale.restore(final.score + reach)
    errors = np.array([trials.errors() for trials in (helped, plain.of_rows(has_vector[tried]))])
    return Imputation(value, np.minimum(low, value), np.maximum(high, value), supported, final.level == 0, errors)


def _borrowed_gaps(unknown: Bools, tried: Ints, random: np.random.Generator) -> Bools:
    """Passes × rows × attributes: what to hide. The first pass hides all; the others, the gaps of some other row."""
    passes = int(np.clip(_TRIED_CELLS // (len(tried) * unknown.shape[1]), 3, 20 if len(tried) < 500 else 5))
    # Each attribute's gaps are borrowed equally often, however few they are. Empty rows are the first pass.
    partial = unknown & ~unknown.all(axis=1, keepdims=True)
    odds = (partial / np.maximum(partial.sum(axis=0), 1)).sum(axis=1) + 1e-12
    hidden = unknown[random.choice(len(unknown), (1 + passes, len(tried)), p=odds / odds.sum())]
    hidden[0] = True
    return hidden


def _line_shares(trials: Trials, lines: Floats, all_series: list[Series]) -> Floats:
    """How much of a prediction between known years is the straight line: all, unless the model is clearly better."""
    shares = np.ones(lines.shape[-1])
    for series in all_series:
        truth, line, score = (each[..., series.attributes].ravel() for each in (trials.truth, lines, trials.score))
        if (~np.isnan(truth + line)).sum() >= 30:
            options = np.array([1, 0.5, 0])
            mixed = score[:, None] + options * (line - score)[:, None]
            losses = known_mean(np.abs(mixed - truth[:, None]))
            shares[series.attributes] = options[np.argmin(losses * [0.92, 0.98, 1])]
    return shares


def _follow_lines(score: Floats, level: Ints, lines: Floats, shares: Floats) -> None:
    """Move the predictions between known years towards the line, and give them level 0."""
    score += np.nan_to_num(shares * (lines - score))
    level[~np.isnan(lines)] = 0
