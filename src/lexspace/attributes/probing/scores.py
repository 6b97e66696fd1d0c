"""How good predictions are: the normalised rank score, R², the binary measures, and paired bootstrap tests."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar, cast

import numpy as np

from lexspace.arrays import Bools, Floats, Ints
from lexspace.attributes.models.gaps import known_mean, known_median

MEASURES = ("nrs", "r2", "accuracy", "precision", "recall", "f1")
_RESAMPLES = 200
_RESAMPLED_UNITS = 1000
Key = TypeVar("Key")


@dataclass(frozen=True, eq=False)
class Scores:
    """One model on one test split."""

    measures: dict[str, Floats]
    """Each measure for each attribute, NaN where it does not apply."""
    rank_errors: Floats
    """Test entities × numeric attributes."""
    correct: Floats
    """Test entities × binary attributes."""
    true: Floats
    """Test entities × numeric attributes, as is `guess`."""
    guess: Floats


class Scorer:
    """Scores predictions against a table, in which NaN is unknown."""

    def __init__(self, values: Floats, binary: Bools) -> None:
        self.values, self.binary = values, binary
        self.sorted_values = [np.sort(column[~np.isnan(column)]) for column in values[:, ~binary].T]

    def score(self, rows: Ints, predicted: Floats, thresholds: Floats | float = 0.5) -> Scores:
        """A binary attribute is taken to hold where its prediction is above its threshold."""
        truth, binary = self.values[rows], self.binary
        measures = {name: np.full(len(binary), np.nan) for name in MEASURES}

        true, guess = truth[:, ~binary], predicted[:, ~binary]
        errors = np.full(true.shape, np.nan, np.float32)
        for column, ordered in enumerate(self.sorted_values):
            errors[:, column] = rank_errors(ordered, true[:, column], guess[:, column])
        measures["nrs"][~binary] = known_median(errors)
        measures["r2"][~binary] = explained(true, guess)
        numbers = true, guess

        true, said = truth[:, binary], predicted[:, binary] > thresholds
        known = ~np.isnan(true)
        correct = np.where(known, said == true, np.nan)
        hits = (said & (true == 1)).sum(axis=0)
        cases = (true == 1).sum(axis=0)
        claims = (said & known).sum(axis=0)
        measures["accuracy"][binary] = _ratio(np.nansum(correct, axis=0), known.sum(axis=0))
        measures["precision"][binary] = np.where(cases > 0, hits / np.maximum(claims, 1), np.nan)
        measures["recall"][binary] = _ratio(hits, cases)
        measures["f1"][binary] = np.where(cases > 0, _ratio(2 * hits, cases + claims), np.nan)
        return Scores(measures, errors, correct, *numbers)


def explained(true: Floats, predicted: Floats) -> Floats:
    """R² of each column, over its known cells. NaN where they do not vary."""
    variance = known_mean((true - known_mean(true)) ** 2)
    varies = np.fmax.reduce(true) > np.fmin.reduce(true)
    return 1 - _ratio(known_mean((true - predicted) ** 2), variance * varies)


def rank_errors(ordered: Floats, true: Floats, predicted: Floats) -> Floats:
    """The share of all known values, which are `ordered`, that lie strictly between a prediction and the truth.

    >>> rank_errors(np.array([17, 36, 80]), np.array([36, 17]), np.array([56, 90])).round(2)
    array([0.  , 0.67])
    """
    below_high = np.searchsorted(ordered, np.maximum(true, predicted), "left")
    up_to_low = np.searchsorted(ordered, np.minimum(true, predicted), "right")
    return np.where(np.isnan(true), np.nan, np.maximum(below_high - up_to_low, 0) / max(len(ordered), 1))


def average(values: Floats | Sequence[float | None], measure: str = "") -> float | None:
    """The mean of what is defined. R² takes the median, as one outlier can send an attribute's to minus thousands."""
    values = np.asarray(values, float)
    defined = values[~np.isnan(values)]
    return float(np.median(defined) if measure == "r2" else defined.mean()) if len(defined) else None


def mean_over_splits(outcomes: Sequence[Scores], measure: str) -> float | None:
    return average([average(scores.measures[measure], measure) for scores in outcomes])


def compare(
    outcomes: Mapping[Key, Scores], pairs: Sequence[tuple[Key, Key]], measures: Sequence[str], unit: Ints, seed: int
) -> Iterator[tuple[Key, Key, str, float, float]]:
    """One, other, measure, difference and two-sided p, from the standard error over resampled test entities.

    Entities of one `unit` are drawn together.
    """
    from scipy.special import ndtr

    if not pairs:
        return
    resamples, share_drawn = _resamples(unit, seed)
    for measure in measures:
        overall = {key: average(outcome.measures[measure], measure) for key, outcome in outcomes.items()}
        if None in overall.values():
            continue
        resampled = {key: _resampled(outcome, measure, resamples) for key, outcome in outcomes.items()}
        for one, other in pairs:
            difference = cast(float, overall[one]) - cast(float, overall[other])
            error = np.nanstd(resampled[one] - resampled[other]) * np.sqrt(share_drawn)
            yield one, other, measure, difference, float(2 * ndtr(-abs(difference) / max(error, 1e-12)))


def _resamples(unit: Ints, seed: int) -> tuple[Floats, float]:
    """Resamples × entities: how often each is drawn. Also the share of the units that a resample draws."""
    unit = np.unique(unit, return_inverse=True)[1]
    size = unit.max() + 1
    drawn = min(size, _RESAMPLED_UNITS)
    times = np.random.default_rng(seed).multinomial(drawn, np.full(size, 1 / size), _RESAMPLES)
    return times[:, unit].astype(float), drawn / size


def _resampled(outcome: Scores, measure: str, times: Floats) -> Floats:
    if measure == "nrs":
        drawn = (outcome.rank_errors.repeat(own.astype(int), axis=0) for own in times)
        by_attribute = np.array([known_median(errors) for errors in drawn])
    elif measure == "r2":
        true = outcome.true - known_mean(outcome.true)
        variance = _means(true**2, times) - _means(true, times) ** 2
        by_attribute = 1 - _ratio(_means((outcome.true - outcome.guess) ** 2, times), variance)
    else:
        by_attribute = _means(outcome.correct, times)
    return np.array([average(own, measure) for own in by_attribute], float)


def _means(values: Floats, times: Floats) -> Floats:
    """For each resample, the mean of each column's known cells."""
    return _ratio(times @ np.nan_to_num(values), times @ ~np.isnan(values))


def _ratio(above: Floats, below: Floats) -> Floats:
    return above / np.where(below > 0, below, np.nan)
