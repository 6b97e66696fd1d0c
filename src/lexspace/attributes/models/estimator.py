"""The default model as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.metrics import r2_score
from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted, validate_data

from lexspace.arrays import Floats
from lexspace.attributes.models.default import DefaultModel
from lexspace.blas import reproducible

_TARGETS = {"dtype": float, "ensure_2d": False, "ensure_all_finite": "allow-nan"}


class AttributeRegressor(RegressorMixin, BaseEstimator):
    """Predicts attributes `y` from vectors `X`. NaN in `y` is unknown, and a column of 0 and 1 gets probabilities.

    Parameters
    ----------
    position
        The columns of `y` that hold latitude and longitude, which then draw on a prediction on the sphere.
    random_state
        The seed.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(200, 5))
    >>> y = X[:, 0] + X[:, 1]
    >>> bool(lexspace.AttributeRegressor().fit(X[:150], y[:150]).score(X[150:], y[150:]) > 0.9)
    True
    """

    def __init__(self, position: tuple[int, int] | None = None, random_state: int = 0) -> None:
        self.position = position
        self.random_state = random_state

    @reproducible()
    def fit(self, X: Any, y: Any) -> Self:
        if y is None:
            raise ValueError("AttributeRegressor requires y to be passed, but the target y is None.")
        X, y = validate_data(self, X, y, validate_separately=({"dtype": float, "ensure_min_samples": 5}, _TARGETS))
        check_consistent_length(X, y)
        if np.isnan(y).all():
            raise ValueError("y contains only NaN, so there is nothing to learn from.")
        self.target_shape_ = y.shape[1:]
        y = y.reshape(len(y), -1)
        self.is_unknown_ = np.isnan(y).all(axis=0)
        binary = (np.isin(y, [0, 1]) | np.isnan(y)).all(axis=0)
        self.model_ = DefaultModel(X, y, binary, self.position, self.random_state)
        return self

    @reproducible()
    def predict(self, X: Any) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=float, reset=False)
        return np.where(self.is_unknown_, np.nan, self.model_.predict(X)).reshape(len(X), *self.target_shape_)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R² of each column of `y` over its known cells, and then the mean of those."""
        true = check_array(y, **_TARGETS)
        predicted = self.predict(X)
        check_consistent_length(true, predicted, sample_weight)
        if true.size != predicted.size:
            raise ValueError(f"y has {true.size // len(true)} columns, but {len(self.is_unknown_)} were fitted.")
        weights = np.ones(len(true)) if sample_weight is None else np.asarray(sample_weight)
        scores = []
        for own, guess in zip(true.reshape(len(true), -1).T, predicted.reshape(len(true), -1).T, strict=True):
            is_known = ~np.isnan(own + guess)
            if is_known.sum() > 1:
                scores.append(r2_score(own[is_known], guess[is_known], sample_weight=weights[is_known]))
        return float(np.mean(scores)) if scores else np.nan

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags
