"""The default model: kernel ridge on ranks, stacked on its own out-of-fold predictions."""

import numpy as np

from lexspace.arrays import Bools, Floats
from lexspace.attributes.models.gaps import known_mean
from lexspace.attributes.models.kernels import RadialFeatures, VectorFeatures
from lexspace.attributes.models.logistic import fit_logistic, sigmoid
from lexspace.attributes.models.positions import Places, sphere_share
from lexspace.attributes.models.ranks import NormalScores
from lexspace.attributes.models.ridge import EXACT_ROWS, fit_ridge
from lexspace.blas import in_parallel

_FOLDS = 5
_FOLDS_OF_MANY_ROWS = 2  # that get a classifier; with many rows they all learn nearly the same
_AXES = 3  # of a position, as a point on the sphere; they are the last targets
# These were tuned on the development tables.
_RAREST_THRESHOLD, _THRESHOLD_SLOPE = 0.3, 0.4
_MOST_STRETCH = 0.2


def decision_thresholds(flags: Floats) -> Floats:
    """Saying yes to a rare attribute a little short of even odds finds many more cases, and hardly costs accuracy."""
    return np.minimum(_RAREST_THRESHOLD + _THRESHOLD_SLOPE * known_mean(flags), 0.5)


class FirstStage:
    """Predicts each standardised attribute alone: by kernel ridge, or linear ridge so far as that is clearly better."""

    def __init__(self, vectors: Floats, targets: Floats, seed: int) -> None:
        self.features = VectorFeatures(vectors, seed)
        self.known_features = self.features(vectors)
        self.kernel = fit_ridge(self.known_features, targets, held_out=True)
        self.linear = fit_ridge(vectors, targets, held_out=True)
        towards = np.where(np.isnan(targets), 0, self.linear.held_out - self.kernel.held_out)
        gains = np.nan_to_num(targets - self.kernel.held_out) * towards
        sure_gain = gains.sum(axis=0) - np.sqrt((gains**2).sum(axis=0))  # less one standard error
        self.linear_share = np.clip(sure_gain / ((towards**2).sum(axis=0) + 1e-12), 0, 1)
        self.held_out = self.blend(self.kernel.held_out, self.linear.held_out)

    def blend(self, kernel: Floats, linear: Floats) -> Floats:
        return (kernel + self.linear_share * (linear - kernel)).astype(self.kernel.weights.dtype)

    def predict(self, vectors: Floats) -> Floats:
        return self.blend(self.kernel.predict(self.features(vectors)), self.linear.predict(vectors))


class DefaultModel:
    """Predicts numbers in their own units, and binary attributes as probabilities.

    The second stage also sees which entities the first predicts alike, on all attributes together, which is how a
    sparse or noisy attribute borrows strength from the others. A binary attribute's probability is the mean of that
    and of a logistic regression on the first stage's kernel.
    """

    def __init__(
        self, vectors: Floats, values: Floats, binary: Bools, position: tuple[int, int] | None = None, seed: int = 0
    ) -> None:
        self.binary, self.position = binary, position
        self.scale = NormalScores(values, binary)
        targets = self.scale.apply(values)
        placed = position is not None and (~np.isnan(values[:, position]).any(axis=1)).sum() > 2
        self.places = Places(values[:, position], seed) if placed else None
        if self.places:
            targets = np.hstack([targets, self.places.points])
        self.first = FirstStage(vectors, targets, seed)
        guesses, features = self.first.held_out, self.first.known_features
        unexplained = np.minimum(known_mean((guesses - targets) ** 2), 1)

        self.likeness = RadialFeatures(guesses, seed)
        self.likeness_weight = min(1.0, 2 * float(1 - unexplained.mean()))
        # Each row's guess holds traces of the other rows' targets, so cross-validation would flatter this stage.
        penalties = self.first.kernel.penalties
        self.second = fit_ridge(self._stacked(features, guesses), targets, penalties=penalties)
        if self.places:
            self.unplaced = float(unexplained[-_AXES:].mean())
            shared = np.full(len(self.places.anchors), np.median(penalties[-_AXES:]))
            self.nearness = fit_ridge(features, self.places.nearness, penalties=shared, held_out=True)

        # Regression hugs the middle. The likeliest rank lies further out, the more so the less is explained.
        self.stretch = np.where(binary, 1, 1 + _MOST_STRETCH * unexplained[: len(binary)])

        if self.places:
            apart = self.scale.restore(guesses[:, : len(binary)] * self.stretch)[:, position]
            together = self.places.restore(guesses[:, -_AXES:], self.nearness.held_out, self.unplaced)
            self.sphere_share = sphere_share(values[:, position], apart, together)

        self.classifiers = _fit_classifiers(features, values[:, binary], seed) if binary.any() else []

    def predict(self, vectors: Floats) -> Floats:
        features, guesses = self.first.features(vectors), self.first.predict(vectors)
        stacked = self.second.predict(self._stacked(features, guesses))
        scores = self.first.blend(stacked, self.first.linear.predict(vectors))[:, : len(self.binary)]
        values = self.scale.restore(scores * self.stretch)
        if self.classifiers:
            chances = np.mean([sigmoid(features @ weights + biases) for weights, biases in self.classifiers], axis=0)
            values[:, self.binary] = (values[:, self.binary] + chances) / 2
        if self.places:
            apart = values[:, self.position]
            values[:, self.position] = apart + self.sphere_share * (self._places(features, guesses) - apart)
        return values

    def locate(self, vectors: Floats) -> Floats:
        """The likeliest places on the globe. `predict` gives the degrees with the least error, which may be at sea."""
        if not self.places:
            return self.predict(vectors)[:, self.position]
        return self._places(self.first.features(vectors), self.first.predict(vectors))

    def _places(self, features: Floats, guesses: Floats) -> Floats:
        assert self.places
        return self.places.restore(guesses[:, -_AXES:], self.nearness.predict(features), self.unplaced)

    def _stacked(self, features: Floats, guesses: Floats) -> Floats:
        return np.hstack([features, self.likeness_weight * self.likeness(guesses)])


def _fit_classifiers(features: Floats, flags: Floats, seed: int) -> list[tuple[Floats, Floats]]:
    """Weights and biases for each fold, whose own rows say when to stop."""
    folds = np.random.default_rng(seed).permutation(len(features)) % _FOLDS

    def fit(fold: int) -> tuple[Floats, Floats]:
        return fit_logistic(features, flags, np.flatnonzero(folds != fold), np.flatnonzero(folds == fold), seed)

    return in_parallel(fit, np.unique(folds).tolist()[: _FOLDS if len(features) <= EXACT_ROWS else _FOLDS_OF_MANY_ROWS])
