"""Predicts unknown cells, and learns how far to trust each by hiding known cells under the table's own gaps."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexspace.arrays import Bools, Floats, Ints
from lexspace.attributes.filling.calibration import (
    Trials,
    expert_weights,
    half_widths,
    probabilities,
    support_between_years,
    support_by_level,
)
from lexspace.attributes.models.default import FirstStage
from lexspace.attributes.models.gaps import known_mean
from lexspace.attributes.models.gaussian import Gaussian, expectations
from lexspace.attributes.models.ranks import NormalScores
from lexspace.attributes.models.series import YearSeries, interpolate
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
    """2 × attributes: the summed squared error on hidden cells with the vectors, and without them."""


class _Guess(NamedTuple):
    experts: Floats
    """The predicted scores of each joint model, along the last axis."""
    spread: Floats
    level: Ints


class _Experts:
    """Three joint normal models: two of the scores, and one of what the vectors' predictions leave of them."""

    def __init__(self, scores: Floats, hints: Floats, series: list[YearSeries]) -> None:
        start = interpolate(scores, series, anywhere=True)
        estimates = expectations(start)
        self.sharp, self.smooth = (Gaussian(*estimates, smooth=smooth) for smooth in (False, True))
        rows = ~np.isnan(hints[:, 0])
        self.hinted = Gaussian(*expectations((start - hints)[rows]), smooth=True) if rows.sum() > 1 else None

    def guess(self, scores: Floats, hints: Floats) -> tuple[_Guess, _Guess]:
        """With the vector where a row has one, and without it."""
        (sharp, variance), (smooth, _) = self.sharp.complete(scores), self.smooth.complete(scores)
        experts = np.stack([sharp, smooth, smooth], axis=-1, dtype=np.float32)
        prior = np.tile(self.sharp.variance, (len(scores), 1))
        without = _graded(experts[..., :2], variance, prior)
        if self.hinted is not None:
            rows = ~np.isnan(hints[:, 0])
            rest, rest_variance = self.hinted.complete((scores - hints)[rows])
            experts[rows, :, 2] = rest + hints[rows]
            variance[rows] = np.minimum(variance[rows], rest_variance)
            prior[rows] = np.minimum(prior[rows], self.hinted.variance)
        return _graded(experts, variance, prior), without


def _graded(experts: Floats, variance: Floats, prior: Floats) -> _Guess:
    """A cell's level is how much doubt its row's known cells leave: from 1, almost none, to 7, all of it."""
    level = 1 + np.searchsorted(_LEVEL_EDGES**2, variance / prior)
    return _Guess(experts, np.sqrt(variance + 1e-6, dtype=np.float32), level.astype(np.int8))


