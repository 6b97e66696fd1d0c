"""What `probe` and `fill` return. Values are in the table's own units, and names are spelt as the table has them."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from lexspace.results import Result


@dataclass(frozen=True, eq=False)
class Geolocation(Result):
    """Where the models put the test entities of the first split.

    Attributes
    ----------
    correlations
        model (also "cosine"), pearson, spearman, error_km (the median): predicted against true distances, all splits.
    positions
        entity, latitude, longitude, predicted_latitude, predicted_longitude, error_km: the default model, worst first.
    bias
        region, other, pairs, cosine, default: distance percentile less the true one. Below 0 is too near.
    """

    correlations: pl.DataFrame
    positions: pl.DataFrame
    bias: pl.DataFrame


@dataclass(frozen=True, eq=False)
class Probe(Result):
    """Which attributes of a table the vectors encode. Scores are means over the splits.

    Attributes
    ----------
    entities
        How many entities have a vector in every space.
    spaces
        space, layer, nrs, r2, control_r2 (with the names shuffled), accuracy: the linear probe of each space and layer.
        Also merit (its R² without the test entities), and best, which marks the one that the fields from `models` on
        are about.
    space_comparisons
        space, layer, measure, difference (less the best's), p_value: paired bootstrap on the first split.
    curves
        space, layer, group, r2, control_r2: the linear probe for each group of attributes.
    models
        baseline, dist2ref, ref2ref, ridge, default: each nrs, r2, accuracy, precision, recall, f1, distance_r.
    attributes
        name, kind ("numeric" or "binary"), group, known, supported, contradicted (it passes the test, but its score
        is worse than the baseline's), p_value, gain (the share of the baseline's out-of-fold error that the vectors
        remove), and the default model's nrs, r2, accuracy, f1, with baseline_nrs and baseline_accuracy.
    groups
        group, kind, measure ("nrs" or "accuracy"), default, dist2ref, baseline, size, coverage, supported (a count),
        worse (the default model, than the baseline). Best first within each kind.
    comparisons
        model, other, measure, difference (model less other), p_value: paired bootstrap on the first split.
    predictions
        entity, attribute, true, predicted, because: the default model on the first split's test entities. A binary
        attribute's prediction is a probability. `because` lists the contexts or known entities behind it.
    evidence
        attribute, source, weight: what drives each supported attribute up (weight above 0) or down.
    evidence_kind
        What `source` and `because` name: "contexts" or "entities".
    columns
        column, kind (number, date, boolean, category, categories, or left out), known, note (why it is left out).
    """

    main_table = "attributes"

    entities: int
    splits: int
    spaces: pl.DataFrame
    space_comparisons: pl.DataFrame
    curves: pl.DataFrame
    models: dict[str, dict[str, float | None]]
    attributes: pl.DataFrame
    groups: pl.DataFrame
    comparisons: pl.DataFrame
    predictions: pl.DataFrame
    evidence: pl.DataFrame
    evidence_kind: str
    geolocation: Geolocation | None
    columns: pl.DataFrame
    missing: list[str]
    approximate: dict[str, str]

    @property
    def scores(self) -> pl.DataFrame:
        """`models` as a table: model, nrs, r2, accuracy, precision, recall, f1, distance_r."""
        rows = [{"model": model, **scores} for model, scores in self.models.items()]
        return pl.DataFrame(rows).with_columns(pl.exclude("model").cast(pl.Float64))


@dataclass(frozen=True, eq=False)
class Filled(Result):
    """A table with its gaps filled, and how far to trust each new cell.

    Attributes
    ----------
    table
        The table in its own layout. A last column, `predicted`, tells new cells from given ones.
    cells
        entity, attribute, value, number, low, high, probability, basis, because, model: one row for each prediction.

        `value` is text, as its column spells it. `number` is the same as a number, or null for a category.
        Numbers have an 80% interval, `low` to `high`, and categories a `probability`. `basis` says what the prediction
        rests on, and `because` lists the contexts or known entities behind the vector's part in it. `model` is series,
        lookup, equation, joint, trees, or joint and trees.
    abstentions
        entity, attribute, reason: the cells that stay empty.
    vector_gain
        The share of the error on hidden known cells that the vectors remove. None without vectors.
    attributes
        name, filled, abstained, vector_gain: one row for each column that has gaps.
    evidence
        attribute, source, weight: what drives each filled attribute up (weight above 0) or down.
    evidence_kind
        What `source` and `because` name: "contexts" or "entities". None without vectors.
    columns
        column, kind (number, date, boolean, category, categories, or left out), known, note (why it is left out).
    """

    main_table = "cells"

    table: pl.DataFrame
    cells: pl.DataFrame
    abstentions: pl.DataFrame
    vector_gain: float | None
    attributes: pl.DataFrame
    evidence: pl.DataFrame
    evidence_kind: str | None
    columns: pl.DataFrame
    missing: list[str]
    approximate: dict[str, str]
    output: str | None = None

    def intervals(self, cells: pl.DataFrame) -> pl.Series:
        """For some of `cells`, such as "1946 to 1951": in the spelling of each value, and null for a category."""
        from lexspace.attributes.filling.spelling import spell_intervals

        return spell_intervals(cells, self.columns.filter(kind="date")["column"])

    def records(self) -> list[dict[str, object]]:
        """`cells` as JSON has them: `value` is a number or a string."""
        records = self.cells.to_dicts()
        for record in records:
            number = record.pop("number")
            if number is not None:
                record["value"] = number
        return records

    def json_fields(self) -> dict[str, Any]:
        values = super().json_fields() | {"cells": self.records()}
        del values["table"]  # it is in the output file
        return values
