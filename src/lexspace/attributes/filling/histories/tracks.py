"""One series as a *track* for each entity, and what the known part of a track says about one of its cells."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lexspace.arrays import Bools, Floats, Ints
from lexspace.attributes.models.gaps import known_mean, known_median
from lexspace.inputs.entities.periods import Series

PARTNERS = 3
HINTS = 10 + PARTNERS
"""The first features are guesses at the distance from the line, in the cell's unit. The others describe the track."""
SEASONAL, REMAINING = HINTS - PARTNERS - 1, HINTS + 1  # the places of two features
_TRIMMED = 2.5  # times a period's median deviation, at which a step stops counting towards the common one
_PRIOR_STEPS = 0.3  # of the series' usual size, which a track has besides its own


class Gaps(NamedTuple):
    """Cells, each with the stretch of its track that is not to be looked at: from `first` up to `stop`."""

    tracks: Ints
    periods: Ints
    first: Ints
    stop: Ints

    def where(self, keep: Bools | Ints) -> "Gaps":
        return Gaps(*(own[keep] for own in self))


class Reading(NamedTuple):
    """A prediction is `line + unit * something`, on the scale of the levels."""

    line: Floats
    unit: Floats
    features: Floats
    is_between: Bools
    is_steady: Bools  # its track has never changed