def impute(
    values: Floats, binary: Bools, columns: Ints, series: list[YearSeries], vectors: Floats, rows: Ints, seed: int
) -> Imputation:
    """`columns` numbers the table column that each attribute comes from. `vectors` belong to the entities `rows`."""
    random = np.random.default_rng(seed)
    # With a knot at every known value, a hidden one would stretch the scale around itself and widen the intervals.
    scale = NormalScores(values, binary, knots=25)
    scores = scale.apply(values)
    hints = np.full(scores.shape, np.nan)
    if len(rows):
        hints[rows] = FirstStage(vectors, scores[rows], seed).held_out
    # In a large table, rows that know a rare attribute are sampled first.
    worth = (~np.isnan(scores) / (~np.isnan(scores)).sum(axis=0)).sum(axis=1)
    order = np.flatnonzero(worth)[np.argsort(random.exponential(size=(worth > 0).sum()) / worth[worth > 0])]

    def fit(chosen: Ints) -> _Experts:
        return _Experts(scores[chosen[:_FITTED_ROWS]], hints[chosen[:_FITTED_ROWS]], series)

    folds = [order[k::_FOLDS] for k in range(_FOLDS)] if len(order) <= _FITTED_ROWS else [order[: 2 * _TRIED_ROWS : 2]]
    tried = np.concatenate(folds)
    hidden = _borrowed_gaps(np.isnan(values), tried, random)
    guesses = []
    with progress("Filling", len(folds) + 1) as advance:
        for fold in folds:
            shown = np.where(hidden[np.isin(tried, fold)], np.nan, scores[fold, None])
            experts = fit(order[~np.isin(order, fold)])
            guesses.append(experts.guess(np.concatenate(shown), np.repeat(hints[fold], hidden.shape[1], axis=0)))
            advance(1)
        final = fit(order).guess(scores, hints)

    truth = np.where(hidden, scores[tried, None], np.nan)
    shown = np.concatenate(np.where(hidden, np.nan, values[tried, None]))
    tried_lines = scale.apply(interpolate(shown, series)).reshape(hidden.shape)
    lines = interpolate(values, series)
    line_scores = scale.apply(lines)
    groups = columns.copy()
    for each in series:
        groups[each.attributes] = columns[each.attributes[0]]

    value, low, high = np.zeros((3, *values.shape))
    supported, errors = np.zeros(values.shape, bool), np.zeros((2, len(binary)))
    has_vector = ~np.isnan(hints[:, 0])
    # Rows with a vector are judged by trials with one, and the others by trials without.
    for way, (own, among) in enumerate([(has_vector, has_vector[tried]), (~has_vector, np.ones(len(tried), bool))]):
        if not among.any():
            continue
        parts = zip(*(fold[way] for fold in guesses), strict=True)
        trial = _Guess(*(np.vstack(part).reshape(hidden.shape + part[0].shape[2:])[among] for part in parts))
        weights = expert_weights(truth[among], trial.experts, trial.level, groups)
        trials = Trials(truth[among], _mixed(trial, weights), trial.spread, trial.level)
        shares = _line_shares(trials, tried_lines[among], series)
        _follow_lines(trials.score, trials.level, tried_lines[among], shares)
        errors[way] = trials.errors(has_vector[tried][among])
        if not own.any():
            continue
        guess = _Guess(*(part[own] for part in final[way]))
        score = _mixed(guess, weights)
        _follow_lines(score, guess.level, line_scores[own], shares)
        at = guess.level, np.arange(len(binary))
        between = (guess.level == 0) & support_between_years(scores, series, shares)
        supported[own] = support_by_level(trials)[at] | between
        reach = half_widths(trials, groups, binary)[at] * guess.spread
        value[own] = np.where((guess.level == 0) & (shares == 1), lines[own], scale.restore(score))
        value[np.ix_(own, binary)] = probabilities(trials, scale, columns, binary, score)
        low[own], high[own] = scale.restore(score - reach), scale.restore(score + reach)
    return Imputation(value, np.minimum(low, value), np.maximum(high, value), supported, ~np.isnan(lines), errors)


def _mixed(guess: _Guess, weights: Floats) -> Floats:
    return (guess.experts * weights[guess.level, np.arange(weights.shape[1])]).sum(axis=-1)


def _borrowed_gaps(unknown: Bools, tried: Ints, random: np.random.Generator) -> Bools:
    """Rows × passes × attributes: what to hide. The first pass hides all; the others, the gaps of some other row."""
    passes = int(np.clip(_TRIED_CELLS // (len(tried) * unknown.shape[1]), 3, 20 if len(tried) < 500 else 5))
    # Each attribute's gaps are borrowed equally often, however few they are. Empty rows are the first pass.
    partial = unknown & ~unknown.all(axis=1, keepdims=True)
    odds = (partial / np.maximum(partial.sum(axis=0), 1)).sum(axis=1) + 1e-12
    hidden = unknown[random.choice(len(unknown), (len(tried), 1 + passes), p=odds / odds.sum())]
    hidden[:, 0] = True
    return hidden


def _line_shares(trials: Trials, lines: Floats, all_series: list[YearSeries]) -> Floats:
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
