"""The correction for testing many things at once."""

import numpy as np

from lexspace.arrays import Floats


def q_values(p_values: Floats) -> Floats:
    """Benjamini and Hochberg's correction: the false discovery rate at which each test just passes."""
    order = np.argsort(p_values)
    scaled = p_values[order] * len(order) / np.arange(1, len(order) + 1)
    corrected = np.empty(len(order))
    corrected[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return corrected
