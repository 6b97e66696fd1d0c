"""Series that move together, such as GDP and GDP per head. Where one is known, it shows how the other went."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexspace.arrays import Floats, largest, unit_rows
from lexspace.attributes.filling.histories.tracks import Tracks
from lexspace.attributes.models.gaps import known_mean
from lexspace.blas import row_products
from lexspace.inputs.entities.periods import Series

PARTNERS = 3
_LEAST_CORRELATION = 0.1
_MOST_STEPS = 6000  # of each series, to find partners by
_MOST_COMPARED = 4000  # series with each other


class Partner(NamedTuple):
    series: Series
    correlation: float


class PartnerHint(NamedTuple):
    levels: Floats
    slope: float  # what a step of the partner's means for this series
    correlation: float


def find_partners(all_series: Sequence[Series], values: Floats) -> dict[Series, list[Partner]]:
    """For each series, those of the same periods whose steps agree most with its own."""
    by_times = defaultdict(list)
    for at, series in enumerate(all_series):
        by_times[series.times.tobytes(), at // _MOST_COMPARED].append(series)
    partners = {}
    for group in by_times.values():
        signs = unit_rows(np.array([_surprises(Tracks(series, values[:, series.attributes])) for series in group]))
        correlations = np.abs(row_products(signs))
        np.fill_diagonal(correlations, 0)
        for series, own in zip(group, correlations, strict=True):
            best = [at for at in largest(own, PARTNERS).tolist() if own[at] > _LEAST_CORRELATION]
            partners[series] = [Partner(group[at], float(own[at])) for at in best]
    return partners


def as_hints(tracks: Tracks, partners: list[Partner], values: Floats) -> list[PartnerHint]:
    hints = []
    for series, correlation in partners:
        other = Tracks(series, values[:, series.attributes])
        own_steps, other_steps = _beyond_drift(tracks).ravel(), _beyond_drift(other).ravel()
        is_shared = ~np.isnan(own_steps) & (np.abs(other_steps) > 0)
        slope = float(np.median(own_steps[is_shared] / other_steps[is_shared])) if is_shared.any() else 0.0
        hints.append(PartnerHint(other.levels, slope, correlation))
    return hints


def _beyond_drift(tracks: Tracks) -> Floats:
    return tracks.steps - known_mean(tracks.steps.T)[:, None]


def _surprises(tracks: Tracks) -> Floats:
    """Each step beyond its track's drift, on the track's own scale."""
    steps = _beyond_drift(tracks)
    scaled = steps / np.maximum(known_mean(np.abs(steps).T), 1e-12)[:, None]
    return np.nan_to_num(scaled.ravel()[:: 1 + scaled.size // _MOST_STEPS].clip(-3, 3)).astype(np.float32)
