"""The new cells, and the gaps that stay, as tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Floats, Ints
from lexspace.attributes import evidence
from lexspace.attributes.evidence import Evidence
from lexspace.attributes.filling.decisions import REASONS, Abstention, Edit
from lexspace.attributes.filling.imputation import Imputation, Method
from lexspace.attributes.models.gaps import known_median
from lexspace.inputs.entities.matrix import Entities

NO_VECTOR = -1
_MODELS = {
    Method.LOOKUP: "lookup",
    Method.EQUATION: "equation",
    Method.BETWEEN: "series",
    Method.BEYOND: "series",
    Method.JOINT: "joint",
    Method.BLEND: "joint and trees",
    Method.TREES: "trees",
}
_BASES = ("neighbouring years", "own history", "known cells", "vector and known cells", "vector")


def list_cells(
    edits: Sequence[Edit],
    texts: pl.Series,
    entities: Entities,
    why: Evidence | None,
    vector_rows: Ints,
    has_cells: Bools,
) -> pl.DataFrame:
    """By entity. `texts` has the values of all edits as their columns spell them."""
    owners = _joined([own.entities for own in edits], np.int32)
    order = np.argsort(owners, kind="stable").astype(np.uint32)
    edit_of = np.repeat(np.arange(len(edits), dtype=np.int32), [len(own.entities) for own in edits])[order]
    owners, methods = owners[order], _joined([own.method for own in edits], np.uint8)[order]

    def figures(row: int, are_numbers: bool) -> pl.Series:
        pieces = [
            _figure(own, row) if own.typed.is_numeric == are_numbers else np.full(len(own.entities), np.nan)
            for own in edits
        ]
        return pl.Series(_joined(pieces, float)[order], nan_to_null=True)

    is_from_row = methods >= Method.JOINT
    choices = [
        methods == Method.BETWEEN,
        methods == Method.BEYOND,
        ~is_from_row | (vector_rows[owners] == NO_VECTOR),
        has_cells[owners],
    ]
    bases = np.where(
        methods == Method.LOOKUP, len(_BASES) + edit_of, np.select(choices, np.arange(4, dtype=np.int8), 4)
    )
    has_reasons = np.flatnonzero(is_from_row & (vector_rows[owners] != NO_VECTOR))
    attributes = _joined([own.attributes for own in edits], np.int32)[order[has_reasons]]
    values = _joined([own.figures[0] for own in edits], np.float32)[order[has_reasons]]
    because = _because(entities, why, vector_rows[owners[has_reasons]], attributes, values)
    places = np.zeros(len(owners), np.uint32)
    places[has_reasons] = 1 + np.arange(len(has_reasons))
    return pl.DataFrame(
        {
            "entity": pl.Series(entities.names).gather(owners),
            "attribute": pl.Series([own.source.name for own in edits], dtype=pl.String).gather(edit_of),
            "value": texts.gather(order),
            "number": figures(0, True),
            "low": figures(1, True),
            "high": figures(2, True),
            "probability": figures(0, False),
            "basis": pl.Series([*_BASES, *(f"same {own.key}" for own in edits)]).gather(bases),
            "because": because.gather(places),
            "model": pl.Series(list(map(_MODELS.get, Method)), dtype=pl.Enum(sorted(set(_MODELS.values())))).gather(
                methods
            ),
        }
    )


def _figure(edit: Edit, row: int) -> Floats:
    """Of a yes or no, the probability of the answer given."""
    own = edit.figures[row]
    return np.minimum(np.maximum(own, 1 - own), 0.999) if edit.typed.kind == "boolean" else own


def _because(entities: Entities, why: Evidence | None, rows: Ints, attributes: Ints, values: Floats) -> pl.Series:
    """An empty list, and then the sources of each of these cells."""
    nothing = evidence.source_lists([], np.full((1, 1), -1))
    if why is None or not len(rows):
        return nothing
    middle = np.where(entities.binary, 0.5, known_median(entities.values))
    labels = [attribute for column in entities.variables if column.labels for attribute in column.attributes]
    upwards = (values > middle[attributes]) | np.isin(attributes, labels)
    return pl.concat([nothing, why.of_predictions(rows, attributes, upwards)])


def list_abstentions(abstentions: Sequence[Abstention], edits: Sequence[Edit], entities: Entities) -> pl.DataFrame:
    """With the gaps of the columns that are left out."""
    reasons, everything = list(REASONS), list(abstentions)
    for source, blank_rows, cause, _ in entities.left_out:
        filled = [own.entities for own in edits if own.source is source] if len(blank_rows) else []
        own = np.setdiff1d(entities.layout.entity_of_row[blank_rows], _joined(filled, np.int64))
        everything.append(Abstention(source, own, np.full(len(own), len(reasons))))
        reasons.append(f"the column is left out: {cause}")
    owners = _joined([own.entities for own in everything], np.int32)
    order = np.argsort(owners, kind="stable")
    sources = np.repeat(np.arange(len(everything), dtype=np.int32), [len(own.entities) for own in everything])
    return pl.DataFrame(
        {
            "entity": pl.Series(entities.names).gather(owners[order]),
            "attribute": pl.Series([own.source.name for own in everything], dtype=pl.String).gather(sources[order]),
            "reason": pl.Series(reasons).gather(_joined([own.reasons for own in everything], np.int32)[order]),
        }
    )


def list_columns(
    entities: Entities,
    edits: Sequence[Edit],
    abstentions: Sequence[Abstention],
    imputed: Imputation,
    with_vectors: bool,
) -> pl.DataFrame:
    """For each column with gaps."""
    counts = {source: [0, 0] for source in entities.layout.sources}
    for edit in edits:
        counts[edit.source][0] += len(np.unique(edit.entities)) if edit.labels else len(edit.entities)
    for abstention in abstentions:
        counts[abstention.source][1] += len(abstention.entities)
    gains = {own.source: vector_gain(imputed, own.attributes) for own in entities.variables} if with_vectors else {}
    rows = [(source.name, *own, gains.get(source)) for source, own in counts.items() if any(own)]
    schema = {"name": pl.String, "filled": pl.Int64, "abstained": pl.Int64, "vector_gain": pl.Float64}
    return pl.DataFrame(rows, schema, orient="row")


def vector_gain(imputed: Imputation, attributes: Ints) -> float | None:
    with_vectors, without = imputed.errors[:, attributes].sum(axis=1)
    return float(1 - with_vectors / without) if without else None


def _joined(pieces: Sequence[Floats], dtype: Any) -> Floats:
    return np.concatenate([np.zeros(0, dtype), *pieces], dtype=dtype, casting="unsafe")
