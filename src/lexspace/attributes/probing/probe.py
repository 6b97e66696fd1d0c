"""`probe`: which attributes of a table the vectors encode."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Floats, Ints
from lexspace.attributes.answers import Geolocation, Probe
from lexspace.attributes.evidence import Evidence
from lexspace.attributes.matching import Matched, match_entities
from lexspace.attributes.models import paper
from lexspace.attributes.models.default import DefaultModel, FirstStage, decision_thresholds
from lexspace.attributes.models.gaps import known_mean, known_median
from lexspace.attributes.models.ranks import NormalScores
from lexspace.attributes.models.ridge import fit_ridge
from lexspace.attributes.probing.geography import Distances, find_position, find_regions
from lexspace.attributes.probing.scores import MEASURES, Scorer, Scores, average, compare
from lexspace.attributes.probing.splits import Split, deal, given_split, random_split, units
from lexspace.attributes.support import Support, judge
from lexspace.blas import reproducible
from lexspace.errors import LexspaceError, check_seed
from lexspace.inputs.entities.layouts import TableLayout, find_table_layout, group_of
from lexspace.inputs.entities.matrix import Entities, labels_of, read_entities
from lexspace.inputs.tables.reading import read_table
from lexspace.notes import with_notes
from lexspace.progress import progress
from lexspace.space.recipe import Recipe

MODELS = ("baseline", "dist2ref", "ref2ref", "ridge", "default")
_PAIRS = [("dist2ref", "baseline"), ("ref2ref", "dist2ref"), ("ridge", "baseline")]
_PAIRS += [("default", other) for other in ("baseline", "dist2ref", "ridge")]
_GROUP_FOLDS = 5
_COMPARISON = pl.Schema({"model": str, "other": str, "measure": str, "difference": float, "p_value": float})


@with_notes
@reproducible()
def probe(
    space: Any,
    table: Any,
    *,
    splits: int = 1,
    seed: int = 0,
    split_column: str | None = None,
    group_by: str | None = None,
    entity: str | None = None,
    exclude: Sequence[str] = (),
    kinds: Mapping[str, str] | None = None,
    aliases: Any = None,
    min_count: int = 15,
    recipe: str | Recipe | None = None,
    contexts: str | None = None,
    weight: str | None = None,
) -> Probe:
    """Predict each attribute of held-out entities from their vectors, with five models, and say which are supported.

    Parameters
    ----------
    space
        A `Space`, or anything that `load` takes.
    table
        A path or a data frame, wide or long.
    splits, seed
        How many random splits into training, validation and test entities, and the seed of the first.
    split_column
        A column that gives the split instead.
    group_by
        A column whose entities stay on one side of every split, such as the country of a city.
    entity
        The column of names, if it is not found.
    exclude
        Columns to leave alone.
    kinds
        For a column, `number`, `date`, `boolean`, `category` or `categories`, where it would be read otherwise.
    aliases
        Names in the space for names in the table: a mapping, or a table of two columns.
    min_count
        How many entities must know an attribute, or have a label.
    recipe, contexts, weight
        How counts become vectors, as in `Space.most_similar`.

    Returns
    -------
    Probe

    Examples
    --------
    >>> nrs = dict(lexspace.probe("starter", "countries.csv").scores["model", "nrs"].rows())
    >>> nrs["default"] < nrs["baseline"]
    True
    """
    check_seed(seed)
    if splits < 1 or (split_column and splits > 1):
        raise LexspaceError(f"the number of splits must be at least 1, and with a split column 1, not {splits}.")
    layout = find_table_layout(read_table(table), entity)
    reserved = [name for name in (split_column, group_by) if name]
    entities = read_entities(layout, exclude, kinds or {}, min_count, reserved=reserved, filling=False)
    matched = match_entities(space, layout, aliases, recipe, contexts, weight)
    rows, vectors, binary = matched.rows, matched.vectors, entities.binary
    values = entities.values[rows]

    unit = _units(matched, layout, group_by)
    if split_column:
        labels = labels_of(layout, split_column)
        chosen = [given_split([labels[row] for row in rows], unit, split_column, seed)]
    else:
        chosen = [random_split(unit, seed + number) for number in range(splits)]

    position, scorer = find_position(entities), Scorer(entities.values, binary)
    outcomes, distances, defaults = [], [], []
    with progress("Probing", len(chosen) + 1) as advance:
        for split in chosen:
            predicted = predict_all(vectors, values, binary, position, split, seed)
            thresholds = {"default": decision_thresholds(values[split.seen][:, binary])}
            outcomes.append({m: scorer.score(rows[split.test], predicted[m], thresholds.get(m, 0.5)) for m in MODELS})
            defaults.append(predicted["default"])
            if position:
                places = {model: each[:, position] for model, each in predicted.items() if model != "baseline"}
                distances.append(Distances(values[split.test][:, position], places, vectors[split.test]))
            advance(1)
        support = _support(vectors, values, binary, unit, bool(group_by), seed)

    geolocation = position and _geolocation(entities, rows[chosen[0].test], defaults[0], position, distances)
    distance_r = dict(geolocation.correlations.select("model", "pearson").iter_rows()) if geolocation else {}
    evidence = Evidence(entities, matched, chosen[0].seen, seed)
    attributes = _attributes(entities, outcomes, support)
    return Probe(
        entities=len(rows),
        splits=len(chosen),
        models={model: _overall(outcomes, model) | {"distance_r": distance_r.get(model)} for model in MODELS},
        attributes=attributes.select(pl.exclude("^dist2ref_.*$")),
        groups=_groups(attributes),
        comparisons=pl.DataFrame(compare(outcomes[0], _PAIRS, seed), _COMPARISON, orient="row"),
        predictions=_predictions(entities, matched, chosen[0], defaults[0], evidence),
        evidence=evidence.of_attributes(support.supported),
        evidence_kind=evidence.kind,
        geolocation=geolocation,
        columns=entities.summary,
        missing=matched.missing,
        approximate=matched.approximate,
    )


def _units(matched: Matched, layout: TableLayout, group_by: str | None) -> Ints:
    """Entities that share a vector or a group stay on one side of a split."""
    ties: list[list[Any]] = [[identity] for identity in matched.identities()]
    if group_by:
        groups = labels_of(layout, group_by)
        ties = [own + groups[row] for own, row in zip(ties, matched.rows, strict=True)]
    return units(ties)


def predict_all(
    vectors: Floats, values: Floats, binary: Bools, position: tuple[int, int] | None, split: Split, seed: int
) -> dict[str, Floats]:
    """Each model's predictions for the test rows."""
    seen = vectors[split.seen], values[split.seen]
    return {
        "baseline": paper.baseline(values, split),
        "dist2ref": paper.dist2ref(vectors, values, binary, split, seed),
        "ref2ref": paper.ref2ref(values, binary, split, seed),
        "ridge": fit_ridge(*seen).predict(vectors[split.test]),
        "default": DefaultModel(*seen, binary, position, seed).predict(vectors[split.test]),
    }


