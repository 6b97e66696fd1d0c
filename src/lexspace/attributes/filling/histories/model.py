"""One model for all series of a table, learnt by hiding known cells in gaps like the real ones."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lexspace.arrays import Bools, Floats, Ints
from lexspace.attributes.filling.calibration import conformal_quantile
from lexspace.attributes.filling.histories.learner import LEAST_TO_LEARN, Learner
from lexspace.attributes.filling.histories.partners import PartnerHint, as_hints, find_partners
from lexspace.attributes.filling.histories.reading import DRIFT, HINTS, SEASONAL, Reading, read_gaps
from lexspace.attributes.filling.histories.tracks import Gaps, Tracks
from lexspace.blas import in_parallel
from lexspace.inputs.entities.periods import Series

_MOST_TRIALS, _TRIALS_PER_CELL = 120_000, 2
_LEAST_REACH = 5  # periods past a track's end. A longer history reaches as far as it is long
_LEAST_OF_SERIES = 40  # trials
_TRUST = 1, 0.6, 0.3, 0  # in the model, against the line
_HANDICAPS = np.array([0.98, 0.99, 1, 1, 1.2, 1.2])  # of those, and of the drift and the season by themselves
_TRIALS_OF_A_SHORT_SERIES = 500  # enough to try its one December in every kind of gap
_ENOUGH_TRACKS = 4
_UNTRIED_WIDTH = 2.0  # units
_CELLS_AT_A_TIME = 100_000


class Forecast(NamedTuple):
    entities: Ints
    attributes: Ints
    value: Floats
    low: Floats
    high: Floats
    is_between: Bools


class _Trials(NamedTuple):
    series: Ints
    half: Ints  # by entity or, if those are few, by period
    features: Floats
    truth: Floats  # in units from the line
    worth: Floats  # of one unit, in the series' own units
    is_between: Bools
    is_steady: Bools


def forecasts(all_series: Sequence[Series], values: Floats, seed: int) -> Iterator[Forecast]:
    """For the gaps of tracks that know something, as far as their histories reach."""
    partners = find_partners(all_series, values)
    counts = [len(_real_gaps(Tracks(series, values[:, series.attributes])).tracks) for series in all_series]
    wanted = [series for series, count in zip(all_series, counts, strict=True) if count]
    if not wanted:
        return

    def try_out(number: int) -> _Trials:
        tracks = Tracks(wanted[number], values[:, wanted[number].attributes])
        hints = as_hints(tracks, partners[tracks.series], values)
        return _hide(tracks, hints, number, _MOST_TRIALS // len(wanted) + 1, np.random.default_rng([seed, number]))

    model = _HistoryModel(
        _Trials(*map(np.concatenate, zip(*in_parallel(try_out, range(len(wanted))), strict=True))), seed
    )

    def predict(numbers: Ints) -> list[Forecast]:
        all_tracks = [Tracks(wanted[number], values[:, wanted[number].attributes]) for number in numbers]
        gaps = list(map(_real_gaps, all_tracks))
        readings = [
            read_gaps(own, cells, as_hints(own, partners[own.series], values))
            for own, cells in zip(all_tracks, gaps, strict=True)
        ]
        cuts = np.cumsum([len(own.tracks) for own in gaps])[:-1]
        guesses = np.split(model.predict(np.concatenate([own.features for own in readings])), cuts, axis=1)
        return list(map(model.forecast, numbers, all_tracks, gaps, readings, guesses))

    groups = np.cumsum([count + 1000 for count in counts if count]) // _CELLS_AT_A_TIME
    for own in in_parallel(predict, np.split(np.arange(len(wanted)), np.flatnonzero(np.diff(groups)) + 1)):
        yield from own


def _real_gaps(tracks: Tracks) -> Gaps:
    entities, periods = np.nonzero(~tracks.known & tracks.known.any(axis=1, keepdims=True))
    gaps = Gaps(entities, periods, periods, periods + 1)
    before, after = tracks.around(gaps)
    reach = np.maximum(tracks.known.sum(axis=1), _LEAST_REACH)[entities]
    return gaps.where(((before >= 0) & (after >= 0)) | (np.abs(periods - np.maximum(before, after)) <= reach))


def _hide(tracks: Tracks, hints: list[PartnerHint], number: int, most: int, random: np.random.Generator) -> _Trials:
    """Each trial takes a real gap's distances to what is known, and lacks the hints that it lacks."""
    real, width = _real_gaps(tracks), tracks.known.shape[1]
    entities, periods = np.nonzero(tracks.known)
    size = min(most, max(_TRIALS_PER_CELL * len(entities), min(_TRIALS_OF_A_SHORT_SERIES, 8 * len(entities))))
    models = real.where(random.integers(len(real.tracks), size=size))
    cells = random.permutation(max(size, len(entities)))[:size] % len(entities)
    entities, periods = entities[cells], periods[cells]

    before, after = tracks.around(models)
    first = np.where(before < 0, 0, periods - (models.periods - before) + 1).clip(0)
    stop = np.where(after < 0, width, periods + (after - models.periods)).clip(max=width)
    gaps = Gaps(entities, periods, first, stop)
    own_before, own_after = tracks.around(gaps)
    is_alike = ((own_before < 0) == (before < 0)) & ((own_after < 0) == (after < 0))
    gaps, models = gaps.where(is_alike), models.where(is_alike)

    reading = read_gaps(tracks, gaps, hints)
    reading.features[:, :HINTS][np.isnan(read_gaps(tracks, models, hints).features[:, :HINTS])] = np.nan
    truth = (tracks.levels[gaps.tracks, gaps.periods] - reading.line) / reading.unit
    halves = (gaps.tracks if len(tracks.values) >= _ENOUGH_TRACKS else gaps.periods // 2) % 2
    worth = reading.unit * (np.exp(reading.line) if tracks.is_logged else 1)
    return _Trials(
        np.full(len(truth), number),
        halves,
        reading.features,
        truth,
        worth,
        reading.is_between,
        reading.is_steady,
    )


def _kinds(cells: Reading | _Trials) -> Ints:
    """A cell is judged by trials that lie between known periods if it does, and have other years' seasons if it has."""
    return np.where(cells.is_steady, -1, cells.is_between + 2 * np.isnan(cells.features[:, SEASONAL]))


def _choices(guesses: Floats, features: Floats) -> Floats:
    """The model serves all series, so a very regular one may be better off with one hint alone."""
    hints = (np.where(np.isnan(features[:, hint]), guesses, features[:, hint]) for hint in (DRIFT, SEASONAL))
    return np.array([*(trust * guesses for trust in _TRUST), *hints])


class _HistoryModel:
    """Two learners, each of which is tried on the entities that the other learnt from."""

    def __init__(self, trials: _Trials, seed: int) -> None:
        self._trials, self._kinds = trials, _kinds(trials)
        moves = ~trials.is_steady
        halves = [moves & (trials.half == half) for half in (0, 1)]
        self._learners = in_parallel(lambda own: Learner(trials.features[own], trials.truth[own], seed), halves)
        self._guesses = np.ones((2, len(moves)))
        for learner, own in zip(self._learners, halves[::-1], strict=True):
            self._guesses[:, own] = learner.predict(trials.features[own])

    def predict(self, features: Floats) -> Floats:
        return np.mean([learner.predict(features) for learner in self._learners], axis=0)

    def forecast(self, number: int, tracks: Tracks, gaps: Gaps, reading: Reading, guesses: Floats) -> Forecast:
        steps, widths = np.zeros((2, len(reading.line)))
        kinds = _kinds(reading)
        for kind in np.unique(kinds[~reading.is_steady]).tolist():
            own = kinds == kind
            choice, width = self._judge(number, kind)
            steps[own] = _choices(guesses[0, own], reading.features[own])[choice]
            widths[own] = width * guesses[1, own]
        widths[reading.is_steady] = self._steady_width(number, tracks)
        value = tracks.restore(reading.line + reading.unit * steps)
        middle = np.log(value) if tracks.is_logged else value  # so that an interval keeps some width at a bound
        low, high = (tracks.restore(middle + side * reading.unit * widths) for side in (-1, 1))

        # The way through logarithms would change the last digits of a constant.
        steady = tracks.values[gaps.tracks, np.maximum(*tracks.around(gaps))][reading.is_steady]
        is_certain = widths[reading.is_steady] == 0
        value[reading.is_steady] = steady
        for bound in (low, high):
            bound[reading.is_steady] = np.where(is_certain, steady, bound[reading.is_steady])
        return Forecast(gaps.tracks, tracks.series.attributes[gaps.periods], value, low, high, reading.is_between)

    def _judge(self, number: int, kind: int) -> tuple[int, float]:
        """Which of `_choices` a series follows, and how many spreads its interval reaches."""
        trials = self._trials
        own = slice(*np.searchsorted(trials.series, [number, number + 1]))
        rows = own.start + np.flatnonzero(self._kinds[own] == kind)
        is_enough = len(rows) >= _LEAST_OF_SERIES
        if not is_enough:
            rows = np.flatnonzero(self._kinds == kind)
        misses = np.abs(trials.truth[rows] - _choices(self._guesses[0, rows], trials.features[rows]))
        # Errors count in the series' own units, but one giant must not decide.
        worth = np.minimum(trials.worth[rows], np.quantile(trials.worth[rows], 0.9)) if is_enough else 1
        best = int(((misses * worth).sum(axis=1) * _HANDICAPS).argmin())
        width = conformal_quantile(misses[best] / self._guesses[1, rows], _UNTRIED_WIDTH, LEAST_TO_LEARN)
        return best, max(width, 1e-6)

    def _steady_width(self, number: int, tracks: Tracks) -> float:
        """A value is certain only in a series in which nothing ever changes."""
        if not (np.fmax.reduce(tracks.values, axis=1) > np.fmin.reduce(tracks.values, axis=1)).any():
            return 0.0
        own = (self._trials.series == number) & self._trials.is_steady
        return max(conformal_quantile(np.abs(self._trials.truth[own]), _UNTRIED_WIDTH, LEAST_TO_LEARN), 0.1)
