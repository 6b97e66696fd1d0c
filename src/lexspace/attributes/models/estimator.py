"""The default model as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from lexspace.arrays import Floats
from lexspace.attributes.models.default import DefaultModel
from lexspace.blas import reproducible


class AttributeRegressor(RegressorMixin, BaseEstimator):
    """Predicts attributes `y` from vectors `X`. NaN in `y` is unknown, and a column of 0 and 1 gets probabilities.

    Parameters
    ----------
    position
        The columns of `y` that hold latitude and longitude, to predict them as points on the sphere.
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
        targets = {"dtype": float, "ensure_2d": False, "ensure_all_finite": "allow-nan"}
        X, y = validate_data(self, X, y, validate_separately=({"dtype": float, "ensure_min_samples": 5}, targets))
        if len(X) != len(y):
            raise ValueError(f"X has {len(X)} rows, but y has {len(y)}.")
        self.target_shape_ = y.shape[1:]
        y = y.reshape(len(y), -1)
        binary = (np.isin(y, [0, 1]) | np.isnan(y)).all(axis=0)
        self.model_ = DefaultModel(X, y, binary, self.position, self.random_state)
        return self

    @reproducible()
    def predict(self, X: Any) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=float, reset=False)
        return self.model_.predict(X).reshape(len(X), *self.target_shape_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags
