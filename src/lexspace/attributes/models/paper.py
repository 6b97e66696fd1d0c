"""The models of Gupta et al. (2015): the baseline, DIST2REF and REF2REF."""

from dataclasses import dataclass

import numpy as np

from lexspace.arrays import Bools, Floats, unit_rows
from lexspace.attributes.models.gaps import known_mean
from lexspace.attributes.models.logistic import fit_logistic, sigmoid
from lexspace.attributes.probing.splits import Split


def baseline(values: Floats, split: Split) -> Floats:
    """The training mean, which for a binary attribute stands for the majority."""
    return np.broadcast_to(known_mean(values[split.train]), (len(split.test), values.shape[1]))


def dist2ref(vectors: Floats, values: Floats, binary: Bools, split: Split, seed: int = 0) -> Floats:
    """Predict the test rows by a logistic regression for each attribute, from unit-length vectors."""
    scale = UnitScale.fit(values[split.train], binary)
    return scale.restore(_logistic(unit_rows(vectors), scale.apply(values), split, seed))


def ref2ref(values: Floats, binary: Bools, split: Split, seed: int = 0) -> Floats:
    """The upper bound: DIST2REF, fed the attributes themselves."""
    scale = UnitScale.fit(values[split.train], binary)
    scaled = scale.apply(values)
    return scale.restore(_logistic(np.nan_to_num(scaled), scaled, split, seed))


@dataclass(frozen=True, eq=False)
class UnitScale:
    """Maps the training rows' range to [0, 1]."""

    low: Floats
    span: Floats

    @staticmethod
    def fit(values: Floats, binary: Bools) -> "UnitScale":
        low = np.where(binary, 0, np.nan_to_num(np.fmin.reduce(values)))
        return UnitScale(low, np.where(binary, 1, np.nan_to_num(np.fmax.reduce(values)) - low))

    def apply(self, values: Floats) -> Floats:
        return np.clip((values - self.low) / np.where(self.span > 0, self.span, 1), 0, 1).astype(np.float32)

    def restore(self, scaled: Floats) -> Floats:
        return self.low + scaled * self.span


def _logistic(inputs: Floats, targets: Floats, split: Split, seed: int) -> Floats:
    weights, biases = fit_logistic(inputs, targets, split.train, split.validation, seed)
    return sigmoid(inputs[split.test] @ weights + biases)
