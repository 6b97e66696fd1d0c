"""Which gaps of a column get a prediction, what it is, and why the others get none."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Floats, Ints
from lexspace.attributes.filling.imputation import Imputation
from lexspace.attributes.filling.writeback import Edit
from lexspace.inputs.entities.matrix import Variable

_NO_BETTER = "not predicted better than the median or base rate, from what this row has"
_NOTHING = "the row has no vector and no known cell"
_RARE = "most likely a rare value"
_UNLIKELY = "no value is more likely than not"
_MOST_DECIMALS = 6
_SIGNIFICANT_DIGITS = 9


@dataclass(frozen=True, eq=False)
class Decision:
    """For one column. Entities are numbers here."""

    edit: Edit
    cells: pl.DataFrame
    """entity, place (the attribute's number), attribute, value, number, low, high, probability."""
    abstentions: pl.DataFrame


def decide(column: Variable, values: Floats, imputed: Imputation, has_clues: Bools) -> Decision:
    """`has_clues` tells the entities that have a vector or a known cell."""
    given = values[:, column.attributes[0]]
    gaps = np.flatnonzero(np.isnan(given))
    cells = np.ix_(gaps, column.attributes)
    supported = imputed.supported[cells]
    likely = _likely(column, imputed.value[cells])
    is_named = np.array([label is not None for label in column.labels] or [True])  # rare labels share one attribute
    chosen = likely & is_named & supported

    reasons = np.full(len(gaps), _UNLIKELY, object)
    reasons[likely.any(axis=1)] = _RARE
    is_no_better = ~supported.any(axis=1) | (likely & is_named).any(axis=1)
    reasons[is_no_better] = _NO_BETTER
    reasons[is_no_better & ~has_clues[gaps]] = _NOTHING
    stays_empty = ~chosen.any(axis=1)

    gap, place = np.nonzero(chosen)
    edit, predictions = _predictions(column, gaps[gap], column.attributes[0] + place, imputed, given[~np.isnan(given)])
    empty = abstentions(gaps[stays_empty], column.source.name, reasons[stays_empty].tolist())
    return Decision(edit, predictions, empty)


def abstentions(entities: Ints, attribute: str, reasons: list[str]) -> pl.DataFrame:
    columns = {"entity": entities, "attribute": [attribute] * len(entities), "reason": reasons}
    return pl.DataFrame(columns, {"entity": pl.Int64, "attribute": pl.String, "reason": pl.String})


def _likely(column: Variable, chances: Floats) -> Bools:
    """Gaps × the column's attributes: which would be written, if it can be predicted at all."""
    if column.typed.kind == "category":
        return np.arange(chances.shape[1]) == chances.argmax(axis=1)[:, None]
    if column.typed.kind == "categories":
        return chances > 0.5
    return np.ones(chances.shape, bool)


def _predictions(
    column: Variable, entities: Ints, attributes: Ints, imputed: Imputation, known: Floats
) -> tuple[Edit, pl.DataFrame]:
    value = imputed.value[entities, attributes]
    number = low = high = probability = np.full(len(entities), np.nan)
    labels: list[str] | None = None
    if column.labels:
        labels = [str(column.labels[place]) for place in attributes - column.attributes[0]]
        edit = Edit(column, entities, labels)
        probability = value
        if column.typed.kind == "category":
            probability = value / imputed.value[np.ix_(entities, column.attributes)].sum(axis=1)
    elif column.typed.kind == "boolean":
        is_true = value > 0.5
        labels = [column.typed.spelling[int(truth)] for truth in is_true]
        edit = Edit(column, entities, is_true.astype(float))
        probability = np.maximum(value, 1 - value)
    else:
        interval = imputed.low[entities, attributes], imputed.high[entities, attributes]
        number, low, high = _rounded(np.array([value, *interval]), known)
        edit = Edit(column, entities, number)

    figures = pl.DataFrame({"number": number, "low": low, "high": high, "probability": probability}, nan_to_null=True)
    text = figures["number"].cast(pl.String) if labels is None else pl.Series(labels, dtype=pl.String)
    cells = pl.DataFrame({"entity": entities, "place": attributes})
    return edit, cells.with_columns(attribute=pl.lit(column.source.name), value=text).hstack(figures)


def _rounded(numbers: Floats, known: Floats) -> Floats:
    """To as many decimals as the column has or, if it has many, to a number of significant digits."""
    for decimals in range(_MOST_DECIMALS + 1):
        if np.array_equal(known.round(decimals), known):
            return numbers.round(decimals) + 0.0  # which turns -0.0 into 0.0
    return pl.Series(numbers.ravel()).round_sig_figs(_SIGNIFICANT_DIGITS).to_numpy().reshape(numbers.shape)
