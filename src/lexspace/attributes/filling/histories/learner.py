"""From a cell's hints to its distance from the line."""

import numpy as np

from lexspace.arrays import Floats
from lexspace.attributes.filling.histories.reading import HINTS, REMAINING, SEASONAL
from lexspace.attributes.models.boosting import Boosted

LEAST_TO_LEARN, LEAST_FOR_TREES = 10, 300  # trials


class Learner:
    """A median regression on the hints, and boosted trees for what it leaves, and for the size of the miss."""

    def __init__(self, features: Floats, truth: Floats, seed: int) -> None:
        self._slopes = _median_regression(_hints(features), truth)
        self._trees: tuple[Boosted, Boosted] | None = None
        if len(truth) >= LEAST_FOR_TREES:
            linear = _hints(features) @ self._slopes
            extended, leaves = np.column_stack([features, linear]), int(np.clip(len(truth) // 300, 6, 40))
            rounds = int(np.clip(len(truth) // 100, 30, 120))
            middle = Boosted(
                extended,
                truth - linear,
                seed,
                loss="absolute_error",
                max_iter=rounds,
                learning_rate=0.15,
                max_leaf_nodes=leaves,
            )
            misses = np.log(np.abs(truth - linear - middle.predict(extended)) + 0.01)
            spread = Boosted(
                extended, misses, seed, max_iter=25, learning_rate=0.25, max_leaf_nodes=leaves // 2, min_samples_leaf=60
            )
            self._trees = middle, spread

    def predict(self, features: Floats) -> Floats:
        """The guesses, and their spreads."""
        linear = _hints(features) @ self._slopes
        if self._trees is None:
            return np.stack([linear, np.ones(len(linear))])
        extended = np.column_stack([features, linear])
        return np.stack([linear + self._trees[0].predict(extended), np.exp(self._trees[1].predict(extended))])


def _hints(features: Floats) -> Floats:
    """Apart for cells between known periods and past them, and for those with and without other years' seasons."""
    hints, kinds = np.nan_to_num(features[:, :HINTS]), np.isnan(features[:, [REMAINING, SEASONAL]]) @ [1, 2]
    return np.hstack([hints * (kinds == kind)[:, None] for kind in range(4)], dtype=float)


def _median_regression(features: Floats, targets: Floats) -> Floats:
    """By reweighted least squares."""
    slopes: Floats = np.zeros(features.shape[1])
    weights: Floats = np.ones(len(targets))
    for _ in range(15 if len(targets) >= LEAST_TO_LEARN else 0):
        weighted = features.T * weights
        slopes = np.linalg.solve(weighted @ features + np.eye(len(slopes)), weighted @ targets)
        weights = 1 / np.maximum(np.abs(targets - features @ slopes), 0.01)
    return slopes
