"""scikit-learn's boosted trees, on one thread each, so that results do not depend on the cores."""

from functools import cache
from typing import Any

import numpy as np

from lexspace.arrays import Floats


class Boosted:
    def __init__(self, features: Floats, targets: Floats, seed: int, **settings: Any) -> None:
        from sklearn.ensemble import HistGradientBoostingRegressor

        self._varies = np.fmin.reduce(features) < np.fmax.reduce(features)
        self._model = HistGradientBoostingRegressor(early_stopping=False, random_state=seed, **settings)
        with _one_thread():
            self._model.fit(self._used(features), targets)

    def predict(self, features: Floats) -> Floats:
        with _one_thread():
            return self._model.predict(self._used(features)) if len(features) else np.zeros(0)

    def _used(self, features: Floats) -> Floats:
        """A feature that is never known cannot be binned, and there must be one."""
        return np.column_stack([np.zeros(len(features)), features[:, self._varies]])


def _one_thread() -> Any:
    return _controller().limit(limits=1, user_api="openmp")


@cache
def _controller() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
