"""Positions as regression targets, and the way back."""

import numpy as np

from lexspace.arrays import Floats, unit_rows
from lexspace.attributes.models.kernels import sample_rows
from lexspace.attributes.models.sphere import to_degrees, to_points

_ANCHORS = 150
# These were tuned on the development tables.
_SHARPNESS = 4
_PEAK_POWER = 3
_PULL_PER_UNEXPLAINED, _MOST_PULL = 3, 0.8  # from the mean towards the peak


class Places:
    """A position is a point in space, and also its nearness to each of some known places.

    Regression on points averages the candidates, and so puts a name that suggests Spain or Mexico in the Atlantic.
    Predicted nearness keeps both peaks, and the higher one can be taken.
    """

    def __init__(self, positions: Floats, seed: int) -> None:
        points = to_points(positions)
        known = points[~np.isnan(points[:, 0])]
        self.anchors = sample_rows(known, _ANCHORS, seed)
        self.centre, self.variance = known.mean(axis=0), max(float(known.var(axis=0).sum()), 1e-12)
        self.points = (points - self.centre) / np.sqrt(self.variance / 3)
        self.nearness = np.exp(_SHARPNESS * (points @ self.anchors.T - 1) / self.variance)
        self.density = np.nanmean(self.nearness, axis=0)

    def restore(self, points: Floats, nearness: Floats, unexplained: float) -> Floats:
        """Where the points are predicted well there is one peak, and they place it more exactly."""
        mean = unit_rows(points * np.sqrt(self.variance / 3) + self.centre)
        # Dividing by the density keeps a crowded region from winning by numbers alone.
        peak = unit_rows((np.maximum(nearness, 0) ** _PEAK_POWER / self.density**2) @ self.anchors)
        pull = min(_MOST_PULL, _PULL_PER_UNEXPLAINED * unexplained)
        return to_degrees(mean + pull * (peak - mean))


def sphere_share(true: Floats, apart: Floats, together: Floats) -> Floats:
    """For each axis, how far to move from its own prediction to the one on the sphere, by least squares.

    Both predictions are out of fold, so where the sphere is no help it gets no share.
    """
    is_known = ~np.isnan(true).any(axis=1)
    towards, errors = (together - apart)[is_known], (true - apart)[is_known]
    return np.clip((errors * towards).sum(axis=0) / ((towards**2).sum(axis=0) + 1e-12), 0, 1)
