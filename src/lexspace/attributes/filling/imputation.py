"""Predicts unknown cells, and learns from hidden known cells how far to trust each."""

from dataclasses import dataclass

import numpy as np

from lexspace.arrays import Bools, Floats, Ints
from lexspace.attributes.filling import calibration
from lexspace.attributes.filling.calibration import Trials
from lexspace.attributes.filling.experts import INTERPOLATED, Guess
from lexspace.attributes.filling.hiding import CrossValidation, HiddenCells
from lexspace.attributes.models.default import FirstStage
from lexspace.attributes.models.gaps import known_mean
from lexspace.attributes.models.ranks import NormalScores
from lexspace.attributes.models.series import YearSeries, interpolate
from lexspace.progress import progress

_KNOTS = 25  # with one at every known value, a hidden one would stretch the scale around itself and widen the intervals
_LINE_SHARES = np.array([1, 0.5, 0])
_LINE_HANDICAPS = np.array([0.92, 0.98, 1])  # the straight line is given up only for a model that is clearly better
_LEAST_LINE_TRIALS = 30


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


@dataclass(frozen=True, eq=False)
class _Calibration:
    """What one kind of guess, with the vector or without, has shown on hidden cells."""

    trials: Trials
    expert_weights: Floats
    line_shares: Floats


def impute(
    values: Floats, binary: Bools, columns: Ints, series: list[YearSeries], vectors: Floats, rows: Ints, seed: int
) -> Imputation:
    """`columns` numbers the table column that each attribute comes from. `vectors` belong to the entities `rows`."""
    imputer = _Imputer(values, binary, columns, series)
    from_vectors = np.full(values.shape, np.nan)
    if len(rows):
        from_vectors[rows] = FirstStage(vectors, imputer.scores[rows], seed).held_out

    validation = CrossValidation(imputer.scores, from_vectors, series, seed)
    with progress("Filling", len(validation.folds) + 1) as advance:
        hidden = validation.hide_and_guess(advance)
        final = validation.guess_all()

    # Rows with a vector are judged by trials with one, and the others by trials without.
    has_vector = ~np.isnan(from_vectors[:, 0])
    tried_has_vector = has_vector[hidden.rows]
    errors = imputer.result.errors
    if tried_has_vector.any():
        calibrated = imputer.calibrate(hidden, hidden.guesses.with_vector, tried_has_vector)
        imputer.predict(final.with_vector, has_vector, calibrated)
        errors[0] = calibrated.trials.errors(np.ones(tried_has_vector.sum(), bool))
    calibrated = imputer.calibrate(hidden, hidden.guesses.without_vector, np.ones(len(hidden.rows), bool))
    imputer.predict(final.without_vector, ~has_vector, calibrated)
    errors[1] = calibrated.trials.errors(tried_has_vector)
    return imputer.result


class _Imputer:
    def __init__(self, values: Floats, binary: Bools, columns: Ints, series: list[YearSeries]) -> None:
        self.values, self.binary, self.columns, self.series = values, binary, columns, series
        self.scale = NormalScores(values, binary, _KNOTS)
        self.scores = self.scale.apply(values)
        self.lines = interpolate(values, series)
        self.groups = columns.copy()  # the years of a series are calibrated together, as are a column's labels
        for each in series:
            self.groups[each.attributes] = columns[each.attributes[0]]
        self.result = Imputation(
            value=np.zeros(values.shape),
            low=np.zeros(values.shape),
            high=np.zeros(values.shape),
            supported=np.zeros(values.shape, bool),
            interpolated=~np.isnan(self.lines),
            errors=np.zeros((2, len(binary))),
        )

    def calibrate(self, hidden: HiddenCells, guess: Guess, among: Bools) -> _Calibration:
        """From some of the tried rows."""
        rows, is_hidden, guess = hidden.rows[among], hidden.is_hidden[among], guess.of_rows(among)
        truth = np.where(is_hidden, self.scores[rows, None], np.nan)
        shown = np.concatenate(np.where(is_hidden, np.nan, self.values[rows, None]))
        lines = self.scale.apply(interpolate(shown, self.series)).reshape(is_hidden.shape)

        weights = calibration.expert_weights(truth, guess.experts, guess.level, self.groups)
        trials = Trials(truth, guess.mixed(weights), guess.spread, guess.level)
        shares = _line_shares(trials, lines, self.series)
        _follow_lines(trials.score, trials.level, lines, shares)
        return _Calibration(trials, weights, shares)

    def predict(self, guess: Guess, rows: Bools, calibrated: _Calibration) -> None:
        """Set these rows of the result."""
        if not rows.any():
            return
        guess, trials, shares = guess.of_rows(rows), calibrated.trials, calibrated.line_shares
        score = guess.mixed(calibrated.expert_weights)
        _follow_lines(score, guess.level, self.scale.apply(self.lines[rows]), shares)
        by_level = guess.level, np.arange(len(self.binary))
        is_between = guess.level == INTERPOLATED

        series_supported = calibration.support_between_years(self.scores, self.series, shares)
        self.result.supported[rows] = calibration.support_by_level(trials)[by_level] | (is_between & series_supported)

        value = np.where(is_between & (shares == 1), self.lines[rows], self.scale.restore(score))
        value[:, self.binary] = calibration.probabilities(trials, self.scale, self.columns, self.binary, score)
        half_width = calibration.half_widths(trials, self.groups, self.binary)[by_level] * guess.spread
        self.result.value[rows] = value
        self.result.low[rows] = np.minimum(self.scale.restore(score - half_width), value)
        self.result.high[rows] = np.maximum(self.scale.restore(score + half_width), value)


def _line_shares(trials: Trials, lines: Floats, all_series: list[YearSeries]) -> Floats:
    """For each attribute, how much of a prediction between known years is the straight line."""
    shares = np.ones(lines.shape[-1])
    for series in all_series:
        truth, line, score = (each[..., series.attributes].ravel() for each in (trials.truth, lines, trials.score))
        if np.count_nonzero(~np.isnan(truth) & ~np.isnan(line)) >= _LEAST_LINE_TRIALS:
            mixed = score[:, None] + _LINE_SHARES * (line - score)[:, None]
            losses = known_mean(np.abs(mixed - truth[:, None]))
            shares[series.attributes] = _LINE_SHARES[np.argmin(losses * _LINE_HANDICAPS)]
    return shares


def _follow_lines(score: Floats, level: Ints, lines: Floats, shares: Floats) -> None:
    """Move the predictions between known years towards the line, in place."""
    score += np.nan_to_num(shares * (lines - score))
    level[~np.isnan(lines)] = INTERPOLATED