class Tracks:
    """Positive series are taken in logarithms, so that growth is a straight line."""

    def __init__(self, series: Series, values: Floats) -> None:
        self.series, self.values, self.known = series, values, ~np.isnan(values)
        self.is_logged = bool((values[self.known] > 0).all()) and not self._grows_by_amounts()
        self.levels = np.log(values) if self.is_logged else values
        width = values.shape[1]
        periods = np.arange(width)
        # The nearest known period before each place, and from each place on. -1 and the width stand for none.
        self._before = np.maximum.accumulate(np.where(self.known, periods, -1), axis=1)
        self._before = np.pad(self._before, ((0, 0), (1, 0)), constant_values=-1)
        self._onwards = np.minimum.accumulate(np.where(self.known, periods, width)[:, ::-1], axis=1)[:, ::-1]
        self._onwards = np.pad(self._onwards, ((0, 0), (0, 1)), constant_values=width)
        self._times = np.append(series.times, np.nan)

    @cached_property
    def steps(self) -> Floats:
        """Into each period from the one before."""
        return np.diff(self.levels, axis=1, prepend=np.nan) / np.diff(self.series.times, prepend=np.nan)

    def around(self, gaps: Gaps) -> tuple[Ints, Ints]:
        """The nearest known periods on each side, or -1."""
        after = self._onwards[gaps.tracks, gaps.stop]
        return self._before[gaps.tracks, gaps.first], np.where(after == self.known.shape[1], -1, after)

    def restore(self, levels: Floats) -> Floats:
        """Within those bounds that the series evidently has."""
        known = self.values[self.known]
        values = np.exp(np.minimum(levels, 700)) if self.is_logged else levels
        is_capped = known.max() in (1, 100) or (95 < known.max() < 100 and np.ptp(known) > 20)
        return np.clip(
            values, 0 if known.min() >= 0 else -np.inf, (1 if known.max() == 1 else 100) if is_capped else np.inf
        )

    def read(self, gaps: Gaps, partners: list[tuple[Floats, float, float]]) -> Reading:
        """`partners` are other series' levels, each with its slope and correlation. Each track must know something."""
        before, after = self.around(gaps)
        time = self.series.times[gaps.periods]
        # Time may as well run backwards, so the nearer side is taken for the past.
        is_forward = (after < 0) | ((before >= 0) & (time - self._times[before] <= self._times[after] - time))
        near, far = np.where(is_forward, before, after), np.where(is_forward, after, before)
        elapsed, remaining = time - self._times[near], self._times[far] - time
        share = np.nan_to_num(elapsed / (elapsed + remaining))

        def departure(levels: Floats, shift: Ints | None = None) -> Floats:
            """How far other levels, or those of other periods, lie from their own line."""
            own, at_near, at_far = (_at(levels, gaps.tracks, _shifted(at, shift)) for at in (gaps.periods, near, far))
            return own - at_near - np.where(far < 0, 0, share * (at_far - at_near))

        start, end = _at(self.levels, gaps.tracks, near), _at(self.levels, gaps.tracks, far)
        slope = np.nan_to_num((end - start) / (elapsed + remaining))
        reach = elapsed * (1 - share)
        sums = self._sums_outside(gaps)
        steps, movement = sums["count"], sums["size"] + np.abs(slope)
        size = (movement + _PRIOR_STEPS * self._usual_size * (movement == 0)) / np.maximum(steps + (far >= 0), 1)
        size = np.where(steps + (far >= 0) > 1, size, (size + self._usual_size) / 2)
        unit = size * np.abs(reach) ** 0.75

        with np.errstate(all="ignore"):
            drift = sums["step"] / steps
            beyond_near = [self._slope_beyond(gaps.tracks, near, is_forward, count) for count in (1, 2, 4)]
            beyond_far = [self._slope_beyond(gaps.tracks, far, ~is_forward, count) for count in (1, 2)]
            common = departure(self._common_levels)
            following = (sums["with_common"] + size * self._usual_size) / (sums["common"] + self._usual_size**2)
            hints = [(own - slope) * reach for own in (*beyond_near, *beyond_far, drift)]
            hints += [common, common * following, sums["level"] / sums["known"] - start - slope * elapsed]
            hints.append(self._seasonal(gaps, near, far, departure))
            hints += [departure(levels) * own_slope for levels, own_slope, _ in partners]
            hints += [np.full(len(time), np.nan)] * (PARTNERS - len(partners))
            descriptions = [
                np.abs(elapsed),
                np.abs(remaining),
                steps,
                sums["step"] * np.sign(elapsed) / sums["size"],
                sums["persistence"] / sums["square"],
                np.sqrt(sums["square"] * steps) / sums["size"],
                sums["still"] / steps,
                size / self._usual_size,
                slope * np.sign(elapsed) / size,
                np.abs(beyond_near[0] - beyond_near[2]) / size,
            ]
        of_series = [*self._character, *(own for _, _, own in partners), *[0] * (PARTNERS - len(partners))]
        features = np.column_stack(
            [*(hint / unit for hint in hints), *descriptions, np.tile(of_series, (len(time), 1))]
        )
        features = np.where(np.isfinite(features), features.clip(-50, 50), np.nan).astype(np.float32)
        is_steady = (
            (sums["size"] == 0)
            & (slope == 0)
            & (sums["known"] > 1)
            & (np.abs(sums["level"] / sums["known"] - start) < 1e-9)
        )
        return Reading(start + slope * elapsed, unit, features, far >= 0, is_steady)

    def _grows_by_amounts(self) -> bool:
        """Whether tracks are clearly straighter as they are than in logarithms."""
        if self.values.shape[1] < 3:
            return False
        bend = np.abs(np.diff(self.values, 2)) / self.values[:, 1:-1]
        return bool(np.nansum(bend.clip(max=1)) < 0.5 * np.nansum(np.abs(np.diff(np.log(self.values), 2)).clip(max=1)))

    def _slope_beyond(self, tracks: Ints, periods: Ints, is_earlier: Bools, count: int) -> Floats:
        """From known periods over up to so many further known ones."""
        reached = periods
        for _ in range(count):
            further = np.where(is_earlier, self._before[tracks, reached], self._onwards[tracks, reached + 1])
            reached = np.where((further < 0) | (further == self.known.shape[1]) | (periods < 0), reached, further)
        rise = _at(self.levels, tracks, periods) - _at(self.levels, tracks, reached)
        return rise / (self._times[periods] - self._times[reached])

    def _seasonal(self, gaps: Gaps, near: Ints, far: Ints, departure: Callable[[Floats, Ints], Floats]) -> Floats:
        """The mean departure in the same seasons of other years."""
        found = [np.full(len(near), np.nan)]
        for cycles in (-3, -2, -1, 1, 2, 3) if self.series.season else ():
            wanted = self.series.times + cycles * self.series.season
            shift = np.minimum(np.searchsorted(self.series.times, wanted), len(wanted) - 1)
            shift = np.where(self.series.times[shift] == wanted, shift, -1)
            moved = np.stack([_shifted(own, shift) for own in (gaps.periods, near, far)])
            is_hidden = ((moved >= gaps.first) & (moved < gaps.stop)).any(axis=0)
            found.append(np.where(is_hidden, np.nan, departure(self.levels, shift)))
        table = np.array(found)
        return np.where(np.isnan(table).all(axis=0), np.nan, known_mean(table))

    def _sums_outside(self, gaps: Gaps) -> dict[str, Floats]:
        """Over all of each track that does not touch the hidden stretch."""
        sums, width = {}, self.known.shape[1]
        for name, (running, looks_back) in self._running_sums.items():
            resumed = np.minimum(gaps.stop + looks_back, width)
            sums[name] = running[gaps.tracks, gaps.first] + (running[gaps.tracks, -1] - running[gaps.tracks, resumed])
        return sums

    @cached_property
    def _running_sums(self) -> dict[str, tuple[Floats, int]]:
        """Each with the number of earlier periods that one of its terms depends on."""
        steps, common = self.steps, np.where(np.isnan(self.steps), np.nan, self._common_steps)
        terms = {
            "known": (self.known, 0),
            "level": (self.levels, 0),
            "count": (~np.isnan(steps), 1),
            "still": (steps == 0, 1),
            "step": (steps, 1),
            "size": (np.abs(steps), 1),
            "square": (steps**2, 1),
            "common": (common**2, 1),
            "with_common": (steps * common, 1),
            "persistence": (steps * np.roll(steps, 1, axis=1), 2),
        }
        return {
            name: (np.pad(np.nancumsum(own, axis=1), ((0, 0), (1, 0))), back) for name, (own, back) in terms.items()
        }

    @cached_property
    def _common_steps(self) -> Floats:
        """For each track, the trimmed mean step of all the others."""
        middle = known_median(self.steps)
        room = _TRIMMED * known_median(np.abs(self.steps - middle))
        trimmed, has_step = np.nan_to_num(self.steps.clip(middle - room, middle + room)), ~np.isnan(self.steps)
        others = has_step.sum(axis=0) - has_step
        return np.where(others > 0, (trimmed.sum(axis=0) - trimmed) / np.maximum(others, 1), np.nan)

    @cached_property
    def _common_levels(self) -> Floats:
        levels = np.nancumsum(self._common_steps * np.diff(self.series.times, prepend=np.nan), axis=1)
        has_others = self.known.sum(axis=0) - self.known > 0
        return np.where(has_others, levels, np.nan)

    @cached_property
    def _usual_size(self) -> float:
        sizes = known_mean(np.abs(self.steps).T)
        if (sizes > 0).any():
            return float(np.median(sizes[sizes > 0]))
        return float(np.std(self.levels[self.known])) / 10 or 1.0

    @cached_property
    def _character(self) -> list[float]:
        """Of the series as a whole: how far a step foretells the next, its bend does, and the others' steps do."""
        steps, bends = self.steps, np.diff(self.steps, axis=1)
        pairs = (steps[:, 1:], steps[:, :-1]), (bends[:, 1:], bends[:, :-1]), (steps, self._common_steps)
        return [float(known_mean(np.sign(one * other).ravel())) for one, other in pairs]


def _at(levels: Floats, tracks: Ints, periods: Ints) -> Floats:
    return np.where(periods < 0, np.nan, levels[tracks, periods])


def _shifted(periods: Ints, shift: Ints | None) -> Ints:
    return periods if shift is None else np.where(periods < 0, -1, shift[periods])