def _support(vectors: Floats, values: Floats, binary: Bools, unit: Ints, grouped: bool, seed: int) -> Support:
    """Leave out one vector at a time or, where entities come in groups, a fifth of the groups."""
    if not grouped:
        distinct = np.unique(unit, return_index=True)[1]
        if len(distinct) < len(unit):
            vectors, values = vectors[distinct], values[distinct]
        targets = NormalScores(values, binary).apply(values)
        return judge(targets, FirstStage(vectors, targets, seed).held_out)

    targets = NormalScores(values, binary).apply(values)
    count = min(_GROUP_FOLDS, unit.max() + 1)
    folds = deal(unit, [1 / count] * count, seed)
    predicted = np.zeros(targets.shape)
    for fold in range(count):
        out = folds == fold
        predicted[out] = FirstStage(vectors[~out], targets[~out], seed).predict(vectors[out])
    return judge(targets, predicted, unit)


def _overall(outcomes: list[dict[str, Scores]], model: str) -> dict[str, float | None]:
    return {
        measure: average(np.array([average(each[model].measures[measure], measure) for each in outcomes], float))
        for measure in MEASURES
    }


def _attributes(entities: Entities, outcomes: list[dict[str, Scores]], support: Support) -> pl.DataFrame:
    def mean(model: str, measure: str) -> Floats:
        scores = np.array([each[model].measures[measure] for each in outcomes])
        return np.where(np.isnan(scores).all(axis=0), np.nan, known_mean(scores))

    return pl.DataFrame(
        {
            "name": entities.attributes,
            "kind": np.where(entities.binary, "binary", "numeric"),
            "group": [group_of(name) for name in entities.attributes],
            "known": (~np.isnan(entities.values)).sum(axis=0),
            "supported": support.supported,
            "p_value": support.p_values,
            "gain": support.gains,
            **{measure: mean("default", measure) for measure in ("nrs", "r2", "accuracy", "f1")},
            **{f"{m}_{measure}": mean(m, measure) for m in ("baseline", "dist2ref") for measure in ("nrs", "accuracy")},
        },
        nan_to_null=True,
    )


