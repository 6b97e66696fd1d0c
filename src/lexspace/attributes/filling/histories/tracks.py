"""One series as a *track* for each entity, with what can be said of all its tracks together."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from lexspace.arrays import Bools, Floats, Ints
from lexspace.attributes.models.gaps import known_mean, known_median
from lexspace.inputs.entities.periods import Series

NO_PERIOD = -1
_CLEARLY = 0.7
_TRIMMED = 2.5  # times a period's median deviation, at which a step stops counting towards the common one
_LEAST_AT_CEILING, _LEAST_NEAR_CEILING = 3, 5  # cells; tracks


class Gaps(NamedTuple):
    """Cells, each with the stretch of its track that is not to be looked at: from `first` up to `stop`."""

    tracks: Ints
    periods: Ints
    first: Ints
    stop: Ints

    def where(self, keep: Bools | Ints) -> "Gaps":
        return Gaps(*(own[keep] for own in self))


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
        self.times = np.append(series.times, np.nan)  # the last is for NO_PERIOD

    @cached_property
    def steps(self) -> Floats:
        """Into each period from the one before."""
        return np.diff(self.levels, axis=1, prepend=np.nan) / np.diff(self.series.times, prepend=np.nan)

    def around(self, gaps: Gaps) -> tuple[Ints, Ints]:
        """The nearest known periods on each side, or NO_PERIOD."""
        after = self._onwards[gaps.tracks, gaps.stop]
        return self._before[gaps.tracks, gaps.first], np.where(after == self.known.shape[1], NO_PERIOD, after)

    def restore(self, levels: Floats) -> Floats:
        """Within those bounds that the series evidently has."""
        known = self.values[self.known]
        values = np.exp(np.minimum(levels, 700)) if self.is_logged else levels
        return np.clip(values, 0 if known.min() >= 0 else -np.inf, self._ceiling())

    def _ceiling(self) -> float:
        """A share or a percentage shows itself by tracks that press against 1 or 100, and never pass it."""
        highest = np.fmax.reduce(self.values, axis=1)
        if self.series.is_percentage and np.nanmax(highest) <= 100:
            return 100
        for ceiling in (1, 100):
            is_reached = np.count_nonzero(self.values == ceiling) >= _LEAST_AT_CEILING
            is_neared = np.count_nonzero(highest > 0.95 * ceiling) >= _LEAST_NEAR_CEILING
            if np.nanmax(highest) <= ceiling and (is_reached or is_neared):
                return ceiling
        return np.inf

    def _grows_by_amounts(self) -> bool:
        """Whether tracks are clearly straighter as they are than in logarithms."""
        lag = self.series.season if self.values.shape[1] > self.series.season + 2 and self.series.season else 1
        if self.values.shape[1] < 3:
            return False
        changes = (own[:, lag:] - own[:, :-lag] for own in (self.values, np.log(self.values)))
        plain, logged = (np.abs(own - known_mean(own.T)[:, None]) for own in changes)
        middle = np.sqrt(self.values[:, lag:] * self.values[:, :-lag])
        return bool(
            np.nansum((plain / middle).clip(max=1)) < (_CLEARLY if lag == 1 else 1) * np.nansum(logged.clip(max=1))
        )

    def slope_beyond(self, tracks: Ints, periods: Ints, is_earlier: Bools, count: int) -> Floats:
        """From known periods over up to so many further known ones."""
        reached = periods
        for _ in range(count):
            further = np.where(is_earlier, self._before[tracks, reached], self._onwards[tracks, reached + 1])
            reached = np.where((further < 0) | (further == self.known.shape[1]) | (periods < 0), reached, further)
        rise = self.levels[tracks, periods] - self.levels[tracks, reached]
        return rise / (self.times[periods] - self.times[reached])

    def sums_outside(self, gaps: Gaps) -> dict[str, Floats]:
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
    def common_levels(self) -> Floats:
        levels = np.nancumsum(self._common_steps * np.diff(self.series.times, prepend=np.nan), axis=1)
        has_others = self.known.sum(axis=0) - self.known > 0
        return np.where(has_others, levels, np.nan)

    @cached_property
    def usual_size(self) -> float:
        sizes = known_mean(np.abs(self.steps).T)
        if (sizes > 0).any():
            return float(np.median(sizes[sizes > 0]))
        return float(np.std(self.levels[self.known])) / 10 or 1.0

    @cached_property
    def character(self) -> list[float]:
        """Of the series as a whole: how far a step foretells the next, its bend does, and the others' steps do."""
        steps, bends = self.steps, np.diff(self.steps, axis=1)
        pairs = (steps[:, 1:], steps[:, :-1]), (bends[:, 1:], bends[:, :-1]), (steps, self._common_steps)
        return [float(known_mean(np.sign(one * other).ravel())) for one, other in pairs]
