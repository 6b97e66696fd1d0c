"""Every gap goes to the best evidence that there is for it: a column that determines it, its history, or its row."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from lexspace.arrays import Bools, Bytes, Floats, Ints
from lexspace.attributes.filling.calibration import NORMAL_QUANTILE
from lexspace.attributes.filling.equations import solve
from lexspace.attributes.filling.histories.model import forecasts
from lexspace.attributes.filling.joint import KNOTS, RowPredictions, RowTable, predict_rows
from lexspace.attributes.filling.labels import UNKNOWN, LabelColumn, label_columns
from lexspace.attributes.filling.longitudes import better_cut
from lexspace.attributes.filling.lookups import Copies, in_groups_without, look_up, with_unseen_twin
from lexspace.attributes.matching import Matched
from lexspace.attributes.models.gaps import known_mean
from lexspace.attributes.models.ranks import NormalScores
from lexspace.attributes.probing.geography import find_position
from lexspace.inputs.entities.matrix import LEAST_ENTITIES, Entities, Variable
from lexspace.inputs.entities.periods import Series
from lexspace.progress import progress

_MOST_LOOKED_UP = 300  # columns of numbers
_PERIODS_PER_ERA, _MOST_ERAS = 10, 3


class Method(IntEnum):
    """What predicted a cell. Those before LOOKUP leave it empty."""

    NONE = 0
    TOO_FAR = 1
    UNPAIRED = 2
    INAPPLICABLE = 3
    LOOKUP = 4
    EQUATION = 5
    BETWEEN = 6
    BEYOND = 7
    JOINT = 8
    BLEND = 9
    TREES = 10


@dataclass(frozen=True, eq=False)
class Imputation:
    """Entities by attributes. Only the cells that were unknown mean anything."""

    value: Floats
    """A number, or for a binary attribute a probability."""
    low: Floats
    high: Floats
    method: Bytes
    errors: Floats
    """2 by attributes: the summed squared error on hidden cells with the vectors, and without them."""
    copied_labels: list[tuple[LabelColumn, Copies]] = field(default_factory=list)
    copied_numbers: list[tuple[Variable, Copies]] = field(default_factory=list)


def impute(entities: Entities, matched: Matched | None, min_count: int, seed: int) -> Imputation:
    shape = entities.values.shape
    value, low, high = np.zeros((3, *shape))
    result = Imputation(value, low, high, np.zeros(shape, np.uint8), np.zeros((2, shape[1])))
    in_series = np.zeros(shape[1], bool)
    for series in entities.series:
        in_series[series.attributes] = True
    plain = [own for own in entities.variables if not in_series[own.attributes[0]]]

    with progress("Filling", 3) as advance:
        values, labels = _look_up(entities, plain, result)
        _solve(plain, values, result)
        advance(1)
        _from_histories(entities, result, seed)
        advance(1)
        if len(entities.names) >= LEAST_ENTITIES:
            _from_rows(entities, plain, values, labels, matched, min_count, result, seed)
            _withhold(plain, values, labels, result)
    return result


def _look_up(entities: Entities, plain: list[Variable], result: Imputation) -> tuple[Floats, list[LabelColumn]]:
    """Returns the plain variables' values, and the columns of labels, both with what was looked up."""
    keys, labels = label_columns(entities), []
    copied: list[tuple[Variable, Copies]] = []
    for column in keys:
        completed = column
        for copies in look_up(column.codes, [key for key in keys if key is not column], exactly=False):
            result.copied_labels.append((column, copies))
            completed = completed.with_copies(copies.entities, copies.donors)
            copied += [(column.variable, copies)] if column.variable else []
        labels.append(completed)
    for variable in [own for own in plain if not own.labels][: _MOST_LOOKED_UP if keys else 0]:
        known = entities.values[:, variable.attributes[0]]
        codes = np.where(np.isnan(known), UNKNOWN, np.unique(known, return_inverse=True)[1])
        result.copied_numbers.extend((variable, copies) for copies in look_up(codes, keys, exactly=True))

    attributes = _attributes_of(plain)
    values = entities.values[:, attributes]
    for variable, copies in copied + result.copied_numbers:
        cells, given = (
            np.ix_(copies.entities, variable.attributes),
            entities.values[np.ix_(copies.donors, variable.attributes)],
        )
        values[np.ix_(copies.entities, np.searchsorted(attributes, variable.attributes))] = given
        result.value[cells] = result.low[cells] = result.high[cells] = given
        result.method[cells] = Method.LOOKUP
    return values, labels


def _solve(plain: list[Variable], values: Floats, result: Imputation) -> None:
    """Also puts what it finds into the plain variables' `values`."""
    attributes = _attributes_of(plain)
    places = np.searchsorted(attributes, [own.attributes[0] for own in plain if own.typed.is_numeric])
    for column, entities, solved in solve(values[:, places]):
        cells = entities, attributes[places[column]]
        result.value[cells] = result.low[cells] = result.high[cells] = values[entities, places[column]] = solved
        result.method[cells] = Method.EQUATION


def _withhold(plain: list[Variable], values: Floats, labels: list[LabelColumn], result: Imputation) -> None:
    """Take back the predictions that the table itself speaks against."""
    attributes = _attributes_of(plain)
    for variable in plain if labels else ():
        is_unknown = np.isnan(values[:, np.searchsorted(attributes, variable.attributes[0])])
        keys = [own for own in labels if own.variable is not variable]
        result.method[np.ix_(in_groups_without(is_unknown, keys), variable.attributes)] = Method.INAPPLICABLE
    for column in labels:
        if column.variable:
            unpaired = with_unseen_twin(column, [own for own in labels if own is not column])
            result.method[np.ix_(unpaired, column.variable.attributes)] = Method.UNPAIRED


