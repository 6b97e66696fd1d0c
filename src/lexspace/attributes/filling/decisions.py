"""Which gaps get a prediction, what it is, and why the others get none."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexspace.arrays import Bools, Bytes, Floats, Ints
from lexspace.attributes.filling.imputation import Imputation, Method
from lexspace.inputs.entities.kinds import TypedCells
from lexspace.inputs.entities.layouts import AttributeCells
from lexspace.inputs.entities.matrix import Entities, Variable

REASONS = (
    "not predicted better than the median or base rate, from what this row has",
    "the row has no vector and no known cell",
    "most likely a rare value",
    "no value is more likely than not",
    "too far past the end of its own history",
    "the cell holds a formula",
    "no other row pairs a value with this one's name or code",
    "no entity of its kind has a value here. To predict one, exclude the column of kinds",
)
NO_BETTER, NOTHING, RARE, UNLIKELY, TOO_FAR, FORMULA, UNPAIRED, INAPPLICABLE = range(len(REASONS))
_WITHHELD = {Method.TOO_FAR: TOO_FAR, Method.UNPAIRED: UNPAIRED, Method.INAPPLICABLE: INAPPLICABLE}
_MOST_DECIMALS = 6
_SIGNIFICANT_DIGITS = 9


@dataclass(frozen=True, eq=False)
class Edit:
    """New values of one column. An entity comes once for each label that it gets."""

    source: AttributeCells
    typed: TypedCells
    entities: Ints
    attributes: Ints  # -1 in a column that has none
    method: Bytes
    figures: Floats
    """3 by cells: a number, with its low and high; or a probability."""
    labels: list[str] | None = None
    key: str | None = None  # the column by which they were looked up


class Abstention(NamedTuple):
    source: AttributeCells
    entities: Ints
    reasons: Bytes


def decide(entities: Entities, imputed: Imputation, has_clues: Bools) -> Iterator[Edit | Abstention]:
    """`has_clues` tells the entities that have a vector or a known cell."""
    decimals = _decimals_by_attribute(entities)
    for variable in entities.variables:
        first = variable.attributes[0]
        gaps = np.flatnonzero(np.isnan(entities.values[:, first]) & (imputed.method[:, first] != Method.LOOKUP))
        if len(computed := entities.with_formulas(variable.source)):
            computed = np.intersect1d(gaps, computed)
            yield Abstention(variable.source, computed, np.full(len(computed), FORMULA, np.uint8))
            gaps = np.setdiff1d(gaps, computed)
        if len(gaps):
            yield from _decide_column(variable, gaps.astype(np.int32), imputed, has_clues, decimals[first])
    yield from _copied(entities, imputed)


def _decide_column(
    column: Variable, gaps: Ints, imputed: Imputation, has_clues: Bools, decimals: int | None
) -> Iterator[Edit | Abstention]:
    cells = gaps[:, None], column.attributes
    methods = imputed.method[cells]
    supported, likely = methods >= Method.LOOKUP, _likely(column, imputed.value[cells])
    is_named = np.array([label is not None for label in column.labels] or [True])  # rare labels share one attribute
    chosen = likely & is_named & supported

    reasons = np.where(likely.any(axis=1), RARE, UNLIKELY).astype(np.uint8)
    is_no_better = ~supported.any(axis=1) | (likely & is_named).any(axis=1)
    reasons[is_no_better] = np.where(has_clues[gaps[is_no_better]], NO_BETTER, NOTHING)
    for method, reason in _WITHHELD.items():
        reasons[methods[:, 0] == method] = reason
    if (stays_empty := ~chosen.any(axis=1)).any():
        yield Abstention(column.source, gaps[stays_empty], reasons[stays_empty])
    gap, place = np.nonzero(chosen)
    if len(gap):
        yield _edit(column, gaps[gap], (column.attributes[0] + place).astype(np.int32), imputed, decimals)


def _likely(column: Variable, chances: Floats) -> Bools:
    """Gaps × the column's attributes: which would be written, if it can be predicted at all."""
    if column.typed.kind == "category":
        return np.arange(chances.shape[1]) == chances.argmax(axis=1)[:, None]
    if column.typed.kind == "categories":
        return chances > 0.5
    return np.ones(chances.shape, bool)


def _edit(
    column: Variable,
    entities: Ints,
    attributes: Ints,
    imputed: Imputation,
    decimals: int | None,
    key: str | None = None,
) -> Edit:
    cells, labels = (entities, attributes), None
    figures = imputed.value[cells]
    if column.labels:
        labels = [str(column.labels[place]) for place in attributes - column.attributes[0]]
        if column.typed.kind == "category":
            figures = figures / imputed.value[np.ix_(entities, column.attributes)].sum(axis=1)
    elif column.typed.is_numeric:
        figures = _rounded(figures, imputed.low[cells], imputed.high[cells], decimals)
    return Edit(
        column.source, column.typed, entities, attributes, imputed.method[cells], np.atleast_2d(figures), labels, key
    )


def _copied(entities: Entities, imputed: Imputation) -> Iterator[Edit]:
    for variable, copies in imputed.copied_numbers:
        own = np.setdiff1d(copies.entities, entities.with_formulas(variable.source))
        yield _edit(variable, own, np.full(len(own), variable.attributes[0]), imputed, -1, copies.key)
    for column, copies in imputed.copied_labels:
        is_free = ~np.isin(copies.entities, entities.with_formulas(column.source))
        lists = column.values.gather(column.codes[copies.donors[is_free]])
        sizes = lists.list.len().to_numpy().astype(np.int64)
        own, chances = np.repeat(copies.entities[is_free], sizes), np.repeat(copies.chances[is_free], sizes)
        methods, labels = np.full(len(own), Method.LOOKUP, np.uint8), lists.explode().drop_nulls().to_list()
        typed = column.variable.typed if column.variable else column.typed
        yield Edit(column.source, typed, own, np.full(len(own), -1), methods, chances[None], labels, copies.key)


def _decimals_by_attribute(entities: Entities) -> list[int | None]:
    """As many as its column has or, in a series, any of its periods. None stands for many."""
    decimals: list[int | None] = [None] * len(entities.attributes)
    in_series = {attribute for series in entities.series for attribute in series.attributes.tolist()}
    groups = [series.attributes for series in entities.series]
    groups += [
        own.attributes for own in entities.variables if own.typed.is_numeric and own.attributes[0] not in in_series
    ]
    for attributes in groups:
        known = np.nan_to_num(entities.values[:, attributes])
        needed = next((own for own in range(_MOST_DECIMALS + 1) if np.array_equal(known.round(own), known)), None)
        for attribute in attributes.tolist():
            decimals[attribute] = needed
    return decimals


def _rounded(value: Floats, low: Floats, high: Floats, decimals: int | None) -> Floats:
    """-1 decimals leave them as they are. An interval that has some width keeps some."""
    figures, is_open = np.array([value, low, high]), low < high
    if decimals == -1:
        return figures
    if decimals is None:
        size = np.floor(np.log10(np.maximum(np.abs(figures).max(axis=0), 1e-280)))
        scale = 10.0 ** np.maximum(_SIGNIFICANT_DIGITS - 1 - size, 0)
    else:
        scale = np.full(len(value), 10.0**decimals)
    steps = np.rint(figures * scale)
    is_closed = is_open & (steps[1] == steps[2])
    steps[1, is_closed], steps[2, is_closed] = np.floor((low * scale)[is_closed]), np.ceil((high * scale)[is_closed])
    return np.where(is_open | (decimals is not None), steps / scale + 0.0, figures)  # adding turns -0.0 into 0.0
