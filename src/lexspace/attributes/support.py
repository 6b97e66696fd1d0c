"""The test of whether out-of-fold predictions beat the median or base rate."""

from dataclasses import dataclass

import numpy as np

from lexspace.arrays import Bools, Floats, Ints
from lexspace.attributes.models.gaps import known_mean
from lexspace.significance import q_values

FALSE_DISCOVERY_RATE = 0.05
LEAST_GAIN = 0.02


@dataclass(frozen=True, eq=False)
class Support:
    supported: Bools
    p_values: Floats
    gains: Floats


def judge(targets: Floats, predicted: Floats, unit: Ints | None = None) -> Support:
    """Test each column of normal scores, whose baseline is 0. Rows of one `unit` count as one observation."""
    return judge_losses(targets**2, (targets - predicted) ** 2, unit)


def judge_losses(baseline: Floats, losses: Floats, unit: Ints | None = None) -> Support:
    """A one-sided paired t-test for each column. NaN in both matrices leaves a cell out."""
    from scipy.special import stdtr

    savings = baseline - losses
    gains = known_mean(savings) / np.maximum(known_mean(baseline), 1e-12)
    if unit is not None:
        sums, sizes = np.zeros((2, unit.max() + 1, losses.shape[1]))
        np.add.at(sums, unit, np.nan_to_num(savings))
        np.add.at(sizes, unit, ~np.isnan(savings))
        savings = np.where(sizes > 0, sums, np.nan)
    freedom = np.maximum((~np.isnan(savings)).sum(axis=0) - 1, 0)
    mean = known_mean(savings)
    error = np.sqrt(known_mean((savings - mean) ** 2) / np.maximum(freedom, 1))
    p_values = np.where(freedom > 1, stdtr(np.maximum(freedom, 1), -mean / np.maximum(error, 1e-12)), 1)
    discovered = np.zeros(len(p_values), bool)
    discovered[freedom > 1] = q_values(p_values[freedom > 1]) <= FALSE_DISCOVERY_RATE
    return Support(discovered & (gains >= LEAST_GAIN), p_values, gains)
