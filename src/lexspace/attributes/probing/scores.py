"""How good predictions are: the normalised rank score, R², the binary measures, and paired bootstrap tests."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lexspace.arrays import Bools, Floats, Ints
from lexspace.attributes.models.gaps import known_mean, known_median

MEASURES = ("nrs", "r2", "accuracy", "precision", "recall", "f1")
_RESAMPLES = 200
_RESAMPLED_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Scores:
    """One model on one test split."""

    measures: dict[str, Floats]
    """Each measure for each attribute, NaN where it does not apply."""
    rank_errors: Floats
    """Test entities × numeric attributes."""
    correct: Floats
    """Test entities × binary attributes."""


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
        variance = known_mean((true - known_mean(true)) ** 2)
        measures["r2"][~binary] = 1 - _ratio(known_mean((true - guess) ** 2), variance)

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
        return Scores(measures, errors, correct)


def rank_errors(ordered: Floats, true: Floats, predicted: Floats) -> Floats:
    """The share of all known values, which are `ordered`, that lie strictly between a prediction and the truth.

    >>> rank_errors(np.array([17, 36, 80]), np.array([36, 17]), np.array([56, 90])).round(2)
    array([0.  , 0.67])
    """
    below_high = np.searchsorted(ordered, np.maximum(true, predicted), "left")
    up_to_low = np.searchsorted(ordered, np.minimum(true, predicted), "right")
    return np.where(np.isnan(true), np.nan, np.maximum(below_high - up_to_low, 0) / max(len(ordered), 1))


def average(values: Floats | Sequence[float], measure: str = "") -> float | None:
    """The mean of what is defined. R² takes the median, as one outlier can send an attribute's to minus thousands."""
    defined = np.asarray(values, float)[~np.isnan(values)]
    return float(np.median(defined) if measure == "r2" else defined.mean()) if len(defined) else None


def compare(
    outcomes: Mapping[str, Scores], pairs: Sequence[tuple[str, str]], seed: int
) -> Iterator[tuple[str, str, str, float, float]]:
    """Model, other, measure, difference and two-sided p, from the standard error over resampled test entities."""
    from scipy.special import ndtr

    random = np.random.default_rng(seed)
    size = len(outcomes[pairs[0][0]].correct)
    drawn = min(size, _RESAMPLED_ROWS)
    resamples = random.integers(size, size=(_RESAMPLES, drawn))
    for measure in ("nrs", "accuracy"):
        overall = {model: average(outcome.measures[measure]) for model, outcome in outcomes.items()}
        resampled = {
            model: np.array([_resampled(outcome, measure, rows) for rows in resamples], float)
            for model, outcome in outcomes.items()
        }
        for model, other in pairs:
            if (ours := overall[model]) is not None and (theirs := overall[other]) is not None:
                error = np.nanstd(resampled[model] - resampled[other]) * np.sqrt(drawn / size)
                yield model, other, measure, ours - theirs, float(2 * ndtr(-abs(ours - theirs) / max(error, 1e-12)))


def _resampled(outcome: Scores, measure: str, rows: Ints) -> float | None:
    if measure == "nrs":
        return average(known_median(outcome.rank_errors[rows]))
    correct = outcome.correct[rows]
    return average(_ratio(np.nansum(correct, axis=0), (~np.isnan(correct)).sum(axis=0)))


def _ratio(above: Floats, below: Floats) -> Floats:
    return above / np.where(below > 0, below, np.nan)
