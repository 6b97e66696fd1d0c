"""What the known part of a track says about one of its cells: a straight line, and hints at the distance from it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexspace.arrays import Bools, Floats, Ints
from lexspace.attributes.filling.histories.partners import PARTNERS, PartnerHint
from lexspace.attributes.filling.histories.tracks import NO_PERIOD, Gaps, Tracks
from lexspace.attributes.models.gaps import known_mean

HINTS = 10 + PARTNERS
"""The first features are guesses at the distance from the line, in the cell's unit. The others describe the track."""
DRIFT, SEASONAL, REMAINING = 5, 9, HINTS + 1  # the places of three features
_PRIOR_STEPS = 0.3  # of the series' usual size, for a track that has never moved
_REACH_POWER = 0.75  # errors grow with the distance: by its root in a random walk, and in proportion under a drift
_LARGEST_FEATURE = 50
_CYCLES = -3, -2, -1, 1, 2, 3


class Reading(NamedTuple):
    """A prediction is `line + unit * something`, on the scale of the levels."""

    line: Floats
    unit: Floats
    features: Floats
    is_between: Bools
    is_steady: Bools  # its track has never changed


@np.errstate(all="ignore")  # what cannot be computed is a missing feature
def read_gaps(tracks: Tracks, gaps: Gaps, partners: Sequence[PartnerHint]) -> Reading:
    """Each track must know something outside its gap."""
    cells = _Cells(tracks, gaps)
    unit = cells.step_size * np.abs(cells.reach) ** _REACH_POWER
    unused = PARTNERS - len(partners)
    hints = cells.own_hints()
    hints += [cells.departure(partner.levels) * partner.slope for partner in partners]
    hints += [np.full(len(unit), np.nan)] * unused
    of_series = [*tracks.character, *(partner.correlation for partner in partners), *[0] * unused]

    features = np.column_stack(
        [*(hint / unit for hint in hints), *cells.descriptions(), np.tile(of_series, (len(unit), 1))]
    )
    features = np.where(np.isfinite(features), features.clip(-_LARGEST_FEATURE, _LARGEST_FEATURE), np.nan)
    return Reading(cells.line, unit, features.astype(np.float32), cells.is_between, cells.are_steady())


class _Cells:
    """Time may as well run backwards, so the nearer known period of each cell is taken for its past."""

    def __init__(self, tracks: Tracks, gaps: Gaps) -> None:
        self._tracks, self._gaps, self._sums = tracks, gaps, tracks.sums_outside(gaps)
        before, after = tracks.around(gaps)
        time = tracks.times[gaps.periods]
        self._is_forward = (after == NO_PERIOD) | (time - tracks.times[before] <= tracks.times[after] - time)
        self._near, self._far = np.where(self._is_forward, before, after), np.where(self._is_forward, after, before)
        self.is_between = self._far != NO_PERIOD

        self._elapsed, self._remaining = time - tracks.times[self._near], tracks.times[self._far] - time
        span = self._elapsed + self._remaining
        self._share = np.nan_to_num(self._elapsed / span)
        self.reach = self._elapsed * (1 - self._share)
        start, end = (self._at(tracks.levels, periods) for periods in (self._near, self._far))
        self._slope = np.nan_to_num((end - start) / span)
        self.line = start + self._slope * self._elapsed

        steps, movement = self._sums["count"] + self.is_between, self._sums["size"] + np.abs(self._slope)
        size = np.where(movement > 0, movement, _PRIOR_STEPS * tracks.usual_size) / np.maximum(steps, 1)
        self.step_size = np.where(steps > 1, size, (size + tracks.usual_size) / 2)
        self._slopes_before = [tracks.slope_beyond(gaps.tracks, self._near, self._is_forward, own) for own in (1, 2, 4)]

    def own_hints(self) -> list[Floats]:
        """By the slopes on each side, the drift, the other entities, the track's mean and the season."""
        tracks, sums = self._tracks, self._sums
        slopes_after = [tracks.slope_beyond(self._gaps.tracks, self._far, ~self._is_forward, own) for own in (1, 2)]
        slopes = [*self._slopes_before, *slopes_after, sums["step"] / sums["count"]]
        common = self.departure(tracks.common_levels)
        following = (sums["with_common"] + self.step_size * tracks.usual_size) / (sums["common"] + tracks.usual_size**2)
        by_slopes = [(slope - self._slope) * self.reach for slope in slopes]
        return [*by_slopes, common, common * following, sums["level"] / sums["known"] - self.line, self._seasonal()]

    def descriptions(self) -> list[Floats]:
        sums, direction = self._sums, np.sign(self._elapsed)
        return [
            np.abs(self._elapsed),
            np.abs(self._remaining),
            sums["count"],
            sums["step"] * direction / sums["size"],  # how steadily it goes one way
            sums["persistence"] / sums["square"],
            np.sqrt(sums["square"] * sums["count"]) / sums["size"],  # how much of its movement is in jumps
            sums["still"] / sums["count"],
            self.step_size / self._tracks.usual_size,
            self._slope * direction / self.step_size,
            np.abs(self._slopes_before[0] - self._slopes_before[-1]) / self.step_size,
        ]

    def are_steady(self) -> Bools:
        never_moves = (self._sums["size"] == 0) & (self._slope == 0) & (self._sums["known"] > 1)
        return never_moves & np.isclose(self._sums["level"] / self._sums["known"], self.line, rtol=1e-10, atol=1e-10)

    def departure(self, levels: Floats, shift: Ints | None = None) -> Floats:
        """How far other levels, or those of other periods, lie from their own line."""
        own, at_near, at_far = (self._at(levels, periods) for periods in self._periods(shift))
        return own - at_near - np.where(self.is_between, self._share * (at_far - at_near), 0)

    def _seasonal(self) -> Floats:
        """The mean departure in the same seasons of other years."""
        series, found = self._tracks.series, [np.full(len(self.line), np.nan)]
        for cycles in _CYCLES if series.season else ():
            wanted = series.times + cycles * series.season
            shift = np.minimum(np.searchsorted(series.times, wanted), len(wanted) - 1)
            shift = np.where(series.times[shift] == wanted, shift, NO_PERIOD)
            moved = self._periods(shift)
            is_hidden = ((moved >= self._gaps.first) & (moved < self._gaps.stop)).any(axis=0)
            found.append(np.where(is_hidden, np.nan, self.departure(self._tracks.levels, shift)))
        return np.where(np.isnan(found).all(axis=0), np.nan, known_mean(np.array(found)))

    def _periods(self, shift: Ints | None) -> Ints:
        """Each cell's own, its near one and its far one. `shift` takes every period to another."""
        periods = np.stack([self._gaps.periods, self._near, self._far])
        return periods if shift is None else np.where(periods == NO_PERIOD, NO_PERIOD, shift[periods])

    def _at(self, levels: Floats, periods: Ints) -> Floats:
        return np.where(periods == NO_PERIOD, np.nan, levels[self._gaps.tracks, periods])