def _from_histories(entities: Entities, result: Imputation, seed: int) -> None:
    for series in entities.series:
        has_history = ~np.isnan(entities.values[:, series.attributes]).all(axis=1)
        result.method[np.ix_(has_history, series.attributes)] = Method.TOO_FAR
    for own in forecasts(entities.series, entities.values, seed):
        cells = own.entities, own.attributes
        result.value[cells], result.low[cells], result.high[cells] = own.value, own.low, own.high
        result.method[cells] = np.where(own.is_between, Method.BETWEEN, Method.BEYOND)


def _from_rows(
    entities: Entities,
    plain: list[Variable],
    values: Floats,
    labels: list[LabelColumn],
    matched: Matched | None,
    min_count: int,
    result: Imputation,
    seed: int,
) -> None:
    """In a row, a series counts as one number for each of its eras: the entity's standing among the others."""
    standings = [own for series in entities.series for own in _standings(entities.values, series, min_count)]
    attributes, widths = _attributes_of(plain), [len(own.attributes) for own in plain] + [1] * len(standings)
    place_of = {variable: place for place, variable in enumerate(plain)}
    table = RowTable(
        values=np.column_stack([values, *(own.levels for own in standings)]),
        binary=np.append(entities.binary[attributes], np.zeros(len(standings), bool)),
        columns=np.repeat(np.arange(len(widths)), widths),
        may_have_trees=np.arange(sum(widths)) < len(attributes),
        bags=[(place_of[own.variable] if own.variable else -1, own.bag) for own in labels],
    )
    position = find_position(entities)
    longitude = int(np.searchsorted(attributes, position[1])) if position and position[1] in attributes else None
    found = _around_the_globe(table, longitude, matched, seed)

    methods = np.select([found.tree_share == 0, found.tree_share < 1], [Method.JOINT, Method.BLEND], Method.TREES)
    methods = np.where(found.supported, methods, Method.NONE)
    rows, places = np.nonzero(np.isnan(values))
    cells = rows, attributes[places]
    for whole, own in zip(
        (result.value, result.low, result.high, result.method),
        (found.value, found.low, found.high, methods),
        strict=True,
    ):
        whole[cells] = own[rows, places]
    result.errors[:, attributes] = found.errors[:, : len(attributes)]
    for place, standing in enumerate(standings, len(attributes)):
        rows = np.flatnonzero(standing.has_no_history & found.supported[:, place])
        figures = standing.restore(found.value[rows, place], found.low[rows, place], found.high[rows, place])
        periods = np.ix_(rows, standing.attributes)
        result.value[periods], result.low[periods], result.high[periods] = figures
        result.method[periods] = Method.JOINT
        result.errors[:, standing.attributes] = found.errors[:, [place]]


def _around_the_globe(table: RowTable, longitude: int | None, matched: Matched | None, seed: int) -> RowPredictions:
    vectors, rows = (matched.vectors, matched.rows) if matched else (np.zeros((0, 0)), np.zeros(0, int))
    cut = None if longitude is None else better_cut(table.values[:, longitude])
    if cut is None:
        return predict_rows(table, vectors, rows, seed)
    table.values[:, longitude] = cut.unwrap(table.values[:, longitude])
    found = predict_rows(table, vectors, rows, seed)
    excess = cut.excess(found.value[:, longitude])
    for figures in (found.value, found.low, found.high):  # so an interval may reach past the date line
        figures[:, longitude] -= excess
    return found


def _standings(values: Floats, series: Series, min_count: int) -> list["_Standing"]:
    """Of those periods that enough entities know."""
    is_known = ~np.isnan(values[:, series.attributes])
    periods = series.attributes[is_known.sum(axis=0) >= min_count]
    eras = np.array_split(periods, np.clip(len(periods) // _PERIODS_PER_ERA, 1, _MOST_ERAS)) if len(periods) else []
    standings = [_Standing(values, era, np.asarray(~is_known.any(axis=1))) for era in eras]
    return [own for own in standings if np.nanmax(own.levels) > np.nanmin(own.levels)]


class _Standing:
    """Each entity's mean normal score over some periods."""

    def __init__(self, values: Floats, attributes: Ints, has_no_history: Bools) -> None:
        self.attributes, self.has_no_history = attributes, has_no_history
        self._scale = NormalScores(values[:, attributes], np.zeros(len(attributes), bool), KNOTS)
        scores = self._scale.apply(values[:, attributes])
        self.levels = np.where(np.isnan(scores).all(axis=1), np.nan, known_mean(scores.T))
        self._wobble = NORMAL_QUANTILE * np.sqrt(known_mean(((scores - self.levels[:, None]) ** 2).ravel()))

    def restore(self, level: Floats, low: Floats, high: Floats) -> list[Floats]:
        """The value and its interval in each period."""
        levels = level, level - np.hypot(level - low, self._wobble), level + np.hypot(high - level, self._wobble)
        return [self._scale.restore(np.repeat(own[:, None], len(self.attributes), axis=1)) for own in levels]


def _attributes_of(variables: list[Variable]) -> Ints:
    return np.concatenate([np.zeros(0, np.int64), *(own.attributes for own in variables)])
