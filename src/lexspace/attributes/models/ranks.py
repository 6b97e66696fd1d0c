"""Attributes on one scale, whatever their units and skew, and the way back."""

import numpy as np

from lexspace.arrays import Bools, Floats

_LEAST_TO_GO_ON = 15  # distinct values. Fewer are a scale with ends, such as a rating
_CEILINGS = (1, 5, 10, 90, 100, 180)  # of shares, ratings and degrees


class NormalScores:
    """Numbers become the normal quantiles of their ranks; binary attributes are standardised."""

    def __init__(self, values: Floats, binary: Bools, knots: int = 500, spacing: float = 0) -> None:
        """`spacing` is the share of a score that follows the distances between values, which ranks know nothing of."""
        self.knots = [
            _knots(own[~np.isnan(own)], two, knots, spacing) for own, two in zip(values.T, binary, strict=True)
        ]

    def apply(self, values: Floats) -> Floats:
        return np.column_stack([self.score(column, values[:, column]) for column in range(len(self.knots))])

    def restore(self, scores: Floats) -> Floats:
        return np.column_stack([self.value(column, scores[:, column]) for column in range(len(self.knots))])

    def reach(self, scores: Floats) -> Floats:
        """`restore`, but going on past the known range: never across 0, nor past what looks like a ceiling."""
        return np.column_stack([_reached(*knots, own) for knots, own in zip(self.knots, scores.T, strict=True)])

    def score(self, column: int, values: Floats) -> Floats:
        return np.where(np.isnan(values), np.nan, np.interp(values, *self.knots[column]))

    def value(self, column: int, scores: Floats) -> Floats:
        """Never outside the range of the known values."""
        return np.interp(scores, *self.knots[column][::-1])


def _knots(known: Floats, binary: bool, most: int, spacing: float) -> tuple[Floats, Floats]:
    from scipy.special import ndtri

    values, counts = np.unique(known, return_counts=True)
    if len(values) < 2:
        return (values if len(values) else np.zeros(1)), np.zeros(1)
    if binary:
        return values, (values - known.mean()) / known.std()
    scores = ndtri((np.cumsum(counts) - counts / 2) / len(known))
    if spacing:
        middle = np.interp(0, scores, values)
        distances = np.arcsinh((values - middle) / np.average(np.abs(values - middle), weights=counts))
        scores = (1 - spacing) * scores + spacing * distances
    scores -= np.average(scores, weights=counts)
    scores /= np.sqrt(np.average(scores**2, weights=counts))
    if len(values) > most:
        kept = np.unique(np.searchsorted(scores, np.linspace(scores[0], scores[-1], most)))
        return values[kept], scores[kept]
    return values, scores


def _reached(values: Floats, knots: Floats, scores: Floats) -> Floats:
    reached = np.interp(scores, knots, values)
    if len(values) < _LEAST_TO_GO_ON:
        return reached
    reached += np.minimum(scores - knots[0], 0) * (values[1] - values[0]) / (knots[1] - knots[0])
    reached += np.maximum(scores - knots[-1], 0) * (values[-1] - values[-2]) / (knots[-1] - knots[-2])
    ceiling = next((own for own in _CEILINGS if values[-1] <= own), np.inf)
    floor = 0 if values[0] >= 0 else -ceiling
    return reached.clip(min(floor, values[0]), ceiling)