def _groups(attributes: pl.DataFrame) -> pl.DataFrame:
    numeric = pl.col("kind") == "numeric"
    scores = {"default": "", "dist2ref": "dist2ref_", "baseline": "baseline_"}
    groups = attributes.group_by("group", "kind", maintain_order=True).agg(
        **{model: pl.coalesce(f"{prefix}nrs", f"{prefix}accuracy").mean() for model, prefix in scores.items()},
        size=pl.len(),
        coverage=pl.col("known").median(),
        supported=pl.col("supported").sum(),
    )
    sign = pl.when(numeric).then(1).otherwise(-1)
    return groups.select(
        "group",
        "kind",
        pl.when(numeric).then(pl.lit("nrs")).otherwise(pl.lit("accuracy")).alias("measure"),
        pl.exclude("group", "kind"),
        worse=(sign * (pl.col("default") - pl.col("baseline")) > 1e-9).fill_null(False),
    ).sort(~numeric, sign * pl.col("default"), nulls_last=True, maintain_order=True)


def _predictions(
    entities: Entities, matched: Matched, split: Split, predicted: Floats, evidence: Evidence
) -> pl.DataFrame:
    true = entities.values[matched.rows[split.test]]
    row, attribute = cells = np.nonzero(~np.isnan(true))
    middle = np.where(entities.binary, 0.5, known_median(entities.values[matched.rows[split.seen]]))
    return pl.DataFrame(
        {
            "entity": pl.Series(entities.names).gather(matched.rows[split.test][row]),
            "attribute": pl.Series(entities.attributes).gather(attribute),
            "true": true[cells],
            "predicted": predicted[cells],
            "because": evidence.of_predictions(split.test[row], attribute, predicted[cells] > middle[attribute]),
        }
    )


def _geolocation(
    entities: Entities, test: Ints, predicted: Floats, position: tuple[int, int], distances: list[Distances]
) -> Geolocation:
    schema = {"model": pl.String, "pearson": pl.Float64, "spearman": pl.Float64, "error_km": pl.Float64}
    correlations = pl.DataFrame([row for each in distances for row in each.correlations()], schema, orient="row")
    placed = distances[0].placed
    true, predicted = entities.values[test[placed]][:, position], predicted[placed][:, position]
    positions = {
        "entity": pl.Series(entities.names).gather(test[placed]),
        "latitude": true[:, 0],
        "longitude": true[:, 1],
        "predicted_latitude": predicted[:, 0],
        "predicted_longitude": predicted[:, 1],
        "error_km": distances[0].errors["default"],
    }
    regions = find_regions(entities)
    bias = distances[0].bias([regions[row] if regions else None for row in test])
    return Geolocation(correlations.group_by("model", maintain_order=True).mean(), pl.DataFrame(positions), bias)
