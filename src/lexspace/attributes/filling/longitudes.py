"""Longitude is a circle. Cut at the date line, 175°E and 175°W would average to Greenwich."""

from typing import NamedTuple

import numpy as np

from lexspace.arrays import Floats

_CIRCLE = 360
_LEAST_GAP = 1  # degrees by which a gap must be wider than the table's own


class Cut(NamedTuple):
    """Longitudes up to `west_of` are counted on past the table's eastern end, which is `end`."""

    west_of: float
    end: float

    def unwrap(self, longitudes: Floats) -> Floats:
        return np.where(longitudes <= self.west_of, longitudes + _CIRCLE, longitudes)

    def excess(self, unwrapped: Floats) -> Floats:
        """What takes each back into the table's own range."""
        return np.where(unwrapped > self.end, _CIRCLE, 0)


def better_cut(longitudes: Floats) -> Cut | None:
    """The widest stretch without a known place, unless the table's scale is cut there already."""
    known = np.unique(longitudes[~np.isnan(longitudes)])
    gaps = np.diff(known)
    own_gap = _CIRCLE - (known[-1] - known[0])
    if not len(gaps) or gaps.max() < own_gap + _LEAST_GAP:
        return None
    return Cut(west_of=known[gaps.argmax()], end=_CIRCLE if known[-1] > _CIRCLE / 2 else _CIRCLE / 2)
