"""What `probe` and `fill` return. Values are in the table's own units, and names are spelt as the table has them."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from lexspace.results import Result


@dataclass(frozen=True, eq=False)
class Geolocation(Result):
    """Where the models put the test entities of the first split."""

    correlations: pl.DataFrame
    """model (also "cosine"), pearson, spearman, error_km (the median): predicted against true distances, all splits."""
    positions: pl.DataFrame
    """entity, latitude, longitude, predicted_latitude, predicted_longitude, error_km: the default model."""
    bias: pl.DataFrame
    """region, other, pairs, cosine, default: distance percentile less the true one. Below 0 is too near."""


@dataclass(frozen=True, eq=False)
class Probe(Result):
    """Which attributes of a table the vectors encode. Scores are means over the splits."""

    main_table = "attributes"

    entities: int
    """How many entities have a vector."""
    splits: int
    models: dict[str, dict[str, float | None]]
    """baseline, dist2ref, ref2ref, ridge, default: each nrs, r2, accuracy, precision, recall, f1, distance_r."""
    attributes: pl.DataFrame
    """name, kind ("numeric" or "binary"), group, known, supported, p_value, gain (the share of the baseline's
    out-of-fold error that the vectors remove), and the default model's nrs, r2, accuracy, f1, with baseline_nrs and
    baseline_accuracy."""
    groups: pl.DataFrame
    """group, kind, measure ("nrs" or "accuracy"), default, dist2ref, baseline, size, coverage, supported (a count),
    worse (the default model, than the baseline). Best first within each kind."""
    comparisons: pl.DataFrame
    """model, other, measure, difference (model less other), p_value: paired bootstrap on the first split."""
    predictions: pl.DataFrame
    """entity, attribute, true, predicted, because: the default model on the first split's test entities. A binary
    attribute's prediction is a probability. `because` lists the contexts or known entities behind it."""
    evidence: pl.DataFrame
    """attribute, source, weight: what drives each supported attribute up (weight above 0) or down."""
    evidence_kind: str
    """What `source` and `because` name: "contexts" or "entities"."""
    geolocation: Geolocation | None
    columns: pl.DataFrame
    """column, kind (number, date, boolean, category, categories, or left out), known, note (why it is left out)."""
    missing: list[str]
    approximate: dict[str, str]

    @property
    def scores(self) -> pl.DataFrame:
        """`models` as a table: model, nrs, r2, accuracy, precision, recall, f1, distance_r."""
        rows = [{"model": model, **scores} for model, scores in self.models.items()]
        return pl.DataFrame(rows).with_columns(pl.exclude("model").cast(pl.Float64))


@dataclass(frozen=True, eq=False)
class Filled(Result):
    """A table with its gaps filled, and how far to trust each new cell."""

    main_table = "cells"

    table: pl.DataFrame
    """The table in its own layout. A last column, `predicted`, tells new cells from given ones."""
    cells: pl.DataFrame
    """entity, attribute, value, number, low, high, probability, basis, because: one row for each prediction.

    `value` is text. `number` is the same value as a number, or null for a category. Numbers
    have an 80% interval, `low` to `high`, and categories a `probability`. `basis` says what the prediction rests on,
    and `because` lists the contexts or known entities behind the vector's part in it."""
    abstentions: pl.DataFrame
    """entity, attribute, reason: the cells that stay empty."""
    vector_gain: float | None
    """The share of the error on hidden known cells that the vectors remove. None without vectors."""
    attributes: pl.DataFrame
    """name, filled, abstained, vector_gain: one row for each column that has gaps."""
    evidence: pl.DataFrame
    """attribute, source, weight: what drives each filled attribute up (weight above 0) or down."""
    evidence_kind: str | None
    """What `source` and `because` name: "contexts" or "entities". None without vectors."""
    columns: pl.DataFrame
    """column, kind (number, date, boolean, category, categories, or left out), known, note (why it is left out)."""
    missing: list[str]
    approximate: dict[str, str]
    output: str | None = None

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
